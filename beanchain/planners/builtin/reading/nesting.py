"""One question inside another: "in our dearest month, what was the top category?".

The inner one is read first, and a term that stands for its result takes its place.
"""

from collections.abc import Callable
from typing import cast

from msgspec.structs import replace

from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.inner_phrases import EVENTS, find_inner
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.shapes.shape import ROWS, dimension_of
from beanchain.planners.builtin.terms import Clause, Term, among
from beanchain.query.dimensions import (
    ITEM,
    PAYEE,
    TRANSACTION,
)
from beanchain.query.measures import Measure
from beanchain.query.tree import Among, Around, Comparison, Figure, Query, Relation

Reader = Callable[[Clause, Context, Measure | None], Figure]
_LEVELS = "measure.owed measure.balance measure.receivable measure.worth measure.open measure.held"


def read_nested(clause: Clause, context: Context, read: Reader) -> tuple[Clause, Measure | None]:
    """The clause with its inner question replaced, and the measure that the rest may inherit."""
    if not (inner := find_inner(clause)):
        return clause, None
    relation, days = _take_relation(clause, inner)
    outer = [term for term in clause if term not in inner]
    figure = read(Clause(_completed(inner, outer, relation)), context, None)
    query = figure.sides[0] if isinstance(figure, Comparison) else figure
    if (
        not isinstance(query, Query)
        or not isinstance(figure, Query | Comparison)
        or not query.groups
    ):
        cannot_place(clause, *inner)
    found = Around(relation, query, days) if relation else _among(figure, query, inner)
    place = inner[0].as_a("found")
    context.found[place] = found
    rest = Clause(place if t is inner[0] else t for t in clause if t is inner[0] or t not in inner)
    _hand_on_period(rest, inner, found, context)
    return rest, None if query.measure.level or query.measure.side else query.measure


def _among(figure: Query | Comparison, query: Query, inner: list[Term]) -> Among:
    rows = [group for group in query.groups if group in (TRANSACTION, ITEM)]
    if not rows:
        plain = replace(figure, pivot=False) if isinstance(figure, Query) else figure
        return Among(query.groups[-1], plain)
    party = among(inner, "dim.payee ask.who")  # "the client on our oldest invoice"
    rank = query.rank and replace(query.rank, within=())
    return Among(PAYEE if party else rows[0], replace(query, groups=tuple(rows), rank=rank))


def _take_relation(clause: Clause, inner: list[Term]) -> tuple[Relation | None, int | None]:
    """ "Since", "in the 30 days after", "on the day of": how dates stand to a transaction."""
    first = inner[0]
    cue = clause.follows(first, EVENTS)
    if first.is_a("same_as"):
        return cast(Relation, "on" if first.value == "day" else first.value), None
    if cue is None:
        ranked = clause.follows(first, "extreme") or clause.precedes(first, "prep.with relative")
        return (
            "on" if first.is_a("dim.day") and among(inner, f"{ROWS} name") and not ranked else None
        ), None
    unit = clause.follows(cue, "dim.day dim.week")
    number = unit and clause.follows(unit, "number")
    clause.use(cue, unit, number)
    count = int(number.number or 1) if number else 1
    days = count * (7 if unit.is_a("dim.week") else 1) if unit else None
    return cast(Relation, "through" if cue.is_a("until") else cue.kind), days


def _completed(inner: list[Term], outer: list[Term], relation: Relation | None) -> list[Term]:
    """What an inner question leaves unsaid, it takes from the outer one."""
    terms = list(inner)
    noun = next((term for term in among(terms, "dim") if not term.is_a(ROWS)), None)
    one_row = any(not term.plural for term in among(terms, ROWS)) and not among(terms, "stat")
    if relation or (noun and noun.is_a("dim.payee") and one_row):
        terms = [term for term in terms if not term.is_a("dim.day ask.when dim.payee same_as")]
    if relation and not among(terms, "extreme"):
        terms.append(inner[0].as_a("stat.list"))
    if relation and not among(terms, "name dim.invoice measure.earned"):
        terms += among(outer, "name")
    elif not among(terms, "name measure party dim.invoice dim.holding"):
        terms += among(outer, "name measure.spent measure.earned measure.profit")
    timed = noun is not None and dimension_of(noun).is_time and not relation
    within = among(outer, "stat.share")  # "what share of 2024 came from the top two"
    if not among(terms, "period ever") and (timed or within or among(terms, "anaphor.period")):
        terms = [term for term in terms if not term.is_a("anaphor.period")] + among(outer, "period")
    return terms


def _hand_on_period(
    rest: Clause, inner: list[Term], found: Among | Around, context: Context
) -> None:
    """ "That year" is the inner question's, and so is a period that is not said at all."""
    periods = among(inner, "period")
    timed = isinstance(found, Around) or found.dimension.is_time
    for cue in rest.all("anaphor.period anaphor.day" + " edge dim.day" * timed):
        rest.replace(cue, *([] if timed else periods))
    if periods and not timed and not rest.had(f"period ever now so_far together {_LEVELS}"):
        context.note(f"{periods[0].text} holds for both parts of the question")
        rest.terms += periods
