"""What is known of a table without reading its rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from beanchain.errors import Problem, nearest

ColumnType = Literal["text", "date", "integer", "decimal", "boolean", "list"]


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    unit: str | None = None  # for money, the column that holds its currency


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    row_count: int

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def units(self) -> dict[str, str]:
        """Each money column, with the column that holds its currency."""
        return {column.name: column.unit for column in self.columns if column.unit}

    def spelled(self, name: str) -> str:
        """A column's name as the table has it: in an expression, letter case does not count."""
        same = [known for known in self.names if known.lower() == name.lower()]
        return same[0] if same and name not in same else name

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        near = "".join(f'Did you mean "{match}"? ' for match in nearest(name, self.names, 1))
        raise Problem(
            f'{self.name} has no column "{name}".', f"{near}It has: {', '.join(self.names)}."
        )

    def require(self, names: Iterable[str], *types: ColumnType) -> None:
        """Fail unless each column is here, and is of one of the types, if any are given."""
        for column in map(self.column, names):
            if types and column.type not in types:
                fitting = ", ".join(c.name for c in self.columns if c.type in types) or "none"
                raise Problem(
                    f'The column "{column.name}" is {column.type}, not {" or ".join(types)}.',
                    f"Columns that would fit: {fitting}.",
                )
