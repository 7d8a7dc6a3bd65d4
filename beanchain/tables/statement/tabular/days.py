"""Each row's dates, with day and month in the one order that fits the whole file."""

from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from beanchain.tables.dates import ORDERS, Day, Order, read_bare_day
from beanchain.tables.grid import Record
from beanchain.tables.statement import conventions
from beanchain.tables.statement.model import Statement
from beanchain.tables.statement.source import Source
from beanchain.tables.statement.tabular.columns import Columns

# The day a row was booked, and its own date.
Dates = tuple[date, date] | None

_LATEST_BOOKING = timedelta(days=21)


class Days(NamedTuple):
    """`order_matters` is false if every date reads the same in any order, as 2025-03-14 does."""

    by_row: list[Dates]
    orders: list[Order]
    order_matters: bool

    def value(self, day: Day | None) -> date | None:
        """A date from outside the transactions, unless they leave two readings of it."""
        readings = {day.value(order) for order in self.orders} if day else set()
        return readings.pop() if len(readings) == 1 else None


def read_days(rows: list[Record], columns: Columns, around: list[Day], source: Source) -> Days:
    """`around` are the dates that stand outside the transactions."""
    cells: dict[str, tuple[int, Day]] = {}
    for index in columns.dates:
        for row in rows:
            if (cell := row.cell(index)) not in cells and (day := read_bare_day(cell)):
                cells[cell] = (row.line, day)
    orders = _orders(rows, columns, cells, around, source)
    known = {cell: day.value(orders[0]) for cell, (_, day) in cells.items()}
    own, booked = columns.dates, columns.first("posted")

    def dates_of(row: Record) -> Dates:
        for index in own:
            if found := known.get(row.cell(index)):
                return known.get(row.cell(booked)) or found, found
        return None

    matters = not all(day.dmy == day.mdy == day.ymd for _, day in cells.values())
    return Days(list(map(dates_of, rows)), orders, matters)


def in_step_with_balance(readings: list[Statement]) -> Statement | None:
    """Of one file read in each order, the only one whose dates follow its running balance."""

    def longest_step_back(statement: Statement) -> timedelta:
        steps = (before.posted - after.posted for before, after in pairwise(statement.lines))
        return max([timedelta(), *steps])

    if not all(each.adds_up and each.balances_signed and not each.faults for each in readings):
        return None
    possible = [each for each in readings if longest_step_back(each) <= _LATEST_BOOKING]
    return possible[0] if len(possible) == 1 and not longest_step_back(possible[0]) else None


def _orders(
    rows: list[Record],
    columns: Columns,
    cells: conventions.Cells,
    around: list[Day],
    source: Source,
) -> list[Order]:
    told = source.options.date_order
    if not cells:
        return [told or next((o for o in ORDERS if all(day.value(o) for day in around)), "dmy")]
    listed_by = columns.first("posted", "date", "value_date")
    in_sequence = [cells[cell][1] for row in rows if (cell := row.cell(listed_by)) in cells]
    own, posted = columns.first("date"), columns.first("posted")
    both = {(row.cell(own), row.cell(posted)) for row in rows}
    pairs = [
        (cells[one][1], cells[other][1]) for one, other in both if {one, other} <= cells.keys()
    ]
    return conventions.date_orders(cells, in_sequence, around, told, source.name, pairs)
