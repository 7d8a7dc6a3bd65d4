"""Sums of what happened during a period."""

from beanchain.ops import Aggregate, Convert, GroupBy, Join
from beanchain.query.lowering.bench import Bench, Steps, add, choose, total
from beanchain.query.lowering.lots import at_cost
from beanchain.query.lowering.money import comparable, converted, has_own_price, only_priced
from beanchain.query.lowering.outline import Outline
from beanchain.query.lowering.sales import at_sale_price
from beanchain.store import Table, quote

_SIZE = "CASE WHEN income <> 0 THEN income WHEN expenses <> 0 THEN expenses ELSE debits END"
_BASIS = "CASE WHEN income <> 0 THEN 1 WHEN expenses <> 0 THEN 2 ELSE 3 END"


def flows(rows: Table, outline: Outline) -> Steps[Table]:
    query, bench = outline.query, outline.bench
    if query.measure.valuation == "cost":
        rows = yield from at_cost(rows, outline)
    elif query.measure.of_sales:
        rows = yield from at_sale_price(rows, outline)
    if outline.currency and not outline.single:
        rows = yield from converted(rows, outline.currency, "date", bench)
    elif outline.single and (outline.currency or not outline.ranks_entries):
        rows = yield from comparable(rows, outline.currency, "date", bench)
    elif outline.single and len(bench.currencies(rows)) > 1:
        return (yield from _with_value(rows, outline))
    return (yield from outline.with_empty_periods((yield from _summed(rows, outline))))


def _summed(rows: Table, outline: Outline) -> Steps[Table]:
    if not outline.query.measure.whole_transactions:
        return (yield outline.summed(rows))
    outline.bench.note("a transaction's amount is its income, else its expenses, else its debits")
    parts = [
        Aggregate("income", "sum", "-number", "kind = 'income'"),
        Aggregate("expenses", "sum", "number", "kind = 'expenses'"),
        Aggregate("debits", "sum", "number", "number > 0"),
    ]
    keys = list(dict.fromkeys([*outline.keys, "currency", "txn_id"]))
    table = yield GroupBy(keys, parts, source=rows.name)
    table = yield add(table, "amount", _SIZE)
    table = yield from outline.bench.only(table, "amount <> 0")
    table = yield from _on_one_basis(table, outline.bench)
    return (yield outline.summed(table, "amount"))


def _on_one_basis(sizes: Table, bench: Bench) -> Steps[Table]:
    """A refund of euros to a dollar account is its expenses, and not its debits as well."""
    mixed = f"SELECT txn_id FROM {quote(sizes.name)} GROUP BY 1 HAVING count(DISTINCT {_BASIS}) > 1"
    if not bench.workspace.database.query(f"{mixed} LIMIT 1"):
        return sizes
    sizes = yield add(sizes, "basis", _BASIS)
    first = yield GroupBy(["txn_id"], [Aggregate("basis", "min", "basis")], source=sizes.name)
    return (yield Join(first.name, "semi", ["txn_id", "basis"], source=sizes.name))


def _with_value(rows: Table, outline: Outline) -> Steps[Table]:
    """Transactions are ranked by their value in one currency, and shown in their own."""
    bench, measure = outline.bench, outline.query.measure
    if has_own_price(rows, bench.home, bench) and not measure.whole_transactions:
        rows = yield Convert(bench.home, into="value", as_paid=True, source=rows.name)
        sums = [total(measure.signed), total(measure.signed.replace("number", "value"), "value")]
        keys = list(dict.fromkeys([*outline.keys, "currency", "value_currency"]))
        table = yield GroupBy(keys, sums, source=rows.name)
        table = yield choose(table, *outline.keys, "amount", "currency", "value")
    else:
        table = yield from _summed(rows, outline)
        if len(bench.currencies(table)) < 2:
            return table
        table = yield Convert(bench.home, into="value", source=table.name)
    bench.note(f"amounts are compared in {bench.home}")
    bench.inexact = True
    return (yield from only_priced(table, bench.home, bench, "value_currency"))
