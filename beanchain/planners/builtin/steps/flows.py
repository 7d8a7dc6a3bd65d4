"""Sums of what happened during a period."""

from beanchain.ops import Aggregate, Convert, GroupBy
from beanchain.planners.builtin.intent import ACTIVITY, TRANSACTION
from beanchain.planners.builtin.steps.bench import Bench, Steps, add, choose, keep
from beanchain.planners.builtin.steps.money import comparable, converted, only_priced
from beanchain.planners.builtin.steps.outline import Outline
from beanchain.store import Table

_SIZE = "CASE WHEN income <> 0 THEN income WHEN expenses <> 0 THEN expenses ELSE debits END"


def flows(rows: Table, outline: Outline) -> Steps[Table]:
    query, bench = outline.query, outline.bench
    if query.measure.valuation == "cost":
        rows = yield from at_cost(rows, outline)
    listed = TRANSACTION in query.groups
    if outline.currency and not outline.single:
        rows = yield from converted(rows, outline.currency, "date", bench)
    elif outline.single and (outline.currency or not (listed and query.rank)):
        rows = yield from comparable(rows, outline.currency, "date", bench)
    if query.measure == ACTIVITY:
        table = yield from _whole_transactions(rows, outline)
    else:
        table = yield outline.summed(rows)
    if outline.single and listed and len(bench.currencies(table)) > 1:
        table = yield from _with_value(table, bench)
    return (yield from outline.with_empty_periods(table))


def at_cost(rows: Table, outline: Outline) -> Steps[Table]:
    """Postings of lots, with their cost in place of their units."""
    outline.bench.inexact = True
    rows = yield keep(rows, "cost_number IS NOT NULL")
    rows = yield add(rows, "cost", "number * cost_number")
    kept = [key for key in (*outline.keys, "date") if key != "currency"]
    return (yield choose(rows, *kept, number="cost", currency="cost_currency"))


def _with_value(table: Table, bench: Bench) -> Steps[Table]:
    """Transactions are ranked by their value in one currency, and shown in their own."""
    bench.note(f"amounts are compared in {bench.home}")
    bench.inexact = True
    table = yield Convert(bench.home, into="value", source=table.name)
    return (yield from only_priced(table, bench.home, bench, "value_currency"))


def _whole_transactions(rows: Table, outline: Outline) -> Steps[Table]:
    outline.bench.note("a transaction's amount is its income, else its expenses, else its debits")
    parts = [
        Aggregate("income", "sum", "-number", "kind = 'income'"),
        Aggregate("expenses", "sum", "number", "kind = 'expenses'"),
        Aggregate("debits", "sum", "number", "number > 0"),
    ]
    keys = list(dict.fromkeys([*outline.keys, "currency", "txn_id"]))
    table = yield GroupBy(keys, parts, source=rows.name)
    table = yield add(table, "amount", _SIZE)
    if outline.bench.has_rows(table, "amount = 0"):
        table = yield keep(table, "amount <> 0")
    return (yield outline.summed(table, "amount"))
