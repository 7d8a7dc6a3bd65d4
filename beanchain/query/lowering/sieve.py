"""Filters as steps. A plain one is a condition; any other is a join with a table made for it."""

from dataclasses import dataclass, field

from beanchain.errors import Declined
from beanchain.ops import GroupBy, Join, Union
from beanchain.query import tree as q
from beanchain.query.dimensions import DAY, ITEM, PAYEE, TRANSACTION, WALLET, By, Dimension
from beanchain.query.lowering.bench import Bench, Steps, choose, keep
from beanchain.query.lowering.conditions import PARTY, SIDES, condition
from beanchain.store import Table, quote
from beanchain.store.expressions import written

_SIGNS = {"on": "=", "since": ">=", "after": ">", "before": "<", "through": "<="}
_MOST_DAYS_SHOWN = 4


@dataclass(frozen=True)
class Match:
    """A row meets the filter if it has a match in the table."""

    table: Table
    on: list[str] = field(default_factory=list)
    where: str | None = None


class Sieve:
    """Negates and joins filters of any kind. A subclass knows the filters of its rows."""

    key: tuple[str, ...]  # the columns that tell its rows apart

    def condition(self, found: q.Filter) -> str | None:
        """None unless a row's own columns decide the filter."""
        raise NotImplementedError

    def match(self, rows: Table, leaf: q.Filter) -> Steps[Match]:
        raise NotImplementedError

    def narrowed(self, rows: Table, found: q.Filter) -> Steps[Table]:
        if where := self.condition(found):
            return (yield keep(rows, where))
        if isinstance(found, q.AllOf):
            for part in found.filters:
                rows = yield from self.narrowed(rows, part)
            return rows
        wanted = found.filter if isinstance(found, q.Not) else found
        match = yield from self._any_match(rows, wanted)
        return (
            yield Join(
                match.table.name,
                "semi" if wanted is found else "anti",
                match.on,
                match.where,
                source=rows.name,
            )
        )

    def _any_match(self, rows: Table, found: q.Filter) -> Steps[Match]:
        if isinstance(found, q.AllOf | q.Not):
            return Match((yield from self.narrowed(rows, found)), list(self.key))
        if not isinstance(found, q.AnyOf):
            return (yield from self.match(rows, found))
        tables = []
        for part in found.filters:
            tables.append((yield from self.narrowed(rows, part)))
        either = yield Union([table.name for table in tables[1:]], source=tables[0].name)
        return Match(either, list(self.key))


@dataclass
class PostingSieve(Sieve):
    query: q.Query
    bench: Bench
    found: dict[q.Filter, Table]  # see `inner_tables`
    key = ("posting_id",)

    @property
    def merchant(self) -> str:
        return PARTY if self.query.measure.open_items else "merchant"

    def condition(self, found: q.Filter) -> str | None:
        return condition(found, self.merchant) if q.is_plain(found) else None

    def match(self, rows: Table, leaf: q.Filter) -> Steps[Match]:
        if isinstance(leaf, q.Alongside):
            tests = [condition(leaf.other), *([SIDES[leaf.side]] if leaf.side else [])]
            return Match((yield keep(self.bench.postings, " AND ".join(tests))), ["txn_id"])
        if isinstance(leaf, q.Around):
            return Match(self.found[leaf], where=_around(leaf, self.query.measure.level))
        assert isinstance(leaf, q.Among)
        return Match(self.found[leaf], where=self._among(leaf.dimension))

    def _among(self, dimension: Dimension) -> str:
        theirs, level = f"other.{quote(dimension.column)}", self.query.measure.level
        if dimension.is_time and level:
            return f"date <= last_day({theirs})"
        if dimension.by in (By.TAG, By.TRIP, By.LINK):
            return f"{theirs} IN {'links' if dimension.by is By.LINK else 'tags'}"
        if dimension.by is By.ACCOUNT_METADATA:
            return "account = other.account"
        if dimension == ITEM:
            return "(item = other.link OR other.link IN links)"
        own = {PAYEE: self.merchant, WALLET: "account"}.get(dimension, dimension.expression)
        return f"{own} = {theirs}"


def inner_tables(query: q.Query, bench: Bench) -> Steps[dict[q.Filter, Table]]:
    """What each query inside a filter finds. These steps come first, as they are asked first."""
    tables: dict[q.Filter, Table] = {}
    for leaf in dict.fromkeys(leaf for found in query.filters for leaf in q.leaves(found)):
        if isinstance(leaf, q.Among):
            tables[leaf] = yield from _members(leaf, bench)
            if query.measure.level and leaf.dimension.is_time:
                _require_one(tables[leaf], leaf.dimension, bench)
        elif isinstance(leaf, q.Around):
            tables[leaf] = yield from _one_day(leaf.day, bench)
    return tables


def _members(among: q.Among, bench: Bench) -> Steps[Table]:
    inner, dimension = among.query, among.dimension
    table = yield from bench.inner(inner, bench)
    if inner.rank and inner.rank.limit and not inner.rank.within:
        if table.row_count > (1 if inner.rank.only_last else inner.rank.limit):
            bench.note(f"{table.row_count} rows tie in the inner question, and all of them count")
    if isinstance(inner, q.Query) and not (inner.rank or inner.having):
        # A period with no postings, or an account that stands at nothing, is not found.
        table = yield from bench.only(table, f"{inner.value} <> 0")
    if dimension == PAYEE and TRANSACTION.column in table.names:  # these are as they were spelt
        transactions = bench.workspace.database.table("transactions")
        table = yield Join(table.name, "semi", ["txn_id"], source=transactions.name)
        table = yield choose(table, payee="merchant")
    elif dimension.by is By.ACCOUNT_METADATA:
        same = f"meta[{written(dimension.key)}] = other.{quote(dimension.column)}"
        table = yield Join(table.name, "semi", where=same, source="accounts")
    return table


def _one_day(day: q.Query | q.Event, bench: Bench) -> Steps[Table]:
    if isinstance(day, q.Event):
        named = f"type = {written(day.name)} AND description = {written(day.description)}"
        table = yield keep(bench.workspace.database.table("events"), named)
    else:
        table = yield from bench.inner(day, bench)
    _require_one(table, DAY, bench)
    return table


def _require_one(table: Table, time: Dimension, bench: Bench) -> None:
    if len(days := bench.distinct(table, time.column)) > 1:
        shown = ", ".join(map(str, days[:_MOST_DAYS_SHOWN]))
        hint = 'Give the date, or say "the first" or "the last".'
        when = f"{'on' if time == DAY else 'in'} {len(days)} {time.by.plural}"
        raise Declined(f"That happened {when} ({shown}).", hint)
    if not days:
        reason = "The inner part of the question finds nothing."
        raise Declined(reason, "Ask for that part on its own.")


def with_paying_account(rows: Table, others: Match, bench: Bench) -> Steps[Table]:
    payers = yield GroupBy(["txn_id", "account"], source=others.table.name)
    payers = yield choose(payers, "txn_id", paid_with="account")
    paid = yield Join(payers.name, "inner", ["txn_id"], source=rows.name)
    if paid.row_count > len(bench.distinct(paid, "posting_id")):
        bench.note("what was paid from several accounts counts in full under each")
    return paid


def _around(around: q.Around, level: bool) -> str:
    """A level stands on that day, or at the end of its period."""
    relation, days = around.relation, around.days
    if relation not in _SIGNS:
        mine, theirs = (f"period({day}, '{relation}')" for day in ("date", "other.date"))
        return f"{mine} {'<=' if level else '='} {theirs}"
    if level:
        return f"date {'<' if relation == 'before' else '<='} other.date"
    test = f"date {_SIGNS[relation]} other.date"
    if days is None:
        return test
    span = days - 1 if relation in ("since", "through") else days  # these count the day itself
    if relation in ("before", "through"):
        return f"{test} AND date >= other.date - {span}"
    return f"{test} AND date <= other.date + {span}"
