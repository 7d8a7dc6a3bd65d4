"""Several monthly plans with one payee, in one account. Together they have no rhythm."""

from beanchain.ops import Aggregate, GroupBy, Join
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep
from beanchain.query.lowering.conditions import is_among
from beanchain.query.lowering.statements.repeats import CHARGE
from beanchain.store import Table, quote

_PRICE = [*CHARGE, "amount"]
_SPANS = [
    Aggregate("times", "count"),
    Aggregate("began", "min", "date"),
    Aggregate("ended", "max", "date"),
]
_MONTHLY = "times >= 4 AND ended - began BETWEEN 29.5 * (times - 1) AND 31.5 * (times - 1)"
_AMOUNT_AS_TEXT = r"regexp_extract(amount::TEXT, '^\d+\.\d\d(\d*[1-9])?', 0)"


def with_plans_apart(payments: Table, bench: Bench) -> Steps[Table]:
    """Each such plan gets its amount after the payee's name."""
    crowded = _crowded_payees(payments, bench)
    if not crowded:
        return payments
    bench.note(
        f"the plans of {', '.join(crowded)} are told apart by their amounts,"
        " so a new price shows as one plan that stopped and one that began"
    )
    plans = yield GroupBy(_PRICE, _SPANS, source=payments.name)
    plans = yield keep(plans, f"{_MONTHLY} AND {is_among('payee', crowded)}")
    plans = yield choose(plans, *_PRICE, "began")
    table = yield Join(plans.name, "left", _PRICE, source=payments.name)
    name = f"CASE WHEN began IS NULL THEN payee ELSE payee || ' at ' || {_AMOUNT_AS_TEXT} END"
    return (yield add(table, "payee", name))


def _crowded_payees(payments: Table, bench: Bench) -> list[str]:
    """Those with one amount every month, and others at least every second month beside it."""
    table, charge = quote(payments.name), ", ".join(CHARGE)
    found = bench.workspace.database.query(
        f"""WITH plans AS (
            SELECT {charge}, amount, count(*) AS times, min(date) AS began, max(date) AS ended
            FROM {table} GROUP BY ALL HAVING {_MONTHLY})
        SELECT DISTINCT payee FROM plans JOIN {table} AS others USING ({charge})
        WHERE others.amount <> plans.amount AND date BETWEEN began AND ended
        GROUP BY {charge}, plans.amount, times HAVING count(*) * 2 >= times ORDER BY 1"""
    )
    return [payee for (payee,) in found]
