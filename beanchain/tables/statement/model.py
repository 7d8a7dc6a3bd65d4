"""A statement, once read, and the options that override how it is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from beanchain.tables.dates import Order
from beanchain.tables.numbers import Mark


@dataclass(frozen=True)
class StatementOptions:
    """None leaves the choice to the reader. `columns` maps a role to headings or numbers."""

    separator: str | None = None
    encoding: str | None = None
    date_order: Order | None = None
    decimal_mark: Mark | None = None
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    currency: str | None = None
    bank_account: str | None = None


class Line(NamedTuple):
    """One movement. `posted` is when the bank booked it, for a card often later than `date`."""

    line: int
    posted: date
    date: date
    description: str
    amount: Decimal
    party: str = ""
    check_number: str | None = None
    balance: Decimal | None = None


@dataclass(frozen=True)
class Statement:
    """Lines are oldest first. Balances move with the amounts: opening + amounts = closing.

    `directed` says that the file itself tells money in from money out, by a column or a mark.
    `balances_signed` is false when nothing shows whether a balance counts money held or owed.
    `currency` may be a shared sign such as "$". `faults` are where the file contradicts itself.
    """

    name: str
    lines: tuple[Line, ...]
    currency: str | None = None
    start: date | None = None
    end: date | None = None
    opening: Decimal | None = None
    closing: Decimal | None = None
    directed: bool = False
    balances_signed: bool = True
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()

    @property
    def movements(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal())

    def with_signs_reversed(self) -> "Statement":
        lines = tuple(
            line._replace(amount=-line.amount, balance=_negated(line.balance))
            for line in self.lines
        )
        return replace(
            self, lines=lines, opening=_negated(self.opening), closing=_negated(self.closing)
        )


def sound_period(
    start: date | None, end: date | None, lines: Sequence[Line]
) -> tuple[date | None, date | None]:
    """A stated period, unless most lines lie outside it: then those dates meant something else."""
    first, last = start or date.min, end or date.max
    inside = sum(first <= line.posted <= last for line in lines)
    return (start, end) if first <= last and inside * 2 >= len(lines) else (None, None)


def _negated(amount: Decimal | None) -> Decimal | None:
    return None if amount is None else -amount
