"""A part as a percentage of a whole."""

from msgspec.structs import replace

from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.currencies import selects
from beanchain.planners.builtin.reading.names import FLOWS, account_kinds
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.queries import read_query
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term, among
from beanchain.query.dimensions import (
    By,
    Dimension,
)
from beanchain.query.measures import Measure
from beanchain.query.tree import Share

_RATIOS = {"savings_rate": "savings rate", "margin": "profit margin"}
_NARROWING = "name found flag days limit foreign"
_IN_THE_WHOLE = "name period all stat.total ever dim anaphor now so_far together party join.and"
_WHOLES = """measure.spent measure.earned measure.net_worth measure.worth measure.owed
    measure.balance measure.profit measure.open measure.invoiced"""
_SHAPING = "by extreme number breakdown dim key order ask.which trend"


def read_share(clause: Clause, context: Context) -> Share | None:
    clause = clause.without()
    cues = clause.take("stat.share")
    if ratio := clause.find(" ".join(f"measure.{name}" for name in _RATIOS)):
        return _ratio(clause, ratio, context)
    if not cues:
        return None
    if limits := [limit for cue in cues if (limit := clause.follows(cue, "limit number"))]:
        cannot_place(clause, *limits)
    clause.use(*(clause.follows(cue, "ask.what ask.which") for cue in cues))
    whole = _whole(clause, cues)
    own = _own_terms(clause, whole)
    rest = [term for term in clause if term not in whole]
    grouped = among(rest, "by extreme breakdown") or any(t.plural for t in among(rest, "dim key"))
    if grouped and not among(whole, "name measure"):  # "food as percentages by sub-account"
        own = []
    elif not own and not grouped:  # "the share of groceries": what follows "of" is the part
        own, whole = among(whole, "name"), [term for term in whole if not term.is_a("name")]
        if not own:
            cannot_place(clause, *cues)
    return _part_and_whole(clause, own, whole, context)


def _ratio(clause: Clause, term: Term, context: Context) -> Share:
    name = _RATIOS[term.value]
    clause.replace(term, term.as_a("measure.profit"))
    query = read_query(clause, context)
    context.note(f"{name} = net income over income")
    part = replace(query, rank=None, pivot=False)
    return Share(part, replace(part, measure=Measure.EARNED), query.rank)


def _whole(clause: Clause, cues: list[Term]) -> list[Term]:
    """The noun phrase after "percent of", or after an opening "of" or "out of"."""
    after_cue = (clause.precedes(cue, "prep.of", past="breakdown") for cue in cues)
    later = [
        term
        for term in among(clause.later(cues[0]), "prep.outof versus prep.in")
        if clause.precedes(term, "stat.total all measure.spent measure.earned")
    ]
    starts = [*among(clause.terms[:2], "prep.of prep.outof"), *later, *filter(None, after_cue)]
    start = starts[0] if starts else cues[0]
    clause.use(start)
    opening = start in clause.terms[:2] and clause.terms.index(start) < clause.terms.index(cues[0])
    if opening and not clause.follows(start, "ask.amount"):
        return [
            t for t in clause.later(start, until="break ask.what stat.share") if not t.is_a("prep")
        ]
    whole: list[Term] = []
    for term in clause.later(start):
        if _continues(clause, term, whole):
            whole.append(term)
        elif not (
            term.is_a("prep.in prep.for prep.of") and clause.precedes(term, "period anaphor")
        ):
            if whole or not term.is_a("ask.what"):
                break
    return whole


def _continues(clause: Clause, term: Term, whole: list[Term]) -> bool:
    noun, named = among(whole, "name measure"), among(whole, "name")
    # A filler verb such as "went" leaves only a gap between the whole and the part.
    gap = bool(noun) and clause.before(term) is whole[-1] and not whole[-1].touches(term)
    if term.is_a("name"):
        return not gap and (not named or whole[-1].is_a("join.and") or whole[-1] is named[-1])
    if term.is_a(_WHOLES):
        return not gap and not among(whole, "measure")
    if term.is_a("prep.on prep.at"):  # "of spending on food", if another name is left for the part
        another = len(clause.all(_NARROWING)) > 1 and clause.precedes(term, "name")
        return bool(noun and not gap and not named and another)
    return term.is_a(_IN_THE_WHOLE)


def _own_terms(clause: Clause, whole: list[Term]) -> list[Term]:
    """What makes the part. What is left out is left out of both, unless nothing else does."""
    rest = [term for term in clause if term not in whole]
    narrowing = among(rest, _NARROWING)
    own = [term for term in narrowing if not negated(clause, term)]
    own = own or ([] if clause.had("by extreme") else narrowing)
    own += [
        t
        for t in among(rest, "currency")
        if selects(clause, t) or clause.follows(t, "aux", "prep.in")
    ]
    own += among(rest, "measure.saved measure.profit measure.refunds")
    return own + (among(rest, "measure.spent") if "income" in _kinds(whole) else [])


def _kinds(terms: list[Term]) -> set[str]:
    kinds = {kind for term in terms for kind in account_kinds(term)}
    return kinds | ({"income"} if among(terms, "measure.earned") else set())


def _part_and_whole(clause: Clause, own: list[Term], whole: list[Term], context: Context) -> Share:
    rest = [term for term in clause if term not in whole]
    of_part: list[Term | None] = [*own, *(negated(clause, term) for term in own)]
    of_part += among(rest, "measure denominated") if among(whole, "measure name") else []
    for term in among(own, "currency"):
        clause.replace(term, picked := term.as_a("denominated"), term)
        of_part.append(picked)
    # The part is inside the whole, but for an account or a measure of its own.
    mine, theirs = _kinds(own), _kinds(whole)
    apart = among(own, "measure") or (theirs and mine & set(FLOWS) and not mine & theirs)
    of_whole = [t for t in whole if account_kinds(t) and (apart or account_kinds(t) & mine)]
    of_whole += among(whole, "measure") if apart else []
    of_whole += among(rest, "measure.invoiced") if among(own, "currency") else []
    query = read_query(clause.without(of_whole), context)
    each = not own or any(clause.follows(term, "by.each ask.which") for term in own)
    of_part += clause.all(_SHAPING) if query.groups else []
    total = read_query(clause.without(of_part), context, query.measure)
    # With a part of its own, each group has its own whole: food's share of each month.
    groups = query.groups if not each else tuple(g for g in query.groups[:-1] if g.is_time)
    trips = query.filters if each and Dimension(By.TRIP) in query.groups else ()
    total = replace(total, groups=groups, count=query.count, filters=total.filters or trips)
    part = replace(query, rank=None, pivot=False)
    if part == total:
        cannot_place(clause, *clause.had("stat.share"))
    return Share(part, total, rank=query.rank)
