from typing import Annotated

from msgspec import Meta

from beanchain.errors import Problem
from beanchain.ops.base import Operation, Scope, Select, require_distinct
from beanchain.ops.lineage import Link, Term, in_order
from beanchain.store import DECIMAL, Table, literal, quote

_OWN_PRICE = ("number", "cost_number", "price_number", "price_currency", "weight_number")


class Convert(Operation, frozen=True, tag="convert"):
    """Convert money at the latest price on or before a date, and add the `rate` that was used.

    With no direct price it hops through `cost_currency`. What has no price stays as it is.
    """

    to: Annotated[str, Meta(description="The currency to convert to.")]
    at: Annotated[
        str, Meta(description="The date: a column, or an expression such as last_day('2024').")
    ] = "date"
    column: Annotated[str | None, Meta(description="The money, if not the first such.")] = None
    into: Annotated[
        str | None, Meta(description="Put the result in this new column and keep the original.")
    ] = None
    as_paid: Annotated[
        bool, Meta(description="A posting's own `@` or `@@` price in that currency comes first.")
    ] = False

    def expressions(self) -> list[str]:
        return [self.at]

    def money(self, source: Table) -> tuple[str, str]:
        """The column to convert, and the one with its currency."""
        name = source.column(self.column).name if self.column else next(iter(source.units), None)
        if name is None or name not in source.units:
            hint = f"Columns with a currency: {', '.join(source.units) or 'none'}."
            raise Problem(f"{source.name} has no such money to convert.", hint)
        return name, source.units[name]

    def target(self, scope: Scope) -> str:
        """The currency; `$name` takes it from a parameter."""
        return scope.filled(self.to)

    def select(self, source: Table, scope: Scope) -> Select:
        name, unit = self.money(source)
        to = literal(self.target(scope))
        day = scope.compile(self.at, source)
        if day.type != "date":
            raise Problem(f"`{self.at}` is not a date.", "Give a date column, or today().")
        hops = "cost_currency" in source.names and unit == "currency"
        paid = self._has_own_price(source, unit, to)
        priced = " OR ".join(filter(None, (paid, _priced(hops))))
        currency = f"CASE WHEN {priced} THEN {to} ELSE s.{quote(unit)} END"
        columns, units = {c: f"s.{quote(c)}" for c in source.names}, source.units
        if self.into:
            require_distinct([*source.names, self.into, f"{self.into}_currency"])
            columns[self.into] = _converted(f"s.{quote(name)}", hops, paid)
            columns[f"{self.into}_currency"] = currency
            units = units | {self.into: f"{self.into}_currency"}
        else:  # all that shares the currency column has to move with it
            moved = [quote(c) for c, u in units.items() if u == unit]
            columns |= {c: _converted(s, hops, paid) for c, s in columns.items() if s[2:] in moved}
            columns[unit] = currency
        same = f"CASE WHEN s.{quote(unit)} = {to} THEN 1 END"
        columns["rate"] = _converted(f"1::{DECIMAL}", hops, paid, same)
        joins = [_rate("direct", f"s.{quote(unit)}", to, f"s.{quote(unit)} <> {to}")]
        if hops:
            joins.append(_rate("hop1", "s.currency", "s.cost_currency", f"s.currency <> {to}"))
            joins.append(_rate("hop2", "s.cost_currency", to, "TRUE"))
        listed = ", ".join(
            sql if sql == f"s.{quote(c)}" else f"{sql} AS {quote(c)}" for c, sql in columns.items()
        )
        rows = f"(SELECT *, rowid AS _row, {day.sql} AS _day FROM {quote(source.name)}) AS s"
        return Select(f"SELECT {listed} FROM {rows} {' '.join(joins)} ORDER BY s._row", units)

    def _has_own_price(self, source: Table, unit: str, to: str) -> str:
        """SQL for whether a row is converted as it was paid; empty if none is."""
        if not self.as_paid or unit != "currency":
            return ""
        source.require(_OWN_PRICE)
        return f"s.price_currency = {to} AND s.currency <> {to}"

    def describe(self, scope: Scope) -> str:
        day = "each row's date" if self.at == "date" else scope.english(self.at)
        into = f"{self.into} = " if self.into else ""
        how = f"{'as paid, else ' if self.as_paid else ''}at the prices of {day}"
        return f"{into}{self.column or 'money'} in {self.target(scope)}, {how}"

    def links(self, source: Table, scope: Scope) -> list[Link]:
        return [in_order(source)]

    def terms(self, column: str, source: Table, scope: Scope) -> list[Term]:
        (name, unit), link = self.money(source), in_order(source)
        if column == self.into or (not self.into and source.units.get(column) == unit):
            return [Term(link, name if self.into else column, "conversion")]
        if column == "rate":
            return [Term(link, name, "mention")]
        return [Term(link, column if column in source.names else unit)]


def _rate(alias: str, base: str, to: str, needed: str) -> str:
    return (
        f"ASOF LEFT JOIN rates AS {alias} ON {alias}.base = CASE WHEN {needed} THEN {base} END"
        f" AND {alias}.quote = {to} AND s._day >= {alias}.date"
    )


def _priced(hops: bool) -> str:
    return "direct.rate NOTNULL" + (" OR hop1.rate NOTNULL AND hop2.rate NOTNULL" if hops else "")


def _converted(number: str, hops: bool, paid: str, otherwise: str = "") -> str:
    sql = "CASE"
    if paid:  # the weight is the very total after @@, where a price for each unit was cut short
        whole = f"s.cost_number IS NULL AND {number} = s.number"
        sql += f" WHEN {paid} AND {whole} THEN s.weight_number"
        sql += f" WHEN {paid} THEN exact_mul({number}, s.price_number)"
    sql += f" WHEN direct.rate NOTNULL THEN at_rate({number}, direct.rate, direct.rate_tail)"
    if hops:
        first = f"at_rate({number}, hop1.rate, hop1.rate_tail)"
        sql += " WHEN hop1.rate NOTNULL AND hop2.rate NOTNULL"
        sql += f" THEN at_rate({first}, hop2.rate, hop2.rate_tail)"
    return f"{sql} ELSE {otherwise or number} END"
