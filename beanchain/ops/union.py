from typing import Annotated

from msgspec import Meta

from beanchain.errors import Problem
from beanchain.ops.base import Operation, Scope, Select, require_distinct
from beanchain.ops.lineage import Link, in_order
from beanchain.store import Table, literal, quote


class Union(Operation, frozen=True, tag="union"):
    """Stack other tables under this one, matching columns by name. Equal rows are all kept."""

    tables: Annotated[list[str], Meta(min_length=1, description="The tables to stack under it.")]
    labels: Annotated[
        list[str], Meta(description="A label for this table and for each of the others.")
    ] = []
    label_column: Annotated[str, Meta(description="The new column that holds the labels.")] = "part"

    def others(self) -> list[str]:
        return self.tables

    def select(self, source: Table, scope: Scope) -> Select:
        tables = [source, *map(scope.database.table, self.tables)]
        if self.labels and len(self.labels) != len(tables):
            reason = f"There are {len(tables)} tables and {len(self.labels)} labels."
            raise Problem(reason, "Label this table first, then each of the others.")
        columns = _common_columns(tables)
        require_distinct([*columns, *([self.label_column] if self.labels else [])])
        labels = [f"{literal(label)} AS {quote(self.label_column)}, " for label in self.labels]
        parts = " UNION ALL BY NAME ".join(
            f"SELECT {labels[i] if labels else ''}*, {i} AS _part, rowid AS _row"
            f" FROM {quote(table.name)}"
            for i, table in enumerate(tables)
        )
        units = {name: unit for table in tables for name, unit in table.units.items()}
        return Select(f"SELECT * EXCLUDE (_part, _row) FROM ({parts}) ORDER BY _part, _row", units)

    def describe(self, scope: Scope) -> str:
        labels = f", labelled {' and '.join(self.labels)}" if self.labels else ""
        return f"this table above {', '.join(self.tables)}{labels}"

    def links(self, source: Table, scope: Scope) -> list[Link]:
        links, above = [], 0
        for table in [source, *map(scope.database.table, self.tables)]:
            pairs = f"SELECT child + {above} AS child, parent FROM ({in_order(table).pairs})"
            links.append(Link(table.name, pairs))
            above += table.row_count
        return links


def _common_columns(tables: list[Table]) -> list[str]:
    """All their columns. A shared one must be of one type, or DuckDB would make it text."""
    kinds: dict[str, tuple[str, str | None]] = {}
    for table in tables:
        for column in table.columns:
            kind = ("number" if column.type in ("decimal", "integer") else column.type, column.unit)
            if kinds.setdefault(column.name, kind) != kind:
                reason = f'"{column.name}" holds another kind of value in {table.name}.'
                raise Problem(reason, "Make the columns alike, or rename one.")
    return list(kinds)
