"""Loads the ledger together with proposed entries, before anyone sees them."""

import re
from collections import Counter

from beanchain.errors import Problem
from beanchain.ledger import Ledger
from beanchain.ledger.loading import describe_error, load_entries

_MOST_SHOWN = 3


def try_out(ledger: Ledger, text: str) -> list[str]:
    """Fail if the entries bring an error of their own. Returns the assertions that they break."""
    loaded = load_entries(ledger.path, text)
    main = ledger.path.absolute()
    known = Counter(_place(error) for error in ledger.errors)
    broken = []
    for error in loaded.errors:
        described = describe_error(error, main)
        if known[_place(described)]:
            known[_place(described)] -= 1
        elif _is_knock_on(error, text):
            broken.append(described)
        else:
            raise Problem(
                f"The proposed entries would not load: {described.partition(': ')[2]}.",
                "Check that the account is open on the statement's dates, and in its currency.",
            )
    more = [f"And {len(broken) - _MOST_SHOWN:,} more."] if len(broken) > _MOST_SHOWN else []
    return [f"Once they are added: {error}" for error in broken[:_MOST_SHOWN]] + more


def _place(error: str) -> str:
    """An error without its figures: a failing assertion is still the same one, if off by less."""
    place, _, message = error.partition(": ")
    return place + re.sub(r"[-\d.,]+|too (?:much|little)", "", message)


def _is_knock_on(error: object, text: str) -> bool:
    """The ledger's own assertions and pads were made to fit it as it was."""
    entry = getattr(error, "entry", None)
    kind = type(entry).__name__
    ours = f"\n{getattr(entry, 'date', '')} balance {getattr(entry, 'account', '')} " in text
    return kind == "Pad" or (kind == "Balance" and not ours)
