"""The rows that a trace ends in, as a reader needs them: what each is, and where it is written."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from beanchain.audit.tracing import Trace, among
from beanchain.chain.number_text import counted, in_a_list, trimmed
from beanchain.ops import Scope
from beanchain.store import Cell, Column, Table, literal, quote

Key = tuple[str, int]  # a table, and a rowid in it
_POSTING = (
    Column("date", "date"),
    Column("payee", "text"),
    Column("narration", "text"),
    Column("account", "text"),
    Column("number", "decimal", "currency"),
    Column("currency", "text"),
)
_STANDS_FOR = {"narration": "description", "number": "amount"}  # in a statement
_SOURCE = Column("source", "text")


@dataclass(frozen=True)
class Evidence:
    columns: tuple[Column, ...]
    rows: dict[Key, dict[str, Cell]]
    postings: bool  # whether it has the columns of a posting
    what: str


def evidence(traces: Iterable[Trace], scope: Scope) -> Evidence:
    """Postings, with any other rows among them; or, if all is from one other table, its rows."""
    ends: dict[str, set[int]] = {}
    for table, rows in (end for trace in traces for end in trace.rows.items() if end[1]):
        ends.setdefault(table, set()).update(rows)
    if scope.entries and "transactions" in ends:
        ends.setdefault("postings", set()).update(_legs(ends.pop("transactions"), scope))
    tables = [
        scope.database.table(name) for name in sorted(ends, key=lambda n: (n != "postings", n))
    ]
    postings = len(tables) != 1 or tables[0].name == "postings"
    columns = _POSTING if postings else _own_columns(tables[0])
    found = {k: r for t in tables for k, r in _rows(t, ends[t.name], columns, scope).items()}
    what = [
        counted(len(ends[name]), "posting")
        if name == "postings"
        else f"{counted(len(ends[name]), 'row')} of {name}"
        for name in (table.name for table in tables)
    ]
    return Evidence((*columns, _SOURCE), found, postings, in_a_list(what))


def _legs(transactions: set[int], scope: Scope) -> list[int]:
    chosen = f"SELECT txn_id FROM transactions WHERE rowid IN ({among(transactions)})"
    found = scope.database.query(f"SELECT rowid FROM postings WHERE txn_id IN ({chosen})")
    return [rowid for (rowid,) in found]


def _own_columns(table: Table) -> tuple[Column, ...]:
    hidden = ("meta", "file", "line", "source") if "file" in table.names else ("source",)
    return tuple(column for column in table.columns if column.name not in hidden)


def _rows(
    table: Table, rowids: set[int], columns: tuple[Column, ...], scope: Scope
) -> dict[Key, dict[str, Cell]]:
    types = {column.name: column.type for column in table.columns}

    def value(column: Column) -> str:
        names = [column.name, _STANDS_FOR.get(column.name, "")]
        return next((quote(name) for name in names if types.get(name) == column.type), "NULL")

    source = f"{literal(table.name + ', row ')} || rowid + 1"
    if {"file", "line"} <= set(types):
        source = """concat("file", ':', "line")"""
    found = scope.database.query(
        f"SELECT rowid, {', '.join(map(value, columns))}, {source} FROM {quote(table.name)}"
        f" WHERE rowid IN ({among(rowids)}) ORDER BY rowid"
    )
    return {(table.name, rowid): _shown(row, columns, scope) for rowid, *row in found}


def _shown(row: list[Any], columns: tuple[Column, ...], scope: Scope) -> dict[str, Cell]:
    cells = dict(zip([*(column.name for column in columns), _SOURCE.name], row, strict=True))
    for column in columns:
        if isinstance(number := cells[column.name], Decimal):
            places = scope.places.get(str(cells.get(column.unit)), 2) if column.unit else 0
            cells[column.name] = trimmed(number, places)
    return cells
