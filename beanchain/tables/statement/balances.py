"""A statement's opening and closing balances, from its running balance or from their labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby, pairwise, product
from typing import Literal, NamedTuple

from beanchain.tables.statement.model import Line, Statement

Label = Literal["opening", "closing", "balance", "total"]

_BALANCE_LAG = timedelta(days=7)
_MOST_PAIRED = 50


class Stated(NamedTuple):
    """A balance or total that the statement gives with a label."""

    label: Label
    amount: Decimal
    day: date | None
    line: int


@dataclass(frozen=True)
class Run:
    """Lines from oldest to newest, and what their running balance shows.

    `steps` counts the balances that follow from the one before; `broken` is the first that doesn't.
    """

    lines: list[Line]
    newest_first: bool
    opening: Decimal | None = None
    closing: Decimal | None = None
    steps: int = 0
    broken: Line | None = None
    negated: bool = False  # the balances add up only with their signs turned

    @property
    def proven(self) -> bool:
        return self.steps > 0 and self.broken is None


def newest_first(days: Sequence[date]) -> bool | None:
    """None where the dates do not show which way they run."""
    falls = sum((a > b) - (a < b) for a, b in pairwise(days))
    return falls > 0 if falls else None


def follow_balance(lines: list[Line]) -> Run:
    """Put the lines in the order, and give their balances the sign, in which they add up."""
    by_dates = newest_first([line.posted for line in lines])
    falling = bool(by_dates)
    if all(line.balance is None for line in lines):
        return Run(sorted(lines[::-1] if falling else lines, key=lambda line: line.posted), falling)
    owed = [_with_balance_negated(line) for line in lines]
    readings = [(lines, falling), (lines, not falling), (owed, falling), (owed, not falling)]
    if by_dates is not None:
        # Balances from before each line would add up as a debt too, if read against the dates.
        readings[-1] = ([_with_balance_after(line) for line in lines], falling)
    by_date, in_file_order = [], []
    for signed, backwards in readings:
        listed = signed[::-1] if backwards else signed
        by_date.append(_line_by_line(sorted(listed, key=lambda line: line.posted), backwards))
        in_file_order.append(_line_by_line(listed, backwards))
        for run in (by_date[-1], in_file_order[-1]):
            if run.broken is None:
                return replace(run, negated=signed is owed)
    as_printed, _, as_owed, _ = by_date
    runs = (run for both in zip(by_date, in_file_order, strict=True) for run in both)
    return _day_by_day(as_printed) or _day_by_day(as_owed) or max(runs, key=lambda run: run.steps)


def with_stated(statement: Statement, stated: Sequence[Stated]) -> Statement:
    """Add the labelled balances, each by its label and date, and check the labelled totals."""
    placed = [(_place(figure, statement), figure) for figure in stated if figure.label != "total"]
    openings, closings, loose = (
        [figure for label, figure in placed if label == wanted]
        for wanted in ("opening", "closing", "balance")
    )
    notes = [
        f"The balance on line {figure.line} is not for an end of the period, and is not used."
        for figure in loose
        if figure.day
    ]
    statement = _with_ends(statement, openings, closings, loose)
    totals = [figure for figure in stated if figure.label == "total"]
    return statement.with_notes(*notes[:3]).with_warnings(*_unmet_totals(statement, totals))


def _with_ends(
    statement: Statement, openings: list[Stated], closings: list[Stated], loose: list[Stated]
) -> Statement:
    if statement.opening is not None and statement.closing is not None:
        return _checked_against(statement, openings, closings)
    if statement.closing is not None:
        closings = [*closings, Stated("closing", statement.closing, None, 0)]
    # A long statement carries its balance over from page to page: find the pair that spans it all.
    movements = statement.movements
    firsts, lasts = (openings + loose)[:_MOST_PAIRED], (loose + closings)[-_MOST_PAIRED:]
    for sign, opening, closing in product((1, -1), firsts, lasts):
        if opening is not closing and sign * (closing.amount - opening.amount) == movements:
            return replace(
                statement,
                opening=sign * opening.amount,
                closing=sign * closing.amount,
                balances_negated=sign < 0,
            )
    first = min(openings, key=lambda figure: figure.day or date.max, default=None)
    last = max(closings, key=lambda figure: figure.day or date.min, default=None)
    return replace(
        statement,
        opening=first.amount if first else None,
        closing=last.amount if last else None,
        end=statement.end or (last.day if last else None),
        balances_signed=False,
    )


def _checked_against(
    statement: Statement, openings: list[Stated], closings: list[Stated]
) -> Statement:
    """Where labels and running balance disagree, lines are missing at that end of the file."""
    for end, figures, running in (
        ("opening", openings, statement.opening),
        ("closing", closings, statement.closing),
    ):
        named = [figure for figure in figures if figure.label == end]
        if named and running is not None and abs(running) not in {abs(f.amount) for f in figures}:
            fault = (
                f"Line {named[0].line} gives the {end} balance as {named[0].amount:,}, "
                f"but the running balance makes it {running:,}."
            )
            statement = replace(statement, faults=(*statement.faults, fault))
    return statement


def _place(figure: Stated, statement: Statement) -> Label:
    """Which end a plain "Balance" belongs to. Often it is the day of the download's instead."""
    if figure.label != "balance" or figure.day is None or not statement.lines:
        return figure.label
    first = min(line.posted for line in statement.lines)
    last = max(line.posted for line in statement.lines)
    if last <= figure.day <= (statement.end or last + _BALANCE_LAG):
        return "closing"
    earliest = statement.start - timedelta(days=1) if statement.start else first - _BALANCE_LAG
    return "opening" if earliest <= figure.day < first else "balance"


def _unmet_totals(statement: Statement, totals: list[Stated]) -> list[str]:
    amounts = [line.amount for line in statement.lines]
    received = sum(amount for amount in amounts if amount > 0)
    paid = -sum(amount for amount in amounts if amount < 0)
    known = {0, received, paid, abs(received - paid), received + paid, len(amounts)}
    known |= {abs(end) for end in (statement.opening, statement.closing) if end is not None}
    if not totals or any(abs(total.amount) in known - {0} for total in totals):
        return []
    return [
        f"The total on line {total.line} of {statement.name} is {total.amount:,}, but its lines "
        f"come to {received:,} in and {paid:,} out. Is the file complete?"
        for total in totals[-1:]
        if abs(total.amount) not in known
    ]


def _line_by_line(lines: list[Line], newest_first: bool) -> Run:
    moved = Decimal()
    openings: list[tuple[Decimal, Line]] = []  # the opening balance that each balance implies
    for line in lines:
        moved += line.amount
        if line.balance is not None:
            openings.append((line.balance - moved, line))
    breaks = [line for (before, _), (after, line) in pairwise(openings) if before != after]
    steps = len(openings) - 1 - len(breaks)
    closing = openings[-1][0] + moved
    # One balance alone may count what is owed, and then the amounts would not lead back from it.
    opening = openings[0][0] if len(openings) > 1 else None
    return Run(lines, newest_first, opening, closing, steps, breaks[0] if breaks else None)


def _day_by_day(run: Run) -> Run | None:
    """Some banks shuffle a day's lines, or give each of them the balance at the end of the day."""
    moved = Decimal()
    possible: list[set[Decimal]] = []
    for _, group in groupby(run.lines, key=lambda line: line.posted):
        lines = list(group)
        moved += sum(line.amount for line in lines)
        if found := {line.balance - moved for line in lines if line.balance is not None}:
            possible.append(found)
    openings = set.intersection(*possible)
    if len(openings) != 1 or len(possible) < 2:
        return None
    opening = openings.pop()
    first_day = [line for line in run.lines if line.posted == run.lines[0].posted]
    if not _can_start_from(opening, first_day):
        return None
    return Run(run.lines, run.newest_first, opening, opening + moved, len(possible) - 1)


def _can_start_from(opening: Decimal, lines: list[Line]) -> bool:
    """Whether a day's balances lead on from `opening`, in some order of its lines.

    Nothing else would show that a line is missing from the first day.
    """
    after = [line.balance for line in lines if line.balance is not None]
    if len(after) < len(lines) or len(set(after)) == 1:
        return True
    before = Counter(balance - line.amount for balance, line in zip(after, lines, strict=True))
    return (before - Counter([opening, *after])).total() == 0


def _with_balance_negated(line: Line) -> Line:
    return line if line.balance is None else line._replace(balance=-line.balance)


def _with_balance_after(line: Line) -> Line:
    return line if line.balance is None else line._replace(balance=line.balance + line.amount)
