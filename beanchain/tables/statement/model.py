"""A statement, once read, and the options that override how it is read."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from beanchain.errors import Problem
from beanchain.tables.dates import Order
from beanchain.tables.numbers import Mark
from beanchain.tables.words import listed


@dataclass(frozen=True)
class StatementOptions:
    """None leaves the choice to the reader. `columns` maps a role to headings or numbers.

    `directions` maps a mark to 1 for money in, -1 for money out, or 0 to leave its lines out.
    """

    separator: str | None = None
    encoding: str | None = None
    date_order: Order | None = None
    decimal_mark: Mark | None = None
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    directions: Mapping[str, int] = field(default_factory=dict)
    currency: str | None = None
    bank_account: str | None = None
    sheet: str | None = None


class Undecided(Problem):
    """The file can be read in several ways. `answers` are the values of `option` that pick one."""

    def __init__(self, reason: str, hint: str, option: str, answers: Sequence[str]) -> None:
        super().__init__(reason, hint)
        self.option, self.answers = option, answers


class LedgerAccount(NamedTuple):
    """The account that a statement is read for, which settles what a file leaves open."""

    name: str | None = None
    currencies: tuple[str, ...] = ()
    is_debt: bool = False
    metadata: tuple[str, ...] = ()  # the values on its `open` line, which may give its number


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
    merchant: str | None = None  # as the ledger calls it, once it has been looked up there


class Signs(Enum):
    """How far a statement's signs can be trusted to be the ledger's."""

    ASSUMED = auto()  # nothing bears them out: they are all positive, and taken for money in
    ONE_OF_TWO = auto()  # as UNHEADED, and beside an empty column that may be the other side's
    UNHEADED = auto()  # the file has just numbers, in a column that may as well be the debits
    AS_WRITTEN = auto()  # the file has just numbers, and a card's may count spending as positive
    DIRECTED = auto()  # the file tells money in from money out, though some banks get it wrong
    FINAL = auto()  # the format leaves no doubt, or the user or the ledger has settled it


@dataclass(frozen=True)
class SignDoubt:
    """Groups of lines whose signs the file leaves open. A group is right or wrong as a whole.

    `settle` gives the statement with the groups at the given positions turned round. Where nothing
    shows which to turn, `question` is raised; with none, the signs stay and `warning` is given.
    With both, the warning is enough for an account that mostly spends, as the lines then do.
    `answered_by_signs` says that --signs settles it, as no line can differ from the others.
    `marks` has each group's cell in each column that may be the direction.
    """

    groups: tuple[tuple[Line, ...], ...]
    settle: Callable[[Collection[int]], "Statement"]
    question: Problem | None = None
    warning: str = ""
    answered_by_signs: bool = False
    marks: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Statement:
    """Lines are oldest first. Balances move with the amounts: opening + amounts = closing.

    `balances_signed` is false when nothing shows whether a balance counts money held or owed.
    `balances_negated` is true when the printed ones move against the amounts.
    `currency` may be a shared sign such as "$". `faults` are where the file contradicts itself.
    `neutral` are further lines, with no sign, that the file marks as neither in nor out.
    """

    name: str
    lines: tuple[Line, ...]
    currency: str | None = None
    start: date | None = None
    end: date | None = None
    opening: Decimal | None = None
    closing: Decimal | None = None
    signs: Signs = Signs.AS_WRITTEN
    balances_signed: bool = True
    balances_negated: bool = False
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()
    doubt: SignDoubt | None = None
    neutral: tuple[Line, ...] = ()

    @property
    def movements(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal())

    @property
    def amounts(self) -> Counter[Decimal]:
        return Counter(line.amount for line in self.lines)

    @property
    def adds_up(self) -> bool:
        """Whether it has both balances, and its lines lead from one to the other."""
        if self.opening is None or self.closing is None:
            return False
        return self.opening + self.movements == self.closing

    @property
    def implied_opening(self) -> Decimal | None:
        """The opening balance, worked out from the closing one if need be."""
        if self.opening is None and self.closing is not None:
            return self.closing - self.movements
        return self.opening

    def with_notes(self, *notes: str) -> "Statement":
        return replace(self, notes=(*self.notes, *notes))

    def with_warnings(self, *warnings: str) -> "Statement":
        return replace(self, warnings=(*self.warnings, *warnings))

    def with_signs_reversed(self) -> "Statement":
        lines = tuple(
            line._replace(amount=-line.amount, balance=_negated(line.balance))
            for line in self.lines
        )
        return replace(
            self, lines=lines, opening=_negated(self.opening), closing=_negated(self.closing)
        )

    def without_doubt(self) -> "Statement":
        """As it stands, when there is no more evidence on its signs to be had."""
        if self.doubt is None:
            return self
        if self.doubt.question:
            raise self.doubt.question
        warnings = filter(None, (*self.warnings, self.doubt.warning))
        return replace(self, doubt=None, warnings=tuple(warnings))

    def without_neutral_lines(self) -> "Statement":
        if not self.neutral:
            return self
        warning = (
            f"Left out of {self.name}, as neither money in nor money out: "
            f"{listed(line.line for line in self.neutral)}. If one of them moved money in this "
            "account, book it, and it will be matched."
        )
        return replace(self, neutral=()).with_warnings(warning)


def sound_period(
    start: date | None, end: date | None, lines: Sequence[Line]
) -> tuple[date | None, date | None]:
    """A stated period, unless most lines lie outside it: then those dates meant something else."""
    first, last = start or date.min, end or date.max
    inside = sum(first <= line.posted <= last for line in lines)
    return (start, end) if first <= last and inside * 2 >= len(lines) else (None, None)


def oldest_first(lines: Sequence[Line]) -> tuple[Line, ...]:
    """Without those that move nothing."""
    return tuple(sorted((line for line in lines if line.amount), key=lambda line: line.posted))


def _negated(amount: Decimal | None) -> Decimal | None:
    return None if amount is None else -amount
