"""Which kind of figure a clause asks for. A new kind of question gets a reader here."""

from beanchain.planners.builtin.reading.comparisons import read_comparison
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import HOLDINGS, account_kinds
from beanchain.planners.builtin.reading.nesting import read_nested
from beanchain.planners.builtin.reading.queries import read_query
from beanchain.planners.builtin.reading.shares import read_share
from beanchain.planners.builtin.reading.special import read_special
from beanchain.planners.builtin.reading.times import with_phrase
from beanchain.planners.builtin.terms import Clause
from beanchain.query.measures import Measure
from beanchain.query.tree import Figure


def read_figure(clause: Clause, context: Context) -> Figure:
    if special := read_special(clause, context):
        return special
    clause, inherited = read_nested(clause.without(), context, _read_flat)
    return _read_flat(clause, context, inherited)


def _read_flat(clause: Clause, context: Context, default: Measure | None) -> Figure:
    clause = _change_as_movement(_change_of_value(clause.without(), context))
    return (
        read_comparison(clause, context)
        or read_share(clause, context)
        or read_query(clause, context, default)
    )


def _change_as_movement(clause: Clause) -> Clause:
    """How much an account changed in one period compares nothing: it is its net movement."""
    periods, names, change = clause.all("period"), clause.all("name"), clause.find("change")
    days = periods[0].period if len(periods) == 1 else None
    level = len(names) == 1 and account_kinds(names[0]) & set(HOLDINGS)
    other = clause.had("measure.spent measure.worth measure.owed previous stat.share change.down")
    if change and level and not other and days and (days.unit or not days.end):
        clause.replace(change, change.as_a("measure.movement"))
        return clause.without(clause.all("change measure.balance"))
    return clause


def _change_of_value(clause: Clause, context: Context) -> Clause:
    """How a value changed in one period: what it was before, against what it is at the end."""
    periods = clause.all("period")
    valued = clause.had("measure.net_worth measure.worth measure.owed") and clause.had("change")
    if valued and len(periods) == 1 and not clause.had("previous by"):
        phrase = periods[0].phrase
        inner = phrase.lower().removeprefix("since ")
        if context.days(inner).unit:
            clause.replace(
                periods[0], with_phrase(periods[0], f"before {inner}", context), periods[0]
            )
    return clause
