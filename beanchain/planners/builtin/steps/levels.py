"""Balances and values: what stood in accounts on a day, or at the end of each period."""

from beanchain.ops import AddColumn, Convert, FillPeriods, GroupBy, Window
from beanchain.planners.builtin.conditions import as_of
from beanchain.planners.builtin.intent import Among, Around, Dimension
from beanchain.planners.builtin.steps.bench import Steps, add, choose, keep, total
from beanchain.planners.builtin.steps.columns import column_of
from beanchain.planners.builtin.steps.flows import at_cost
from beanchain.planners.builtin.steps.money import comparable, converted
from beanchain.planners.builtin.steps.outline import Outline
from beanchain.planners.builtin.terms import Unread
from beanchain.store import Table
from beanchain.store.expressions import written


def levels(rows: Table, outline: Outline) -> Steps[Table]:
    bench, valuation = outline.bench, outline.query.measure.valuation
    if valuation == "gain":
        return (yield from _gains(rows, outline))
    if valuation == "cost":
        rows = yield from at_cost(rows, outline)
    target = outline.currency or (bench.home if valuation == "market" else None)
    lots = "cost_currency" in rows.names and bench.workspace.catalog.holdings
    hop = ["cost_currency"] if lots and (target or outline.single) else []  # a price may need it
    table = yield outline.summed(rows, "", *hop)
    if outline.time:
        table = yield from _at_each_end(table, outline.time, hop, outline)
    elif table.row_count > 1 and bench.has_rows(table, "amount = 0"):
        table = yield keep(table, "amount <> 0")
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
        isinstance(f, Around) or (isinstance(f, Among) and f.dimension.is_time)
        for f in query.filters
    )
    priced = len(outline.bench.workspace.catalog.currencies) > 1
    if any(found) and priced and (outline.currency or query.measure.valuation):
        reason = "I cannot value holdings on a day that another question finds."
        raise Unread(reason, "Ask in two steps.")
    end = f"last_day({written(as_of(query))})"
    return f"least(last_day({column_of(outline.time)}), {end})" if outline.time else end


def _at_each_end(table: Table, time: Dimension, hop: list[str], outline: Outline) -> Steps[Table]:
    """Accumulate from the very first posting, and only then keep the periods asked for."""
    query, name, series = outline.query, column_of(time), outline.series(time, *hop)
    table = yield FillPeriods(name, time.grain, as_of(query), series, source=table.name)
    window = Window("running_sum", "amount", [*series, "currency"])
    table = yield AddColumn("amount", window=window, source=table.name)
    if query.period and outline.bench.context.days(query.period).start:
        table = yield keep(table, f"last_day({name}) >= first_day({written(query.period)})")
    return table


def _gains(rows: Table, outline: Outline) -> Steps[Table]:
    if outline.time:
        raise Unread("I cannot follow an unrealised gain through time.", "Ask for it on one date.")
    bench, keys = outline.bench, [key for key in outline.keys if key != "currency"]
    target, day = outline.currency or bench.home, _valuation_date(outline)
    bench.inexact = True
    rows = yield keep(rows, "cost_number IS NOT NULL")
    parts = [total("number", "units"), total("number * cost_number", "cost")]
    table = yield GroupBy([*keys, "currency", "cost_currency"], parts, source=rows.name)
    table = yield keep(table, "units <> 0")
    table = yield Convert(target, day, "units", into="market", source=table.name)
    if bench.currencies(table, "cost_currency") not in ([], [target]):
        table = yield Convert(target, day, "cost", source=table.name)
    table = yield add(table, "gain", "market - cost")
    table = yield choose(table, *keys, "gain", currency="market_currency")
    return (yield outline.summed(table, "gain"))
