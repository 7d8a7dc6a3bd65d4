from typing import Annotated, Literal

from msgspec import Meta

from beanchain.errors import Problem
from beanchain.ops.base import Operation, Scope, Select, require_distinct
from beanchain.ops.lineage import Link, Term
from beanchain.store import Table, quote

_WORDS = {
    "inner": "rows paired with those of {}",
    "left": "every row, with its pair in {} if any",
    "full": "the rows of this table and of {}, paired where they can be",
    "semi": "rows that have a match in {}",
    "anti": "rows that have no match in {}",
}


class Join(Operation, frozen=True, tag="join"):
    """Pair rows with another table's. semi keeps the rows that have a match, anti the others.

    Only inner, left and full add columns; a name that both tables have gets `other_` before it.
    """

    other: Annotated[str, Meta(description="The other table.")]
    how: Literal["inner", "left", "full", "semi", "anti"] = "inner"
    on: Annotated[list[str], Meta(description="Columns that must be equal in both.")] = []
    where: Annotated[
        str | None, Meta(description="A condition on a pair; the other's columns are other.NAME.")
    ] = None

    @property
    def filters(self) -> bool:
        return self.how in ("semi", "anti")

    def others(self) -> list[str]:
        return [self.other]

    def expressions(self) -> list[str]:
        return [self.where] if self.where else []

    def brought(self, source: Table, other: Table) -> dict[str, str]:
        """The other table's columns that the result has, with their names there."""
        if self.filters:
            return {}
        taken = {name.lower() for name in source.names}
        return {
            name: f"other_{name}" if name.lower() in taken else name
            for name in other.names
            if name not in self.on
        }

    def condition(self, source: Table, other: Table, scope: Scope) -> str:
        for name in self.on:
            types = {source.column(name).type, other.column(name).type}
            if len(types) > 1 and types != {"integer", "decimal"}:
                reason = f'"{name}" is {" in one table and ".join(sorted(types))} in the other.'
                raise Problem(reason, "Make them alike with add_column first.")
        tests = [f"this.{quote(name)} IS NOT DISTINCT FROM other.{quote(name)}" for name in self.on]
        if self.where:
            tests.append(scope.condition(self.where, source, other))
        return " AND ".join(tests) or "TRUE"

    def select(self, source: Table, scope: Scope) -> Select:
        other = scope.database.table(self.other)
        brought = self.brought(source, other)
        require_distinct([*source.names, *brought.values()])
        this = "this.*"
        if self.how == "full" and self.on:
            merged = (f"coalesce(this.{key}, other.{key}) AS {key}" for key in map(quote, self.on))
            this += f" REPLACE ({', '.join(merged)})"
        columns = [this, *(f"other.{quote(old)} AS {quote(new)}" for old, new in brought.items())]
        sql = f"SELECT {', '.join(columns)} {self._from(source, scope)} ORDER BY {self._order()}"
        units = {brought[c]: brought.get(u, u) for c, u in other.units.items() if c in brought}
        return Select(sql, source.units | units)

    def _from(self, source: Table, scope: Scope) -> str:
        other = scope.database.table(self.other)
        return (
            f"FROM {quote(source.name)} AS this {self.how.upper()} JOIN {quote(other.name)}"
            f" AS other ON {self.condition(source, other, scope)}"
        )

    def _order(self) -> str:
        return "this.rowid" if self.filters else "this.rowid, other.rowid"

    def describe(self, scope: Scope) -> str:
        words = _WORDS[self.how].format(self.other)
        if self.on:
            words += f", on {', '.join(self.on)}"
        return words + (f", where {scope.english(self.where)}" if self.where else "")

    def links(self, source: Table, scope: Scope) -> list[Link]:
        child = f"row_number() OVER (ORDER BY {self._order()}) - 1 AS child"
        sides = {"this": source.name} | ({} if self.filters else {"other": self.other})
        return [
            Link(
                table,
                f"SELECT * FROM (SELECT {child}, {side}.rowid AS parent"
                f" {self._from(source, scope)}) WHERE parent NOTNULL",
                repeats=not self.filters,
            )
            for side, table in sides.items()
        ]

    def terms(self, column: str, source: Table, scope: Scope) -> list[Term]:
        this, *others = self.links(source, scope)
        if column in self.on and self.how == "full":
            alone = f"SELECT * FROM ({others[0].pairs}) ANTI JOIN ({this.pairs}) USING (child)"
            return [Term(this, column), Term(Link(self.other, alone), column)]
        if column in source.names:
            return [Term(this, column)]
        brought = self.brought(source, scope.database.table(self.other))
        return [Term(others[0], old) for old, new in brought.items() if new == column]
