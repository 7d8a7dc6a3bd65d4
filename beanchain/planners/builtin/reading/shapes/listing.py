"""Whether a question with no groups wants its transactions listed, or added up."""

from beanchain.planners.builtin.reading.names import account_kinds
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.shapes.shape import ROWS, Shape
from beanchain.planners.builtin.terms import Clause
from beanchain.query.dimensions import TRANSACTION

_EVENTS = "measure.refunds measure.spent measure.transfer measure.inflow measure.outflow"


def listing(shape: Shape) -> None:
    clause = shape.clause
    told = clause.take("stat.list ask.when")
    summarised = shape.count or shape.average
    summed = summarised or clause.had("ask.amount stat.total together")
    if shape.groups == [TRANSACTION] and summarised and not shape.rank:
        shape.focus, shape.cued = None, []
    elif not shape.groups and not summarised:
        if told or (
            not summed and ((shape.sized and _has_no_verb(clause)) or _asks_for_rows(clause))
        ):
            shape.focus = TRANSACTION


def _has_no_verb(clause: Clause) -> bool:
    """ "What did we spend on …" wants a sum, whatever narrows it."""
    verbs = [term for term in clause.had("measure") if term.says("spent spend earned earn cost")]
    return not any(not term.plural for term in verbs)


def _asks_for_rows(clause: Clause) -> bool:
    nouns = [term for term in clause.had(ROWS) if term.plural]
    if clause.had("only.duplicate") or any(term.is_a("dim.transaction") for term in nouns):
        return True
    if any(term.says("receipt purchase") for term in nouns) and not clause.had("aux measure.spent"):
        return True
    if any(clause.follows(term, "by.every by.each") for term in clause.had(f"{_EVENTS} {ROWS}")):
        return True
    if nouns and clause.had("ask.show ask.which all any by.every"):
        return True
    flags = [term for term in clause.had("flag.pending future") if not negated(clause, term)]
    if flags and _has_no_verb(clause):
        return True
    events = [term for term in clause.had(_EVENTS) if term.plural]
    labelled = any(not account_kinds(name) for name in clause.had("name"))
    if labelled and any(term.says("find search") for term in clause.had("ask.show")):
        return True
    if (
        clause.had("all.rows")
        and labelled
        and _has_no_verb(clause)
        and not clause.had("not join.minus aux")
    ):
        return True
    several = any(
        t.plural and clause.follows(t, "all by.every", "name") for t in clause.had("name")
    )
    if clause.had("ask.show") and (clause.had("all.rows") or several or (events and labelled)):
        return True
    if any(clause.follows(term, "ask.what ask.which any") for term in events):
        return True
    return bool(clause.had("ask.what")) and any(t.says("buy bought") for t in clause.had("measure"))
