from typing import Annotated, Literal

from msgspec import Meta

from beanchain.errors import Problem
from beanchain.ops.base import Arguments, Operation, Scope, Select, listed, require_distinct
from beanchain.store import DECIMAL, Table, literal, quote

_SQL = {
    "sum": "sum({})",
    "count": "count({})",
    "count_distinct": "count(DISTINCT {})",
    "average": f"decimal_average({{}}::{DECIMAL})",
    "median": f"median({{}}::{DECIMAL})",
    "min": "min({})",
    "max": "max({})",
}
_WORDS = {"count_distinct": "number of different", "min": "lowest", "max": "highest"}


class Aggregate(Arguments, frozen=True):
    name: Annotated[str, Meta(description="The new column's name.")]
    function: Literal["sum", "count", "count_distinct", "average", "median", "min", "max"]
    of: Annotated[str | None, Meta(description="A column or expression; none counts rows.")] = None
    where: Annotated[str | None, Meta(description="Take only the rows that meet this.")] = None

    def value(self, source: Table) -> str | None:
        """`of` as an expression; a column's bare name may hold spaces."""
        return quote(self.of) if self.of in source.names else self.of

    def unit(self, source: Table, scope: Scope) -> str | None:
        value = self.value(source)
        counts = self.function.startswith("count")
        return None if counts or value is None else scope.compile(value, source).unit

    def sql(self, source: Table, scope: Scope) -> str:
        value = self.value(source)
        if value is None and self.function != "count":
            raise Problem(f"{self.function} needs a column.", 'Name it in "of".')
        compiled = scope.compile(value, source) if value else None
        if self.function in ("sum", "average", "median") and compiled:
            if compiled.type not in ("decimal", "integer"):
                hint = "For a number inside a text, use number_in()."
                raise Problem(f'Cannot take the {self.function} of "{self.of}": no number.', hint)
        sql = _SQL[self.function].format(compiled.sql if compiled else "*")
        if self.where:
            sql += f" FILTER (WHERE {scope.condition(self.where, source)})"
        return f"coalesce({sql}, 0)" if self.function == "sum" else sql

    def describe(self, scope: Scope) -> str:
        plain = self.of is None or all(c.isalnum() or c in "_ " for c in self.of)
        try:
            of = self.of if plain else scope.english(str(self.of))
        except Problem:  # a column's bare name, with punctuation in it
            of = self.of
        what = f"{_WORDS.get(self.function, self.function + ' of')} {of or 'rows'}"
        if (self.function, self.of) == ("count_distinct", "txn_id"):
            what = "number of transactions"
        return f"{self.name} = {what} where {scope.english(self.where)}" if self.where else what


class GroupBy(Operation, frozen=True, tag="group_by"):
    """One row for each group. Money is never added across currencies: group by currency too."""

    by: Annotated[list[str], Meta(description="The columns to group by; none for one row.")] = []
    aggregates: Annotated[list[Aggregate], Meta(description="What to compute for each.")] = []

    def expressions(self) -> list[str]:
        return [aggregate.where for aggregate in self.aggregates if aggregate.where]

    def units(self, source: Table, scope: Scope) -> dict[str, str]:
        found = {a.name: a.unit(source, scope) for a in self.aggregates}
        keys = {name: source.units.get(name) for name in self.by}
        return {name: unit for name, unit in (keys | found).items() if unit}

    def select(self, source: Table, scope: Scope) -> Select:
        source.require(self.by)
        if not self.by and not self.aggregates:
            raise Problem("group_by has nothing to do.", 'Give "by", "aggregates" or both.')
        units = self.units(source, scope)
        currencies = list(dict.fromkeys(units.values()))
        keys = [name for name in self.by if name not in currencies]
        require_distinct([*keys, *(a.name for a in self.aggregates), *currencies])
        columns = [
            *map(quote, keys),
            *(f"{a.sql(source, scope)} AS {quote(a.name)}" for a in self.aggregates),
            *(self._currency(name, source, scope) for name in currencies),
        ]
        table = quote(source.name)
        if not self.by:
            return Select(f"SELECT {', '.join(columns)} FROM {table}", units)
        groups = f"GROUP BY {listed(self.by)}"
        if not keys and self.aggregates:  # a total of no rows is one row that says zero
            groups = f"GROUP BY GROUPING SETS (({listed(self.by)}), ())"
            groups += f" HAVING grouping({table}.{quote(self.by[0])}) = 0 OR count(*) = 0"
        order = listed([*keys, *currencies])
        return Select(f"SELECT {', '.join(columns)} FROM {table} {groups} ORDER BY {order}", units)

    def _currency(self, name: str, source: Table, scope: Scope) -> str:
        """A currency column. Where it is no key, the mixed-currency guard proves it is one value."""
        value = f"{quote(source.name)}.{quote(name)}"
        if name not in self.by:
            taken = [a.where for a in self.aggregates if a.unit(source, scope) == name]
            tests = [scope.condition(where, source) for where in taken if where]
            only = f" FILTER (WHERE {' OR '.join(tests)})" if tests and all(taken) else ""
            value = f"coalesce(min({value}){only}, min({value}))" if only else f"min({value})"
        elif len(self.by) > 1:
            return quote(name)
        return f"coalesce({value}, {literal(scope.home_currency)}) AS {quote(name)}"

    def describe(self, scope: Scope) -> str:
        what = "; ".join(aggregate.describe(scope) for aggregate in self.aggregates)
        if not what:
            return f"each different {', '.join(self.by)}"
        return f"{what} by {', '.join(self.by)}" if self.by else what
