"""Puts a file's rows into the database: as any table, or as a bank statement."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from beanchain import limits
from beanchain.decoding import decode, read_bytes
from beanchain.store import Column, Database, Row, quote
from beanchain.tables.dates import Order
from beanchain.tables.fields import ROW_ID, Field, FieldMaker
from beanchain.tables.grid import Delimited, Grid, Record, only_separators, too_many_cells
from beanchain.tables.layout import Layout, find_layout
from beanchain.tables.opening import is_workbook, text_grids, workbook_grids
from beanchain.tables.statement import Statement
from beanchain.tables.survey import survey_columns
from beanchain.tables.totals import Totals
from beanchain.tables.words import quoted

STATEMENT_COLUMNS = (
    Column("line", "integer"),
    Column("date", "date"),
    Column("description", "text"),
    Column("amount", "decimal", "currency"),
    Column("currency", "text"),
    Column("check_number", "text"),
    Column("balance", "decimal", "currency"),
    Column("merchant", "text"),
)
_BATCH_CELLS = 200_000


@dataclass(frozen=True)
class LoadedTable:
    """`notes` say how the file was read; `warnings` are the choices that could be wrong."""

    name: str
    notes: tuple[str, ...]
    warnings: tuple[str, ...] = ()


def load_table(
    database: Database,
    name: str,
    path: Path,
    *,
    date_order: Order = "mdy",
    currencies: Sequence[str] = (),
) -> LoadedTable:
    """Load any table, with `row_id` counting its rows from 1.

    `date_order` is used where no date settles it. `currencies`, the ledger's, say what "$" is.
    """
    grid, cautions = _first_grid(path)
    layout = find_layout(grid)
    totals = Totals()
    headings = layout.header.cells if layout.header else []
    surveys = survey_columns(
        headings, layout.units.cells if layout.units else [], totals.hold_back(layout.body())
    )
    held = totals.settle(surveys)
    semicolons = isinstance(grid, Delimited) and grid.separator == ";"
    maker = FieldMaker(surveys, semicolons, date_order, currencies)
    fields = maker.fields()
    if not fields:
        raise only_separators(path.name)
    if totals.seen * len(fields) > limits.TABLE_CELLS:
        raise too_many_cells(path.name)
    lines = {record.line for record in held}
    columns = [Column(ROW_ID, "integer"), *(field.column for field in fields)]
    _create(
        database, name, columns, _rows((r for r in layout.body() if r.line not in lines), fields)
    )
    notes = [f"{path.name} is {grid.describe()}.", *_layout_notes(layout)]
    if held:
        database.create(f"{name}_totals", *_as_written(held, maker.names))
        notes += [
            f"Line {record.line} is a total, so it is in {name}_totals instead: {_shown(record)}"
            for record in held
        ]
    warnings = [*cautions, *totals.warnings(), *_ragged(layout, len(surveys)), *maker.warnings]
    return LoadedTable(
        name, (*notes, *maker.notes), tuple(f"{path.name}: {warning}" for warning in warnings)
    )


def store_statement(
    database: Database, name: str, statement: Statement, currency: str | None
) -> LoadedTable:
    rows = (
        (n.line, n.date, n.description, n.amount, currency, n.check_number, n.balance, n.merchant)
        for n in statement.lines
    )
    _create(database, name, STATEMENT_COLUMNS, rows)
    return LoadedTable(name, statement.notes, (*statement.faults, *statement.warnings))


def _first_grid(path: Path) -> tuple[Grid, list[str]]:
    """The file's first table, past any cover sheet, and warnings of what else it holds."""
    data = read_bytes(path, "table", limits.TABLE_FILE_BYTES)
    if is_workbook(data):
        grids, warnings = workbook_grids(data, path.name)
    else:
        grids, warnings = text_grids(decode(data, f"The table {path}"), path.name)
    grid = next(filter(_is_table, grids), grids[0]) if len(grids) > 1 else grids[0]
    others = [other for other in grids if other is not grid]
    if others:
        titles = ", ".join(quoted(other.title) for other in others)
        warnings.append(
            f"Only {quoted(grid.title)} is read, not {titles}. To ask another, save it on its own."
        )
    return grid, warnings


def _is_table(grid: Grid) -> bool:
    return sum(len(record.filled) > 1 for record in grid.records()) > 1


def _rows(records: Iterable[Record], fields: list[Field]) -> Iterator[Row]:
    size = _BATCH_CELLS // len(fields)
    readers = [(field.source, lru_cache(maxsize=size)(field.read)) for field in fields]
    for number, record in enumerate(records, 1):
        yield (number, *[read(record.cell(source)) for source, read in readers])


def _create(database: Database, name: str, columns: Sequence[Column], rows: Iterator[Row]) -> None:
    """Make the table a batch at a time, so that only DuckDB ever holds all of it."""
    size = _BATCH_CELLS // len(columns)
    batch = list(islice(rows, size))
    if len(batch) < size:
        database.create(name, columns, batch)
        return
    whole, part = f"{name} so far", f"{name} batch"
    try:
        database.create(whole, columns, batch)
        while batch := list(islice(rows, size)):
            database.create(part, columns, batch)
            database.query(f"INSERT INTO {quote(whole)} FROM {quote(part)}")
            database.drop(part)
        units = {column.name: column.unit for column in columns if column.unit}
        database.create_as(name, f"FROM {quote(whole)}", units)
    finally:
        database.drop(whole)
        database.drop(part)


def _as_written(records: list[Record], names: list[str]) -> tuple[list[Column], list[Row]]:
    rows = [tuple(record.cell(at) or None for at in range(len(names))) for record in records]
    return [Column(name, "text") for name in names], list(rows)


def _layout_notes(layout: Layout) -> Iterator[str]:
    if layout.header is None:
        yield "It has no header, so its columns are numbered."
    if layout.units:
        yield f"Line {layout.units.line} gives units: {_shown(layout.units)}"
    for place, records in (("Above", layout.above), ("Below", layout.below)):
        for record in records:
            yield f"{place} the table, line {record.line}: {_shown(record)}"


def _ragged(layout: Layout, width: int) -> Iterator[str]:
    if layout.header is None or width <= (named := len(layout.header.cells)):
        return
    if long := next((record for record in layout.body() if any(record.cells[named:])), None):
        yield (
            f"Line {long.line} has more cells than the header. "
            "If one of them holds a separator, put quotes around it."
        )


def _shown(record: Record) -> str:
    return re.sub(r"\s+", " ", " | ".join(record.filled))
