"""A statement from one table of rows and columns."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from beanchain.errors import Problem
from beanchain.tables.currencies import SIGNS, resolve
from beanchain.tables.dates import ORDER_NAMES, ORDERS
from beanchain.tables.grid import Grid, Record
from beanchain.tables.numbers import MARK_NAMES, Mark
from beanchain.tables.statement import conventions
from beanchain.tables.statement.balances import (
    Run,
    Stated,
    follow_balance,
    newest_first,
    with_stated,
)
from beanchain.tables.statement.model import (
    Line,
    SignDoubt,
    Signs,
    Statement,
    Undecided,
    sound_period,
)
from beanchain.tables.statement.source import Source
from beanchain.tables.statement.tabular.amounts import Amounts, Figures, signed
from beanchain.tables.statement.tabular.columns import (
    Columns,
    find_columns,
)
from beanchain.tables.statement.tabular.days import Dates, in_step_with_balance, read_days
from beanchain.tables.statement.tabular.describer import Describer
from beanchain.tables.statement.tabular.directions import Director
from beanchain.tables.statement.tabular.header import split_at_header
from beanchain.tables.statement.tabular.headings import roles_of
from beanchain.tables.statement.tabular.neutral import (
    with_neutral_lines_apart,
    with_neutral_marks_replaced,
)
from beanchain.tables.statement.tabular.pending import counted_by_balance, readable
from beanchain.tables.statement.tabular.refunds import without_refund_remarks
from beanchain.tables.statement.tabular.rows import Rows, sort_rows
from beanchain.tables.statement.tabular.selecting import (
    mixed_accounts,
    one_account,
    one_currency,
    stated_currency,
)
from beanchain.tables.statement.tabular.states import unknown_states
from beanchain.tables.statement.tabular.summary import Summary, read_summary
from beanchain.tables.words import listed, quoted

_NO_YEAR = re.compile(r"'?[0-9]{1,2}[-/. ](?:[0-9]{1,2}|[^\W\d]{3,9})\.?")


@dataclass(frozen=True)
class _Reading:
    mark: Mark
    amounts: Amounts
    run: Run
    totals: list[int]


def read_grid(grid: Grid, source: Source, notes: list[str], warnings: list[str]) -> Statement:
    """`notes` and `warnings` are those about the file as a whole."""
    try:
        return _read_grid(grid, source, notes, warnings)
    except Undecided as question:
        if question.option != "date_order":
            raise
        readings = []
        for order in ORDERS:
            if order in question.answers:
                told = replace(source, options=replace(source.options, date_order=order))
                try:
                    readings.append(_read_grid(grid, told, notes, warnings))
                except Problem:
                    raise question from None
        if statement := in_step_with_balance(readings):
            return statement
        raise


def _read_grid(grid: Grid, source: Source, notes: list[str], warnings: list[str]) -> Statement:
    records = list(grid.records())
    if not records:
        raise Problem(f"{grid.name} has nothing but separators.", "Export it again.")
    above, header, below = split_at_header(records)
    below, refunded = without_refund_remarks(header, below)
    if refunded:
        warning = (
            f"In {grid.name}, an amount that was refunded later is read in full, and the refund "
            f"counts only if it has a line of its own: {listed(refunded)}."
        )
        warnings = [*warnings, warning]
    columns = find_columns(header, below, source.options.columns)
    _require_columns(columns, below, grid.name)
    rows = sort_rows(below, columns, grid.name)
    summary = read_summary(above, rows.summaries, columns)
    neutral: set[int] = set()
    # Where there are balances, no line can be left out, and they show each line's direction.
    if not columns.all("balance") and all(figure.label == "total" for figure in summary.figures):
        told = source.options.directions
        rows, neutral = with_neutral_marks_replaced(rows, columns, refunded, told)

    def counting(pending: list[Record]) -> Statement:
        reader = _Reader(source, columns, rows, pending, summary, notes, warnings, neutral)
        return reader.statement()

    pending = readable(rows.not_booked, columns)
    statement = counting(counted_by_balance(pending, rows.transactions, columns))
    if pending and None not in (statement.opening, statement.closing) and not statement.adds_up:
        with_all = counting(pending)  # the stated balances may count them
        return with_all if with_all.adds_up and not with_all.faults else statement
    return statement


def has_transactions(grid: Grid) -> bool:
    _, header, below = split_at_header(list(grid.records()))
    columns = find_columns(header, below, {})
    return bool(readable(below, columns))


@dataclass
class _Reader:
    """`pending` are the rows that are not booked, but count all the same.

    `neutral` are the lines that are neither money in nor money out, as far as the file shows.
    """

    source: Source
    columns: Columns
    rows: Rows
    pending: list[Record]
    summary: Summary
    notes: list[str]
    warnings: list[str]
    neutral: set[int]

    def __post_init__(self) -> None:
        self.name, self.options = self.source.name, self.source.options
        self.all_records = sorted([*self.rows.transactions, *self.pending])
        self.in_account = one_account(
            self.all_records, self.columns, self.summary.preamble, self.source
        )
        self.records, self.currency = one_currency(self.in_account, self.columns, self.source)
        self.days = read_days(self.records, self.columns, self.summary.days, self.source)
        self.figures = Figures(self.records, self.columns, self.name)
        self.describer = Describer(self.columns)

    def statement(self) -> Statement:
        reading = self._choose_reading()
        statement = self._statement(reading)
        if not reading.amounts.unsettled:
            return statement
        return replace(statement, doubt=self._doubt(reading))

    def _statement(self, reading: _Reading) -> Statement:
        run = reading.run
        statement = Statement(
            self.name,
            tuple(run.lines),
            self.currency or stated_currency(self.columns, reading.amounts.column, self.summary),
            *self._period(run.lines),
            run.opening,
            run.closing,
            reading.amounts.signs,
            balances_signed=run.steps > 0,
            balances_negated=run.negated,
            notes=(*self.notes, *self._notes(reading)),
            warnings=(*self.warnings, *self._warnings(reading)),
            faults=tuple(self._faults(run)),
        )
        statement = with_neutral_lines_apart(statement, self.neutral)
        return with_stated(statement, self._stated(reading.mark))

    def _doubt(self, reading: _Reading) -> SignDoubt:
        amounts = reading.amounts
        by_number = {line.line: line for line in reading.run.lines}
        numbers = ([self.records[at].line for at in group] for group in amounts.unsettled)
        groups = tuple(tuple(by_number[n] for n in group if n in by_number) for group in numbers)

        def settle(turned: Collection[int]) -> Statement:
            rows = {at for group in turned for at in amounts.unsettled[group]}
            values = [-value if at in rows else value for at, value in enumerate(amounts.values)]
            settled = replace(amounts, values=values, signs=Signs.FINAL)
            if amounts.in_two_columns and turned:
                settled = replace(settled, source=f"{amounts.source}, but the other way round")
            return self._statement(self._reading(reading.mark, settled))

        return SignDoubt(
            groups, settle, amounts.question, amounts.warning, amounts.in_two_columns, amounts.marks
        )

    def _stated(self, mark: Mark) -> list[Stated]:
        """An export in several currencies has balances for each."""
        mixed = len(self.records) < len(self.in_account)
        ours = {None, self.currency, *SIGNS.get(self.currency or "", ())}
        return [
            Stated(label, amount, day and day.value(self.days.order), line)
            for label, number, day, line, currency in self.summary.figures
            if (amount := signed(number, mark)) is not None and (currency in ours or not mixed)
        ]

    def _choose_reading(self) -> _Reading:
        """The reading that the running balance bears out; else the only one that is sure."""
        around = [figure.number for figure in self.summary.figures]
        told = self.options.decimal_mark
        amount = self.columns.first("amount", "debit", "credit")
        stated = self.currency or stated_currency(self.columns, amount, self.summary)
        held = self.source.account.currencies
        currencies = (resolve(stated, held),) if stated else held
        marks = conventions.decimal_marks(self.figures.cells, around, told, self.name, currencies)
        best = [reading for mark in marks if (reading := self._best_reading(mark))]
        best = [reading for reading in best if reading.run.proven] or best
        if len(best) > 1:
            raise conventions.undecided_mark(self.figures.cells, self.name)
        if not best:
            candidates = self.columns.all("amount") or self.columns.unnamed
            raise Undecided(
                f"The amounts in {self.name} could be in "
                f"{' or '.join(map(self.columns.name, candidates))}.",
                "Choose with --column amount=HEADING, or --column debit=… --column credit=….",
                "columns",
                [f"amount={index + 1}" for index in candidates],
            )
        return best[0]

    def _best_reading(self, mark: Mark) -> _Reading | None:
        readings = []
        for amounts in self.figures.readings(mark, self._director(mark)):
            readings.append(reading := self._reading(mark, amounts))
            if reading.run.proven or (amounts.sure and reading.run.closing is None):
                return reading
        sure = [reading for reading in readings if reading.amounts.sure]
        if not sure and len({tuple(reading.amounts.values) for reading in readings}) == 1:
            return readings[0]
        if not sure:
            return None
        # One wrong balance does not undo what the others show of the fees.
        net = [each for each in readings if each.amounts.less_fees]
        return max([sure[0], *net], key=lambda each: each.run.steps)

    def _reading(self, mark: Mark, amounts: Amounts) -> _Reading:
        totals = self._totals(amounts.values)
        return _Reading(mark, amounts, follow_balance(list(self._lines(amounts, totals))), totals)

    def _director(self, mark: Mark) -> Director:
        ends = {figure.label: figure.amount for figure in self._stated(mark)}
        both = "opening" in ends and "closing" in ends
        change = ends["closing"] - ends["opening"] if both else None
        order = newest_first([dates[0] for dates in self.days.by_row if dates])
        return Director(self.records, self.columns, self.source, order, change)

    def _totals(self, values: list[Decimal]) -> list[int]:
        """The doubtful rows that repeat the sum of the others, and so are no transactions."""
        if not self.rows.doubtful:
            return []
        pairs = [(row.line, value) for row, value in zip(self.records, values, strict=True)]
        others = [value for line, value in pairs if line not in self.rows.doubtful]
        received = sum(value for value in others if value > 0)
        paid = sum(value for value in others if value < 0)
        sums = {received, paid, received + paid} if len(others) > 1 else set()
        return [line for line, value in pairs if line in self.rows.doubtful and value in sums]

    def _lines(self, amounts: Amounts, totals: list[int]) -> Iterator[Line]:
        previous: Dates = None
        for row, days, amount, balance in zip(
            self.records, self.days.by_row, amounts.values, amounts.balances, strict=True
        ):
            if row.line in totals or not amount:
                continue
            party = self.describer.party(row, amount)
            text = self.describer.description(row, party)
            # Printed statements date only a day's first line; their balances then vouch for it.
            days = days or (previous if text and self.columns.all("balance") else None)
            if days is None:
                raise Problem(
                    f"Line {row.line} of {self.name} has an amount but no date.",
                    "Give it its date, or delete it if it is no transaction.",
                )
            previous = days
            check = self.describer.check_number(row, text)
            yield Line(row.line, *days, text, amount, party, check, balance)

    def _period(self, lines: Sequence[Line]) -> tuple[date | None, date | None]:
        start, end = (
            day and day.value(self.days.order) for day in (self.summary.start, self.summary.end)
        )
        return sound_period(start, end, lines)

    def _notes(self, reading: _Reading) -> Iterator[str]:
        columns, run = self.columns, reading.run
        yield (
            f"The header is on line {columns.header.line}."
            if columns.header
            else "It has no header."
        )
        order = f", {ORDER_NAMES[self.days.order]}" if self.days.order_matters else ""
        sequence = "newest" if run.newest_first else "oldest"
        yield f"Dates: {columns.name(columns.dates[0])}{order}, {sequence} at the top."
        yield f"Amounts: {reading.amounts.source}, with a {MARK_NAMES[reading.mark]}."
        if self.describer.sources:
            yield f"Descriptions: {', '.join(map(columns.name, self.describer.sources))}."
        if run.proven:
            yield "The running balance follows from the amounts."
        kept = {line.line for line in run.lines} | set(reading.totals)
        read, pending = ({row.line for row in rows} for rows in (self.records, self.pending))
        if pending & kept:
            yield f"Not booked, but counted, since the balance does: {listed(pending & kept)}."
        for reason, lines in (
            ("another currency's or account's", {row.line for row in self.all_records} - read),
            ("not booked", {row.line for row in self.rows.not_booked} - pending),
            ("totals, balances or remarks", [r.line for r in self.rows.summaries] + reading.totals),
            ("zero or skipped" if self.options.directions else "zero", read - kept),
        ):
            if lines:
                yield f"Left out as {reason}: {listed(lines)}."

    def _warnings(self, reading: _Reading) -> Iterator[str]:
        run = reading.run
        others = {row.line for row in self.in_account} - {row.line for row in self.records}
        if others and not self.options.currency:
            yield f"Left out of {self.name}, as not in {self.currency}: {listed(others)}."
        if heading := mixed_accounts(self.records, self.columns):
            yield (
                f"{self.name} has several accounts under {heading}, and all are read. "
                "If they are your own, choose one with --bank-account."
            )
        if run.proven and newest_first([line.posted for line in run.lines]):
            yield (
                f"The running balance in {self.name} goes from its latest line to its earliest, "
                "so the opening and closing balances may be wrong. Check the dates."
            )
        if not run.proven:
            yield from self._unconfirmed(reading)
        if self.rows.without_amount:
            lines = listed(row.line for row in self.rows.without_amount)
            yield f"Left out of {self.name}, with a date but no amount: {lines}."
        if run.lines and not self.describer.sources:
            yield f"{self.name} has no descriptions. Name them with --column description=HEADING."

    def _unconfirmed(self, reading: _Reading) -> Iterator[str]:
        """What a running balance would have settled."""
        for index in () if reading.amounts.less_fees else self.columns.all("fee"):
            is_net = "net" in self.columns.heading(reading.amounts.column).lower()
            if not is_net and (lines := self.figures.lines_with_a_figure(index)):
                yield (
                    f"The fees under {self.columns.name(index)} in {self.name} are taken to be "
                    f"part of the amounts, and are not subtracted: {listed(lines)}."
                )
        for index in self.columns.all("status"):
            for state in sorted(unknown_states({row.cell(index) for row in self.records}))[:3]:
                lines = [row.line for row in self.records if row.cell(index) == state]
                yield f"Read as booked in {self.name}, though {quoted(state)}: {listed(lines)}."

    def _faults(self, run: Run) -> Iterator[str]:
        if run.broken:
            yield (
                f"The balance on line {run.broken.line} of {self.name} does not follow from the "
                "lines before it: a line is missing there, or an amount was changed."
            )


def _refuse_dates_without_a_year(columns: Columns, rows: list[Record], name: str) -> None:
    for index, heading in enumerate(columns.header.cells if columns.header and rows else ()):
        cell = rows[0].cell(index)
        if "date" in roles_of(heading) and _NO_YEAR.fullmatch(cell):
            raise Problem(
                f"The dates in {name} have no year: line {rows[0].line} has {quoted(cell)}.",
                "Add the year to each, or export the statement in another format.",
            )


def _require_columns(columns: Columns, rows: list[Record], name: str) -> None:
    headings = ", ".join(map(quoted, columns.header.filled[:20])) if columns.header else ""
    known = f" Its headings are {headings}." if headings else ""
    if not columns.dates:
        _refuse_dates_without_a_year(columns, rows, name)
        raise Problem(
            f"{name} has no column of dates with day, month and year.{known}",
            "Name it with --column date=HEADING (or its number), or give --separator.",
        )
    if not columns.amounts:
        raise Problem(
            f"{name} has no column of amounts.{known}",
            "Name it with --column amount=HEADING (or its number), or give --separator.",
        )
