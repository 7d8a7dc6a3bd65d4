"""A statement from one table of rows and columns."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from beanchain.errors import Problem
from beanchain.tables.dates import ORDERS
from beanchain.tables.grid import Grid, Record, only_separators
from beanchain.tables.statement.balances import with_stated
from beanchain.tables.statement.model import SignDoubt, Signs, Statement, Undecided
from beanchain.tables.statement.source import Source
from beanchain.tables.statement.tabular.columns import require_columns
from beanchain.tables.statement.tabular.days import in_step_with_balance
from beanchain.tables.statement.tabular.directions import OpenSigns
from beanchain.tables.statement.tabular.header import split_at_header
from beanchain.tables.statement.tabular.neutral import (
    with_neutral_lines_apart,
    with_neutral_marks_replaced,
)
from beanchain.tables.statement.tabular.pending import counted_by_balance, readable
from beanchain.tables.statement.tabular.readings import Reading, choose_reading, reading_of
from beanchain.tables.statement.tabular.refunds import without_refund_remarks
from beanchain.tables.statement.tabular.remarks import faults_in, notes_on, warnings_on
from beanchain.tables.statement.tabular.roles import find_columns
from beanchain.tables.statement.tabular.rows import sort_rows
from beanchain.tables.statement.tabular.summary import read_summary
from beanchain.tables.statement.tabular.table import Table
from beanchain.tables.words import listed


def read_grid(grid: Grid, source: Source, notes: list[str], warnings: list[str]) -> Statement:
    """`notes` and `warnings` are those about the file as a whole."""
    try:
        return _read_grid(grid, source, notes, warnings)
    except Undecided as question:
        if question.option != "date_order":
            raise
        readings = []
        for order in (order for order in ORDERS if order in question.answers):
            told = replace(source, options=replace(source.options, date_order=order))
            try:
                readings.append(_read_grid(grid, told, notes, warnings))
            except Problem:
                raise question from None
        if statement := in_step_with_balance(readings):
            return statement
        raise


def has_transactions(grid: Grid) -> bool:
    _, header, below = split_at_header(list(grid.records()))
    columns = find_columns(header, below, {})
    return bool(readable(below, columns))


def _read_grid(grid: Grid, source: Source, notes: list[str], warnings: list[str]) -> Statement:
    records = list(grid.records())
    if not records:
        raise only_separators(grid.name)
    above, header, below = split_at_header(records)
    below, refunded = without_refund_remarks(header, below)
    if refunded:
        warning = (
            f"In {grid.name}, an amount that was refunded later is read in full, and the refund "
            f"counts only if it has a line of its own: {listed(refunded)}."
        )
        warnings = [*warnings, warning]
    columns = find_columns(header, below, source.options.columns)
    require_columns(columns, below, grid.name)
    rows = sort_rows(below, columns, grid.name)
    summary = read_summary(above, rows.summaries, columns)
    neutral: set[int] = set()
    # Where there are balances, no line can be left out, and they show each line's direction.
    if not columns.all("balance") and all(figure.label == "total" for figure in summary.figures):
        told = source.options.directions
        rows, neutral = with_neutral_marks_replaced(rows, columns, refunded, told)

    def counting(pending: list[Record]) -> Statement:
        table = Table(source, columns, rows, pending, summary)
        return _Builder(table, notes, warnings, neutral).statement()

    pending = readable(rows.not_booked, columns)
    statement = counting(counted_by_balance(pending, rows.transactions, columns))
    if pending and None not in (statement.opening, statement.closing) and not statement.adds_up:
        with_all = counting(pending)  # the stated balances may count them
        return with_all if with_all.adds_up and not with_all.faults else statement
    return statement


@dataclass(frozen=True)
class _Builder:
    """`neutral` are the lines that are neither money in nor money out, as far as the file shows."""

    table: Table
    notes: list[str]
    warnings: list[str]
    neutral: set[int]

    def statement(self) -> Statement:
        reading = choose_reading(self.table)
        statement = self._read_as(reading)
        if open_signs := reading.amounts.open_signs:
            return replace(statement, doubt=self._doubt(reading, open_signs))
        return statement

    def _read_as(self, reading: Reading) -> Statement:
        table, run = self.table, reading.run
        statement = Statement(
            table.name,
            tuple(run.lines),
            table.currency_of(reading.amounts.column),
            *table.period(run.lines),
            run.opening,
            run.closing,
            reading.amounts.signs,
            balances_signed=run.steps > 0,
            balances_negated=run.negated,
            notes=(*self.notes, *notes_on(table, reading)),
            warnings=(*self.warnings, *warnings_on(table, reading)),
            faults=tuple(faults_in(table, run)),
        )
        statement = with_neutral_lines_apart(statement, self.neutral)
        return with_stated(statement, table.stated(reading.mark))

    def _doubt(self, reading: Reading, open_signs: OpenSigns) -> SignDoubt:
        amounts = reading.amounts
        by_number = {line.line: line for line in reading.run.lines}
        numbers = ([self.table.records[at].line for at in group] for group in open_signs.groups)
        groups = tuple(tuple(by_number[n] for n in group if n in by_number) for group in numbers)

        def settle(turned: Collection[int]) -> Statement:
            rows = {at for group in turned for at in open_signs.groups[group]}
            values = [-value if at in rows else value for at, value in enumerate(amounts.values)]
            settled = replace(amounts, values=values, signs=Signs.FINAL)
            if amounts.in_two_columns and turned:
                settled = replace(settled, source=f"{amounts.source}, but the other way round")
            return self._read_as(reading_of(self.table, reading.mark, settled))

        return SignDoubt(
            groups,
            settle,
            open_signs.question,
            open_signs.warning,
            answered_by_signs=amounts.in_two_columns,
            marks=open_signs.marks,
        )
