"""The two tables of a `match`: their rows on the way to the solver, and its pairs back as SQL."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from beanchain.errors import Problem
from beanchain.ops.base import Scope, require_distinct
from beanchain.ops.lineage import Link
from beanchain.ops.match_arguments import MatchArguments
from beanchain.store import DECIMAL, Database, Table, literal, quote

if TYPE_CHECKING:
    from beanchain.matching import Item, Matching

_USUAL_AMOUNTS = ("amount", "number")
_NUMBERED = "SELECT *, rowid AS _id, row_number() OVER (ORDER BY rowid) AS _row"


class Side(NamedTuple):
    table: Table
    amount: str
    date: str
    texts: list[str]
    sign: str = ""
    optional: str = "FALSE"


class Sides:
    def __init__(self, match: MatchArguments, source: Table, scope: Scope) -> None:
        self.match, self.database = match, scope.database
        self.this = Side(source, _amount_column(source, match.amount), match.date, match.text)
        if match.against_itself:
            self.other = self.this._replace(sign="-")
        else:
            other = scope.database.table(str(match.other))
            self.other = Side(
                other,
                _amount_column(other, match.other_amount),
                match.other_date,
                match.other_text,
                "-" if match.opposite else "",
                f"{scope.condition(match.optional, other)} IS TRUE" if match.optional else "FALSE",
            )
        self._currencies = [side.table.units.get(side.amount) for side in (self.this, self.other)]
        ours, theirs = self._currencies
        # These are equal within every pair, and so appear once.
        self.shared = list(dict.fromkeys([*match.on, *([ours] if ours and ours == theirs else [])]))
        taken = {name.lower() for name in ("status", *source.names)}
        self.brought = {
            name: f"other_{name}" if name.lower() in taken else name
            for name in self.other.table.names
            if name not in self.shared
        }

    @property
    def units(self) -> dict[str, str]:
        brought, theirs = self.brought, self.other.table.units
        units = {brought[c]: brought.get(unit, unit) for c, unit in theirs.items() if c in brought}
        return self.this.table.units | units

    def check(self) -> None:
        match, source = self.match, self.this.table
        if self.other.table is source and not match.against_itself:
            raise Problem("Every row would pair with itself.", "Leave `other` out.")
        for table, amount, date, texts, *_ in (self.this, self.other):
            table.require([date], "date")
            table.require([amount], "decimal", "integer")
            table.require([*texts, *filter(None, (match.differing, match.reference, match.party))])
        for name in match.on:
            self.other.table.require([name], source.column(name).type)
        added = ["status", *(["sum_group"] if match.near else [])]
        require_distinct([*added, *source.names, *self.brought.values()])

    def items(self, side: Side) -> list["Item"]:
        """One side's rows as the solver needs them, with the other side's signs made like ours."""
        from beanchain.matching import Item

        match = self.match
        keys = [*match.on, *([side.table.units[side.amount]] if all(self._currencies) else [])]
        differing, reference, party = (
            f"{quote(name)}::VARCHAR" if name else "NULL"
            for name in (match.differing, match.reference, match.party)
        )
        rows = self.database.query(
            f"""SELECT _row, {quote(side.date)} - DATE '2000-01-01',
            replace(({side.sign} {quote(side.amount)})::{DECIMAL}::VARCHAR, '.', ''),
            {_joined(keys, "chr(31)")},
            {differing}, {_joined(side.texts[:1], "' '")}, {_joined(side.texts[1:], "' '")},
            nullif(ltrim({reference}, '0# '), ''), {side.optional}, {party}
            FROM ({_NUMBERED} FROM {quote(side.table.name)}) ORDER BY _row"""
        )
        items = [
            Item(row, day, int(amount), *rest)
            for row, day, amount, *rest in rows
            if day is not None and amount is not None
        ]
        return [item for item in items if item.amount < 0] if match.against_itself else items

    def select(self, matching: "Matching") -> str:
        columns = [
            f"{self._status()} AS status",
            *(self._own(name) for name in self.this.table.names),
            *(f"other.{quote(old)} AS {quote(new)}" for old, new in self.brought.items()),
        ]
        if self.match.near:
            groups = ", ".join(_sum_group(matching, side) for side in (0, 1))
            columns.append(f"coalesce({groups}) AS sum_group")
        return f"SELECT {', '.join(columns)} {self._from(matching)} ORDER BY {self._order()}"

    def links(self, matching: "Matching") -> list[Link]:
        child = f"row_number() OVER (ORDER BY {self._order()}) - 1 AS child"
        rows = self._from(matching)
        return [
            Link(
                side.table.name,
                f"SELECT * FROM (SELECT {child}, {name}._id AS parent {rows}) WHERE parent NOTNULL",
            )
            for name, side in (("this", self.this), ("other", self.other))
        ]

    def _from(self, matching: "Matching") -> str:
        """The solved pairs are literals, so that the statement gives the same table anywhere."""
        pairs = sorted((one.row, other.row) for one, other in matching.pairs)
        ours, theirs = (_numbers(pair[side] for pair in pairs) for side in (0, 1))
        if self.match.against_itself:
            join, kept = "LEFT", f"this._row NOT IN (SELECT unnest({theirs}))"
        else:
            summed = _sum_group(matching, 1)
            join, kept = "FULL", f"this._row NOTNULL OR NOT other._optional OR {summed} NOTNULL"
        return (
            f"FROM ({_NUMBERED} FROM {quote(self.this.table.name)}) AS this"
            f" LEFT JOIN (SELECT unnest({ours}) AS this_row, unnest({theirs}) AS other_row)"
            " AS pairs ON this._row = pairs.this_row"
            f" {join} JOIN ({_NUMBERED}, {self.other.optional}"
            f" AS _optional FROM {quote(self.other.table.name)}) AS other"
            f" ON other._row = pairs.other_row WHERE {kept}"
        )

    def _status(self) -> str:
        return (
            f"CASE WHEN other._row IS NULL THEN {literal(self.match.unmatched)}"
            f" WHEN this._row IS NULL THEN {literal(self.match.other_unmatched)}"
            f" WHEN {self._equal()} THEN 'matched' ELSE 'amount_differs' END"
        )

    def _equal(self) -> str:
        return f"this.{quote(self.this.amount)} = {self.other.sign}other.{quote(self.other.amount)}"

    def _order(self) -> str:
        """What needs a look comes first."""
        day = f"coalesce(this.{quote(self.this.date)}, other.{quote(self.other.date)})"
        return f"({self._equal()}) IS TRUE, {day}, this._row, other._row"

    def _own(self, name: str) -> str:
        column = quote(name)
        merged = f"coalesce(this.{column}, other.{column}) AS {column}"
        return merged if name in self.shared else f"this.{column}"


# The guards ask a step for its links again and again, and solving is most of its time.
_solved: WeakKeyDictionary[Database, tuple[MatchArguments, Side, Side, "Matching"]] = (
    WeakKeyDictionary()
)


def solve(sides: Sides) -> "Matching":
    from beanchain.matching import Matching, explain_leftovers, pair_equal_amounts

    match = sides.match
    if known := _solved.get(sides.database):
        same_tables = known[1].table is sides.this.table and known[2].table is sides.other.table
        if same_tables and known[:3] == (match, sides.this, sides.other):
            return known[3]
    left, right = sides.items(sides.this), sides.items(sides.other)
    pairs = pair_equal_amounts(left, right, match.days)
    found = explain_leftovers(left, right, pairs, match.days) if match.near else Matching(pairs, [])
    _solved[sides.database] = (match, sides.this, sides.other, found)
    return found


def _amount_column(table: Table, named: str | None) -> str:
    usual = [name for name in _USUAL_AMOUNTS if name in table.names][:1] or list(table.units)
    if named is None and len(usual) != 1:
        raise Problem(f"It is unclear which column of {table.name} has the amounts.", "Name it.")
    return named or usual[0]


def _joined(names: list[str], gap: str) -> str:
    return f"concat_ws({gap}, {', '.join(map(quote, names))})" if names else "''"


def _numbers(numbers: Iterable[int]) -> str:
    """As text, which DuckDB reads many times faster than a list of literals."""
    return f"'[{','.join(map(str, numbers))}]'::INTEGER[]"


def _sum_group(matching: "Matching", side: int) -> str:
    groups = {i.row: group for group, found in enumerate(matching.sums, 1) for i in found[side]}
    if not groups:
        return "NULL::INTEGER"
    row = f"{('this', 'other')[side]}._row"
    return f"({_numbers(groups.values())})[list_position({_numbers(groups)}, {row})]"
