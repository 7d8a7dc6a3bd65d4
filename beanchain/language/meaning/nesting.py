"""One question inside another: "in our dearest month, what was the top category?".

The inner one is read first, and a filter that stands for its result takes its place.
"""

from collections.abc import Callable
from typing import cast

from msgspec.structs import replace

from beanchain.language.context import Context
from beanchain.language.meaning.inner_phrases import find_inner
from beanchain.language.senses import (
    Ask,
    Back,
    Cue,
    Extreme,
    Hint,
    Noun,
    Role,
    Row,
    Since,
    Stat,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Kind, Term, among, unfit, without
from beanchain.query.dimensions import ITEM, PAYEE, TRANSACTION
from beanchain.query.measures import Measure
from beanchain.query.tree import Among, Around, Comparison, Figure, Query, Relation

Reader = Callable[[list[Term], Context, Measure | None], Figure]
_TIMELESS: tuple[Kind, ...] = (
    Cue.PERIOD, Cue.EVER, Cue.NOW, Cue.SO_FAR, Cue.TOGETHER, Verb.OWED, Verb.BALANCE,
    Verb.RECEIVABLE, Verb.WORTH, Verb.OPEN, Verb.HELD,
)  # fmt: skip


def read_nested(terms: list[Term], context: Context, read: Reader) -> Figure:
    clause = Clause(terms)
    if not (inner := find_inner(clause)):
        return read(terms, context, None)
    relation, days, counting = _relation(clause, inner)
    outer = without(terms, [*inner, *counting])
    figure = read(_completed(inner, outer, relation), context, None)
    query = figure.sides[0] if isinstance(figure, Comparison) else figure
    if (
        not isinstance(query, Query)
        or not isinstance(figure, Query | Comparison)
        or not query.groups
    ):
        unfit(*inner)
    found = Around(relation, query, days) if relation else _among(figure, query, inner)
    place = replace(inner[0].meaning(Cue.FILTER), filter=found, prep=inner[0].prep)
    rest = Clause(place if t is inner[0] else t for t in terms if t is inner[0] or t in outer)
    _hand_on_period(rest, inner, found, context)
    inherited = None if query.measure.level or query.measure.side else query.measure
    return read(rest.terms, context, inherited)


def _among(figure: Query | Comparison, query: Query, inner: list[Term]) -> Among:
    rows = [group for group in query.groups if group in (TRANSACTION, ITEM)]
    if not rows:
        plain = replace(figure, pivot=False) if isinstance(figure, Query) else figure
        return Among(query.groups[-1], plain)
    party = among(inner, Noun.PAYEE, Ask.WHO)  # "the client on our oldest invoice"
    rank = query.rank and replace(query.rank, within=())
    return Among(PAYEE if party else rows[0], replace(query, groups=tuple(rows), rank=rank))


def _relation(clause: Clause, inner: list[Term]) -> tuple[Relation | None, int | None, list[Term]]:
    """How dates stand to a transaction, within how many days, and the terms that count them."""
    first = inner[0]
    if first.is_a(Unit.DAY) and first.role is None and not clause.precedes(first, Cue.RELATIVE):
        of_a_row = any(clause.beside(cue, Row, Cue.NAME) for cue in among(inner, Extreme))
        return "on" if of_a_row or not among(inner, Extreme) else None, None, []
    if not first.is_a(Since):
        return None, None, []
    if first.is_a(Since.AFTER) and among(inner, Verb.REFUNDS) and not among(inner, Extreme):
        unfit(first)  # "after the refund on the boots" may be net of it, or later than it
    relation = cast(Relation, first.sense.value)
    if not (unit := clause.follows(first, Unit.DAY, Unit.WEEK)):
        return relation, None, []
    number = clause.follows(unit, Cue.NUMBER)
    count = int(number.number or 1) if number else 1
    return relation, count * (7 if unit.is_a(Unit.WEEK) else 1), [unit, *filter(None, [number])]


def _completed(inner: list[Term], outer: list[Term], relation: Relation | None) -> list[Term]:
    """What an inner question leaves unsaid, it takes from the outer one."""
    terms = list(inner)
    noun = next(iter(among(terms, Noun, Unit)), None)
    one_row = any(not term.plural for term in among(terms, Row)) and not among(terms, Stat)
    if relation or (noun and noun.is_a(Noun.PAYEE) and one_row):
        terms = without(terms, among(terms, Unit.DAY, Ask.WHEN, Noun.PAYEE, Since))
    if relation and not among(terms, Extreme):
        terms.append(inner[0].meaning(Stat.LIST))
    borrowed: list[Term] = []
    party = any({Hint.CUSTOMER, Hint.SUPPLIER} & set(term.hints) for term in terms)
    if relation and not among(terms, Cue.NAME, Row.INVOICE, Verb.EARNED):
        borrowed = among(outer, Cue.NAME)
    elif not party and not among(terms, Cue.NAME, Verb, Row.INVOICE, Noun.HOLDING):
        borrowed = among(outer, Cue.NAME, Verb.SPENT, Verb.EARNED, Verb.PROFIT)
    timed = noun is not None and noun.is_a(Unit) and not relation
    within = among(outer, Stat.SHARE)  # "what share of 2024 came from the top two"
    if not among(terms, Cue.PERIOD, Cue.EVER) and (timed or within or among(terms, Back.PERIOD)):
        terms = without(terms, among(terms, Back.PERIOD))
        borrowed += among(outer, Cue.PERIOD)
    return terms + [replace(t, role=None if t.role is not Role.ALL else t.role) for t in borrowed]


def _hand_on_period(
    rest: Clause, inner: list[Term], found: Among | Around, context: Context
) -> None:
    """ "That year" is the inner question's, and so is a period that is not said at all."""
    periods = [replace(term, prep=None) for term in among(inner, Cue.PERIOD)]
    timed = isinstance(found, Around) or found.dimension.is_time
    for cue in rest.had(Back.PERIOD, Back.DAY):
        rest.swap(cue, *([] if timed else periods))
    for cue in rest.had(Back.THERE, *((Cue.EDGE,) if timed else ())):
        rest.remove(cue)
    for cue in rest.had(Unit.DAY) if timed else ():
        if cue.definite and not cue.role:
            rest.remove(cue)
    if periods and not timed and not rest.had(*_TIMELESS):
        context.note(f"{periods[0].text} holds for both parts of the question")
        rest.terms += periods
