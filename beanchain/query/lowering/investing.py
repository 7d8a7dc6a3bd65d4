"""Lists of lots and of sales, and the change in a price."""

from msgspec.structs import replace

from beanchain.errors import Declined
from beanchain.ops import Join, SelectRow, SortBy, SortKey
from beanchain.query import tree as q
from beanchain.query.dimensions import By
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep
from beanchain.query.lowering.lots import IS_A_LOT, positions, with_value
from beanchain.query.lowering.money import round_columns
from beanchain.query.lowering.returns import contributions, rate_of_return
from beanchain.query.lowering.sales import COST, PROCEEDS
from beanchain.query.lowering.selection import selected
from beanchain.query.lowering.special import latest_price
from beanchain.query.measures import Measure
from beanchain.store import Table
from beanchain.store.expressions import written


def investing_steps(figure: q.Investing, bench: Bench) -> Steps[Table]:
    match figure:
        case q.Lots():
            return (yield from _lots(figure, bench))
        case q.Sales():
            return (yield from _sales(figure, bench))
        case q.Return():
            return (yield from rate_of_return(figure, bench))
        case q.Contributions():
            return (yield from contributions(figure, bench))
    return (yield from _price_change(figure, bench))


def _lots(asked: q.Lots, bench: Bench) -> Steps[Table]:
    rows = yield from selected(q.Query(Measure.GAIN, asked.filters, asked.period), bench)
    if not bench.has_rows(rows, IS_A_LOT):
        raise Declined("Nothing there is held at cost.", "Ask for its balance.")
    lot = ["account", "cost_date", "cost_number"] if asked.per == "lot" else []
    table = yield from positions(rows, lot, bench)
    if lot and bench.has_rows(table, "units < 0"):
        bench.warnings.append("Some sales name no lot that was held, so lots show below zero.")
    table = yield from with_value(table, asked.currency, asked.period, bench)
    if bench.has_rows(table, "value_currency <> cost_currency"):
        bench.warnings.append(f"What has no price in {asked.currency} has no gain to show.")
    table = yield add(table, "cost_each", "round(cost / units, 4)")
    table = yield add(
        table, "gain", "CASE WHEN value_currency = cost_currency THEN value - cost END"
    )
    if asked.only:
        table = yield keep(table, "gain > 0" if asked.only == "gain" else "gain < 0")
    table = yield from round_columns(table, ["cost", "value", "gain"], bench)
    bought = {"acquired": "cost_date"} if lot else {}
    shown = [*lot[:2], "units", "currency", "cost_each", "cost", "value", "gain"]
    return (yield choose(table, *shown, **bought))


def _sales(asked: q.Sales, bench: Bench) -> Steps[Table]:
    rows = yield from selected(q.Query(Measure.PROCEEDS, asked.filters, asked.period), bench)
    bench.note("commissions are not taken off")
    made = {"units": "-number", "proceeds": PROCEEDS, "cost": COST, "gain": "proceeds - cost"}
    for name, expression in (made | {"term": By.TERM.expression}).items():
        rows = yield add(rows, name, expression)
    rows = yield from round_columns(rows, ["proceeds", "cost", "gain"], bench)
    shown = "date units currency price_number proceeds cost gain cost_date term".split()
    return (yield choose(rows, *shown, price="price_number", acquired="cost_date"))


def _price_change(asked: q.PriceChange, bench: Bench) -> Steps[Table]:
    price = q.Price(asked.commodity, asked.currency, asked.period)
    if start := bench.days(asked.period).start:
        first = yield from latest_price(replace(price, period=f"before {start}"))
    else:
        pair = f"base = {written(asked.commodity)} AND quote = {written(asked.currency)}"
        first = yield SelectRow(pair, source="rates")
        first = yield SortBy([SortKey("date")], 1, source=first.name)
        first = yield choose(first, "date", commodity="base", price="rate", currency="quote")
    last = yield from latest_price(price)
    table = yield Join(last.name, on=["commodity", "currency"], source=first.name)
    table = yield add(table, "percent", "round((other_price - price) * 100 / price, 2)")
    shown = "commodity date price other_date other_price currency percent".split()
    names = {"first_date": "date", "first_price": "price"}
    return (yield choose(table, *shown, **names, last_date="other_date", last_price="other_price"))
