"""The check of a question that explains the books. Its inner query is checked like any other."""

from collections.abc import Iterator

from msgspec.structs import replace

from beanchain.periods import Calendar, read_period
from beanchain.query import insights as i
from beanchain.query import tree as q
from beanchain.query.measures import Measure

_OF_PAYMENTS = (Measure.SPENT, Measure.PURCHASES, Measure.EARNED)
_GIVE_A_PERIOD = "Give a month, a year or two dates."


def insight_faults(insight: i.Insight, calendar: Calendar) -> Iterator[tuple[str, str]]:
    """Each is a reason and a hint."""
    if isinstance(insight, i.Overview):
        period: str | None = insight.period
    else:
        period = insight.query.period
        yield from _of_query(insight)
    start = read_period(period or "all dates", calendar).start
    if start and start > calendar.today:
        yield f'"{period}" has not begun.', "Give an earlier period."
    if not start and isinstance(insight, i.Why | i.Unusual | i.Overview):
        yield "A period with no first day has nothing before it to compare with.", _GIVE_A_PERIOD
    if isinstance(insight, i.RegularPayments) and insight.total and insight.only == "all":
        yield "A monthly total would take in what has stopped.", 'Add "only those still running".'


def _of_query(insight: i.OfAFlow) -> Iterator[tuple[str, str]]:
    query, measure = insight.query, insight.query.measure
    plain = q.Query(measure, query.filters, query.period, query.bookkeeping)
    if replace(query, currency=None) != plain:
        yield "This answer has rows of its own.", "Give just a measure, filters and a period."
    if isinstance(insight, i.Why):
        if measure.level or measure.valuation or measure.whole_transactions:
            hint = "Ask about net expenses, income, net income or an account's net movement."
            yield f'I cannot split a change in "{measure.words}".', hint
    elif measure not in _OF_PAYMENTS:
        yield f'I cannot look for habits in "{measure.words}".', "Ask about net expenses or income."
    if query.currency and isinstance(insight, i.RegularPayments | i.MissingMonths):
        yield "A price is followed in the currency that it is paid in.", "Leave the currency out."
    leaves = (leaf for found in query.filters for leaf in q.leaves(found))
    if any(isinstance(leaf, q.During) for leaf in leaves):
        yield "A filter of dates would hide the time before.", "Give the dates as the period."
