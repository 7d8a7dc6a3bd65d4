"""Which rows have none of something, or this and also that, or this but not that."""

from decimal import Decimal

from msgspec.structs import replace

from beanchain.books.naming import is_under
from beanchain.language.context import Context
from beanchain.language.meaning.names import best_links
from beanchain.language.meaning.queries import read_query
from beanchain.language.meaning.sides import slot_of
from beanchain.language.meaning.times import in_year_of
from beanchain.language.scopes import OPPOSITE
from beanchain.language.senses import (
    Ask,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Role,
    Row,
    Sign,
    Stat,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Term, among, unfit, without
from beanchain.query.dimensions import PAYEE, TRANSACTION, Dimension
from beanchain.query.measures import Measure
from beanchain.query.tree import Among, Filter, Not, OneOf, Query, Threshold


def read_set(terms: list[Term], context: Context) -> Query | None:
    clause = Clause(terms)
    asked = among(clause.playing(Role.WHICH, Role.COUNTED), Noun, Unit, Cue.NAME)
    asked += clause.had(Ask.WHO, Ask.WHERE)
    asked += [t for t in clause.had(Noun, Unit) if t.plural and not t.prep and not t.role]
    if not asked or clause.had(Extreme):
        return None
    if asked[0].is_a(Noun) and asked[0] is clause.terms[0] and not asked[0].role:
        if clause.had(Join.ALSO, Join.BUT) and len(clause.had(Cue.PERIOD)) > 1:
            clause.swap(asked[0], which := replace(asked[0], role=Role.WHICH))
            asked[0] = which
    spell_out_lack(clause, asked[0])
    _deny_the_second_period(clause)
    if denials := clause.had(Cue.DENIAL):
        return _with_none(clause, denials, asked[0], context)
    if not asked[0].is_a(Unit) and (query := _in_every_period(clause, context)):
        return query
    for cue in clause.had(Cue.NOT):
        chosen = [term for term in cue.inner if slot_of(term)]
        if chosen and (rival := _rival(clause, cue, chosen[0], asked[0], context)):
            return _related(clause, [rival], list(cue.inner), [cue], True, context)
    for cue in clause.had(Join.ALSO, Join.AND):
        other = next((term for term in clause.later(cue) if slot_of(term)), None)
        if other and (rival := _rival(clause, cue, other, asked[0], context)):
            if cue.is_a(Join.AND) and not clause.hinted(Hint.BOTH):
                if not asked[0].is_a(Unit) or clause.had(Cue.LIMIT, Cue.TOGETHER, Stat.TOTAL):
                    continue
                if context.settle(cue.text, ["both of them", "either of them"]):
                    continue
            return _related(clause, [rival], [other], [cue, other], False, context)
    return None


def _deny_the_second_period(clause: Clause) -> None:
    """ "Paid in 2024 but have not paid any in 2025" is "paid in 2024, but not in 2025"."""
    denials, periods = clause.had(Cue.DENIAL), clause.had(Cue.PERIOD)
    if len(denials) != 1 or len(periods) != 2 or not clause.follows(denials[0], Join):
        return
    denied = without(clause.later(denials[0]), clause.had(Mark))
    said = {term.sense for term in clause.earlier(denials[0])}
    echoes = [t for t in denied if t.is_a(Cue.ANY, Cue.NOW) or (t.is_a(Verb) and t.sense in said)]
    if without(denied, echoes) == periods[1:]:
        for term in denied:
            clause.remove(term)
        clause.swap(denials[0], replace(denials[0].meaning(Cue.NOT), inner=(periods[1],)))


def _in_every_period(clause: Clause, context: Context) -> Query | None:
    """ "Who paid in every one of 2023, 2024 and 2025"."""
    periods = clause.had(Cue.PERIOD)
    if len(periods) < 2 or not clause.had(Ask.WHO, Ask.WHICH) or clause.had(Ask.AMOUNT):
        return None
    every = among(clause.earlier(periods[0])[-2:], Cue.EACH, Cue.ALL)
    if not every and periods[0].role not in (Role.EVERY, Role.EACH, Role.ALL):
        return None
    joints = [
        t for t in clause.had(Join.AND, Mark) if periods[0].start < t.start < periods[-1].start
    ]
    rest = without(clause, [*every, *periods, *joints])
    first, *others = (read_query([*rest, replace(p, role=None)], context) for p in periods)
    dimension = _dimension(first, periods[0])
    found = (Among(dimension, _members(other, dimension)) for other in others)
    return replace(first, filters=(*first.filters, *found))


def spell_out_lack(clause: Clause, asked: Term) -> None:
    """A month "without fuel" has none. Spending "without fuel" has all the rest."""
    for cue in clause.playing(Role.LACKED):
        of_the_noun = asked.role in (Role.WHICH, Role.COUNTED, Role.ANY) or asked.is_a(Unit)
        nothing_else = asked.start < cue.start and not clause.had(Verb, Cue.NAME, Cue.LIMIT)
        if of_the_noun and (nothing_else or among(cue.inner, Verb, Row, Cue.ANY)):
            clause.swap(cue, cue.meaning(Cue.DENIAL), *cue.inner)


def _rival(clause: Clause, cue: Term, other: Term, asked: Term, context: Context) -> Term | None:
    """An earlier term that a posting cannot meet together with the other."""
    for term in reversed(clause.earlier(cue)):
        if (
            term is not asked
            and slot_of(term) == slot_of(other)
            and term.is_a(Cue.PERIOD, Cue.NAME)
        ):
            return None if _holds(term, other, context) else term
    return None


def _holds(outer: Term, inner: Term, context: Context) -> bool:
    if outer.is_a(Cue.NAME):
        labels = [link.label for link in best_links(outer)]
        return any(is_under(link.label, label) for link in best_links(inner) for label in labels)
    wide, narrow = context.days(outer.value), context.days(in_year_of(inner, outer, context).value)
    return str(wide.start or "") <= str(narrow.start or "") and str(narrow.end) <= str(wide.end)


def _dimension(query: Query, cue: Term, rows: bool = False) -> Dimension:
    found = query.groups or tuple(filter(None, [query.count]))
    return found[0] if len(found) == 1 and (rows or found[0] != TRANSACTION) else unfit(cue)


def _members(query: Query, dimension: Dimension) -> Query:
    count = None if query.count == dimension else query.count
    return replace(query, groups=(dimension,), count=count, tally=False)


def _related(
    clause: Clause,
    mine: list[Term],
    theirs: list[Term],
    gone: list[Term],
    lacks: bool,
    context: Context,
) -> Query:
    terms = without(clause, gone)
    if mine[0].is_a(Cue.PERIOD):
        theirs = [in_year_of(t, mine[0], context) if t.is_a(Cue.PERIOD) else t for t in theirs]
        dated = in_year_of(mine[0], among(theirs, Cue.PERIOD)[0], context)
        terms, mine = [dated if term is mine[0] else term for term in terms], [dated]
    at = terms.index(mine[0])
    query = read_query(terms, context)
    other = read_query([*terms[:at], *theirs, *terms[at + 1 :]], context)
    dimension = _dimension(query, gone[0])
    found: Filter = Among(dimension, _members(other, dimension))
    return replace(query, filters=(*query.filters, Not(found) if lacks else found))


def _with_none(clause: Clause, denials: list[Term], asked: Term, context: Context) -> Query:
    """Periods are all known. Anything else must have occurred without what is denied."""
    limits = among(clause.later(denials[0]), Cue.LIMIT)
    if len(denials) == len(limits) == len(clause.had(Cue.LIMIT)) == 1 and not clause.had(
        Cue.ANY, Row
    ):
        if limits[0].role is None:  # "which months were not over 500"
            clause.swap(limits[0], replace(limits[0], value=OPPOSITE[limits[0].value]))
            return read_query(without(clause, denials), context)
    if len(denials) > 1 or clause.had(Cue.LIMIT, Sign, Cue.NOT, Cue.ONLY, Cue.ALWAYS, Join.BUT):
        unfit(*denials)
    terms = without(clause, denials)
    query = read_query(terms, context)
    dimension = _dimension(query, denials[0])
    if query.measure.level:
        unfit(*denials)
    if dimension.is_time:
        nothing = (Threshold("=", Decimal(0)),)
        return replace(_members(query, dimension), having=nothing, tally=not query.groups)
    denied = without(among(clause.later(denials[0]), Cue.PERIOD, Cue.NAME, Cue.DAYS), [asked])
    denied = among(denied, Cue.PERIOD) or denied[-1:] or clause.had(Cue.PERIOD) or unfit(*denials)
    everyone = read_query(without(terms, denied), context, query.measure)
    context.note(f'among all the {dimension.by.plural} that there are without "{denied[0].text}"')
    lacking = Not(Among(dimension, _members(query, dimension)))
    named = [OneOf("merchant")] if dimension == PAYEE else []  # no payee is not one of them
    return replace(everyone, filters=(*everyone.filters, *named, lacking))


def read_all_but_the_top(
    terms: list[Term], context: Context, default: Measure | None
) -> Query | None:
    """ "Repairs without the biggest one"."""
    if not (cues := among(terms, Cue.BUT_THE_TOP)):
        return None
    query = read_query(without(terms, cues[:1]), context, default)
    if query.measure.level or among(cues[0].inner, Cue.NAME, Cue.PERIOD):
        unfit(*cues)
    ranking = without(terms, [cues[0], *among(terms, Stat, Ask, Noun, Unit, Extreme, Cue.NUMBER)])
    top = read_query([*ranking, *cues[0].inner], context, query.measure)
    return replace(
        query, filters=(*query.filters, Not(Among(_dimension(top, cues[0], rows=True), top)))
    )
