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
from beanchain.ops.lineage import Link, Term, in_order, only_where, terms_of
from beanchain.store import DECIMAL, Table, literal, quote
from beanchain.store.expressions import Call, Compiled, Name, parse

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
            order=f"ORDER BY {self._order()}",
        )

    def _order(self) -> str:
        return ", ".join([*(key.sql() for key in self.order), "rowid"])

    def term(self, source: Table) -> Term:
        if self.function in ("share", "rank"):
            return Term(in_order(source), self.of, "mention")
        group = f"dense_rank() OVER (ORDER BY {listed(self.within)})" if self.within else "0"
        rows = (
            f"(SELECT rowid AS id, row_number() OVER (ORDER BY rowid) - 1 AS child,"
            f" {group} AS part, row_number() OVER (PARTITION BY {listed(self.within) or 'NULL'}"
            f" ORDER BY {self._order()}) AS place FROM {quote(source.name)})"
        )
        reach = {"running_sum": "b.place <= a.place", "previous": "b.place = a.place - 1"}
        pairs = (
            f"SELECT a.child, b.id AS parent FROM {rows} AS a JOIN {rows} AS b"
            f" ON a.part = b.part AND {reach.get(self.function, 'TRUE')}"
        )
        link = only_where(Link(source.name, pairs), f"{quote(self.of)} NOTNULL")
        if self.function == "count":
            return Term(link, self.of, "mention")
        if self.function == "previous":
            return Term(link, self.of)
        return Term(link, self.of, "mean" if self.function == "average" else "sum")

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
    window: Annotated[Window | None, Meta(description="Computed from other rows.")] = None
    labels: Annotated[Labels | None, Meta(description="Looked up for each value.")] = None

    def expressions(self) -> list[str]:
        return [self.expression] if self.expression else []

    def select(self, source: Table, scope: Scope) -> Select:
        value = self._value(source, scope)
        require_distinct([*(name for name in source.names if name != self.name), self.name])
        if self.name in source.units.values():
            hint = "Use convert, or give the column another name."
            raise Problem(f'Replacing "{self.name}" would relabel money, not convert it.', hint)
        column = f"{value.sql} AS {quote(self.name)}"
        columns = f"* REPLACE ({column})" if self.name in source.names else f"*, {column}"
        unit = value.unit
        if _changes_currency(value, source, scope):
            unit = f"{self.name}_currency"
            require_distinct([*source.names, unit])
            columns += f", {value.currency} AS {quote(unit)}"
        order = f"rowid, {quote(self.name)}" if self._multiplies(scope) else "rowid"
        units = {name: unit for name, unit in source.units.items() if name != self.name}
        sql = f"SELECT {columns} FROM {quote(source.name)} ORDER BY {order}"
        return Select(sql, units | ({self.name: unit} if unit else {}))

    def _value(self, source: Table, scope: Scope) -> Compiled:
        match self.expression, self.window, self.labels:
            case str(expression), None, None:
                return scope.compile(expression, source)
            case None, Window() as window, None:
                money = window.function not in ("share", "rank", "count")
                unit = source.units.get(window.of) if money else None
                return Compiled(window.sql(source), None, unit)
            case None, None, Labels() as labels:
                return Compiled(labels.sql(source), "text")
        raise Problem("add_column needs exactly one of expression, window and labels.", "Give one.")

    def describe(self, scope: Scope) -> str:
        value = scope.english(self.expression) if self.expression else self.window or self.labels
        return f"{self.name} = {value}"

    def _multiplies(self, scope: Scope) -> bool:
        tree = parse(self.expression, scope) if self.expression else None
        return isinstance(tree, Call) and tree.function == "each"

    def links(self, source: Table, scope: Scope) -> list[Link]:
        if not self._multiplies(scope):
            return [in_order(source)]
        items = f"SELECT rowid AS parent, {self._value(source, scope).sql} AS item"
        child = "row_number() OVER (ORDER BY parent, item) - 1 AS child"
        pairs = f"SELECT {child}, parent FROM ({items} FROM {quote(source.name)})"
        return [Link(source.name, pairs, repeats=True)]

    def terms(self, column: str, source: Table, scope: Scope) -> list[Term]:
        [link] = self.links(source, scope)
        if column != self.name:
            return [Term(link, column)] if column in source.names else [Term(link, None, "mention")]
        if self.window:
            return [self.window.term(source)]
        if self.labels:
            return [Term(link, self.labels.of, "mention")]
        tree = parse(str(self.expression), scope)
        if isinstance(tree, Name):
            return [Term(link, source.spelled(tree.column))]
        return terms_of(tree, link, source, scope)


def _changes_currency(value: Compiled, source: Table, scope: Scope) -> bool:
    """Whether the value is, in some row, in another currency than its usual column says."""
    if not value.unit or value.currency in (None, quote(value.unit)):
        return False
    wrong = f"{value.sql} <> 0 AND {value.currency} IS DISTINCT FROM {quote(value.unit)}"
    return bool(scope.database.query(f"SELECT 1 FROM {quote(source.name)} WHERE {wrong} LIMIT 1"))
