"""Gives each amount of one column its sign: by a mark, by the running balance, or not at all."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from beanchain.errors import Problem
from beanchain.tables.grid import Record
from beanchain.tables.statement.model import Signs
from beanchain.tables.statement.source import Source
from beanchain.tables.statement.tabular.balance_steps import signs_by_balance
from beanchain.tables.statement.tabular.columns import Columns
from beanchain.tables.statement.tabular.mark_columns import (
    MarkColumn,
    description_marks,
    find_mark_columns,
)
from beanchain.tables.statement.tabular.marks import card_meanings
from beanchain.tables.words import quoted

_MOST_TRIED = 4
_MOST_ASKED = 6

# The positions of the rows that have the same marks.
Groups = list[list[int]]


@dataclass(frozen=True)
class OpenSigns:
    """Rows that may have the wrong sign: `question` asks about them, or `warning` tells."""

    groups: Groups
    question: Problem | None
    warning: str = ""
    marks: tuple[tuple[str, ...], ...] = ()  # those of each group


@dataclass(frozen=True)
class Directed:
    """Signed amounts. Those in `open_signs` are left positive."""

    values: list[Decimal]
    signs: Signs = Signs.AS_WRITTEN
    signed_by: str = ""
    open_signs: OpenSigns | None = None


@dataclass(frozen=True)
class Signer:
    """`change` is the stated closing balance less the opening one, where the file has both."""

    rows: Sequence[Record]
    columns: Columns
    source: Source
    newest_first: bool | None
    change: Decimal | None

    def sign(
        self, index: int, values: list[Decimal], balances: Sequence[Decimal | None]
    ) -> Directed:
        if not values:
            return Directed(values)
        unsigned = min(values) >= 0
        candidates = find_mark_columns(
            self.rows, self.columns, index, self.source, unsigned=unsigned
        )
        if not unsigned:
            if not (candidates and _has_unsigned_groups(candidates[0], values)):
                return self._trusting_plus_signs(index, _with_signed_amounts(candidates, values))
        elif not any(column.known or column.headed for column in candidates):
            if plus_signed := self._by_plus_signs(index, values):
                return plus_signed
        return self._with_unsigned_amounts(candidates, values, balances)

    def _trusting_plus_signs(self, index: int, found: Directed) -> Directed:
        """A bank that writes "+" on its few positive amounts means money in by it."""
        signed = any(row.cell(index).startswith("+") for row in self.rows)
        if signed and found.signs is Signs.AS_WRITTEN and mostly_negative(found.values):
            return Directed(found.values, Signs.DIRECTED)
        return found

    def _by_plus_signs(self, index: int, values: list[Decimal]) -> Directed | None:
        """Where only money in has a sign, the rest is money out."""
        plus = ["+" in row.cell(index).upper().replace("E+", "") for row in self.rows]
        if not any(plus):
            return None
        signed = [value if has else -value for value, has in zip(values, plus, strict=True)]
        return Directed(signed, Signs.DIRECTED if signed != values else Signs.AS_WRITTEN)

    def _with_unsigned_amounts(
        self, candidates: list[MarkColumn], sizes: list[Decimal], balances: Sequence[Decimal | None]
    ) -> Directed:
        shown = signs_by_balance(sizes, balances, self.newest_first)
        if not candidates and min(shown) >= 0:
            return Directed(sizes)
        column = (
            candidates[0] if candidates else description_marks(self.rows, self.columns, self.source)
        )
        marked = [column.known.get(mark) for mark in column.marks]
        any_known = any(marked)
        if sum(step * (sign or 0) for step, sign in zip(shown, marked, strict=True)) < 0:
            shown = [-step for step in shown]  # it counts what is owed
        signs = [
            (step or None) if sign is None and size else sign or 0
            for sign, step, size in zip(marked, shown, sizes, strict=True)
        ]
        deciding = [column] if column.headed or column.told else candidates or [column]
        groups = _grouped(deciding)
        if candidates:
            _spread(signs, groups)
            _take_the_other_side(signs, column)
        self._fit_to_change(signs, groups, sizes, any_known)
        if None in signs and not any_known and self.source.account.is_debt:
            signs = [None if size else 0 for size in sizes]  # a debt's balance may run either way
        values = [size * (1 if s is None else s) for size, s in zip(sizes, signs, strict=True)]
        trust = _trust(column) if any_known else Signs.AS_WRITTEN
        if not (unsettled := _unsettled(signs, groups)):
            return Directed(values, trust, column.name if any_known else "the balance")
        question = self._question(column, unsettled, candidates[1:])
        marks = tuple(tuple(each.marks[group[0]] for each in deciding) for group in unsettled)
        return Directed(values, trust, column.name, OpenSigns(unsettled, question, marks=marks))

    def _fit_to_change(
        self, signs: list[int | None], groups: Groups, sizes: list[Decimal], any_known: bool
    ) -> None:
        """Settle the open groups if just one choice fits the stated balances."""
        unsettled = _unsettled(signs, groups)
        if self.change is None or not 0 < len(unsettled) <= _MOST_TRIED:
            return
        settled = sum(size * sign for size, sign in zip(sizes, signs, strict=True) if sign)
        totals = [sum(sizes[at] for at in group) for group in unsettled]
        changes = (self.change, -self.change) if any_known else (self.change,)
        fitting = [
            choice
            for choice in product((1, -1), repeat=len(totals))
            if settled + sum(s * total for s, total in zip(choice, totals, strict=True)) in changes
        ]
        if len(fitting) == 1:
            for group, sign in zip(unsettled, fitting[0], strict=True):
                for at in group:
                    signs[at] = sign

    def _question(self, column: MarkColumn, unsettled: Groups, others: list[MarkColumn]) -> Problem:
        first = unsettled[0][0]
        marks = list(dict.fromkeys(column.marks[group[0]] for group in unsettled))[:_MOST_ASKED]
        flags = " ".join(f"--direction {shlex.quote(f'{mark}=')}…" for mark in marks)
        hint = f"Give {flags}, with in or out for each (or skip, to leave such lines out)."
        if others and not (column.headed or column.told):
            hint += f" If the direction is in {others[0].name}, give its marks instead."
        return Problem(
            f"The amounts in {self.source.name} have no signs. Line {self.rows[first].line} has "
            f"{quoted(column.marks[first])} under {column.name}, and nothing shows if that is "
            "money in or money out.",
            hint,
        )


def mostly_negative(values: Sequence[Decimal]) -> bool:
    return sum(value < 0 for value in values) > sum(value > 0 for value in values)


def _has_unsigned_groups(column: MarkColumn, values: list[Decimal]) -> bool:
    """Whether amounts are positive on both sides, so that the odd negative one is a reversal."""
    sides: defaultdict[int | str, list[Decimal]] = defaultdict(list)
    for mark, value in zip(column.marks, values, strict=True):
        sides[column.known.get(mark, mark)].append(value)
    directs = column.headed or column.told or {1, -1} <= sides.keys()
    return directs and len(sides) > 1 and not any(map(mostly_negative, sides.values()))


def _with_signed_amounts(candidates: list[MarkColumn], values: list[Decimal]) -> Directed:
    """The marks only show whether spending is the negative or the positive side."""
    for column in candidates:
        signs = [column.known.get(mark) for mark in column.marks]
        values = [v if sign != 0 else Decimal() for v, sign in zip(values, signs, strict=True)]
        outgoing, incoming, unknown = (
            [value for value, sign in zip(values, signs, strict=True) if sign == side]
            for side in (-1, 1, None)
        )
        if mostly_negative(outgoing):
            return Directed(values, _trust(column))
        # One word on every line, such as "Credit" for the kind of card, shows nothing.
        if len(set(column.marks)) > 1 and (
            mostly_negative(incoming) or (outgoing and not incoming and mostly_negative(unknown))
        ):
            return Directed([-value for value in values], _trust(column), column.name)
        on_a_card = card_meanings(set(column.marks))
        pairs = zip(values, column.marks, strict=True)
        if mostly_negative([value for value, mark in pairs if on_a_card.get(mark) == -1]):
            return Directed(values, Signs.DIRECTED)
    return Directed(values)


def _trust(column: MarkColumn) -> Signs:
    return Signs.FINAL if column.told else Signs.DIRECTED


def _grouped(columns: list[MarkColumn]) -> Groups:
    """By the marks of all the columns, since any of them may be the one that counts."""
    groups: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for at, marks in enumerate(zip(*(column.marks for column in columns), strict=True)):
        groups[marks].append(at)
    return list(groups.values())


def _unsettled(signs: list[int | None], groups: Groups) -> Groups:
    return list(filter(None, ([at for at in group if signs[at] is None] for group in groups)))


def _spread(signs: list[int | None], groups: Groups) -> None:
    """Rows that the balance says nothing about go the way of all the others with their marks."""
    for group in groups:
        if len(seen := {signs[at] for at in group} - {None, 0}) == 1:
            sign = seen.pop()
            for at in group:
                signs[at] = sign if signs[at] is None else signs[at]


def _take_the_other_side(signs: list[int | None], column: MarkColumn) -> None:
    """Of just two marks under a heading such as "In/Out", one is the opposite of the other."""
    groups = _grouped([column])
    seen = [{signs[at] for at in group} for group in groups]
    # Beside a word that is known, an unknown one is more likely to mean "neither".
    if column.headed and not column.known and len(groups) == 2 and {None} in seen:
        unknown = seen.index({None})
        if (other := seen[1 - unknown]) in ({1}, {-1}):
            for at in groups[unknown]:
                signs[at] = -1 if other == {1} else 1
