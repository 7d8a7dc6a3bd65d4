"""Whether a question with no groups wants its transactions listed, or added up."""

from beanchain.language.meaning.names import account_kinds
from beanchain.language.meaning.shapes import Shape
from beanchain.language.senses import Ask, Cue, Hint, Role, Row, Stat, State, Verb
from beanchain.language.terms import Clause, Kind, Term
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
        picked = shape.sized and _has_no_verb(clause)
        if told or (not summed and (picked or _asks_for_rows(clause))):
            shape.focus = TRANSACTION


def _has_no_verb(clause: Clause) -> bool:
    """ "What did we spend on …" wants a sum, whatever narrows it."""
    return all(term.plural for term in clause.had(Verb.SPENT, Verb.EARNED))


def _asks_for_rows(clause: Clause) -> bool:
    nouns = [term for term in clause.had(Row) if term.plural]
    events = [term for term in clause.had(*_EVENTS) if term.plural]
    shown = clause.had(Ask.SHOW, Ask.FIND)
    labelled = any(not account_kinds(name) for name in clause.had(Cue.NAME))
    everything = clause.had(Cue.EVERYTHING)
    several = [t for t in clause.had(Cue.NAME) if t.role in (Role.ALL, Role.EVERY)]
    receipts = [term for term in nouns if Hint.RECEIPT in term.hints]
    return any((
        clause.had(State.DUPLICATE),
        any(term.is_a(Row.TRANSACTION) for term in nouns),
        receipts and not clause.had(Verb.SPENT, Ask.WHAT),
        any(clause.follows(term, Cue.EACH, Cue.ALL) for term in clause.had(*_EVENTS) if not term.plural and clause.had(Cue.EACH)),
        (nouns or clause.had(Row)) and clause.had(Cue.EACH),
        nouns and (shown or clause.had(Ask.WHICH, Cue.ALL, Cue.ANY)),
        clause.had(State.PENDING, State.FUTURE) and _has_no_verb(clause),
        labelled and clause.had(Ask.FIND),
        everything and labelled and _has_no_verb(clause) and not clause.had(Cue.NOT, Ask.WHAT),
        shown and labelled and any(t.definite and t.words == ("expense",) and not t.plural for t in clause.had(Verb.SPENT)),
        shown and (everything or any(term.plural for term in several) or (events and labelled)),
        any(term.role is Role.EVERY for term in several),
        any(clause.follows(term, Ask.WHAT, Ask.WHICH, Cue.ANY) and _opens(term, clause) for term in events),
        clause.had(Ask.WHAT) and any(Hint.BUYING in t.hints for t in clause.had(Verb.PAID) if t.verbal),
    ))  # fmt: skip


def _opens(term: Term, clause: Clause) -> bool:
    """ "Which refunds", as against "what were the refunds"."""
    return clause.earlier(term)[-1].touches(term)
