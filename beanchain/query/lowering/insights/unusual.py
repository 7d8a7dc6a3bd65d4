"""What stands out in a period. Each test is set against the ledger's own history and size."""

from dataclasses import dataclass
from datetime import date

from beanchain.errors import Declined
from beanchain.ops import AddColumn, Aggregate, GroupBy, Join, SortBy, SortKey, Union, Window
from beanchain.periods.calendar import add_months
from beanchain.query import tree as q
from beanchain.query.dimensions import By
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep, total
from beanchain.query.lowering.insights import history
from beanchain.query.lowering.insights import rhythms as r
from beanchain.query.lowering.money import comparable
from beanchain.query.lowering.statements.repeats import CHARGE
from beanchain.store import Table
from beanchain.store.expressions import written

_LEAST_MONTHS, _MOST_MONTHS = 3, 24  # of history; two years take in what comes once a year
_SHOWN = ("date", "payee", "account", "amount", "usual", "currency", "reason")

# `monthly` is a usual month's total. What is small beside it is not worth a look.
_LARGE = "amount - coalesce(usual, 0) >= monthly / 20"
_ABOVE_THE_PAYEE = (
    "times >= 3 AND amount >= 3 * usual AND amount >= 1.5 * most AND amount - usual >= monthly / 25"
)
_ABOVE_THE_ACCOUNT = (
    "coalesce(times, 0) < 3 AND other_times >= 3 AND amount >= 3 * other_usual"
    " AND amount >= 1.5 * other_most AND amount - other_usual >= monthly / 25"
)
_OF_A_CHARGE = (
    f"CASE WHEN {_ABOVE_THE_PAYEE} THEN 'far above the usual for this payee'"
    f" WHEN {_ABOVE_THE_ACCOUNT} THEN 'far above the usual for this account'"
    " WHEN first_seen = txn_id AND amount >= monthly / 20"
    " AND (amount > coalesce(other_most, 0) OR amount >= monthly / 4)"
    " THEN 'a new payee, and a large amount' END"
)
_ABOVE_THE_CATEGORY = f"amount >= 2 * usual AND amount >= 1.25 * coalesce(most, 0) AND {_LARGE}"
_DAYS_APART = 2


@dataclass(frozen=True)
class _Span:
    """The period's first day, and the whole months before it that say what is usual."""

    start: date
    months: int

    @property
    def inside(self) -> str:
        return f"date >= {written(self.start)}"

    @property
    def before(self) -> str:
        end = self.start.replace(day=1)
        return f"date >= {written(add_months(end, -self.months))} AND date < {written(end)}"


def unusual(query: q.Query, bench: Bench) -> Steps[Table]:
    span = _span(query, bench)
    rows = yield from history.payments_through(query, bench)
    paid = yield from r.payments_of(rows, query, bench)
    values = yield from comparable(rows, query.currency, "date", bench)
    charges = paid if values is rows else (yield from r.payments_of(values, query, bench))
    charges = yield add(charges, "month", By.MONTH.expression)
    months = yield keep(charges, span.before)
    months = yield GroupBy(["month", "currency"], [total("amount")], source=months.name)
    size = yield GroupBy(["currency"], [Aggregate("monthly", "median", "amount")])
    large = yield from _large_charges(charges, size, span)
    habits = yield from r.habits(paid, query, bench)
    regular = yield Join(habits.series.name, "semi", ["payee", "account"], source=charges.name)
    explaining = yield Union([regular.name], source=large.name)
    found = [
        (yield from _large_months(charges, size, explaining, query, span)),
        (yield from _duplicates(paid, habits, span)),
        *(yield from _broken_habits(habits, large, span)),
    ]
    table = yield Union([each.name for each in found], source=large.name)
    table = yield SortBy([SortKey("date")], source=table.name)
    bench.inexact = True
    return (yield choose(table, *_SHOWN))


def _span(query: q.Query, bench: Bench) -> _Span:
    start, (first, last) = history.edges(query.period, bench)[0], history.recorded(bench)
    months = min((start.year - first.year) * 12 + start.month - first.month, _MOST_MONTHS)
    if months < _LEAST_MONTHS:
        reason = f"It takes {_LEAST_MONTHS} months before the period to tell what is usual."
        raise Declined(reason, f"Income and expenses begin on {first}. Give a later period.")
    if last < start:
        reason = f"Income and expenses end on {last}, before this period."
        raise Declined(reason, "Give an earlier period.")
    bench.note(f"what is usual is taken from the {months} months before")
    return _Span(start, months)


def _large_charges(charges: Table, size: Table, span: _Span) -> Steps[Table]:
    known = f"{span.before} AND amount > 0"
    usual = [
        Aggregate("times", "count", None, known),
        Aggregate("usual", "median", "amount", known),
        Aggregate("most", "max", "amount", known),
    ]
    first_seen = Aggregate("first_seen", "min", "txn_id")
    payees = yield GroupBy(["payee", "currency"], [*usual, first_seen], source=charges.name)
    accounts = yield GroupBy(["account", "currency"], usual, source=charges.name)
    table = yield keep(charges, span.inside)
    for other, on in ((payees, ["payee"]), (accounts, ["account"]), (size, [])):
        table = yield Join(other.name, "left", [*on, "currency"], source=table.name)
    table = yield add(table, "reason", _OF_A_CHARGE)
    table = yield keep(table, "reason IS NOT NULL")
    return (yield add(table, "usual", "CASE WHEN times >= 3 THEN usual ELSE other_usual END"))


def _large_months(
    charges: Table, size: Table, explaining: Table, query: q.Query, span: _Span
) -> Steps[Table]:
    """A category's month, unless half of it is one charge that is regular or already listed."""
    category = history.category_of(query).expression
    table = yield add(charges, "account", category)
    sums = [
        Aggregate("past", "sum", "amount", span.before),
        Aggregate("amount", "sum", "amount", span.inside),
        Aggregate("date", "max", "date"),
    ]
    months = yield GroupBy(["month", "account", "currency"], sums, source=table.name)
    past = [total(f"past / {span.months}", "usual"), Aggregate("most", "max", "past")]
    usual = yield GroupBy(["account", "currency"], past, source=months.name)
    table = yield Join(usual.name, "inner", ["account", "currency"], source=months.name)
    table = yield Join(size.name, "inner", ["currency"], source=table.name)
    table = yield keep(table, f"amount > 0 AND {_ABOVE_THE_CATEGORY}")
    explained = f"{category.replace('account', 'other.account')} = account"
    explained += " AND 2 * other.amount >= amount"
    table = yield Join(explaining.name, "anti", ["month", "currency"], explained, source=table.name)
    return (yield add(table, "reason", "month || ' is far above a usual month'"))


def _duplicates(paid: Table, habits: r.Habits, span: _Span) -> Steps[Table]:
    """A fare or a standard fee may well come twice. A rare amount or a subscription does not."""
    price = [*CHARGE, "amount"]
    table = yield AddColumn("twin", window=Window("previous", "date", price), source=paid.name)
    table = yield AddColumn("alike", window=Window("count", "date", price), source=table.name)
    table = yield keep(table, f"amount > 0 AND date - twin <= {_DAYS_APART}")
    table = yield AddColumn("twins", window=Window("count", "twin", CHARGE), source=table.name)
    table = yield Join(habits.series.name, "left", CHARGE, source=table.name)
    likely = "twins <= 2 AND (date = twin OR alike = 2 OR rhythm IS NOT NULL)"
    table = yield keep(table, f"{span.inside} AND {likely}")
    return (yield add(table, "reason", "'a likely duplicate of one on ' || twin::TEXT"))


def _broken_habits(found: r.Habits, large: Table, span: _Span) -> Steps[list[Table]]:
    start = written(span.start)
    dearer = yield keep(found.series, f"{r.HAS_RISEN} AND changed >= {start}")
    dearer = yield choose(dearer, *CHARGE, "amount", date="changed", usual="before")
    dearer = yield Join(large.name, "anti", ["date", "payee", "account"], source=dearer.name)
    dearer = yield add(dearer, "reason", "'a regular payment went up'")
    # A payment is missing if the next one came a whole turn late, or has not come.
    skipped = "date - previous_date >= 1.75 * every_days AND date - previous_date > every_days + 10"
    gaps = yield Join(found.series.name, "semi", CHARGE, source=found.payments.name)
    gaps = yield keep(gaps, skipped)
    gaps = yield choose(gaps, *CHARGE, "every_days", last_charged="previous_date", amount="before")
    late = f"{written(found.day)} - last_charged > every_days + least(every_days / 4, 30) + 3"
    missing = yield keep(found.series, late)
    missing = yield Union([gaps.name], source=missing.name)
    missing = yield add(missing, "date", r.DUE)
    missing = yield keep(missing, span.inside)
    missing = yield choose(missing, "date", *CHARGE, usual="amount")
    return [dearer, (yield add(missing, "reason", "'a regular payment did not come'"))]
