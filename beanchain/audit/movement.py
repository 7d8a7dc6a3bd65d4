"""How an answer has moved since it was stored."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Context, Decimal

from beanchain.audit.stored import StoredResult
from beanchain.chain import Answer
from beanchain.store import Cell, Column, Row

COLUMNS = (
    Column("row", "text"),
    Column("figure", "text"),
    Column("then", "decimal"),
    Column("now", "decimal"),
    Column("change", "decimal"),
)
_EXACT = Context(prec=100)
Figures = dict[tuple[str, int], dict[str, Decimal | None]]


def movements(stored: StoredResult, answer: Answer) -> list[Row]:
    """A row for each figure that changed, came or went. Rows are known by their other cells."""
    then, now = _figures(stored.columns, stored.rows), _figures(answer.columns, answer.rows)
    moved: list[Row] = []
    for key in dict.fromkeys([*then, *now]):
        old, new = then.get(key, {}), now.get(key, {})
        for name in dict.fromkeys([*old, *new]):
            before, after = old.get(name), new.get(name)
            if before != after:
                change = _EXACT.subtract(after or Decimal(0), before or Decimal(0))
                moved.append((key[0], name, before, after, change))
    return moved


def _figures(columns: tuple[Column, ...], rows: Sequence[Row]) -> Figures:
    seen: Counter[str] = Counter()
    figures: Figures = defaultdict(dict)
    for row in rows:
        cells = list(zip(columns, row, strict=True))
        numbers = {c.name: _number(v) for c, v in cells if c.type in ("decimal", "integer")}
        label = ", ".join(
            _text(v) for c, v in cells if c.name not in numbers and v not in (None, "", [])
        )
        seen[label] += 1
        figures[label, seen[label]] = numbers or {"rows": Decimal(1)}
    return dict(figures)


def _number(cell: Cell) -> Decimal | None:
    return Decimal(cell) if isinstance(cell, Decimal | int) else None


def _text(cell: Cell) -> str:
    return " ".join(cell) if isinstance(cell, list) else str(cell)
