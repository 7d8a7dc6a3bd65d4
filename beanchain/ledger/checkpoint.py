"""Where a load left off: enough of Beancount's state to go on with text appended later."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

import beancount
import msgspec
from beancount.core import data
from beancount.core.amount import Amount
from beancount.core.inventory import Inventory
from beancount.core.number import MISSING
from beancount.core.position import Cost

from beanchain.ledger.inputs import digest
from beanchain.ledger.parsing import Options, Parsed, parse_text

# The argument in `appending` follows this release's booking, padding and validation.
_STUDIED_RELEASE = "3.2."
_OPTION_LINE = re.compile(r"\n(option\b.*)")
_NOT_SET_BY_OPTIONS = ("filename", "dcontext", "include", "plugin")

Turn = tuple[date, int]  # Beancount books by date, then by line number in whichever file
Lot = tuple[Decimal, str, tuple[Decimal, str, date | None, str | None] | None]
NEVER: Turn = (date.min, 0)


class FileMark(msgspec.Struct, array_like=True):
    path: str
    characters: int
    digest: str
    option_lines: list[str]

    @classmethod
    def of(cls, path: str, text: str) -> "FileMark":
        return cls(path, len(text), digest(text.encode()), _OPTION_LINE.findall(f"\n{text}"))


class AccountMark(msgspec.Struct, array_like=True):
    moved: Turn = NEVER  # its last posting
    consulted: Turn = NEVER  # its last posting whose booking looked at what the account held
    lots: list[Lot] | None = []  # what it holds; None once that is not known to the last digit
    booking: str | None = None


class Checkpoint(msgspec.Struct):
    files: list[FileMark]
    accounts: dict[str, AccountMark] = {}
    pads: list[tuple[str, date]] = []
    decimals: dict[str, dict[int, int]] = {}  # how often a currency has so many decimals
    exact: bool = True  # whether the tables hold units and prices unrounded

    @classmethod
    def start(cls, parsed: Parsed) -> "Checkpoint | None":
        """Call it before booking. None for a ledger that always needs a full load."""
        options = parsed.files[0][1]
        plain = not options["plugin"] and options["plugin_processing_mode"] == "default"
        if not (plain and beancount.__version__.startswith(_STUDIED_RELEASE)):
            return None
        if any(overrides_place(source.text) for source, _ in parsed.files):
            return None
        marks = [FileMark.of(str(source.path), source.text) for source, _ in parsed.files]
        for mark, (_, real) in zip(marks, parsed.files, strict=True):
            if _options_of(tuple(mark.option_lines)) != _settable(real):
                return None
        checkpoint = cls(marks)
        checkpoint.advance(parsed.entries)
        return checkpoint

    def advance(self, entries: Iterable[data.Directive]) -> None:
        """Take in sorted entries that are not booked yet."""
        accounts = defaultdict(AccountMark, self.accounts)
        for entry in entries:
            if isinstance(entry, data.Transaction):
                turn = (entry.date, entry.meta["lineno"])
                for posting in entry.postings:
                    mark = accounts[posting.account]
                    mark.moved = max(mark.moved, turn)
                    if consults_holdings(posting):
                        mark.consulted = turn
            elif isinstance(entry, data.Open):
                accounts[entry.account].booking = entry.booking.name if entry.booking else None
            elif isinstance(entry, data.Pad):
                self.pads.append((entry.account, entry.date))
        self.accounts = dict(accounts)

    def settle(self, holdings: dict[str, Inventory], options: Options) -> None:
        """Take in the outcome of booking."""
        for account, mark in self.accounts.items():
            if mark.lots is not None and account in holdings:
                mark.lots = list(_lots(holdings[account]))
        self.decimals = {
            currency: dict(context.fractional_dist.hist)
            for currency, context in options["dcontext"].ccontexts.items()
            if hasattr(context, "fractional_dist")
        }

    def holdings(self) -> defaultdict[str, Inventory]:
        holdings: defaultdict[str, Inventory] = defaultdict(Inventory)
        for account, mark in self.accounts.items():
            for number, currency, cost in mark.lots or ():
                lot = Cost(*cost) if cost else None  # type: ignore[arg-type]
                holdings[account].add_amount(Amount(number, currency), lot)
        return holdings


def overrides_place(text: str) -> bool:
    """Metadata with these keys replaces an entry's own place, by which it is sorted."""
    return "lineno:" in text or "filename:" in text


def consults_holdings(posting: Any) -> bool:
    """Booking looks at an account to match a lot, or to fill in a currency that was left out."""
    units, price = posting.units, posting.price
    if posting.cost is not None:
        return True
    if units is MISSING:
        return price is not None
    return units is None or units.currency is MISSING or (price and price.currency) is MISSING


def _lots(inventory: Inventory) -> Iterator[Lot]:
    held: Any
    for held in inventory:
        yield held.units.number, held.units.currency, held.cost and tuple(held.cost)


@cache
def _options_of(lines: tuple[str, ...]) -> Options | None:
    _, errors, options = parse_text("\n".join(lines) + "\n", "")
    return None if errors else _settable(options)


def _settable(options: Options) -> Options:
    return {key: value for key, value in options.items() if key not in _NOT_SET_BY_OPTIONS}
