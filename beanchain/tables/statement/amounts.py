"""Each row's signed amount: from one column, from debits and credits, or with a direction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, pairwise

from beanchain.errors import Problem
from beanchain.tables.grid import Record
from beanchain.tables.numbers import Mark, Number, read_number
from beanchain.tables.statement.columns import MONEY_ROLES, Columns, direction_of
from beanchain.tables.statement.vocabulary import BLANKS
from beanchain.tables.words import quoted

_ZERO = Decimal()
_MOST_UNNAMED = 6


@dataclass(frozen=True)
class Amounts:
    """One way to read the amounts and balances. A `sure` one needs no balance to bear it out."""

    values: list[Decimal]
    balances: list[Decimal | None]
    source: str
    column: int
    directed: bool
    sure: bool
    doubt: str = ""


class Figures:
    """The numbers in the rows' money columns, each distinct cell read once."""

    def __init__(self, rows: list[Record], columns: Columns, name: str) -> None:
        self._rows, self._columns, self._name = rows, columns, name
        self.cells: dict[str, tuple[int, Number]] = {}
        named = columns.all("amount", "debit", "credit")
        self._numbers = {
            index: self._read_column(index)
            for index in columns.all(*MONEY_ROLES) + (() if named else columns.unnamed)
        }

    def readings(self, mark: Mark) -> Iterator[Amounts]:
        """The ways to read the amounts, the likeliest first."""
        columns = self._columns
        balance = columns.first("balance")
        singles = columns.all("amount")
        sides = columns.first("debit"), columns.first("credit")
        if None not in sides or (sides != (None, None) and not singles):
            yield self._from_two_columns(*sides, mark)
        for index in singles:
            yield self._from_one_column(index, balance, mark, not columns.tied)
        for index in singles[:1] if balance is not None else ():
            yield from self._less_fees(self._from_one_column(index, balance, mark, False), mark)
        if not singles and sides == (None, None):
            yield from self._unnamed(balance, mark)

    def _unnamed(self, balance: int | None, mark: Mark) -> Iterator[Amounts]:
        """With no headings to go by: each column as the amount, and each other as its balance."""
        unnamed = self._columns.unnamed[:_MOST_UNNAMED]
        sides = [pair for pair in combinations(unnamed, 2) if self._take_turns(*pair)]
        choices: list[tuple[int, ...]] = [*sides] or [(index,) for index in unnamed]
        for chosen in choices:
            others = [other for other in reversed(unnamed) if other not in chosen]
            for other in others if balance is None and others else [balance]:
                if len(chosen) == 1:
                    yield self._from_one_column(chosen[0], other, mark, not others)
                else:
                    yield self._from_unnamed_sides(chosen[0], chosen[1], other, mark)

    def _take_turns(self, one: int, other: int) -> bool:
        """Whether each row has a figure in just one of the two columns."""
        pairs = zip(self._numbers[one], self._numbers[other], strict=True)
        return all(_is_nothing(a) != _is_nothing(b) for a, b in pairs)

    def _from_unnamed_sides(self, one: int, other: int, balance: int | None, mark: Mark) -> Amounts:
        """The balance falls with money out. Without one, that is taken to be the fuller column."""
        balances = self._balances(balance, mark)
        amounts = self._from_two_columns(one, other, mark)
        values = amounts.values
        steps = [
            (after - before, values[at], values[at + 1])
            for at, (before, after) in enumerate(pairwise(balances))
            if before is not None and after is not None
        ]
        # Rows may run from new to old, and then a step undoes the upper row's amount.
        fit = sum((step in (b, -a)) - (step in (-b, a)) for step, a, b in steps)
        if fit < 0 or (not fit and not _mostly_negative(values)):
            amounts = self._from_two_columns(other, one, mark)
        doubt = "" if fit else f"It has no headings, so the amounts are read as {amounts.source}."
        return replace(amounts, balances=balances, directed=False, doubt=doubt)

    def _from_one_column(self, index: int, balance: int | None, mark: Mark, sure: bool) -> Amounts:
        numbers = self._numbers[index]
        values = [_value(number, mark) for number in numbers]
        source = self._columns.name(index)
        marked = {number.side for number in numbers if number} - {0}
        direction = self._columns.first("direction")
        if marked:
            # A card marks only its credits, and an overdraft only its debits.
            unmarked = -min(marked) if len(marked) == 1 and min(values) >= 0 else 1
            values = [
                abs(value) * number.side if number and number.side else value * unmarked
                for value, number in zip(values, numbers, strict=True)
            ]
            source += " with its debit and credit marks"
        elif direction is not None and (signed := self._directed(values, direction)) != values:
            values, source = signed, f"{source} signed by {self._columns.name(direction)}"
        directed = bool(marked) or direction is not None
        return Amounts(values, self._balances(balance, mark), source, index, directed, sure)

    def _directed(self, values: list[Decimal], direction: int) -> list[Decimal]:
        words = [row.cell(direction) for row in self._rows]
        meanings = {word: direction_of(word) for word in set(words)}
        outgoing, incoming = (
            [value for value, word in zip(values, words, strict=True) if meanings[word] == side]
            for side in (-1, 1)
        )
        if _mostly_negative(outgoing):
            return values
        if _mostly_negative(incoming):
            return [-value for value in values]
        unknown = next((row for row in self._rows if not meanings[row.cell(direction)]), None)
        if unknown is None:
            return [value * meanings[word] for value, word in zip(values, words, strict=True)]
        if min(values) < 0:
            return [-value for value in values] if outgoing else values
        raise Problem(
            f"Line {unknown.line} of {self._name} has {quoted(unknown.cell(direction))} under "
            f"{self._columns.name(direction)}, which says neither money in nor money out.",
            "Write debit or credit there. If the amounts are signed, give --column direction=none.",
        )

    def _from_two_columns(self, debit: int | None, credit: int | None, mark: Mark) -> Amounts:
        paid, received = self._sizes(debit, mark), self._sizes(credit, mark)
        values = [into - out for out, into in zip(paid, received, strict=True)]
        sides = [(word, at) for word, at in (("out", debit), ("in", credit)) if at is not None]
        source = " and ".join(f"{self._columns.name(at)} ({word})" for word, at in sides)
        balances = self._balances(self._columns.first("balance"), mark)
        return Amounts(values, balances, source, sides[0][1], directed=True, sure=True)

    def _sizes(self, index: int | None, mark: Mark) -> list[Decimal]:
        """Some banks write a whole column with minus signs. The odd sign out is a reversal."""
        if index is None:
            return [_ZERO] * len(self._rows)
        values = [_value(number, mark) for number in self._numbers[index]]
        return [-value for value in values] if _mostly_negative(values) else values

    def _less_fees(self, gross: Amounts, mark: Mark) -> Iterator[Amounts]:
        for index in self._columns.all("fee"):
            fees = self._sizes(index, mark)
            values = [value - fee for value, fee in zip(gross.values, fees, strict=True)]
            source = f"{gross.source} less {self._columns.name(index)}"
            yield Amounts(values, gross.balances, source, gross.column, gross.directed, False)

    def _balances(self, index: int | None, mark: Mark) -> list[Decimal | None]:
        if index is None:
            return [None] * len(self._rows)
        return [number and signed(number, mark) for number in self._numbers[index]]

    def _read_column(self, index: int) -> list[Number | None]:
        numbers: list[Number | None] = []
        needed = index not in self._columns.all("balance", "fee")
        for row in self._rows:
            cell = row.cell(index)
            if cell in self.cells:
                numbers.append(self.cells[cell][1])
            elif cell.lower() in BLANKS:
                numbers.append(None)
            elif (number := read_number(cell)) and not number.percent:
                self.cells[cell] = (row.line, number)
                numbers.append(number)
            elif needed or any(map(str.isdigit, cell)):
                raise Problem(
                    f"Line {row.line} of {self._name} has {quoted(cell)} under "
                    f"{self._columns.name(index)}, which is not an amount.",
                    "Mend the cell, or name the right column with --column amount=HEADING.",
                )
            else:
                numbers.append(None)
        return numbers


def signed(number: Number, mark: Mark) -> Decimal | None:
    """A balance's value, negative if it is marked as a debit."""
    value = number.value(mark)
    return -abs(value) if value and number.side < 0 else value


def _value(number: Number | None, mark: Mark) -> Decimal:
    return (number.value(mark) or _ZERO) if number else _ZERO


def _is_nothing(number: Number | None) -> bool:
    return number is None or not (number.with_point or number.with_comma)


def _mostly_negative(values: Sequence[Decimal]) -> bool:
    return sum(value < 0 for value in values) > sum(value > 0 for value in values)
