"""A statement from a CSV or TSV file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from beanchain.errors import Problem
from beanchain.tables.dates import ORDER_NAMES, Day, Order, read_bare_day
from beanchain.tables.grid import Grid
from beanchain.tables.numbers import MARK_NAMES, Mark
from beanchain.tables.statement import conventions
from beanchain.tables.statement.amounts import Amounts, Figures, signed
from beanchain.tables.statement.balances import Run, Stated, follow_balance, with_stated
from beanchain.tables.statement.columns import DATE_ROLES, Columns, find_columns, split_at_header
from beanchain.tables.statement.descriptions import Describer
from beanchain.tables.statement.model import Line, Statement, StatementOptions, sound_period
from beanchain.tables.statement.rows import Rows, sort_rows
from beanchain.tables.statement.selecting import one_account, one_currency, stated_currency
from beanchain.tables.statement.summary import Summary, read_summary
from beanchain.tables.words import quoted

Dates = tuple[date, date] | None


@dataclass(frozen=True)
class _Reading:
    mark: Mark
    amounts: Amounts
    run: Run
    totals: list[int]


def read_delimited(grid: Grid, options: StatementOptions) -> Statement:
    records = list(grid.records())
    if not records:
        raise Problem(f"{grid.name} has nothing but separators.", "Export it again.")
    above, header, below = split_at_header(records)
    columns = find_columns(header, below, options.columns)
    _require_columns(columns, grid.name)
    rows = sort_rows(below, columns, grid.name)
    summary = read_summary(above, rows.summaries, columns)
    return _Reader(grid.name, columns, rows, summary, options).statement()


class _Reader:
    def __init__(
        self, name: str, columns: Columns, rows: Rows, summary: Summary, options: StatementOptions
    ) -> None:
        self.name, self.columns, self.rows, self.summary = name, columns, rows, summary
        self.options = options
        records = one_account(rows.transactions, columns, options.bank_account, name)
        self.records, self.currency = one_currency(records, columns, options.currency, name)
        self.days = self._read_days()
        self.order = self._date_order()
        self.figures = Figures(self.records, columns, name)
        self.describer = Describer(columns)

    def statement(self) -> Statement:
        reading = self._choose_reading()
        run = reading.run
        statement = Statement(
            self.name,
            tuple(run.lines),
            self.currency or stated_currency(self.columns, reading.amounts.column, self.summary),
            *self._period(run.lines),
            run.opening,
            run.closing,
            reading.amounts.directed,
            balances_signed=run.steps > 0,
            notes=tuple(self._notes(reading)),
            warnings=tuple(self._warnings(reading)),
            faults=tuple(self._faults(run)),
        )
        stated = [
            Stated(label, amount, day and day.value(self.order), line)
            for label, number, day, line in self.summary.figures
            if (amount := signed(number, reading.mark)) is not None
        ]
        return with_stated(statement, stated)

    def _read_days(self) -> dict[str, tuple[int, Day]]:
        days: dict[str, tuple[int, Day]] = {}
        for index in self.columns.all(*DATE_ROLES):
            for row in self.records:
                if (cell := row.cell(index)) not in days and (day := read_bare_day(cell)):
                    days[cell] = (row.line, day)
        return days

    def _date_order(self) -> Order:
        booked = self.columns.first("posted", "date", "value_date")
        cells = (row.cell(booked) for row in self.records)
        in_sequence = [self.days[cell][1] for cell in cells if cell in self.days]
        around = self.summary.days
        if not self.days:
            fitting = (order for order in ORDER_NAMES if all(day.value(order) for day in around))
            return self.options.date_order or next(fitting, "dmy")
        told = self.options.date_order
        return conventions.date_order(self.days, in_sequence, around, told, self.name)

    def _dates(self) -> list[Dates]:
        """The day each row was booked, and its own date."""
        known = {cell: day.value(self.order) for cell, (_, day) in self.days.items()}
        own, booked = (
            [[known.get(row.cell(index)) for row in self.records] for index in indexes]
            for indexes in (self.columns.all(*DATE_ROLES), self.columns.all("posted"))
        )
        dates: list[Dates] = []
        for position in range(len(self.records)):
            day = own[0][position] or next(filter(None, (days[position] for days in own)), None)
            posted = booked[0][position] if booked else None
            dates.append((posted or day, day) if day else None)
        return dates

    def _choose_reading(self) -> _Reading:
        """The reading that the running balance bears out; else the only one that is sure."""
        around = [figure.number for figure in self.summary.figures]
        told = self.options.decimal_mark
        marks = conventions.decimal_marks(self.figures.cells, around, told, self.name)
        dates = self._dates()
        best = [reading for mark in marks if (reading := self._best_reading(mark, dates))]
        best = [reading for reading in best if reading.run.proven] or best
        if len(best) > 1:
            raise conventions.undecided_mark(self.figures.cells, self.name)
        if not best:
            candidates = self.columns.all("amount") or self.columns.unnamed
            raise Problem(
                f"The amounts in {self.name} could be in "
                f"{' or '.join(map(self.columns.name, candidates))}.",
                "Choose with --column amount=HEADING, or --column debit=… --column credit=….",
            )
        return best[0]

    def _best_reading(self, mark: Mark, dates: list[Dates]) -> _Reading | None:
        readings = []
        for amounts in self.figures.readings(mark):
            totals = self._totals(amounts.values)
            run = follow_balance(list(self._lines(amounts, dates, totals)))
            readings.append(_Reading(mark, amounts, run, totals))
            if run.proven or (amounts.sure and run.closing is None):
                return readings[-1]
        sure = [reading for reading in readings if reading.amounts.sure]
        if not sure and len({tuple(reading.amounts.values) for reading in readings}) == 1:
            return readings[0]
        return sure[0] if sure else None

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

    def _lines(self, amounts: Amounts, dates: list[Dates], totals: list[int]) -> Iterator[Line]:
        previous: Dates = None
        for row, days, amount, balance in zip(
            self.records, dates, amounts.values, amounts.balances, strict=True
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
            day and day.value(self.order) for day in (self.summary.start, self.summary.end)
        )
        return sound_period(start, end, lines)

    def _notes(self, reading: _Reading) -> Iterator[str]:
        columns, run = self.columns, reading.run
        yield (
            f"The header is on line {columns.header.line}."
            if columns.header
            else "It has no header."
        )
        order = "" if _is_certain(self.days) else f", {ORDER_NAMES[self.order]}"
        sequence = "newest" if run.newest_first else "oldest"
        yield f"Dates: {columns.name(columns.all(*DATE_ROLES)[0])}{order}, {sequence} at the top."
        yield f"Amounts: {reading.amounts.source}, with a {MARK_NAMES[reading.mark]}."
        if self.describer.sources:
            yield f"Descriptions: {', '.join(map(columns.name, self.describer.sources))}."
        if run.proven:
            yield "The running balance follows from the amounts."
        kept = {line.line for line in run.lines} | set(reading.totals)
        others = {row.line for row in self.rows.transactions} - {row.line for row in self.records}
        for reason, lines in (
            ("another currency's or account's", list(others)),
            ("not booked", [row.line for row in self.rows.not_booked]),
            ("totals, balances or remarks", [r.line for r in self.rows.summaries] + reading.totals),
            ("zero", [row.line for row in self.records if row.line not in kept]),
        ):
            if lines:
                yield f"Left out as {reason}: {_listed(sorted(lines))}."

    def _warnings(self, reading: _Reading) -> Iterator[str]:
        run = reading.run
        if reading.amounts.doubt:
            yield f"{self.name}: {reading.amounts.doubt}"
        if self.rows.without_amount:
            lines = _listed([row.line for row in self.rows.without_amount])
            yield f"Left out of {self.name}, with a date but no amount: {lines}."
        if run.lines and not self.describer.sources:
            yield f"{self.name} has no descriptions. Name them with --column description=HEADING."

    def _faults(self, run: Run) -> Iterator[str]:
        if run.broken:
            yield (
                f"The balance on line {run.broken.line} of {self.name} does not follow from the "
                "lines before it: a line is missing there, or an amount was changed."
            )


def _require_columns(columns: Columns, name: str) -> None:
    headings = ", ".join(map(quoted, columns.header.filled[:20])) if columns.header else ""
    known = f" Its headings are {headings}." if headings else ""
    if not columns.all(*DATE_ROLES):
        raise Problem(
            f"{name} has no column of dates with day, month and year.{known}",
            "Name it with --column date=HEADING (or its number), or give --separator.",
        )
    if not (columns.all("amount", "debit", "credit") or columns.unnamed):
        raise Problem(
            f"{name} has no column of amounts.{known}",
            "Name it with --column amount=HEADING (or its number), or give --separator.",
        )


def _is_certain(days: conventions.Cells) -> bool:
    return all(day.dmy == day.mdy == day.ymd for _, day in days.values())


def _listed(lines: list[int]) -> str:
    more = f" and {len(lines) - 8} more" if len(lines) > 8 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:8]))}{more}"
