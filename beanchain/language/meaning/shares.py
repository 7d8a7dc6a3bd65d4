"""A part as a percentage of a whole."""

from msgspec.structs import replace

from beanchain.language.context import Context
from beanchain.language.meaning.names import FLOWS, GROUPING, account_kinds
from beanchain.language.meaning.queries import read_query, selects
from beanchain.language.senses import (
    Ask,
    Cue,
    Extreme,
    Mark,
    Noun,
    Order,
    Prep,
    Role,
    Row,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import NOUNS, Clause, Kind, Term, among, unfit, without
from beanchain.query.dimensions import TRANSACTION, TRIP
from beanchain.query.measures import Measure
from beanchain.query.tree import Share

_NARROWING: tuple[Kind, ...] = (Cue.NAME, Cue.FILTER, State, Cue.DAYS, Cue.LIMIT)
_SHAPING: tuple[Kind, ...] = (
    Extreme, Cue.NUMBER, Stat.BREAKDOWN, Noun, Unit, Order, Ask.WHICH, Stat.TREND, Cue.EACH,
)  # fmt: skip


def read_share(terms: list[Term], context: Context) -> Share | None:
    cues = among(terms, Stat.SHARE, Stat.RATIO)
    clause = Clause(terms)
    if ratio := clause.first(Verb.SAVINGS_RATE, Verb.MARGIN):
        clause.swap(ratio, ratio.meaning(Verb.PROFIT))
        query = read_query(without(clause, cues), context)
        context.note(f"{ratio.sense.value} = net income over income")
        part = replace(query, rank=None, pivot=False)
        return Share(part, replace(part, measure=Measure.EARNED), query.rank)
    if not cues:
        return None
    if limits := [limit for cue in cues if (limit := clause.follows(cue, Cue.LIMIT, Cue.NUMBER))]:
        unfit(*limits)
    whole = _whole(clause, cues)
    asking = [clause.follows(cue, Ask.WHAT, Ask.WHICH) for cue in cues]
    clause = Clause(without(terms, [*cues, *asking, *clause.had(Cue.VERSUS, Cue.THAN)]))
    own, rest = _own_terms(clause, whole), Clause(without(clause, whole))
    grouped = rest.playing(*GROUPING) or rest.had(Extreme, Stat.BREAKDOWN)
    grouped = grouped or [noun for noun in rest.had(Noun, Unit) if noun.plural]
    if grouped and not among(whole, Cue.NAME, Verb):  # "food as percentages by sub-account"
        own = []
    elif not own and not grouped:  # "the share of groceries": what follows "of" is the part
        own = among(whole, Cue.NAME) or unfit(*cues)
        whole = without(whole, own)
    return _part_and_whole(clause, own, whole, context)


def _whole(clause: Clause, cues: list[Term]) -> list[Term]:
    """The noun phrase after "percent of", or after an opening "of" or "out of"."""
    things = clause.had(Cue.NAME, Verb, *NOUNS, Cue.FILTER, Cue.EVERYTHING, Stat.TOTAL, Cue.PERIOD)
    of = [term for term in things if term.prep in (Prep.OF, Prep.OUT_OF)]
    opening = [
        t
        for t in of
        if not without(clause.earlier(t), [*clause.beside(t, *_ANY), *clause.had(Ask.AMOUNT, Mark)])
    ]
    later = [
        term
        for term in among(clause.later(cues[0]), Verb.SPENT, Verb.EARNED, Stat.TOTAL)
        if term.prep in (Prep.OUT_OF, Prep.IN, Prep.TO) or clause.follows(term, Cue.VERSUS)
    ]
    after = [t for t in of for cue in cues if _is_next_phrase(clause, cue, t)]
    if not (starts := [*opening, *later, *after]):
        return []
    whole = [term for term in clause.terms if term.phrase == starts[0].phrase]
    if opening and not clause.had(Ask.AMOUNT):  # "of all that we spent at X, …"
        for term in clause.later(whole[-1]):
            if term.is_a(Mark, Ask, Stat.SHARE):
                return whole
            whole.append(term)
    for term in clause.later(whole[-1]):
        if term.is_a(Cue.PERIOD, Cue.EVER, Cue.SO_FAR) or _narrows_the_whole(clause, term, whole):
            whole.append(term)
        else:
            break
    return whole


_ANY: tuple[Kind, ...] = (Cue, Verb, *NOUNS, Stat)


def _is_next_phrase(clause: Clause, cue: Term, term: Term) -> bool:
    between = [t for t in clause.later(cue) if t in clause.earlier(term)]
    spare = [t for t in between if t.phrase not in (cue.phrase, term.phrase)]
    return term.start > cue.start and spare == among(spare, Stat.BREAKDOWN)


def _narrows_the_whole(clause: Clause, term: Term, whole: list[Term]) -> bool:
    """ "Of spending on food", if another name is left for the part."""
    another = len(clause.had(*_NARROWING, Cue.NOT)) > 1 or clause.playing(*GROUPING)
    attached = (
        term.prep in (Prep.ON, Prep.AT, Prep.FROM, Prep.FOR) and term.start - whole[-1].end < 10
    )
    return bool(term.is_a(Cue.NAME) and attached and another and not among(whole, Cue.NAME))


def _own_terms(clause: Clause, whole: list[Term]) -> list[Term]:
    """What makes the part. "Food's share, excluding tax" excludes tax from the whole too."""
    rest = Clause(without(clause, whole))
    own = rest.had(*_NARROWING)
    if not own and not clause.playing(*GROUPING) and not clause.had(Extreme):
        own = rest.had(Cue.NOT)
    own += [
        t
        for t in rest.had(Cue.CURRENCY)
        if selects(clause, t) or not (own or clause.had(Mark.PAUSE))
    ]
    own += rest.had(Verb.SAVED, Verb.PROFIT, Verb.REFUNDS)
    if not own and among(whole, Cue.PERIOD):  # "what share of 2024 fell in December"
        own = rest.had(Cue.PERIOD)
    return own + (rest.had(Verb.SPENT) if "income" in _kinds(whole) else [])


def _kinds(terms: list[Term]) -> set[str]:
    kinds = {kind for term in terms for kind in account_kinds(term)}
    return kinds | ({"income"} if among(terms, Verb.EARNED) else set())


def _part_and_whole(clause: Clause, own: list[Term], whole: list[Term], context: Context) -> Share:
    rest = without(clause, whole)
    for term in among(own, Cue.CURRENCY):
        clause.swap(term, picked := replace(term, role=Role.ONLY))
        own = [*own, picked]
    of_part = own + (among(rest, Verb, Cue.DENOMINATED) if among(whole, Verb, Cue.NAME) else [])
    # The part is inside the whole, but for an account or a measure of its own.
    mine, theirs = _kinds(own), _kinds(whole)
    apart = among(own, Verb) or (theirs and mine & set(FLOWS) and not mine & theirs)
    of_whole = [t for t in whole if account_kinds(t) and (apart or account_kinds(t) & mine)]
    of_whole += among(whole, Verb) if apart else []
    of_whole += among(rest, Verb.INVOICED) if among(own, Cue.CURRENCY) else []
    query = read_query(without(clause, of_whole), context)
    if query.groups == (TRANSACTION,) and not query.rank:  # "what fraction of our purchases"
        by_number = context.settle(
            clause.had(Row, Cue.LIMIT, Cue.NAME, State, Verb)[0].text, ["by amount", "by number"]
        )
        query = replace(query, groups=(), count=TRANSACTION if by_number else None)
    each = not own or any(term.role in (Role.EACH, Role.WHICH) for term in own)
    of_part += clause.had(*_SHAPING) if query.groups else []
    total = read_query(without(clause, of_part), context, query.measure)
    # With a part of its own, each group has its own whole: food's share of each month.
    groups = query.groups if not each else tuple(g for g in query.groups[:-1] if g.is_time)
    trips = query.filters if each and TRIP in query.groups else ()
    total = replace(total, groups=groups, count=query.count, filters=total.filters or trips)
    part = replace(query, rank=None, pivot=False)
    if part == total:
        unfit(*clause.terms[:1])
    return Share(part, replace(total, pivot=False), rank=query.rank)
