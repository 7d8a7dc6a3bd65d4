"""Transactions that stand out among the others: entered twice, or dearer than the one before."""

from msgspec.structs import replace

from beanchain.ops import AddColumn, Aggregate, GroupBy, Join, Window
from beanchain.planners.builtin.conditions import as_of
from beanchain.planners.builtin.intent import Query
from beanchain.planners.builtin.steps.bench import Bench, Steps, keep, total
from beanchain.planners.builtin.steps.selection import Builder, selected
from beanchain.store import Table


def unusual(rows: Table, query: Query, bench: Bench, build: Builder) -> Steps[Table]:
    if "duplicate" in query.only:
        bench.note("duplicates have the same day, payee, account and amount")
        same = ["date", "payee", "account", "number", "currency"]
        twins = yield GroupBy(
            same, [Aggregate("times", "count_distinct", "txn_id")], source=rows.name
        )
        twins = yield keep(twins, "times > 1")
        return (yield Join(twins.name, "semi", same, source=rows.name))
    # The charge before the period's first is needed too.
    charges = yield from selected(replace(query, period=as_of(query)), bench, build)
    charges = yield GroupBy(["date", "txn_id", "currency"], [total("number")], source=charges.name)
    previous = Window("previous", "amount", ["currency"])
    charges = yield AddColumn("previous", window=previous, source=charges.name)
    rises = yield keep(charges, "amount > previous")
    return (yield Join(rises.name, "semi", ["txn_id"], source=rows.name))
