"""The lots that were sold, and what they fetched."""

from beanchain.errors import Declined
from beanchain.ops import Join
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep
from beanchain.query.lowering.lots import IS_A_LOT
from beanchain.query.lowering.outline import Outline
from beanchain.store import Table

PROCEEDS, COST = "-number * price_number", "-number * cost_number"
_UNPRICED = "price_number IS NULL"


def lots_sold(credits: Table, bench: Bench) -> Steps[Table]:
    """Units that leave one account for another, at no price, are moved and not sold."""
    rows = yield from bench.only(credits, IS_A_LOT)
    if bench.has_rows(rows, _UNPRICED):
        added = yield keep(bench.postings, f"{IS_A_LOT} AND number > 0")
        rows = yield Join(added.name, "anti", ["txn_id", "currency"], _UNPRICED, source=rows.name)
    if bench.has_rows(rows, f"{_UNPRICED} OR price_currency <> cost_currency"):
        raise Declined(
            "Some of those sales state no price in the currency of their cost.",
            "Give each its price with @, or ask for the realised gains, which read the income.",
        )
    return rows


def at_sale_price(rows: Table, outline: Outline) -> Steps[Table]:
    """Lots that were sold, with their proceeds or their gain in place of their units."""
    outline.bench.inexact = True
    outline.bench.note("commissions are not taken off")
    gain = outline.query.measure.valuation == "realised"
    name, value = ("gain", f"{PROCEEDS} - {COST}") if gain else ("proceeds", PROCEEDS)
    rows = yield add(rows, name, value)
    kept = [key for key in (*outline.keys, "date") if key != "currency"]
    return (yield choose(rows, *kept, number=name, currency=rows.units[name]))
