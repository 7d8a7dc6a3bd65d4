"""Whether a question with no groups wants its transactions listed, or added up."""

from beanchain.language.en import wordings
from beanchain.language.meaning.names import account_kinds
from beanchain.language.meaning.shapes import Shape
from beanchain.language.senses import Ask, Cue, Hint, Prep, Role, Row, Stat, State, Verb
from beanchain.language.terms import Clause, Kind
from beanchain.query.dimensions import TRANSACTION

_EVENTS: tuple[Kind, ...] = (Verb.REFUNDS, Verb.SPENT, Verb.TRANSFER, Verb.INFLOW, Verb.OUTFLOW)


def listing(shape: Shape) -> None:
    clause = shape.clause
    told = clause.take(Stat.LIST, Ask.WHEN)
    if clause.take(Cue.INDIVIDUAL) and not shape.rank and not clause.had(Stat):
        told = clause.had(Cue.INDIVIDUAL)
    summarised = shape.count or shape.summary
    summed = summarised or clause.had(Ask.AMOUNT, Stat.TOTAL, Cue.TOGETHER)
    if shape.groups == [TRANSACTION] and summarised and not shape.rank:
        shape.focus, shape.cued = None, []
    elif not shape.groups and not summarised:
        described = any(t.plural and clause.precedes(t, Cue.RELATIVE) for t in clause.had(Cue.NAME))
        picked = shape.sized and (_has_no_verb(clause) or (described and clause.had(Ask.SHOW)))
        if told or (not summed and (picked or _asks_for_rows(clause))):
            shape.focus = TRANSACTION


def _has_no_verb(clause: Clause) -> bool:
    """ "What did we spend on …" wants a sum, whatever narrows it."""
    return all(term.plural for term in clause.had(Verb.SPENT, Verb.EARNED, Cue.MEASURE))


def _asks_for_rows(clause: Clause) -> bool:
    return _names_rows(clause) or _shows_things(clause) or _picks_out_events(clause)


def _names_rows(clause: Clause) -> bool:
    """ "Fuel transactions", "all the receipts", "pending ones"."""
    nouns = [term for term in clause.had(Row) if term.plural and term.prep is not Prep.ON]
    if clause.had(State.DUPLICATE) or any(term.is_a(Row.TRANSACTION) for term in nouns):
        return True
    if any(Hint.RECEIPT in term.hints for term in nouns) and not clause.had(Verb.SPENT, Ask.WHAT):
        return True
    if nouns and clause.had(Ask.SHOW, Ask.FIND, Ask.WHICH, Cue.ALL, Cue.ANY):
        return True
    if clause.had(State.PENDING, State.FUTURE) and _has_no_verb(clause):
        return True
    return bool(clause.had(Row) and clause.had(Cue.EACH))


def _shows_things(clause: Clause) -> bool:
    """ "Everything at Acme", "show all repairs", "find the expense for the sofa"."""
    labelled = any(not account_kinds(name) for name in clause.had(Cue.NAME))
    several = [term for term in clause.had(Cue.NAME) if term.role in (Role.ALL, Role.EVERY)]
    everything = clause.had(Cue.EVERYTHING)
    if (labelled and clause.had(Ask.FIND)) or any(term.role is Role.EVERY for term in several):
        return True
    if everything and labelled and _has_no_verb(clause) and not clause.had(Cue.NOT, Ask.WHAT):
        return True
    if any(term.says(wordings.ACTIVITY) for term in clause.had(Verb.MOVEMENT)):
        return True
    if not clause.had(Ask.SHOW, Ask.FIND):
        return False
    events = [
        t for t in clause.had(*_EVENTS) if t.plural or (t.definite and t.says(wordings.EXPENSE))
    ]
    return bool(everything or any(term.plural for term in several) or (events and labelled))


def _picks_out_events(clause: Clause) -> bool:
    """ "Which refunds", "each transfer", "what did we buy"."""
    for term in clause.had(*_EVENTS):
        asking = clause.follows(term, Ask.WHAT, Ask.WHICH, Cue.ANY)
        if clause.follows(term, Cue.EACH) or (term.plural and asking and asking.touches(term)):
            return True
    bought = any(term.verbal for term in clause.hinted(Hint.BUYING))
    return bought and bool(clause.had(Ask.WHAT))
