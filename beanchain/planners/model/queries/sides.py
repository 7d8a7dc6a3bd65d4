"""Mistakes between the figures of a comparison, which no single part shows."""

from collections.abc import Iterator, Mapping
from datetime import date

from msgspec.structs import replace

from beanchain.language.context import Context
from beanchain.planners.model.queries.parts import Part
from beanchain.query import tree as q


def side_faults(
    question: q.Question, places: Mapping[Part, int], context: Context, is_a_fall: bool
) -> Iterator[str]:
    """`places` says where in the question the words of each part start. A fall is positive."""
    figure = question.figure if isinstance(question, q.Verdict) else question
    if isinstance(figure, q.Share):
        part, whole = figure.part, figure.whole
        if part.measure is whole.measure and set(part.filters) < set(whole.filters):
            yield "The part and the whole have changed places."
    if isinstance(question, q.Verdict) and isinstance(figure, q.Query):
        for test in question.tests:
            if isinstance(test.value, q.Query):
                yield from _unequal(figure, test.value, context)
                yield from _out_of_order(figure, test.value, places)
    if not isinstance(figure, q.Comparison):
        return
    first, *others = figure.sides
    for other in others:
        yield from _unequal(first, other, context)
    if figure.outcome not in ("change", "difference", "ratio"):
        return
    kept, taken = (others[0], first) if figure.outcome == "change" else (first, others[0])
    if figure.outcome == "ratio" or kept.period == taken.period:
        yield from _out_of_order(kept, taken, places)
    elif _last_day(kept, context) < _last_day(taken, context) and not is_a_fall:
        yield "A change is the later figure minus the earlier."


def _unequal(one: q.Query, other: q.Query, context: Context) -> Iterator[str]:
    """In "food in March against April", April is about food too."""
    fewer, more = sorted((set(one.filters), set(other.filters)), key=len)
    if one.measure is other.measure and one.period != other.period and fewer < more:
        yield "One of the figures lacks a filter that the other has."
    if one.period != other.period and one.groups != other.groups:
        yield "The figures are not grouped alike."
    days = {str(context.days(query.period or "all dates")) for query in (one, other)}
    ends = {_last_day(query, context) for query in (one, other)}
    if len(ends if one.measure.level else days) == 1 and replace(one, period=other.period) == other:
        yield "The figures are one and the same."


def _out_of_order(first: q.Query, second: q.Query, places: Mapping[Part, int]) -> Iterator[str]:
    def starts(query: q.Query) -> set[int]:
        return {start for part, start in places.items() if part.place.query == query}

    early, late = starts(first) - starts(second), starts(second) - starts(first)
    # A level over a flow is a span of time, whichever is named first.
    if first.measure.level == second.measure.level and early and late and min(early) > min(late):
        yield "The figures are not in the question's order."


def _last_day(query: q.Query, context: Context) -> date:
    return context.days(query.period or "today").end or date.max
