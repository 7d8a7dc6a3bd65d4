"""Which kind of figure some terms ask for. A new kind of question gets a reader here."""

from beanchain.language.context import Context
from beanchain.language.meaning.comparisons import read_comparison
from beanchain.language.meaning.names import HOLDINGS, account_kinds
from beanchain.language.meaning.nesting import read_nested
from beanchain.language.meaning.queries import read_query
from beanchain.language.meaning.sets import read_all_but_the_top, read_set
from beanchain.language.meaning.shares import read_share
from beanchain.language.meaning.special import read_special
from beanchain.language.senses import Change, Cue, Previous, Stat, Verb
from beanchain.language.terms import Clause, Term, without
from beanchain.query.measures import Measure
from beanchain.query.tree import Figure


def read_figure(terms: list[Term], context: Context) -> Figure:
    return read_special(terms, context) or read_nested(terms, context, _read_flat)


def _read_flat(terms: list[Term], context: Context, default: Measure | None) -> Figure:
    terms = _change_as_movement(Clause(terms), context)
    return (
        read_all_but_the_top(terms, context, default)
        or read_set(terms, context)
        or read_comparison(terms, context)
        or read_share(terms, context)
        or read_query(terms, context, default)
    )


def _change_as_movement(clause: Clause, context: Context) -> list[Term]:
    """How much an account changed in one period compares nothing: it is its net movement."""
    periods, names, change = clause.had(Cue.PERIOD), clause.had(Cue.NAME), clause.first(Change)
    days = context.days(periods[0].value) if len(periods) == 1 else None
    level = len(names) == 1 and account_kinds(names[0]) & set(HOLDINGS)
    other = clause.had(Verb.SPENT, Verb.WORTH, Verb.OWED, Previous, Stat.SHARE, Change.DOWN)
    if (
        change
        and level
        and not other
        and not context.claim
        and days
        and (days.unit or not days.end)
    ):
        clause.swap(change, change.meaning(Verb.MOVEMENT))
        return without(clause, clause.had(Change, Verb.BALANCE))
    return clause.terms
