"""Subscriptions and regular payers: the list of them, and the months that they missed."""

from msgspec.structs import replace

from beanchain.errors import Declined
from beanchain.ops import Aggregate, FillPeriods, GroupBy, Join, SortBy, SortKey
from beanchain.query import insights as i
from beanchain.query import tree as q
from beanchain.query.dimensions import By
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep, total
from beanchain.query.lowering.insights import history
from beanchain.query.lowering.insights import rhythms as r
from beanchain.query.lowering.statements.repeats import CHARGE, STEADY
from beanchain.store import Table
from beanchain.store.expressions import written

_A_YEAR = "CASE {} END".format(
    " ".join(f"WHEN rhythm = '{rhythm.words}' THEN {rhythm.a_year}" for rhythm in r.RHYTHMS)
)
_PER_MONTH = f"(CASE WHEN {r.HAS_A_PRICE} THEN amount ELSE average END) * ({_A_YEAR}) / 12"
_COLUMNS = "payee account status rhythm amount per_month first_charged last_charged before changed"
_MONTHS_AFTER = 3
# From the end of January to the start of March is a few days late, and no month was missed.
_MERELY_LATE = (
    "other.previous_date < first_day(month) AND other.date > last_day(month)"
    " AND other.date - other.previous_date <= 40"
)


def regular_payments(asked: i.RegularPayments, bench: Bench) -> Steps[Table]:
    found = yield from _habits(asked.query, bench)
    if not found.series.row_count:
        bench.note("none of these payments is regular")
    status = f"CASE WHEN {found.has_stopped} THEN 'stopped' ELSE 'running' END"
    table = yield add(found.series, "status", status)
    if wanted := _wanted(asked, bench):
        table = yield keep(table, wanted)
    table = yield add(table, "per_month", f"round_money({_PER_MONTH}, currency)")
    if bench.has_rows(table, f"NOT {r.HAS_A_PRICE}"):
        bench.note("where the amount varies, per_month is the average of the latest year")
        for name in ("before", "changed"):
            table = yield add(table, name, f"CASE WHEN {r.HAS_A_PRICE} THEN {name} END")
    if asked.total:
        sums = [Aggregate("payments", "count"), total("per_month", "per_month")]
        return (yield GroupBy(["currency"], sums, source=table.name))
    order = [SortKey("status"), SortKey("currency"), SortKey("per_month", descending=True)]
    table = yield SortBy(order, source=table.name)
    return (yield choose(table, *_COLUMNS.split(), first="first_charged", last="last_charged"))


def _habits(query: q.Query, bench: Bench) -> Steps[r.Habits]:
    bench.note("payments are regular when one payee's, in one account, keep to a rhythm")
    rows = yield from history.payments_through(query, bench)
    return (yield from r.habits((yield from r.payments_of(rows, query, bench)), query, bench))


def _wanted(asked: i.RegularPayments, bench: Bench) -> str:
    """What ran, stopped or rose within the period."""
    start = bench.days(asked.query.period).start
    due, changed = (
        f" AND {day} >= {written(start)}" if start else "" for day in (r.DUE, "changed")
    )
    return {
        "all": due and f"status = 'running' OR status = 'stopped'{due}",
        "running": "status = 'running'",
        "stopped": f"status = 'stopped'{due}",
        "risen": r.HAS_RISEN + changed,
    }[asked.only]


def missing_months(query: q.Query, bench: Bench) -> Steps[Table]:
    found = yield from _habits(replace(query, period=None), bench)
    series = yield from bench.only(found.series, "every_days <= 35")
    if not series.row_count:
        reason = "None of those payments comes every month, so I cannot say which are missing."
        raise Declined(reason, 'Ask for the sum "by month" to see the empty ones.')
    paid = yield Join(series.name, "semi", CHARGE, source=found.payments.name)
    months = yield add(paid, "month", By.MONTH.expression)
    months = yield GroupBy([*CHARGE, "month"], [Aggregate("paid", "count")], source=months.name)
    start, end = history.edges(query.period, bench)
    months = yield FillPeriods("month", "month", f"through {found.day}", CHARGE, source=months.name)
    ended = f"last_day(month) BETWEEN {written(start)} AND {written(min(end, found.day))}"
    months = yield keep(months, f"paid = 0 AND {ended}")
    bench.note("only months that have ended count")
    months = yield Join(paid.name, "anti", CHARGE, _MERELY_LATE, source=months.name)
    begun = "other.first_charged < first_day(month)"
    months = yield Join(series.name, "inner", CHARGE, begun, source=months.name)
    if not any(isinstance(f, q.OneOf) and f.field == "merchant" for f in query.filters):
        note = f"of a payee that has stopped, only the first {_MONTHS_AFTER} months are listed"
        expected = f"first_day(month) <= add_months(last_charged, {_MONTHS_AFTER})"
        months = yield from bench.only(months, expected, note)
    usual = f"CASE WHEN {STEADY} THEN amount ELSE round_money(average, currency) END"
    months = yield add(months, "usual", usual)
    return (yield choose(months, "month", "payee", "account", "usual", last="last_charged"))
