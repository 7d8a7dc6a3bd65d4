"""Balances and values: what stood in accounts on a day, or at the end of each period."""

from beanchain.errors import Declined
from beanchain.ops import AddColumn, FillPeriods, Window
from beanchain.query import tree as q
from beanchain.query.dating import as_of
from beanchain.query.dimensions import Dimension
from beanchain.query.lowering.bench import Steps
from beanchain.query.lowering.conditions import last_day_of
from beanchain.query.lowering.lots import at_cost, gains
from beanchain.query.lowering.money import comparable, converted
from beanchain.query.lowering.outline import Outline
from beanchain.store import Table
from beanchain.store.expressions import written
from beanchain.workspace import Workspace

NO_PRICES_OF_A_FOUND_DAY = (
    "I cannot value holdings on a day that another question finds.",
    "Ask in two steps.",
)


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
    crowded = table.row_count > 1 or (outline.keys and outline.single)
    if outline.summarises_others or (crowded and not outline.time):
        table = yield from bench.only(table, "amount <> 0")
    if target or (outline.single and len(bench.currencies(table)) > 1):
        _require_a_known_day(outline)
    before = table
    if outline.single:
        table = yield from comparable(table, target, _valuation_date(outline), bench)
    elif target:
        table = yield from converted(table, target, _valuation_date(outline), bench)
    if table is not before or hop:
        table = yield outline.summed(table, "amount")
    if outline.filled:  # the periods before the first posting
        return (yield from outline.with_empty_periods(table))
    return (yield from outline.without_foreign_zeros(table))


def _require_a_known_day(outline: Outline) -> None:
    """The check has refused what names a currency. This is for amounts that prove to be mixed."""
    if lacks_prices(outline.query, outline.bench.workspace):
        raise Declined(*NO_PRICES_OF_A_FOUND_DAY)


def lacks_prices(query: q.Query, workspace: Workspace) -> bool:
    """Whether the day of a level is known only to a step, in a ledger that may need prices."""
    return any(map(q.finds_a_day, query.filters)) and len(workspace.catalog.currencies) > 1


def _valuation_date(outline: Outline) -> str:
    query = outline.query
    end = last_day_of(query.period)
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
