"""The last table as an answer: its rows, its verdict and a line of words."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from beanchain.chain.number_text import as_displayed, shown_rows, trimmed
from beanchain.chain.planner import Finish
from beanchain.chain.trail import Answer, Claim
from beanchain.ops import Scope
from beanchain.store import Cell, Row, Table, quote
from beanchain.store.database import select_of

_MOST_ROWS_IN_WORDS = 3


def make_answer(table: Table, finish: Finish, scope: Scope) -> Answer:
    rows = shown_rows(table, scope)
    if not rows and finish.zero_if_empty:
        rows = (_zeros(table, scope),)
    verdict = holds(finish.claim, table, scope, finish.zero_if_empty) if finish.claim else None

    def answer(rows: Sequence[Row]) -> Answer:
        text = _in_words(table, rows)
        if verdict is not None:
            text = f"{'Yes' if verdict else 'No'}: {text if rows else text.lower()}"
        return Answer(finish.text or text, table.columns, rows, verdict)

    displayed = as_displayed(table, rows, scope.display_places)
    return replace(answer(rows), displayed=None if displayed is rows else answer(displayed))


def holds(claim: Claim, table: Table, scope: Scope, zero_if_empty: bool = False) -> bool:
    test = scope.condition(claim.where, table) if claim.where else "TRUE"
    rows = quote(table.name)
    if zero_if_empty and not table.row_count:
        rows = f"({select_of(table.columns, [_zeros(table, scope)])})"
    [(met, count)] = scope.database.query(f"SELECT count(*) FILTER ({test}), count(*) FROM {rows}")
    every = 0 < met == count
    return bool({"any": met, "none": not met, "all": every, "not all": not every}[claim.rows])


def _zeros(table: Table, scope: Scope) -> Row:
    zero: dict[str, Cell] = {
        "decimal": trimmed(Decimal(0), scope.places.get(scope.home_currency or "", 2)),
        "integer": 0,
    }
    units = table.units.values()
    return tuple(
        scope.home_currency if c.name in units else zero.get(c.type) for c in table.columns
    )


def _in_words(table: Table, rows: Sequence[Row]) -> str:
    if not rows:
        return "Nothing matches"
    only_money = set(table.names) == {*table.units, *table.units.values()}
    if len(rows) > 1 and not (only_money and len(rows) <= _MOST_ROWS_IN_WORDS):
        return f"{len(rows):,} rows"
    return " and ".join(_row_in_words(table, row) for row in rows)


def _row_in_words(table: Table, row: Row) -> str:
    cells = dict(zip(table.names, row, strict=True))
    figures = sum(column.type in ("decimal", "integer") for column in table.columns)
    said = []
    for column in table.columns:
        cell = cells[column.name]
        if cell in (None, "", []) or column.name in table.units.values():
            continue
        if isinstance(cell, bool):
            continue
        if not isinstance(cell, Decimal | int):
            said.append(", ".join(cell) if isinstance(cell, list) else str(cell))
            continue
        figure = f"{cell:,f}" if isinstance(cell, Decimal) else f"{cell:,}"
        figure += f" {cells[column.unit] or ''}".rstrip() if column.unit else ""
        if column.name == "percent":
            said.append(f"{figure}%")
        elif column.unit and (figures == 1 or column.name == "amount"):
            said.append(figure)
        else:
            said.append(f"{column.name} {figure}" if column.unit else f"{column.name}: {figure}")
    return ", ".join(said) or "No value"
