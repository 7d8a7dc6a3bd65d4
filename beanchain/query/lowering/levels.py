"""Balances and values: what stood in accounts on a day, or at the end of each period."""

from beanchain.errors import Declined
from beanchain.ops import AddColumn, FillPeriods, Window
from beanchain.query import tree as q
from beanchain.query.dating import as_of
from beanchain.query.dimensions import Dimension
from beanchain.query.lowering.bench import Steps
from beanchain.query.lowering.lots import at_cost, gains
from beanchain.query.lowering.money import comparable, converted
from beanchain.query.lowering.outline import Outline
from beanchain.store import Table
from beanchain.store.expressions import written


def levels(rows: Table, outline: Outline) -> Steps[Table]:
    bench, valuation = outline.bench, outline.query.measure.valuation
    if valuation == "gain":
        return (yield from gains(rows, _valuation_date(outline), outline))
    if valuation == "cost":
        rows = yield from at_cost(rows, outline)
    target = outline.currency or (bench.home if valuation == "market" else None)
    lots = "cost_currency" in rows.names and bench.has_rows(rows, "cost_currency IS NOT NULL")
    hop = ["cost_currency"] if lots and (target or outline.single) else []  # a price may need it
    table = yield outline.summed(rows, "", *hop)
    if outline.time:
        table = yield from _at_each_end(table, outline.time, hop, outline)
    elif table.row_count > 1:
        table = yield from bench.only(table, "amount <> 0")
    before = table
    if outline.single:
        table = yield from comparable(table, target, _valuation_date(outline), bench)
    elif target:
        table = yield from converted(table, target, _valuation_date(outline), bench)
    if table is not before or hop:
        table = yield outline.summed(table, "amount")
    return (yield from outline.without_foreign_zeros(table))


def _valuation_date(outline: Outline) -> str:
    query = outline.query
    found = (
        isinstance(leaf, q.Around) or (isinstance(leaf, q.Among) and leaf.dimension.is_time)
        for each in query.filters
        for leaf in q.leaves(each)
    )
    priced = len(outline.bench.workspace.catalog.currencies) > 1
    if any(found) and priced and (outline.currency or query.measure.valuation):
        reason = "I cannot value holdings on a day that another question finds."
        raise Declined(reason, "Ask in two steps.")
    end = f"last_day({written(as_of(query.period))})"
    return f"least(last_day({outline.time.column}), {end})" if outline.time else end


def _at_each_end(table: Table, time: Dimension, hop: list[str], outline: Outline) -> Steps[Table]:
    """Accumulate from the very first posting, and only then keep the periods asked for."""
    period, name, series = outline.query.period, time.column, outline.series(time, *hop)
    filling = FillPeriods(name, time.grain, as_of(period), series, source=table.name)
    if filling.adds_rows(table, outline.bench.workspace.scope()):
        table = yield filling
    window = Window("running_sum", "amount", [*series, "currency"])
    table = yield AddColumn("amount", window=window, source=table.name)
    if period and outline.bench.days(period).start:
        asked = f"last_day({name}) >= first_day({written(period)})"
        table = yield from outline.bench.only(table, asked)
    return table
