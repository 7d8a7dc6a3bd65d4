"""Two or more figures side by side. What the sides do not differ in, they share."""

from typing import Literal

from msgspec.structs import replace

from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.contrast import (
    PAIRED_MEASURES,
    Sides,
    contrast,
    spell_out_periods,
)
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.queries import read_query
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.shapes.summaries import above_average
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.query.dimensions import (
    TRANSACTION,
)
from beanchain.query.tree import Comparison, Query, Rank

_CUES = "versus comparison change compare than bound between join.minus previous"


def read_comparison(clause: Clause, context: Context) -> Comparison | None:
    clause = clause.without()
    cues = clause.all(_CUES)
    tabled = clause.had("stat.pivot axis") and len(clause.all("dim")) > 1
    if tabled or above_average(clause) or not (cues or _is_side_by_side(clause)):
        return None
    added = not cues and (_lists_periods(clause) or _lists_names(clause))
    spell_out_periods(clause, context)
    if len(sides := contrast(clause)) < 2:
        return None
    if not sides[0][0].is_a("period") and (trends := clause.had("change.up change.down")):
        cannot_place(clause, *trends)  # only time makes things rise or fall
    clause.take(f"{_CUES} stat.share join.or")
    clause.use(*_bare_each(clause), *([] if clause.had("by") else clause.all("breakdown")))
    winner = _take_choice(clause)
    queries = _in_order(_read_sides(clause, sides, context), context)
    rank = queries[0].rank if queries[0].groups not in ((), (TRANSACTION,)) else None
    if rank:
        if not clause.had("change compare"):
            cannot_place(clause, *cues)
        rank = _reversed(rank) if clause.had("change.down") else rank
        queries = [replace(query, rank=None) for query in queries]
    spans = {(context.days(q.period or "today"), replace(q, period=None)) for q in queries}
    if len(spans) < len(queries):
        cannot_place(clause, *(cues or sides[1]))
    comparison = Comparison(tuple(replace(query, pivot=False) for query in queries), "side by side")
    if not comparison.shares_rows:
        return comparison
    if winner or (added and not queries[0].measure.level):
        return replace(comparison, outcome=winner or "sum")
    if len(queries) > 2 or len({query.counts for query in queries}) > 1:
        return comparison
    backwards = len({q.period for q in queries}) == 1 and not clause.had("compare.less bound.<")
    return replace(
        comparison,
        outcome="difference" if backwards else "change",
        percent=bool(clause.had("stat.share")),
        sign=None if rank or not queries[0].groups else _direction(clause),
        rank=rank,
    )


def _reversed(rank: Rank) -> Rank:
    return replace(rank, end="lowest" if rank.end == "highest" else "highest")


def _direction(clause: Clause) -> Literal["positive", "negative"] | None:
    """ "Which categories went up" keeps only those."""
    if not clause.had("ask.which ask.what"):
        return None
    return (
        "negative" if clause.had("change.down") else "positive" if clause.had("change.up") else None
    )


def _bare_each(clause: Clause) -> list[Term]:
    nouns = "dim key period name"
    return [t for t in clause.all("by.each") if not clause.precedes(t, nouns, "measure prep.of")]


def _is_side_by_side(clause: Clause) -> bool:
    """Figures that are listed, and not to be added: "debits and credits", "A and B separately"."""
    measures = clause.all(PAIRED_MEASURES)
    joined = any(clause.follows(t, "join break.pause", "stat.total ask aux") for t in measures[1:])
    if joined and len({term.value.replace("saved", "profit") for term in measures}) > 1:
        return True
    if _lists_periods(clause) or _lists_names(clause):
        return True
    if clause.had("join.or") and clause.had("extreme.most extreme.least") and not clause.had("not"):
        return True
    return bool(_bare_each(clause) and (clause.had("join") or len(clause.all("name")) > 2))


def _lists_periods(clause: Clause) -> bool:
    """ "In 2023 and 2024" may want each or their sum, and gets both."""
    periods = [term for term in clause.all("period") if not negated(clause, term)]
    listed = len(periods) > 1 and clause.follows(periods[-1], "join.and", past="prep")
    return bool(
        listed and not clause.had("by extreme stat.list stat.share stat.average dim.transaction")
    )


def _lists_names(clause: Clause) -> bool:
    """ "A or B: both totals"."""
    names = [term for term in clause.all("name") if not negated(clause, term)]
    both = any(t.says("both") or t.plural for t in clause.had("all stat.total"))
    listed = len(names) > 1 and clause.had("join") and not clause.had("by extreme stat.list")
    return bool(listed and both and clause.had("stat.total") and not clause.had("together"))


def _take_choice(clause: Clause) -> Literal["", "higher", "lower"]:
    """ "Which cost more, A or B?" asks for one of the sides."""
    asks = clause.had("ask.which ask.who") and clause.had("compare") and not clause.had("dim key")
    if not (asks or (clause.had("join.or") and clause.had("compare extreme"))):
        return ""
    clause.take("extreme ask.who ask.where ask.which")
    clause.use(*(t for t in clause.all("dim key") if clause.follows(t, "ask.which")))
    return "lower" if clause.had("compare.less extreme.least") else "higher"


def _read_sides(clause: Clause, sides: Sides, context: Context) -> list[Query]:
    """Each side is the clause less the other sides' own terms."""
    joints = [clause.follows(side[0], "join.and break.pause", past="prep") for side in sides[1:]]
    queries: list[Query] = []
    for own in sides:
        others = [term for side in sides if side is not own for term in side]
        like = queries[0].measure if queries else None
        queries.append(read_query(clause.without([*others, *joints]), context, like))
    return queries


def _in_order(queries: list[Query], context: Context) -> list[Query]:
    """Periods in order of time; anything else as it was said."""
    if len({query.period for query in queries}) > 1:
        return sorted(queries, key=lambda q: str(context.days(q.period or "through today").end))
    return queries
