from typing import Annotated

from msgspec import Meta

from beanchain import limits
from beanchain.errors import Problem
from beanchain.ops.base import Operation, Scope, Select, listed, require_distinct
from beanchain.ops.lineage import Link, Term, in_groups, only_where
from beanchain.store import Table, literal, quote


class Pivot(Operation, frozen=True, tag="pivot"):
    """Make a column of each value of one column, holding sums. Money gets a row a currency."""

    rows: Annotated[list[str], Meta(description="The columns that go down the side.")]
    across: Annotated[str, Meta(description="The column whose values go across the top.")]
    values: Annotated[str, Meta(description="The column that is summed in each cell.")]
    always: Annotated[list[str], Meta(description="Headings that come first, even if empty.")] = []

    def headings(self, source: Table, scope: Scope) -> dict[str, str | None]:
        """Each new column, with the value that it stands for."""
        column = quote(self.across)
        found = scope.database.query(
            f"SELECT {column}::VARCHAR FROM {quote(source.name)} GROUP BY {column}"
            f" ORDER BY {column} LIMIT {limits.PIVOT_COLUMNS + 1}"
        )
        if len(found) > limits.PIVOT_COLUMNS:
            reason = f'"{self.across}" has over {limits.PIVOT_COLUMNS} values to make columns of.'
            raise Problem(reason, "Put it down the side, or filter first.")
        headings: dict[str, str | None] = {}
        taken = {name.lower() for name in [*self.rows, *source.units.values()]}
        for value in dict.fromkeys([*self.always, *(value for (value,) in found)]):
            name = value or "(none)"
            while name.lower() in taken:  # DuckDB takes "Shop" and "SHOP" for one name
                name += "'"
            taken.add(name.lower())
            headings[name] = value
        return headings

    def select(self, source: Table, scope: Scope) -> Select:
        source.require([*self.rows, self.across])
        source.require([self.values], "decimal", "integer")
        keys, currency = self._side(source)
        headings = self.headings(source, scope)
        require_distinct([*keys, *headings, *currency])
        cells = [
            f"coalesce(sum({quote(self.values)}) FILTER (WHERE {self._under(value)}), 0)"
            f" AS {quote(name)}"
            for name, value in headings.items()
        ]
        columns = ", ".join([*map(quote, keys), *cells, *map(quote, currency)]) or "count(*)"
        sql = f"SELECT {columns} FROM {quote(source.name)}"
        if groups := listed([*keys, *currency]):
            sql += f" GROUP BY {groups} ORDER BY {groups}"
        return Select(sql, dict.fromkeys(headings, currency[0]) if currency else {})

    def _side(self, source: Table) -> tuple[list[str], list[str]]:
        """The columns down the side, and after them the currency, unless that goes across."""
        unit = source.units.get(self.values)
        currency = [unit] if unit and unit != self.across else []
        return [name for name in self.rows if name not in currency], currency

    def _under(self, heading: str | None) -> str:
        return f"{quote(self.across)}::VARCHAR IS NOT DISTINCT FROM {literal(heading)}"

    def describe(self, scope: Scope) -> str:
        side = f", a row for each {' and '.join(self.rows)}" if self.rows else ""
        return f"sum of {self.values}, a column for each {self.across}{side}"

    def links(self, source: Table, scope: Scope) -> list[Link]:
        keys, currency = self._side(source)
        return [in_groups(source, [*keys, *currency])]

    def terms(self, column: str, source: Table, scope: Scope) -> list[Term]:
        [link], headings = self.links(source, scope), self.headings(source, scope)
        if column not in headings:
            return [Term(link, column)] if column in source.names else []
        return [Term(only_where(link, self._under(headings[column])), self.values, "sum")]
