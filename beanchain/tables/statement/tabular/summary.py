"""What a statement says around its transactions: its period, currency, balances and totals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from beanchain.tables.currencies import currency_in, currency_mark
from beanchain.tables.dates import Day, days_in, read_bare_day, read_day
from beanchain.tables.grid import Record
from beanchain.tables.numbers import Number, read_number
from beanchain.tables.statement.balances import Label
from beanchain.tables.statement.tabular.columns import MONEY_ROLES, Columns
from beanchain.tables.statement.tabular.labels import Labelled, Topic, label_of
from beanchain.tables.statement.tabular.marks import is_debit

_MOST_ROWS = 2_000
_STRAY = "|*= "  # what banks set a balance off with, as in "100,95|" or "**100.95"


class Figure(NamedTuple):
    """A labelled balance or total."""

    label: Label
    number: Number
    day: Day | None
    line: int
    currency: str | None = None


@dataclass
class Summary:
    figures: list[Figure] = field(default_factory=list)
    start: Day | None = None
    end: Day | None = None
    currency: str | None = None
    preamble: str = ""  # all the text above the header

    @property
    def days(self) -> list[Day]:
        return [day for day in (self.start, self.end, *(f.day for f in self.figures)) if day]


def read_summary(above: list[Record], among: list[Record], columns: Columns) -> Summary:
    """`above` are the rows before the header; `among` the rows after it that move no money."""
    summary = Summary(preamble=" ".join(cell for record in above for cell in record.filled))
    for record, below in zip(above, [*above[1:], None], strict=False):
        _read_row(summary, record, below, None)
    for record in among[:_MOST_ROWS]:
        if not _only_mentions_a_balance(record, columns):
            _read_row(summary, record, None, columns)
    return summary


def _only_mentions_a_balance(record: Record, columns: Columns) -> bool:
    """A bank's notice may speak of the balance. Its amount of zero says that it moves nothing."""
    figures = [read_number(record.cell(at)) for at in columns.all(*MONEY_ROLES)]
    values = {number.with_point or number.with_comma or 0 for number in figures if number}
    labels = {label_of(days_in(cell[:200])[1]) for cell in record.filled} - {None}
    return values == {0} and labels == {Labelled("balance", bare=False)}


def _read_row(
    summary: Summary, record: Record, below: Record | None, columns: Columns | None
) -> None:
    record = Record(record.line, [cell.strip(_STRAY) for cell in record.cells])
    labelled = list(_labelled_cells(record))
    for label, index, cells in labelled:
        if below and not any(map(_has_value, record.filled)) and not any(cells[1:]):
            cells = [cells[0], below.cell(index)]  # labels in one row, values in the next
        if columns and len(labelled) == 1:
            cells = _in_table(label, record, index, columns) or cells
        unit = currency_mark(record.cell(columns.first("currency"))) if columns else None
        _take(summary, label, cells, record.line, unit)
    days = days_in(" ; ".join(record.filled))[0]
    if not labelled and not columns and len(days) == 2 and summary.start is None:
        summary.start, summary.end = days  # "Transactions 1 Oct 2025 to 31 Oct 2025"


def _labelled_cells(record: Record) -> Iterator[tuple[Topic, int, list[str]]]:
    """Each label in a row, with its position and the cells from there to the next label."""
    labels: list[tuple[Topic, int]] = [
        ("total" if found.label == "turnover" else found.label, index)
        for index, cell in enumerate(record.cells)
        if cell and (found := label_of(days_in(cell[:200])[1]))
    ]
    ends = [index for _, index in labels[1:]] + [len(record.cells)]
    for (label, index), end in zip(labels, ends, strict=False):
        yield label, index, record.cells[index:end]


def _in_table(label: Topic, record: Record, index: int, columns: Columns) -> list[str]:
    """A labelled row that keeps to the table's columns has its figures under their headings."""
    balances = [] if label == "total" else [record.cell(at) for at in columns.all("balance")]
    amounts = [record.cell(at) for at in columns.all("amount", "credit")]
    debits = [record.cell(at) for at in columns.all("debit")]
    amounts += [f"-{cell.lstrip('-')}" for cell in debits if cell]
    figures = [cell for cell in balances if read_number(cell)] or amounts
    if not any(map(read_number, figures)):
        return []
    days = [cell for cell in map(record.cell, columns.dates) if read_bare_day(cell)]
    sides = [record.cell(at) for at in columns.all("direction")]
    return [record.cells[index], *filter(read_day, days[:1]), *figures, *sides]


def _take(summary: Summary, label: Topic, cells: list[str], line: int, unit: str | None) -> None:
    days = [day for cell in cells for day in days_in(cell)[0]]
    if label in ("period", "start", "end") and not days:
        days = list(filter(None, map(read_bare_day, re.findall(r"\b\d{8}\b", " ".join(cells)))))
    if label == "currency":
        marks = (currency_mark(cell) or currency_in(cell) for cell in cells)
        summary.currency = summary.currency or next(filter(None, marks), None)
    elif label in ("period", "start", "end") and len(days) == 2:
        summary.start, summary.end = days
    elif label == "period" and (month := _month(cells)):
        summary.start, summary.end = month
    elif label == "start" and days:
        summary.start = days[0]
    elif label == "end" and days:
        summary.end = days[0]
    elif label in ("opening", "closing", "balance", "total"):
        numbers = _numbers(cells)
        for number in numbers if label == "total" else numbers[:1]:
            day = days[0] if days else None
            summary.figures.append(Figure(label, number, day, line, number.currency or unit))


def _month(cells: list[str]) -> tuple[Day, Day] | None:
    """The ends of a period that is given as "March 2025"."""
    name = next(filter(None, reversed(cells))).rpartition(":")[2].strip()
    first = read_day(f"1 {name}") if re.fullmatch(r"\D+\d{4}", name) else None
    last = next(filter(None, (read_day(f"{day} {name}") for day in (31, 30, 29, 28))), None)
    return (first, last) if first and last else None


def _numbers(cells: list[str]) -> list[Number]:
    numbers = [number for cell in cells[1:] if (number := read_number(cell))]
    if not numbers and (inside := _number_after_label(cells[0])):
        numbers = [inside]
    if any(map(is_debit, cells[1:])):
        return [number._replace(side=-1) for number in numbers]
    return numbers


def _number_after_label(cell: str) -> Number | None:
    """The figure in "Closing balance on 31 Oct 2025: £1,024.50", if it has cents."""
    words = days_in(cell[:200])[1].replace(":", " ").split()
    tails = (" ".join(words[start:]) for start in range(1, len(words)))
    numbers = (read_number(tail) for tail in tails if re.search(r"[.,]\d\d\b", tail))
    return next(filter(None, numbers), None)


def _has_value(cell: str) -> bool:
    return bool(read_number(cell) or _number_after_label(cell))
