"""Averages and counts, and what they are of."""

from beanchain.planners.builtin.reading.shapes.shape import ROWS, Shape, head_noun
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.query.dimensions import TRANSACTION, By, Dimension
from beanchain.query.tree import Mean, Summary, Threshold


def above_average(clause: Clause) -> Term | None:
    """The "above" or "than" of "above that year's monthly average"."""
    cues = clause.had("stat.average")
    past = "anaphor by dim period name measure"
    return clause.follows(cues[0], "bound than", past) if len(cues) == 1 else None


def average(shape: Shape) -> None:
    clause = shape.clause
    habit = clause.had("aux.do") and any(cue.says("per") and d.is_time for cue, d in shape.cued)
    cues = clause.take("stat.average stat.median")
    if not cues and not habit and not any(cue.is_a("by.a") for cue, _ in shape.cued):
        return None
    noun = head_noun(clause, cues[0]) if cues else None
    rate = _rate(shape, noun)
    if bound := above_average(clause):
        return _test_against_average(shape, bound, rate)
    if rate:
        shape.cued.remove(rate)
    per = rate[1] if rate else shape.dimension(noun) if noun and noun.is_a("dim") else None
    median = any(cue.is_a("stat.median") for cue in cues)
    shape.average = Summary(per or TRANSACTION, "median" if median else "average")
    return None


def _rate(shape: Shape, noun: Term | None) -> tuple[Term, Dimension] | None:
    """The "per month" that an average is over, as against a "by month" that it is grouped by."""
    of_rows = noun is not None and noun.is_a(ROWS) and not noun.is_a("dim.bill")
    for cue, dimension in shape.cued:
        if dimension.is_time and not cue.says("by"):
            if not cue.is_a("by.each") or (len(shape.cued) == 1 and not of_rows):
                return cue, dimension
    units = (TRANSACTION, Dimension(By.TRIP))
    return next(((c, d) for c, d in shape.cued if d in units and not c.says("by")), None)


def _test_against_average(shape: Shape, bound: Term, rate: tuple[Term, Dimension] | None) -> None:
    clause = shape.clause
    more = bound.value in (">", ">=") or any(t.value == "more" for t in clause.take("compare"))
    clause.use(bound, *clause.all("anaphor.period"))
    nouns = [t for t in clause.had("dim key") if not t.is_a(ROWS) and t.start < bound.start]
    of_groups = nouns or (rate and rate[1].is_time)
    (shape.having if of_groups else shape.sized).append(Threshold(">" if more else "<", Mean()))


def count(shape: Shape) -> None:
    clause = shape.clause
    cues = clause.take("stat.count")
    if not cues:
        times = clause.terms[0].says("time") and clause.terms[0].plural  # "times we ate out"
        shape.count = TRANSACTION if times else None
        return
    ranks = any(clause.follows(cue, "extreme by") for cue in cues)
    noun = None if ranks else head_noun(clause, cues[0])
    distinct = clause.take("distinct")
    if noun and noun.is_a("name") and not noun.phrase and not distinct:
        noun = None
    shape.count = shape.dimension(noun) or TRANSACTION
    if shape.having or (shape.count != TRANSACTION and clause.had("limit test")):
        shape.focus, shape.count, shape.tally = shape.count, None, True
