from typing import Annotated

from msgspec import Meta

from beanchain.ops.base import Operation, Scope, Select, SortKey, listed
from beanchain.ops.lineage import Link, in_order
from beanchain.store import Table, quote


class SortBy(Operation, frozen=True, tag="sort_by"):
    """Order the rows, and optionally keep the first few. Ties at the cut are all kept."""

    keys: Annotated[list[SortKey], Meta(min_length=1, description="What to order by.")]
    limit: Annotated[int, Meta(ge=1, le=10**9, description="How many rows to keep.")] | None = None
    within: Annotated[list[str], Meta(description="Sort and cut for each value of these.")] = []

    def select(self, source: Table, scope: Scope) -> Select:
        source.require([*(key.column for key in self.keys), *self.within])
        sql = f"SELECT * FROM {quote(source.name)}{self._cut()} ORDER BY {self._order()}"
        return Select(sql, source.units)

    def _cut(self) -> str:
        groups = f"PARTITION BY {listed(self.within)} " if self.within else ""
        rank = f"rank() OVER ({groups}ORDER BY {', '.join(key.sql() for key in self.keys)})"
        return f" QUALIFY {rank} <= {self.limit}" if self.limit else ""

    def _order(self) -> str:
        return ", ".join([*map(quote, self.within), *(key.sql() for key in self.keys), "rowid"])

    def describe(self, scope: Scope) -> str:
        words = "by " + "; then ".join(map(str, self.keys))
        words += f"; keep {self.limit} and any ties" if self.limit else ""
        return words + (f", for each {' and '.join(self.within)}" if self.within else "")

    def links(self, source: Table, scope: Scope) -> list[Link]:
        return [in_order(source, self._cut(), self._order())]
