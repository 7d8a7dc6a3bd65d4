"""Which kind of figure a clause asks for. A new kind of question gets a reader in this list."""

from dataclasses import replace

from beanchain.planners.builtin import intent
from beanchain.planners.builtin.intent import Figure, Measure
from beanchain.planners.builtin.reading.comparisons import read_comparison
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import HOLDINGS, account_kinds
from beanchain.planners.builtin.reading.nesting import read_nested
from beanchain.planners.builtin.reading.queries import read_query
from beanchain.planners.builtin.reading.shares import read_share
from beanchain.planners.builtin.reading.special import read_special
from beanchain.planners.builtin.terms import Clause


def read_figure(clause: Clause, context: Context) -> Figure:
    if special := read_special(clause, context):
        return special
    clause, inherited = read_nested(clause, context, _read_flat)
    return _read_flat(clause, context, inherited)


def _read_flat(clause: Clause, context: Context, default: Measure | None) -> Figure:
    clause = _plainer(clause.without(()))
    return (
        read_comparison(clause, context)
        or read_share(clause, context)
        or read_query(clause, context, default)
    )


def _plainer(clause: Clause) -> Clause:
    """Words that look like a comparison and are not one."""
    periods, names = clause.all("period"), clause.all("name")
    level = any(account_kinds(term) & set(HOLDINGS) for term in names) and not clause.had("measure.spent", "measure.worth", "previous", "stat.share")
    if level and len(periods) < 2 and len(names) == 1 and (change := clause.find("change")):
        if periods and periods[0].period and (periods[0].period.unit or not periods[0].period.end):
            for term in clause.all("change", "measure.balance"):
                clause.replace(term, *([replace(change, kind="measure.movement")] if term is change else []))
    return clause


__all__ = ["intent", "read_figure"]
