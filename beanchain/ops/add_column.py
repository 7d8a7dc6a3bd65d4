from typing import Annotated, Literal

from msgspec import Meta

from beanchain.errors import Problem
from beanchain.ops.base import (
    Arguments,
    Operation,
    Scope,
    Select,
    SortKey,
    listed,
    require_distinct,
)
from beanchain.store import DECIMAL, Table, literal, quote

_WINDOWS = {  # the SQL, and the words
    "running_sum": ("sum({of}) OVER ({within} {order} ROWS UNBOUNDED PRECEDING)", "running sum of"),
    "total": ("sum({of}) OVER ({within})", "total of"),
    "average": (f"decimal_average({{of}}::{DECIMAL}) OVER ({{within}})", "average of"),
    "share": ("exact_div({of} * 100, sum({of}) OVER ({within}))", "percent of the total of"),
    "rank": ("rank() OVER ({within} ORDER BY {of} DESC NULLS LAST)", "rank, highest first, by"),
    "previous": ("lag({of}) OVER ({within} {order})", "the previous row's"),
    "count": ("count({of}) OVER ({within})", "number of rows with a"),
}


class Window(Arguments, frozen=True):
    """A value that depends on other rows. A share is a percentage; rank 1 is the highest."""

    function: Literal["running_sum", "total", "average", "share", "rank", "previous", "count"]
    of: Annotated[str, Meta(description="The column that it is taken of.")]
    within: Annotated[list[str], Meta(description="Start anew for each value of these.")] = []
    order: Annotated[list[SortKey], Meta(description="If not the table's own order.")] = []

    def sql(self, source: Table) -> str:
        source.require([self.of, *self.within, *(key.column for key in self.order)])
        if self.function not in ("rank", "previous", "count"):
            source.require([self.of], "decimal", "integer")
        return _WINDOWS[self.function][0].format(
            of=quote(self.of),
            within=f"PARTITION BY {listed(self.within)}" if self.within else "",
            order="ORDER BY " + ", ".join([*(key.sql() for key in self.order), "rowid"]),
        )

    def __str__(self) -> str:
        within = f", for each {' and '.join(self.within)}" if self.within else ""
        return f"{_WINDOWS[self.function][1]} {self.of}{within}"


class Labels(Arguments, frozen=True):
    """A label for each distinct value of a column. A value without one is left empty."""

    of: Annotated[str, Meta(description="The column whose values are labelled.")]
    question: Annotated[str, Meta(description="What each label answers.")]
    values: Annotated[dict[str, str], Meta(description="Each value, with its label.")] = {}
    model: Annotated[str | None, Meta(description="The model that gave the labels.")] = None

    def sql(self, source: Table) -> str:
        source.require([self.of])
        keys, labels = literal(list(self.values)), literal(list(self.values.values()))
        return f"map({keys}::VARCHAR[], {labels}::VARCHAR[])[{quote(self.of)}::VARCHAR]"

    def __str__(self) -> str:
        origin = f"model-labelled by {self.model}" if self.model else "labelled"
        return f'each {self.of} {origin}: "{self.question}"'


class AddColumn(Operation, frozen=True, tag="add_column"):
    """Add a column, or replace one, from exactly one of: an expression, a window, labels."""

    name: Annotated[str, Meta(description="The column's name.")]
    expression: Annotated[str | None, Meta(description="Computed from each row.")] = None
    window: Window | None = None
    labels: Labels | None = None

    def expressions(self) -> list[str]:
        return [self.expression] if self.expression else []

    def select(self, source: Table, scope: Scope) -> Select:
        value, unit = self._value(source, scope)
        require_distinct([*(name for name in source.names if name != self.name), self.name])
        if self.name in source.units.values():
            hint = "Use convert, or give the column another name."
            raise Problem(f'Replacing "{self.name}" would relabel money, not convert it.', hint)
        column = f"{value} AS {quote(self.name)}"
        columns = f"* REPLACE ({column})" if self.name in source.names else f"*, {column}"
        order = f"rowid, {quote(self.name)}" if value.startswith("unnest(") else "rowid"
        units = {name: unit for name, unit in source.units.items() if name != self.name}
        sql = f"SELECT {columns} FROM {quote(source.name)} ORDER BY {order}"
        return Select(sql, units | ({self.name: unit} if unit else {}))

    def _value(self, source: Table, scope: Scope) -> tuple[str, str | None]:
        match self.expression, self.window, self.labels:
            case str(expression), None, None:
                compiled = scope.compile(expression, source)
                return compiled.sql, compiled.unit
            case None, Window() as window, None:
                money = window.function not in ("share", "rank", "count")
                return window.sql(source), source.units.get(window.of) if money else None
            case None, None, Labels() as labels:
                return labels.sql(source), None
        raise Problem("add_column needs exactly one of expression, window and labels.", "Give one.")

    def describe(self, scope: Scope) -> str:
        value = scope.english(self.expression) if self.expression else self.window or self.labels
        return f"{self.name} = {value}"
