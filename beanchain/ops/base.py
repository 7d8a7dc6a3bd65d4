"""What every operation is, and what it can see."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from msgspec import Meta, Struct

from beanchain.errors import Problem
from beanchain.ops.lineage import Link, Term
from beanchain.store import Table, quote
from beanchain.store.expressions import (
    Compiled,
    Context,
    Node,
    compile_expression,
    in_english,
    parse,
)

# Beancount's entries, errors and options.
Entries = tuple[list[Any], list[Any], dict[str, Any]]


@dataclass(frozen=True)
class Scope(Context):
    """The tables, the calendar and the parameters of one run."""

    start: str = "postings"  # the table that the first step reads, unless it names another
    home_currency: str | None = None
    display_places: Mapping[str, int] = field(default_factory=dict)
    entries: Callable[[], Entries] | None = (
        None  # loads the ledger, for beanquery; None without one
    )

    def compile(self, text: str, table: Table, other: Table | None = None) -> Compiled:
        return compile_expression(parse(text, self), self, table, other)

    def condition(self, text: str, table: Table, other: Table | None = None) -> str:
        compiled = self.compile(text, table, other)
        if compiled.type != "boolean":
            raise Problem(f"`{text}` is not a condition.", "Compare it with something.")
        return compiled.sql

    def english(self, text: str) -> str:
        return in_english(parse(text, self))


@dataclass(frozen=True)
class Select:
    """A SELECT with an ORDER BY, and for each of its money columns the currency column."""

    sql: str
    units: Mapping[str, str] = field(default_factory=dict)


class Arguments(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A part of an operation's arguments."""


class Operation(Arguments, frozen=True, kw_only=True, tag_field="op"):
    """One step: it reads a table, and compiles to the SELECT that makes the next."""

    source: Annotated[
        str | None, Meta(description="The table to read, if not the previous step's.")
    ] = None

    @classmethod
    def op_name(cls) -> str:
        return str(cls.__struct_config__.tag)

    def others(self) -> list[str]:
        """The tables that it reads besides its source."""
        return []

    def expressions(self) -> list[str]:
        return []

    def trees(self, source: Table, scope: Scope) -> list[Node]:
        """Every expression that the step evaluates, parsed."""
        return [parse(text, scope) for text in self.expressions()]

    def select(self, source: Table, scope: Scope) -> Select:
        """Check the arguments against the source, and write the SQL."""
        raise NotImplementedError

    def describe(self, scope: Scope) -> str:
        """The step's sentence in the trail."""
        raise NotImplementedError

    def links(self, source: Table, scope: Scope) -> list[Link]:
        """Which rows each row of the result is made of; none if that cannot be told."""
        return []

    def terms(self, column: str, source: Table, scope: Scope) -> list[Term]:
        """What a column of the result is made of; by default, of its namesakes."""
        links = self.links(source, scope)
        return [Term(k, column) for k in links if column in scope.database.table(k.table).names]


class SortKey(Arguments, frozen=True):
    column: str
    descending: bool = False

    def sql(self) -> str:
        return f"{quote(self.column)}{' DESC' if self.descending else ''} NULLS LAST"

    def __str__(self) -> str:
        return f"{self.column}, highest first" if self.descending else self.column


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(quote, names))


def require_distinct(names: Iterable[str]) -> None:
    """Fail on names that DuckDB would change in silence; it ignores letter case."""
    seen = {"rowid"}
    for name in names:
        if not name:
            raise Problem("A column's name is empty.", "Give it one.")
        if name.lower() in seen:
            raise Problem(f'The column name "{name}" is taken.', "Give it another name.")
        seen.add(name.lower())
