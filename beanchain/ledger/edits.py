"""What an edit did to a file: from which day its directives differ, and how the others moved."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set
from datetime import date

from beanchain.ledger.outline import Directive, Outline

Shift = tuple[int, int]  # from this old line until the next shift, lines moved down by so many


class Edit:
    """`accounts` are those that the ledger had before the edit."""

    def __init__(self, old: Outline, new: Outline, accounts: Set[str]) -> None:
        self._old = _by_day(old.directives)
        # A new account has no past, so opening it changes nothing old, whatever the date.
        self._new = _by_day(
            each for each in new.directives if each.kind != "open" or _opened(each) in accounts
        )

    def first_day(self) -> date:
        """The earliest day whose directives differ; `date.max` if none does."""
        changed = [
            day
            for day in self._old.keys() | self._new.keys()
            if _wording(self._old[day]) != _wording(self._new[day])
        ]
        for day in changed:  # a plugin may have checked earlier entries against a `commodity`
            commodities = _wording(each for each in self._old[day] if each.kind == "commodity")
            if not set(commodities) <= set(_wording(self._new[day])):
                return date.min
        return min(changed, default=date.max)

    def shifts(self, before: date) -> list[Shift]:
        """How the directives before a day have moved. Empty if none has."""
        moves = sorted(
            (old.line, new.line - old.line)
            for day, directives in self._old.items()
            if day < before
            for old, new in zip(directives, self._new[day], strict=True)
        )
        shifts: list[Shift] = []
        for line, distance in moves:
            if distance != (shifts[-1][1] if shifts else 0):
                shifts.append((line, distance))
        return shifts


def shifted(line: int, shifts: list[Shift]) -> int:
    return line + next((distance for first, distance in reversed(shifts) if first <= line), 0)


def _opened(opening: Directive) -> str:
    return re.split(r'[\s;"]', opening.text.partition("open")[2].lstrip(), maxsplit=1)[0]


def _by_day(directives: Iterable[Directive]) -> defaultdict[date, list[Directive]]:
    days = defaultdict(list)
    for each in directives:
        days[each.day].append(each)
    return days


def _wording(directives: Iterable[Directive]) -> list[tuple[str, str]]:
    return [(each.text, each.context) for each in directives]
