"""Rows that are not booked yet. A wallet's balance often counts them, and a bank's seldom does."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from beanchain.tables.dates import read_bare_day
from beanchain.tables.grid import Record
from beanchain.tables.numbers import MARKS, read_number
from beanchain.tables.statement.tabular.balance_steps import signs_by_balance
from beanchain.tables.statement.tabular.columns import Columns


def readable(rows: list[Record], columns: Columns) -> list[Record]:
    """The rows that have a date and an amount."""
    return [
        row
        for row in rows
        if any(read_bare_day(row.cell(index)) for index in columns.dates)
        if any(read_number(row.cell(index)) for index in columns.amounts)
    ]


def counted_by_balance(
    pending: list[Record], booked: list[Record], columns: Columns
) -> list[Record]:
    """The pending rows at which the running balance moves by their amount."""
    balance, currency = columns.first("balance"), columns.first("currency")
    if balance is None or not pending:
        return []
    by_currency: defaultdict[str, list[Record]] = defaultdict(list)
    for row in sorted([*pending, *booked]):
        if read_number(row.cell(balance)):
            by_currency[row.cell(currency)].append(row)
    moving = {line for rows in by_currency.values() for line in _moving(rows, balance, columns)}
    return [row for row in pending if row.line in moving]


def _moving(rows: list[Record], balance: int, columns: Columns) -> Iterator[int]:
    readings = []
    for mark in MARKS:
        balances, *amounts = (
            [number.value(mark) if (number := read_number(row.cell(at))) else None for row in rows]
            for at in (balance, *columns.amounts)
        )
        sizes = [next(filter(None, cells), Decimal()) for cells in zip(*amounts, strict=True)]
        readings.append(signs_by_balance(sizes, balances, newest_first=None))
    signs = max(readings, key=lambda signs: sum(map(abs, signs)))
    return (row.line for row, sign in zip(rows, signs, strict=True) if sign)
