from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from beanchain.errors import Problem
from beanchain.ops.base import Arguments, Operation, Scope, Select, listed, require_distinct
from beanchain.ops.lineage import Link, Term, in_groups, mentions, only_where, terms_of
from beanchain.ops.rates import annual_growth, xirr
from beanchain.store import DECIMAL, Table, literal, quote
from beanchain.store.expressions import Name, Node, parse

_SQL = {
    "sum": "sum({})",
    "count": "count({})",
    "count_distinct": "count(DISTINCT {})",
    "average": f"decimal_average({{}}::{DECIMAL})",
    "median": f"quantile_disc({{}}::{DECIMAL}, 0.5)",  # the lower of the middle two
    "min": "min({})",
    "max": "max({})",
}
_RATES = {"xirr": xirr, "annual_growth": annual_growth}
_WORDS = {
    "count_distinct": "number of different",
    "min": "lowest",
    "max": "highest",
    "xirr": "annual rate of return of",
    "annual_growth": "annual rate of the product of",
}


class Aggregate(Arguments, frozen=True):
    name: Annotated[str, Meta(description="The new column's name.")]
    function: Annotated[
        Literal[
            "sum", "count", "count_distinct", "average", "median", "min", "max", "xirr",
            "annual_growth",
        ],
        Meta(
            description="Two give a percentage a year, and read `date` too: xirr of cash flows,"
            " and annual_growth of factors such as 1.05."
        ),
    ]  # fmt: skip
    of: Annotated[str | None, Meta(description="A column or expression; none counts rows.")] = None
    where: Annotated[str | None, Meta(description="Take only the rows that meet this.")] = None

    def value(self, source: Table) -> str | None:
        """`of` as an expression; a column's bare name may hold spaces."""
        return quote(self.of) if self.of in source.names else self.of

    def unit(self, source: Table, scope: Scope) -> str | None:
        value = self.value(source)
        no_money = self.function.startswith("count") or self.function in _RATES
        return None if no_money or value is None else scope.compile(value, source).unit

    def sql(self, source: Table, scope: Scope) -> str:
        value = self.value(source)
        if value is None and self.function != "count":
            raise Problem(f"{self.function} needs a column.", 'Name it in "of".')
        compiled = scope.compile(value, source) if value else None
        numeric = compiled is None or compiled.type in ("decimal", "integer")
        if self.function in ("sum", "average", "median", *_RATES) and not numeric:
            hint = "For a number inside a text, use number_in()."
            raise Problem(f'Cannot take the {self.function} of "{self.of}": no number.', hint)
        of = compiled.sql if compiled else "*"
        only = f" FILTER (WHERE {scope.condition(self.where, source)})" if self.where else ""
        if self.function in _RATES:
            source.require(["date"], "date")
            rate = _RATES[self.function](of, quote("date"), only)
            if compiled and compiled.unit:  # flows in several currencies have no rate
                return f"CASE WHEN count(DISTINCT {quote(compiled.unit)}){only} = 1 THEN {rate} END"
            return rate
        sql = _SQL[self.function].format(of) + only
        if self.function == "median":  # DuckDB's own goes through a float between the two
            return f"exact_div({sql} - {_SQL['median'].format(f'(- {of})')}{only}, 2)"
        return f"coalesce({sql}, 0)" if self.function == "sum" else sql

    def counting(self, source: Table, scope: Scope) -> str:
        """SQL for whether a row adds anything. Zero is zero in any currency."""
        test = f"{scope.compile(str(self.value(source)), source).sql} <> 0"
        return f"({test} AND {scope.condition(self.where, source)})" if self.where else test

    def terms(self, link: Link, source: Table, scope: Scope) -> list[Term]:
        if self.where:
            link = only_where(link, scope.condition(self.where, source))
        if (value := self.value(source)) is None:
            return [Term(link, None, "mention")]
        tree, sql = parse(value, scope), scope.compile(value, source).sql
        link = only_where(link, f"{sql} NOTNULL")
        if self.function in ("min", "max"):
            link = self._extremes(link, sql)
            if isinstance(tree, Name):
                return [Term(link, source.spelled(tree.column))]
        if self.function not in ("sum", "average", "min", "max"):
            return mentions(tree, link, source)
        terms = terms_of(tree, link, source, scope)
        mean = self.function == "average"
        return [replace(t, how="mean") if mean and t.how == "sum" else t for t in terms]

    def _extremes(self, link: Link, value: str) -> Link:
        """For each group, the first row that has its lowest or highest value."""
        rows = f"SELECT rowid AS parent, {value} AS v FROM {quote(link.table)}"
        order = f"v {'DESC' if self.function == 'max' else 'ASC'} NULLS LAST, parent"
        return Link(
            link.table,
            f"SELECT child, first(parent ORDER BY {order}) AS parent"
            f" FROM ({link.pairs}) JOIN ({rows}) USING (parent) GROUP BY child",
        )

    def describe(self, scope: Scope, named: bool = False) -> str:
        plain = self.of is None or all(c.isalnum() or c in "_ " for c in self.of)
        try:
            of = self.of if plain else scope.english(str(self.of))
        except Problem:  # a column's bare name, with punctuation in it
            of = self.of
        what = f"{_WORDS.get(self.function, self.function + ' of')} {of or 'rows'}"
        if (self.function, self.of) == ("count_distinct", "txn_id"):
            what = "number of transactions"
        what += f" where {scope.english(self.where)}" if self.where else ""
        return f"{self.name} = {what}" if named or self.where else what


class GroupBy(Operation, frozen=True, tag="group_by"):
    """One row for each group. Money is never added across currencies: group by currency too."""

    by: Annotated[list[str], Meta(description="The columns to group by; none for one row.")] = []
    aggregates: Annotated[list[Aggregate], Meta(description="What to compute for each.")] = []

    def expressions(self) -> list[str]:
        return [aggregate.where for aggregate in self.aggregates if aggregate.where]

    def trees(self, source: Table, scope: Scope) -> list[Node]:
        values = [aggregate.value(source) for aggregate in self.aggregates]
        return [parse(text, scope) for text in [*self.expressions(), *values] if text]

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
        order = ", ".join(f"{table}.{quote(name)}" for name in self._order(source, scope))
        return Select(f"SELECT {', '.join(columns)} FROM {table} {groups} ORDER BY {order}", units)

    def _order(self, source: Table, scope: Scope) -> list[str]:
        currencies = self.units(source, scope).values()
        return sorted(self.by, key=lambda name: name in currencies)

    def counting(self, unit: str, source: Table, scope: Scope) -> str:
        """SQL for whether a row has an amount that ends up beside this currency column."""
        tests = [
            a.counting(source, scope) for a in self.aggregates if a.unit(source, scope) == unit
        ]
        tests += [f"{quote(name)} <> 0" for name in self.by if source.units.get(name) == unit]
        return " OR ".join(dict.fromkeys(tests))

    def _currency(self, name: str, source: Table, scope: Scope) -> str:
        """A currency column. Where it is no key, the mixed-currency guard proves it one value."""
        value = f"{quote(source.name)}.{quote(name)}"
        if name not in self.by:
            counted = f"min({value}) FILTER (WHERE {self.counting(name, source, scope)})"
            value = f"{counted}, min({value})"
        elif len(self.by) > 1:
            return quote(name)
        return f"coalesce({value}, {literal(scope.home_currency)}) AS {quote(name)}"

    def describe(self, scope: Scope) -> str:
        named = len(self.aggregates) > 1
        what = "; ".join(aggregate.describe(scope, named) for aggregate in self.aggregates)
        if not what:
            return f"each different {', '.join(self.by)}"
        return f"{what} by {', '.join(self.by)}" if self.by else what

    def links(self, source: Table, scope: Scope) -> list[Link]:
        return [in_groups(source, self._order(source, scope))]

    def terms(self, column: str, source: Table, scope: Scope) -> list[Term]:
        [link] = self.links(source, scope)
        for aggregate in self.aggregates:
            if aggregate.name == column:
                return aggregate.terms(link, source, scope)
        one_each = f"SELECT child, min(parent) AS parent FROM ({link.pairs}) GROUP BY child"
        numeric = source.column(column).type in ("decimal", "integer")
        return [Term(Link(source.name, one_each) if numeric else link, column)]
