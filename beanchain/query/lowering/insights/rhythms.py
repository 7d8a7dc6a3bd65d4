"""Which payments are regular: their rhythm, their price, and whether they still come."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from beanchain.ops import AddColumn, Aggregate, GroupBy, Join, Window
from beanchain.query import tree as q
from beanchain.query.lowering.bench import Bench, Steps, add, keep, total
from beanchain.query.lowering.insights import history
from beanchain.query.lowering.insights.plans import with_plans_apart
from beanchain.query.lowering.relative import as_twins
from beanchain.query.lowering.statements.repeats import CHARGE, HISTORY, STEADY, with_the_one_before
from beanchain.store import Table, quote
from beanchain.store.expressions import written


class Rhythm(NamedTuple):
    words: str
    least_days: int
    most_days: int
    a_year: int


RHYTHMS = (
    Rhythm("weekly", 6, 8, 52),
    Rhythm("fortnightly", 13, 14, 26),
    Rhythm("twice a month", 15, 17, 24),
    Rhythm("monthly", 26, 35, 12),
    Rhythm("every 2 months", 56, 66, 6),
    Rhythm("quarterly", 84, 98, 4),
    Rhythm("half-yearly", 170, 195, 2),
    Rhythm("yearly", 350, 380, 1),
)
_RHYTHM = "CASE {} END".format(
    " ".join(
        f"WHEN floor(every_days) BETWEEN {r.least_days} AND {r.most_days} THEN '{r.words}'"
        for r in RHYTHMS
    )
)
_ON_TIME = "abs(date - previous_date - every_days) <= least(2 + every_days / 8, 20)"
# A fixed price needs less proof of a rhythm than a bill that varies. Weekly shopping is neither.
_IS_REGULAR = (
    f"rhythm IS NOT NULL AND (charges >= 3 AND {STEADY} AND on_time * 5 >= (charges - 1) * 3"
    " OR charges >= 6 AND every_days > 20 AND on_time * 5 >= (charges - 1) * 4"
    " OR every_days > 150 AND on_time = charges - 1 AND highest <= 1.5 * lowest"
    " AND (charges >= 3 OR changes = 0 AND rhythm = 'yearly'))"
)
HAS_A_PRICE = f"({STEADY} OR every_days > 150)"
# A return to an earlier price, after a month at a discount, is no rise.
HAS_RISEN = f"{HAS_A_PRICE} AND amount > before AND new_price = changed"
_GRACE = "least(greatest(every_days / 2, 10), 45)"
DUE = (
    "CASE WHEN every_days > 20 THEN add_months(last_charged, round(every_days / 30.4)::INTEGER)"
    " ELSE last_charged + every_days::INTEGER END"
)
_ONE_OFF = "same_price_on IS NULL AND date - previous_date < 0.75 * every_days"


@dataclass(frozen=True)
class Habits:
    payments: Table  # each, with the one before it
    series: Table  # one row for each payee and account that is regular
    day: date  # on which they are judged

    @property
    def has_stopped(self) -> str:
        return f"{written(self.day)} - last_charged > every_days + {_GRACE}"


def payments_of(rows: Table, query: q.Query, bench: Bench) -> Steps[Table]:
    """A row for each transaction and account. With no merchant, the narration is the payee."""
    rows = yield from as_twins(rows, bench)
    rows = yield add(rows, "payee", "merchant")
    keys = ["date", "txn_id", *CHARGE]
    return (yield GroupBy(keys, [total(query.measure.signed)], source=rows.name))


def habits(payments: Table, query: q.Query, bench: Bench) -> Steps[Habits]:
    day, last = history.edges(query.period, bench)[1], history.recorded(bench)[1]
    if (day - last).days > 7:  # books that are behind do not show that anything has stopped
        bench.note(f"what is late or has stopped is judged on {last}, where the entries end")
    day = min(day, last)
    payments = yield from bench.only(payments, "amount > 0")
    payments = yield from with_plans_apart(payments, bench)
    timed, series = yield from _series(payments)
    # A single purchase between two turns of a subscription is not its new price.
    if _has_one_offs(timed, series, bench):
        bench.note("a single purchase between two regular payments is left out")
        extra = yield keep(timed, _ONE_OFF)
        steady = yield keep(series, STEADY)
        extra = yield Join(steady.name, "semi", CHARGE, source=extra.name)
        payments = yield Join(extra.name, "anti", ["txn_id", *CHARGE], source=payments.name)
        timed, series = yield from _series(payments)
    return Habits(timed, series, day)


def _has_one_offs(payments: Table, series: Table, bench: Bench) -> bool:
    steady = f"(FROM {quote(series.name)} WHERE {STEADY})"
    rows = f"FROM {quote(payments.name)} SEMI JOIN {steady} USING ({', '.join(CHARGE)})"
    return bool(bench.workspace.database.value(f"SELECT EXISTS ({rows} WHERE {_ONE_OFF})"))


def _series(payments: Table) -> Steps[tuple[Table, Table]]:
    payments = yield from with_the_one_before(payments)
    same_price = Window("previous", "date", [*CHARGE, "amount"])
    payments = yield AddColumn("same_price_on", window=same_price, source=payments.name)
    gap = Aggregate("every_days", "median", "date - previous_date")
    gaps = yield GroupBy(CHARGE, [gap], source=payments.name)
    payments = yield Join(gaps.name, "inner", CHARGE, source=payments.name)
    more = [
        Aggregate("first_charged", "min", "date"),
        Aggregate("lowest", "min", "amount"),
        Aggregate("highest", "max", "amount"),
        Aggregate("on_time", "count", None, _ON_TIME),
        Aggregate("new_price", "max", "date", "same_price_on IS NULL"),
        Aggregate("average", "average", "amount", "recency = 1 OR recency * every_days <= 380"),
    ]
    series = yield GroupBy(CHARGE, [*HISTORY, *more], source=payments.name)
    series = yield add(series, "rhythm", _RHYTHM)
    return payments, (yield keep(series, _IS_REGULAR))
