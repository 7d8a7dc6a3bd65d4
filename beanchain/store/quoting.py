"""Names and values as SQL text. Nothing reaches a statement any other way."""

import re
from datetime import date
from decimal import Decimal

DECIMAL = "DECIMAL(38,18)"
Cell = str | int | Decimal | date | bool | list[str] | None
Row = tuple[Cell, ...]

_CONTROL = re.compile(r"([\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069])")
# Quoting these would be harmless; they are left bare so that statements read well.
_PLAIN = frozenset(
    "account amount category currency date flag kind links meta narration number payee postings"
    " tags transactions accounts prices rates count share rate".split()
)


def quote(name: str) -> str:
    if name in _PLAIN or re.fullmatch(r"t\d+|[a-z]+_(?:id|number|currency)", name):
        return name
    return '"' + name.replace('"', '""') + '"'


def literal(value: Cell) -> str:
    match value:
        case None:
            return "NULL"
        case bool():
            return "TRUE" if value else "FALSE"
        case int():
            return str(value)
        case Decimal():
            return f"'{value:f}'::{DECIMAL}"
        case date():
            return f"DATE '{value.isoformat()}'"
        case list():
            return "[" + ", ".join(map(literal, value)) + "]"
    # Control characters are spelled out, so that a printed statement cannot drive a terminal.
    parts = [
        f"chr({ord(part)})" if index % 2 else "'" + part.replace("'", "''") + "'"
        for index, part in enumerate(_CONTROL.split(value))
    ]
    return parts[0] if len(parts) == 1 else f"concat({', '.join(parts)})"
