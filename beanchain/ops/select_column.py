from typing import Annotated

from msgspec import Meta

from beanchain.ops.base import Arguments, Operation, Scope, Select, require_distinct
from beanchain.ops.lineage import Link, Term, in_order
from beanchain.store import Table, quote


class Rename(Arguments, frozen=True):
    column: str
    to: str


class SelectColumn(Operation, frozen=True, tag="select_column"):
    """Keep some columns, in the order given. Money always keeps its currency column."""

    columns: Annotated[list[str], Meta(min_length=1, description="The columns to keep.")]
    rename: Annotated[list[Rename], Meta(description="New names for some of them.")] = []

    def kept(self, source: Table) -> dict[str, str]:
        """Each column that is kept, with its name afterwards."""
        source.require([*self.columns, *(rename.column for rename in self.rename)])
        units = [source.units[name] for name in self.columns if name in source.units]
        names = {name: name for name in [*self.columns, *units]}
        return names | {rename.column: rename.to for rename in self.rename}

    def select(self, source: Table, scope: Scope) -> Select:
        kept = self.kept(source)
        require_distinct(kept.values())
        columns = ", ".join(
            quote(old) if old == new else f"{quote(old)} AS {quote(new)}"
            for old, new in kept.items()
        )
        units = {kept[c]: kept[u] for c, u in source.units.items() if c in kept and u in kept}
        return Select(f"SELECT {columns} FROM {quote(source.name)} ORDER BY rowid", units)

    def describe(self, scope: Scope) -> str:
        renamed = {rename.column: f"{rename.column} as {rename.to}" for rename in self.rename}
        return "keep " + ", ".join(renamed.get(name, name) for name in self.columns)

    def links(self, source: Table, scope: Scope) -> list[Link]:
        return [in_order(source)]

    def terms(self, column: str, source: Table, scope: Scope) -> list[Term]:
        kept = self.kept(source).items()
        return [Term(in_order(source), old) for old, new in kept if new == column]
