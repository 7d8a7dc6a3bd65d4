"""Each row's signed amount: from one column, from debits and credits, or with a direction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations

from beanchain.errors import Problem
from beanchain.tables.grid import Record
from beanchain.tables.numbers import Mark, Number, read_number, without_float_noise
from beanchain.tables.statement.descriptions import BLANKS
from beanchain.tables.statement.model import Signs
from beanchain.tables.statement.tabular.balance_steps import signs_by_balance
from beanchain.tables.statement.tabular.columns import MONEY_ROLES, Columns
from beanchain.tables.statement.tabular.directions import (
    Directed,
    OpenSigns,
    Signer,
    mostly_negative,
)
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
    signs: Signs
    sure: bool
    open_signs: OpenSigns | None = None
    in_two_columns: bool = False
    less_fees: bool = False


class Figures:
    """The numbers in the rows' money columns, each distinct cell read once."""

    def __init__(self, rows: list[Record], columns: Columns, name: str) -> None:
        self._rows, self._columns, self._name = rows, columns, name
        self.cells: dict[str, tuple[int, Number]] = {}
        unnamed = () if columns.named_amounts else columns.unnamed
        self._numbers = {
            index: self._read_column(index) for index in columns.all(*MONEY_ROLES) + unnamed
        }

    def readings(self, mark: Mark, signer: Signer) -> Iterator[Amounts]:
        """The ways to read the amounts, the likeliest first."""
        columns = self._columns
        balance = columns.first("balance")
        singles = columns.all("amount")
        sides = columns.first("debit"), columns.first("credit")
        if balance is None and ((singles and not columns.tied) or None not in sides):
            yield from self._with_unnamed_balance(mark, signer)
        if None not in sides or (sides != (None, None) and not singles):
            yield self._from_two_columns(*sides, mark)
        for index in singles:
            yield self._from_one_column(index, balance, mark, signer, not columns.tied)
        for index in singles[:1] if balance is not None else ():
            gross = self._from_one_column(index, balance, mark, signer, False)
            yield from self._less_fees(gross, mark)
        if not singles and sides == (None, None):
            yield from self._unnamed(balance, mark, signer)

    def lines_with_a_figure(self, index: int) -> list[int]:
        pairs = zip(self._rows, self._numbers[index], strict=True)
        return [row.line for row, number in pairs if not _is_nothing(number)]

    def _with_unnamed_balance(self, mark: Mark, signer: Signer) -> Iterator[Amounts]:
        """A column under an unknown heading is the balance if the amounts lead through it."""
        first = self._columns.first
        debit, credit, amount = first("debit"), first("credit"), first("amount")
        for other in self._columns.unnamed[:_MOST_UNNAMED] if len(self._rows) > 2 else ():
            self._numbers[other] = [read_number(row.cell(other)) for row in self._rows]
            if amount is not None and None in (debit, credit):
                yield self._from_one_column(amount, other, mark, signer, False)
            else:
                amounts = self._from_two_columns(debit, credit, mark)
                yield replace(amounts, balances=self._balances(other, mark), sure=False)

    def _unnamed(self, balance: int | None, mark: Mark, signer: Signer) -> Iterator[Amounts]:
        """With no headings to go by: each column as the amount, and each other as its balance."""
        unnamed = self._columns.unnamed[:_MOST_UNNAMED]
        signed_first = sorted(unnamed, key=self._has_no_minus)
        sides = [pair for pair in combinations(unnamed, 2) if self._take_turns(*pair)]
        choices: list[tuple[int, ...]] = [*sides] or [(index,) for index in signed_first]
        for chosen in choices:
            others = [other for other in reversed(unnamed) if other not in chosen]
            for other in others if balance is None and others else [balance]:
                if len(chosen) == 1:
                    yield self._from_one_column(chosen[0], other, mark, signer, not others)
                else:
                    yield self._from_unnamed_sides(chosen[0], chosen[1], other, mark, signer)

    def _has_no_minus(self, index: int) -> bool:
        return not any("-" in row.cell(index) for row in self._rows)

    def _is_negative(self, index: int, mark: Mark) -> bool:
        return mostly_negative([_value(number, mark) for number in self._numbers[index]])

    def _take_turns(self, one: int, other: int) -> bool:
        """Whether each row has a figure in just one of the two columns."""
        pairs = zip(self._numbers[one], self._numbers[other], strict=True)
        return all(_is_nothing(a) != _is_nothing(b) for a, b in pairs)

    def _from_unnamed_sides(
        self, one: int, other: int, balance: int | None, mark: Mark, signer: Signer
    ) -> Amounts:
        """Money out is where the balance falls; else the negative column; else the fuller one."""
        balances = self._balances(balance, mark)
        amounts = self._from_two_columns(one, other, mark)
        values = amounts.values
        shown = signs_by_balance(values, balances, signer.newest_first)
        fit = sum(sign if value > 0 else -sign for sign, value in zip(shown, values, strict=True))
        minuses = [self._is_negative(index, mark) for index in (one, other)]
        if not fit and minuses[0] != minuses[1]:
            fit = 1 if minuses[0] else -1
        # Most banks put money out first, and most lines are money out.
        usual = mostly_negative(values)
        if fit < 0 or not (fit or usual):
            amounts = self._from_two_columns(other, one, mark)
        amounts = replace(amounts, balances=balances, signs=Signs.AS_WRITTEN)
        if fit:
            return amounts
        reason = f"No heading in {self._name} says which column is money out."
        hint = f"Give --column debit={one + 1} --column credit={other + 1}, or the other way round."
        open_signs = OpenSigns(
            [list(range(len(values)))],
            question=None if usual else Problem(reason, hint),
            warning=f"{reason} The amounts are read as {amounts.source}.",
        )
        return replace(amounts, open_signs=open_signs)

    def _from_one_column(
        self, index: int, balance: int | None, mark: Mark, signer: Signer, sure: bool
    ) -> Amounts:
        numbers, balances = self._numbers[index], self._balances(balance, mark)
        values = [_value(number, mark) for number in numbers]
        if marked := {number.side for number in numbers if number} - {0}:
            # A card marks only its credits, and an overdraft only its debits.
            unmarked = -min(marked) if len(marked) == 1 and min(values) >= 0 else 1
            values = [
                abs(value) * number.side if number and number.side else value * unmarked
                for value, number in zip(values, numbers, strict=True)
            ]
            found = Directed(values, Signs.DIRECTED, "its debit and credit marks")
        else:
            found = signer.sign(index, values, balances)
        unheaded = found.signs is Signs.AS_WRITTEN and index in self._columns.unnamed
        signs = self._unheaded_signs(index) if unheaded else found.signs
        source = self._columns.name(index)
        source += f" signed by {found.signed_by}" if found.signed_by else ""
        return Amounts(found.values, balances, source, index, signs, sure, found.open_signs)

    def _unheaded_signs(self, index: int) -> Signs:
        beside = {index - 1, index + 1} & set(range(len(self._rows[0].cells) if self._rows else 0))
        empty = any(not any(row.cell(at) for row in self._rows) for at in beside)
        return Signs.ONE_OF_TWO if empty else Signs.UNHEADED

    def _from_two_columns(self, debit: int | None, credit: int | None, mark: Mark) -> Amounts:
        paid, received = self._sizes(debit, mark, side=-1), self._sizes(credit, mark, side=1)
        values = [into - out for out, into in zip(paid, received, strict=True)]
        sides = [(word, at) for word, at in (("out", debit), ("in", credit)) if at is not None]
        source = " and ".join(f"{self._columns.name(at)} ({word})" for word, at in sides)
        balances = self._balances(self._columns.first("balance"), mark)
        return Amounts(
            values, balances, source, sides[0][1], Signs.DIRECTED, True, in_two_columns=True
        )

    def _sizes(self, index: int | None, mark: Mark, side: int) -> list[Decimal]:
        """Some banks write a whole column with minus signs. The odd sign out is a reversal.

        `side` is the column's direction. A cell's own mark, as in "5.00 Dr", comes before it.
        """
        if index is None:
            return [_ZERO] * len(self._rows)
        numbers = self._numbers[index]
        values = [_value(number, mark) for number in numbers]
        sign = -1 if mostly_negative(values) else 1
        return [
            abs(value) * number.side * side if number and number.side else value * sign
            for value, number in zip(values, numbers, strict=True)
        ]

    def _less_fees(self, gross: Amounts, mark: Mark) -> Iterator[Amounts]:
        for index in self._columns.all("fee"):
            fees = self._sizes(index, mark, side=-1)
            values = [value - fee for value, fee in zip(gross.values, fees, strict=True)]
            source = f"{gross.source} less {self._columns.name(index)}"
            yield replace(gross, values=values, source=source, less_fees=True)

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
            elif (number := read_number(without_float_noise(cell))) and not number.percent:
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
