"""Charges that come again and again, and transactions that were entered twice."""

from beanchain.ops import AddColumn, Aggregate, GroupBy, Join, Window
from beanchain.query import statements as s
from beanchain.query.dimensions import PAYEE
from beanchain.query.lowering.bench import Bench, Steps, add, choose, total
from beanchain.query.lowering.columns import with_column
from beanchain.query.lowering.relative import TWINS, as_twins
from beanchain.query.lowering.selection import selected
from beanchain.query.lowering.statements.pieces import SOURCE, largest_first
from beanchain.query.measures import Measure
from beanchain.query.tree import Query
from beanchain.store import Table

CHARGE = ["payee", "account", "currency"]
_WINDOWS = {
    "previous_date": Window("previous", "date", CHARGE),
    "recency": Window("rank", "date", CHARGE),
    "change_recency": Window("rank", "changed", CHARGE),
}
HISTORY = [
    Aggregate("charges", "count"),
    Aggregate("changes", "count", "changed"),
    Aggregate("every_days", "median", "date - previous_date"),
    Aggregate("last_charged", "max", "date"),
    Aggregate("amount", "max", "amount", "recency = 1"),
    Aggregate("changed", "max", "changed"),
    Aggregate("before", "max", "before", "change_recency = 1 AND changed IS NOT NULL"),
]
STEADY = "changes * 2 < charges"  # the price is mostly the same as the time before
_COLUMNS = "payee account charges every_days last_charged amount before currency changed".split()


def recurring(statement: s.Recurring, bench: Bench) -> Steps[Table]:
    bench.note("a charge recurs when it is the same as the one before at least half of the time")
    query = Query(Measure.PURCHASES, period=statement.period)
    rows = yield from selected(query, bench)
    rows = yield from with_column(rows, PAYEE, query, bench)
    rows = yield from bench.only(
        rows, "payee IS NOT NULL", "transactions with no payee are left out"
    )
    table = yield GroupBy(["date", *CHARGE], [total(query.measure.signed)], source=rows.name)
    table = yield from with_the_one_before(table)
    table = yield GroupBy(CHARGE, HISTORY, source=table.name)
    table = yield from bench.only(table, f"charges >= {statement.times} AND {STEADY}")
    table = yield largest_first(table, "amount")
    return (yield choose(table, *_COLUMNS))


def with_the_one_before(table: Table) -> Steps[Table]:
    """Charges in the order of their dates, ready to be grouped by CHARGE into their HISTORY."""
    table = yield AddColumn(
        "before", window=Window("previous", "amount", CHARGE), source=table.name
    )
    changed = "CASE WHEN before IS NOT NULL AND amount <> before THEN date END"
    table = yield add(table, "changed", changed)
    for name, window in _WINDOWS.items():
        table = yield AddColumn(name, window=window, source=table.name)
    return table


def duplicates(statement: s.Duplicates, bench: Bench) -> Steps[Table]:
    bench.note("two transactions are alike when they have the same payee, account and amount")
    rows = yield from selected(Query(Measure.PROFIT, period=statement.period), bench)
    rows = yield from bench.only(rows, "number <> 0")
    rows = yield from as_twins(rows, bench)
    rows = yield add(rows, "source", SOURCE)
    rows = yield choose(rows, "txn_id", "date", *TWINS, "source")
    later = f"other.txn_id > txn_id AND abs(other.date - date) <= {statement.days}"
    pairs = yield Join(rows.name, "inner", list(TWINS), later, source=rows.name)
    shown = ("date", "merchant", "account", "number", "currency", "source", "other_source")
    return (yield choose(pairs, *shown, payee="merchant"))
