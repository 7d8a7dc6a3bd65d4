"""Tables as text for a prompt, within a number of characters whatever their size."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from beanchain.books.marking import FOUND_COLUMNS
from beanchain.chain.number_text import shown_rows
from beanchain.ledger.schema import TABLES
from beanchain.ops import Scope
from beanchain.store import Cell, Column, Row, Table, literal, quote

CELL_CHARACTERS = 80
LEAST_ROOM, _MOST_ROOM = 1_500, 8_000
_MOST_ROWS = 60
_FEW_POSTINGS, _ROWS_OF_POSTINGS = 12, 3
_SURVEYED_COLUMNS, _SURVEYED_VALUES = 10, 6
# Of a posting's many columns, those by which a row is recognised.
_TELLING = ("txn_id", "date", "payee", "narration", "account", "number", "currency")
_TELLING_IF_ANY = (
    "tags",
    "links",
    "meta",
    "cost_number",
    "cost_currency",
    "cost_date",
    "price_number",
    "price_currency",
)


def room_in(context_tokens: int) -> int:
    """The characters for each part of a prompt that can grow: the names, the steps, a table."""
    return min(max(context_tokens // 3, LEAST_ROOM), _MOST_ROOM)


def cut(text: str, room: int) -> str:
    """On one line, so that a cell cannot pass for a part of the prompt."""
    line = " ".join(text[: room * 4].split())
    return line if len(line) <= room else line[: room - 1] + "…"


def fitting(items: Iterable[str], room: int) -> list[str]:
    taken = []
    for item in items:
        room -= len(item) + 2
        if room < 0:
            break
        taken.append(item)
    return taken


def listing(items: Sequence[str], room: int, total: int | None = None) -> str:
    taken = fitting((cut(item, 2 * CELL_CHARACTERS) for item in items), room)
    more = (total or len(items)) - len(taken)
    return ", ".join([*taken, f"and {more} more"] if more else taken)


def cell_text(cell: Cell) -> str:
    if isinstance(cell, list):
        return ", ".join(cell)
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"{cell:f}" if isinstance(cell, Decimal) else "" if cell is None else str(cell)


def outline(table: Table, shown: Sequence[Column], room: int, source: Table | None = None) -> str:
    """The table's size and columns. Those that are not among `shown` are only counted."""
    parts = []
    if source and set(source.columns) <= set(table.columns):
        parts.append(f"those of {source.name}")
    own = [column for column in shown if not (source and parts and column in source.columns)]
    typed = [f"{c.name} ({'metadata' if c.name == 'meta' else c.type})" for c in own]
    parts.append(listing(typed, room))
    if private := len(table.columns) - len(shown):
        parts.append(f"{private} whose names are private")
    rows = f"{table.row_count} row{'s' * (table.row_count != 1)}"
    return f"{table.name} has {rows}. Columns: {', '.join(filter(None, parts))}"


def contents(table: Table, scope: Scope, question: str, room: int) -> list[str]:
    """Every row if they fit; else the first few, and the values that a filter might want."""
    postings = _holds_postings(table)
    many_postings = postings and table.row_count > _FEW_POSTINGS
    rows = shown_rows(table, scope, _ROWS_OF_POSTINGS if many_postings else _MOST_ROWS)
    dull = {*TABLES["postings"], *FOUND_COLUMNS["postings"]} - set(_TELLING) if postings else set()
    dull -= {name for name in _TELLING_IF_ANY if postings and _any(rows, table.names.index(name))}
    columns = [column for column in table.columns if column.name not in dull]
    places = [table.columns.index(column) for column in columns]
    lines = [_line([column.name for column in columns], room // 4)]
    lines += (_line([cell_text(row[place]) for place in places], room // 4) for row in rows)
    if len(fitting(lines, room)) > table.row_count:
        return lines if rows else []
    lines = fitting(lines, room // 2)
    texts = [column for column in columns if column.type == "text"]
    texts.sort(key=lambda column: {"status": 0, "narration": 2}.get(column.name, 1))
    values = (_values(table, column, scope, question) for column in texts[:_SURVEYED_COLUMNS])
    more = f"… {table.row_count - len(lines) + 1} more rows"
    return [*lines, more, *fitting(values, room // 2)]


def _any(rows: Sequence[Row], place: int) -> bool:
    return any(row[place] for row in rows)


def _holds_postings(table: Table) -> bool:
    return set(TABLES["postings"]) <= set(table.names)


def _line(cells: Sequence[str], room: int) -> str:
    line = " | ".join(cut(cell, CELL_CHARACTERS).replace("|", "¦") for cell in cells)
    return line if len(line) <= room else line[: room - 1] + "…"


def _values(table: Table, column: Column, scope: Scope, question: str) -> str:
    """Those that the question names come first, then the most frequent. A status is counted."""
    name = quote(column.name)
    text = question.lower().encode(errors="replace").decode()
    # One or two letters are within any question, and so must be a word of it.
    words = literal(re.findall(r"\w+", text))
    named = f"CASE WHEN length({name}) > 2 THEN contains(?, lower({name})) ELSE"
    named += f" list_contains({words}::VARCHAR[], lower({name})) END"
    found = scope.database.query(
        f"SELECT {name}, count(*), count(*) OVER () FROM {quote(table.name)} WHERE {name} <> ''"
        f" GROUP BY {name} ORDER BY {named} DESC, count(*) DESC, {name} LIMIT {_SURVEYED_VALUES}",
        text,
    )
    said = [
        f"{value} ({rows} rows)" if column.name == "status" else value for value, rows, _ in found
    ]
    values = listing(said, 240, found[0][2]) if found else "none"
    return f"Values of {cut(column.name, CELL_CHARACTERS)}: {values}"
