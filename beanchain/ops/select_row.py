from typing import Annotated

from msgspec import Meta

from beanchain.ops.base import Operation, Scope, Select
from beanchain.ops.lineage import Link, in_order
from beanchain.store import Table, quote


class SelectRow(Operation, frozen=True, tag="select_row"):
    """Keep the rows that meet a condition."""

    where: Annotated[str, Meta(description="The condition.")]

    def expressions(self) -> list[str]:
        return [self.where]

    def select(self, source: Table, scope: Scope) -> Select:
        condition = scope.condition(self.where, source)
        sql = f"SELECT * FROM {quote(source.name)} WHERE {condition} ORDER BY rowid"
        return Select(sql, source.units)

    def describe(self, scope: Scope) -> str:
        return scope.english(self.where)

    def links(self, source: Table, scope: Scope) -> list[Link]:
        return [in_order(source, f"WHERE {scope.condition(self.where, source)}")]
