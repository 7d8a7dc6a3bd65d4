"""Where a step's rows and values come from. The guards and --why follow these back."""

from typing import Literal

from msgspec import Struct

from beanchain.store import Table, quote
from beanchain.store.expressions import (
    Context,
    Name,
    Node,
    addends,
    compile_expression,
    walk,
)


class Link(Struct, frozen=True):
    """Which rows of a table went into which rows of the result, by their rowids."""

    table: str
    pairs: str  # SELECT child, parent
    repeats: bool = False  # whether it can put one row into several


class Term(Struct, frozen=True):
    """A column of the linked rows that goes into a column of the result.

    A copy is the value itself. A sum is of the values times their factors, and so are a mean
    (over their number) and a conversion (times the result's rate). A mention only depends on them.
    """

    link: Link
    column: str | None  # None for the rows as such, as in a count
    how: Literal["copy", "sum", "mean", "conversion", "mention"] = "copy"
    factor: str = "1"  # SQL on a linked row
    weights: tuple[str, ...] = ()  # the columns that the factor multiplies by
    rounded: bool = False


def in_order(table: Table, clauses: str = "", order: str = "rowid") -> Link:
    """The link of a step that keeps some of a table's rows, once each."""
    rows = f"SELECT rowid AS parent, row_number() OVER (ORDER BY {order}) AS place"
    rows += f" FROM {quote(table.name)} {clauses}"
    child = "row_number() OVER (ORDER BY place) - 1" if "QUALIFY" in clauses else "place - 1"
    return Link(table.name, f"SELECT {child} AS child, parent FROM ({rows})")


def in_groups(table: Table, keys: list[str]) -> Link:
    """The link of a step that makes one row for each group, in the order of the keys."""
    child = f"dense_rank() OVER (ORDER BY {', '.join(map(quote, keys))}) - 1" if keys else "0"
    return Link(table.name, f"SELECT {child} AS child, rowid AS parent FROM {quote(table.name)}")


def only_where(link: Link, condition: str) -> Link:
    rows = f"SELECT rowid FROM {quote(link.table)} WHERE {condition}"
    return Link(link.table, f"SELECT * FROM ({link.pairs}) WHERE parent IN ({rows})", link.repeats)


def mentions(node: Node, link: Link, table: Table) -> list[Term]:
    names = [table.spelled(part.column) for part in walk(node) if isinstance(part, Name)]
    return [Term(link, name, "mention") for name in dict.fromkeys(names)]


def terms_of(node: Node, link: Link, table: Table, context: Context) -> list[Term]:
    """An expression on the linked rows, as a sum if it is one."""
    found = addends(node, lambda part: compile_expression(part, context, table))
    if found is None:
        return mentions(node, link, table) or [Term(link, None, "mention")]
    return [
        Term(
            link,
            table.spelled(addend.column),
            "sum",
            compile_expression(addend.factor, context, table).sql,
            tuple(map(table.spelled, addend.weights)),
            addend.rounded,
        )
        for addend in found
    ]
