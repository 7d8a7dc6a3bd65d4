"""What holdings cost, and what they have gained."""

from beanchain.errors import Declined
from beanchain.ops import AddColumn, Aggregate, Convert, GroupBy, Join, Union, Window
from beanchain.query import tree as q
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep, total
from beanchain.query.lowering.conditions import condition, is_among, last_day_of
from beanchain.query.lowering.money import has_own_price
from beanchain.query.lowering.outline import Outline
from beanchain.store import Table, quote
from beanchain.store.expressions import written

IS_A_LOT = "cost_number IS NOT NULL"
_POSITION = ["account", "currency"]


def held_lots(rows: Table, bench: Bench) -> Steps[Table]:
    """The postings of lots, but for those of a position that has since been sold out.

    Under the booking method NONE a sale names no lot, so such postings leave a cost behind.
    """
    rows = yield from bench.only(rows, IS_A_LOT)
    if not _leaves_a_cost(rows, bench):
        return rows
    bench.note("a holding that was sold out has no cost left")
    held = yield AddColumn(
        "held", window=Window("running_sum", "number", _POSITION), source=rows.name
    )
    sold_out = yield keep(held, "held = 0")
    last = yield GroupBy(_POSITION, [Aggregate("last", "max", "posting_id")], source=sold_out.name)
    return (yield Join(last.name, "anti", _POSITION, "posting_id <= other.last", source=rows.name))


def _leaves_a_cost(lots: Table, bench: Bench) -> bool:
    sold_out = f"""FROM {quote(lots.name)}
        WINDOW so_far AS (PARTITION BY account, currency ORDER BY posting_id)
        QUALIFY sum(number) OVER so_far = 0 AND abs(sum(weight_number) OVER so_far) >= 0.005"""
    return bool(bench.workspace.database.value(f"SELECT EXISTS ({sold_out})"))


def at_cost(rows: Table, outline: Outline) -> Steps[Table]:
    """Postings of lots, with their cost in place of their units."""
    bench, level = outline.bench, outline.query.measure.level
    bench.inexact = True
    _require_lots(rows, outline)
    if level and not outline.time:
        rows = yield from held_lots(rows, bench)
    else:
        rows = yield from bench.only(rows, IS_A_LOT)
        if level and _leaves_a_cost(rows, bench):
            reason = "Sales here name no lots, so I cannot follow the cost through time."
            raise Declined(reason, "Ask for it on one date.")
    return (yield from costs_of(rows, *outline.keys))


def costs_of(lots: Table, *keys: str) -> Steps[Table]:
    rows = yield add(lots, "cost", "number * cost_number")
    kept = [key for key in (*keys, "date") if key != "currency"]
    return (yield choose(rows, *kept, number="cost", currency="cost_currency"))


def _require_lots(rows: Table, outline: Outline) -> None:
    """What is kept in money has no cost apart from its balance, so zero would mislead."""
    bench, measure = outline.bench, outline.query.measure
    if not rows.row_count or bench.has_rows(rows, IS_A_LOT):
        return
    places = [
        condition(found)
        for found in outline.query.filters
        if isinstance(found, q.AccountFilter)
        or (isinstance(found, q.OneOf) and found.field in ("currency", "holding"))
    ]
    if not bench.has_rows(bench.postings, " AND ".join([*places, IS_A_LOT])):
        reason = f"Nothing there is held at cost, so it has no {measure.words}."
        raise Declined(reason, "Ask for its balance.")


def gains(rows: Table, day: str, outline: Outline) -> Steps[Table]:
    """`day` is an expression for the date of the prices."""
    bench, keys = outline.bench, [key for key in outline.keys if key != "currency"]
    target = outline.currency or bench.home
    bench.inexact = True
    tables = []
    foreign = _foreign_money(rows, target, bench)
    if not foreign:
        _require_lots(rows, outline)
    if not foreign or bench.has_rows(rows, IS_A_LOT):
        tables.append((yield from _of_lots(rows, keys, target, day, bench)))
    if foreign:
        bench.note(f"{', '.join(foreign)} gains too: its value, less what it was worth as it moved")
        money = yield keep(rows, f"cost_number IS NULL AND {is_among('currency', foreign)}")
        as_paid = has_own_price(money, target, bench)
        money = yield Convert(target, "date", "number", "paid", as_paid, source=money.name)
        money = yield Convert(target, day, "number", "market", source=money.name)
        tables.append((yield from _market_less(money, "paid", keys, bench)))
    table = tables[0]
    if len(tables) > 1:
        table = yield Union([tables[1].name], source=table.name)
    return (yield outline.summed(table, "gain"))


def _foreign_money(rows: Table, target: str, bench: Bench) -> list[str]:
    """Beside lots, only what was bought at a stated price counts as an investment."""
    stated = f"bool_or(price_currency = {written(target)})"
    held = bench.workspace.database.query(
        f"SELECT currency, {stated} FROM {quote(rows.name)} WHERE holding IS NULL"
        f" AND currency IN (SELECT base FROM rates WHERE quote = {written(target)})"
        " GROUP BY 1 HAVING sum(number) <> 0 ORDER BY 1"
    )
    lots = bench.has_rows(rows, IS_A_LOT)
    return [code for code, bought in held if code != bench.home and (bought or not lots)]


def can_gain(rows: Table, target: str, bench: Bench) -> bool:
    return bench.has_rows(rows, IS_A_LOT) or bool(_foreign_money(rows, target, bench))


def positions(rows: Table, keys: list[str], bench: Bench) -> Steps[Table]:
    """The `units` of each commodity that are still held at cost, and their `cost`."""
    rows = yield from held_lots(rows, bench)
    parts = [total("number", "units"), total("number * cost_number", "cost")]
    table = yield GroupBy([*keys, "currency", "cost_currency"], parts, source=rows.name)
    return (yield from bench.only(table, "units <> 0"))


def with_value(held: Table, currency: str, period: str | None, bench: Bench) -> Steps[Table]:
    """Positions with their `value`, and their cost in the same currency, at the period's end."""
    day = last_day_of(period)
    table = yield Convert(currency, day, "units", into="value", source=held.name)
    if bench.currencies(table, "cost_currency") not in ([], [currency]):
        bench.note("a cost in another currency is converted at the same day's price as the value")
        table = yield Convert(currency, day, "cost", source=table.name)
    return table


def _of_lots(rows: Table, keys: list[str], target: str, day: str, bench: Bench) -> Steps[Table]:
    table = yield from positions(rows, keys, bench)
    table = yield Convert(target, day, "units", into="market", source=table.name)
    if bench.currencies(table, "cost_currency") not in ([], [target]):
        table = yield Convert(target, day, "cost", source=table.name)
    return (yield from _market_less(table, "cost", keys, bench))


def _market_less(table: Table, cost: str, keys: list[str], bench: Bench) -> Steps[Table]:
    if bench.has_rows(table, f"market_currency <> {table.units[cost]}"):
        reason = "A price is missing, so I cannot set the market value against the cost."
        raise Declined(reason, "Add a price directive, or ask in the currency of the cost.")
    table = yield add(table, "gain", f"market - {cost}")
    return (yield choose(table, *keys, "gain", currency="market_currency"))
