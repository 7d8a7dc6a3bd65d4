"""The parameters that a saved chain's periods become: `period`, `period_2` and so on."""

import re
from collections.abc import Collection, Iterable
from itertools import count

# A query with no period is saved with the canonical text's words for that, so that one can be set.
# Each stands beside the period that an expression has in its place.
UNSAID = {"now": "today", "to date": "all dates"}


def named_periods(
    found: Iterable[str], taken: Collection[str] = ()
) -> tuple[dict[str, str], dict[str, str]]:
    """The new parameters, and how each phrase is written with one.

    "through 2024" and "2024 a year earlier" move with "2024".
    """
    phrases = list(dict.fromkeys(found))
    cores = {phrase: _core(phrase, phrases) for phrase in phrases if "$" not in phrase}
    # The period that the question named is the one that a person will want to set.
    unsaid = {*UNSAID, *UNSAID.values()}
    in_order = sorted(dict.fromkeys(cores.values()), key=lambda core: core in unsaid)
    numbered = (f"period_{n}" if n > 1 else "period" for n in count(1))
    names = dict(zip(in_order, (name for name in numbered if name not in taken), strict=False))
    forms = {phrase: phrase for phrase in phrases}
    for phrase, core in cores.items():
        forms[phrase] = f"${names[core]}".join(phrase.rsplit(core, 1))
    return {name: core for core, name in names.items()}, forms


def _core(phrase: str, phrases: list[str]) -> str:
    bare = phrase.removeprefix("through ")
    others = [other.removeprefix("through ") for other in phrases]
    moved = r"(?:(?:before|after|since) )?{}(?:,? .*(?:earlier|before|prior))?"
    fitting = [o for o in others if re.fullmatch(moved.format(re.escape(o)), bare)]
    return min(fitting, key=len)
