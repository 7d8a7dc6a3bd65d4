from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from beanchain.errors import Problem
from beanchain.ops.base import Operation, Scope, Select, require_distinct
from beanchain.store import Table, literal, quote

if TYPE_CHECKING:
    from beanchain.matching import Item, Matching

_USUAL_AMOUNTS = ("amount", "number")


class Match(Operation, frozen=True, tag="match"):
    """Pair rows one to one, by equal amounts on nearby dates, making as many pairs as can be.

    The result has a row for each pair and each leftover. Its `status` is matched, amount_differs,
    unmatched (only in this table) or other_unmatched. A column name that both tables have gets
    `other_` before it. With no other table, each outflow pairs with an inflow of the same size, as
    the halves of a transfer do, and every leftover is unmatched.
    """

    other: Annotated[str | None, Meta(description="The other table, if not this one.")] = None
    amount: Annotated[str | None, Meta(description="If not `amount` or `number`.")] = None
    other_amount: Annotated[str | None, Meta(description="The same, in the other table.")] = None
    date: Annotated[str, Meta(description="The column of dates.")] = "date"
    other_date: Annotated[str, Meta(description="The same, in the other table.")] = "date"
    days: Annotated[int, Meta(ge=0, le=366, description="How far apart a pair may be.")] = 3
    opposite: Annotated[bool, Meta(description="The other table's signs are reversed.")] = False
    on: Annotated[list[str], Meta(description="Columns that must be equal too.")] = []
    differing: Annotated[
        str | None, Meta(description="A column that must differ within a pair, such as account.")
    ] = None
    text: Annotated[list[str], Meta(description="Columns whose words break ties, name first.")] = []
    other_text: Annotated[list[str], Meta(description="The same, in the other table.")] = []
    reference: Annotated[
        str | None,
        Meta(description="A column in both, such as a check number, that pairs beyond `days`."),
    ] = None
    near: Annotated[
        bool,
        Meta(
            description="Also pair leftovers of one name whose amounts differ, and give one "
            "`sum_group` to a leftover and the few that add up to it."
        ),
    ] = False
    optional: Annotated[
        str | None,
        Meta(description="A condition on the other's rows: these may pair, but are no leftovers."),
    ] = None
    unmatched: Annotated[str, Meta(description="Another word for that status.")] = "unmatched"
    other_unmatched: Annotated[str, Meta(description="Likewise.")] = "other_unmatched"

    def others(self) -> list[str]:
        return [self.other] if self.other else []

    def select(self, source: Table, scope: Scope) -> Select:
        other = scope.database.table(self.other) if self.other else source
        brought = self.brought(source, other)
        added = ["status", *(["sum_group"] if self.near else [])]
        require_distinct([*added, *source.names, *brought.values()])
        matching = self._solve(source, other, scope)
        units = {brought[c]: brought.get(u, u) for c, u in other.units.items() if c in brought}
        return Select(self._sql(source, other, scope, matching), source.units | units)

    def describe(self, scope: Scope) -> str:
        opposite = self.opposite or self._against_itself
        words = f"paired one to one with {self.other or 'each other'}: "
        words += f"{'opposite' if opposite else 'equal'} amounts "
        words += f"at most {self.days} day{'s' * (self.days != 1)} apart"
        words += f", with the same {' and '.join(self.on)}" if self.on else ""
        words += f", with another {self.differing}" if self.differing else ""
        words += f", or with the same {self.reference}" if self.reference else ""
        return words + ("; then leftovers of the same name" if self.near else "")

    def brought(self, source: Table, other: Table) -> dict[str, str]:
        """The other table's columns that the result has, with their names there."""
        taken = {name.lower() for name in ("status", *source.names)}
        return {
            name: f"other_{name}" if name.lower() in taken else name
            for name in other.names
            if name not in self._shared(source, other)
        }

    @property
    def _against_itself(self) -> bool:
        return self.other is None or self.other == self.source

    def _amounts(self, source: Table, other: Table) -> tuple[str, str]:
        ours = _amount_column(source, self.amount)
        if self._against_itself:
            return ours, self.other_amount or ours
        return ours, _amount_column(other, self.other_amount)

    def _shared(self, source: Table, other: Table) -> list[str]:
        """The columns that are equal within every pair, and so appear once."""
        ours, theirs = self._amounts(source, other)
        unit = source.units.get(ours)
        same = [unit] if unit and unit == other.units.get(theirs) else []
        return list(dict.fromkeys([*self.on, *same]))

    def _solve(self, source: Table, other: Table, scope: Scope) -> "Matching":
        from beanchain.matching import Matching, explain_leftovers, pair_equal_amounts

        for name in self.on:
            other.require([name], source.column(name).type)
        if other is source and not self._against_itself:
            raise Problem("Every row would pair with itself.", "Leave `other` out.")
        left, right = (self._items(source, other, scope, side) for side in (0, 1))
        if self._against_itself:
            left = [item for item in left if item.amount < 0]
            right = [item for item in right if item.amount < 0]
        pairs = pair_equal_amounts(left, right, self.days)
        return (
            explain_leftovers(left, right, pairs, self.days) if self.near else Matching(pairs, [])
        )

    def _items(self, source: Table, other: Table, scope: Scope, side: int) -> list["Item"]:
        """One side's rows as the solver needs them. The other side's signs are made like ours."""
        from beanchain.matching import Item

        table, amounts = (source, other)[side], self._amounts(source, other)
        mirrored = side and not self._against_itself
        date = self.other_date if mirrored else self.date
        texts = self.other_text if mirrored else self.text
        table.require([date], "date")
        table.require([amounts[side]], "decimal", "integer")
        table.require([*texts, *filter(None, (self.differing, self.reference))])
        units = [source.units.get(amounts[0]), other.units.get(amounts[1])]
        keys = [*self.on, *([units[side] or ""] if all(units) else [])]
        sign = "-" if side and (self.opposite or self._against_itself) else ""
        reference = "NULL"
        if self.reference:
            reference = f"nullif(ltrim({quote(self.reference)}::VARCHAR, '0# '), '')"
        rows = scope.database.query(
            f"""SELECT row_number() OVER (ORDER BY rowid), {quote(date)} - DATE '2000-01-01',
            ({sign} {quote(amounts[side])})::VARCHAR, {_joined(keys, "chr(31)")},
            {f"{quote(self.differing)}::VARCHAR" if self.differing else "NULL"},
            {_joined(texts[:1], "' '")}, {_joined(texts[1:], "' '")}, {reference},
            {self._optional(other, scope) if side else "FALSE"}
            FROM {quote(table.name)} ORDER BY rowid"""
        )
        return [
            Item(row, day, Decimal(amount), *rest)
            for row, day, amount, *rest in rows
            if day is not None and amount is not None
        ]

    def _optional(self, other: Table, scope: Scope) -> str:
        return f"{scope.condition(self.optional, other)} IS TRUE" if self.optional else "FALSE"

    def _sql(self, source: Table, other: Table, scope: Scope, matching: "Matching") -> str:
        """The solved pairs are literals, so that the statement gives the same table anywhere."""
        ours, theirs = self._amounts(source, other)
        sign = "-" if self.opposite or self._against_itself else ""
        pairs = sorted((one.row, another.row) for one, another in matching.pairs)
        shared = self._shared(source, other)
        columns = [
            f"CASE WHEN other._row IS NULL THEN {literal(self.unmatched)}"
            f" WHEN this._row IS NULL THEN {literal(self.other_unmatched)}"
            f" WHEN this.{quote(ours)} = {sign}other.{quote(theirs)} THEN 'matched'"
            " ELSE 'amount_differs' END AS status",
            *(_merged(name) if name in shared else f"this.{quote(name)}" for name in source.names),
            *(f"other.{quote(a)} AS {quote(b)}" for a, b in self.brought(source, other).items()),
        ]
        groups = [_sum_group(matching, side) for side in (0, 1)]
        if self.near:
            columns.append(f"coalesce({groups[0]}, {groups[1]}) AS sum_group")
        numbered = "SELECT *, row_number() OVER (ORDER BY rowid) AS _row"
        if self._against_itself:
            join, kept = "LEFT", "this._row NOT IN (SELECT other_row FROM pairs)"
        else:
            join, kept = "FULL", f"this._row NOTNULL OR NOT other._optional OR {groups[1]} NOTNULL"
        other_date = self.date if self._against_itself else self.other_date
        return (
            f"WITH pairs AS (SELECT unnest({_numbers(row for row, _ in pairs)}) AS this_row,"
            f" unnest({_numbers(row for _, row in pairs)}) AS other_row)"
            f" SELECT {', '.join(columns)} FROM ({numbered} FROM {quote(source.name)}) AS this"
            " LEFT JOIN pairs ON this._row = pairs.this_row"
            f" {join} JOIN ({numbered}, {self._optional(other, scope)} AS _optional"
            f" FROM {quote(other.name)}) AS other ON other._row = pairs.other_row WHERE {kept}"
            " ORDER BY status = 'matched',"
            f" coalesce(this.{quote(self.date)}, other.{quote(other_date)}), this._row, other._row"
        )


def _amount_column(table: Table, named: str | None) -> str:
    usual = [name for name in _USUAL_AMOUNTS if name in table.names] or list(table.units)[:2]
    if named is None and (not usual or (usual[-1] not in _USUAL_AMOUNTS and len(usual) > 1)):
        raise Problem(f"Which column of {table.name} holds the amounts?", "Name it.")
    return named or usual[0]


def _joined(names: list[str], gap: str) -> str:
    return f"concat_ws({gap}, {', '.join(map(quote, names))})" if names else "''"


def _merged(name: str) -> str:
    return f"coalesce(this.{quote(name)}, other.{quote(name)}) AS {quote(name)}"


def _numbers(numbers: Iterable[int]) -> str:
    """As text, which DuckDB reads many times faster than a list of literals."""
    return f"'[{','.join(map(str, numbers))}]'::INTEGER[]"


def _sum_group(matching: "Matching", side: int) -> str:
    groups = {i.row: group for group, found in enumerate(matching.sums, 1) for i in found[side]}
    if not groups:
        return "NULL::INTEGER"
    row = f"{('this', 'other')[side]}._row"
    return f"({_numbers(groups.values())})[list_position({_numbers(groups)}, {row})]"
