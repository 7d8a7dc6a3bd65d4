"""What the sides of a comparison differ in: periods, else names, else measures."""

from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import FLOWS, account_kinds, best_links, is_vague
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.times import ends_of, join_years, with_phrase
from beanchain.planners.builtin.terms import Clause, Term, among

PAIRED_MEASURES = " ".join(
    f"measure.{name}"
    for name in "spent earned debits credits profit inflow outflow owed receivable worth cost_basis"
    " saved".split()
)
_SETS_APART = "versus than bound join break.pause prep.with prep.to comparison"
Sides = list[list[Term]]  # each side's own terms


def spell_out_periods(clause: Clause, context: Context) -> None:
    """Make two periods of "from Q1 to Q2", and of "Q1 against a year earlier"."""
    for cue in clause.all("anaphor.period"):  # "the same quarter of 2023"
        first, year = clause.find("period"), clause.precedes(cue, "period", past="prep")
        if first and year and first.period and year.period and year.period.unit == "year":
            assert year.period.start
            back = (first.period.start or year.period.start).year - year.period.start.year
            if back > 0:
                clause.replace(cue)
                clause.replace(
                    year, with_phrase(year, f"{first.phrase}, {back} years earlier", context)
                )
    for term in clause.all("period")[1:]:  # "Q2 against the preceding quarter"
        if {"previous", "preceding", "prior"} & set(term.words) and term.words[-1] != "year":
            clause.replace(term, term.as_a("previous.period"))
    periods = clause.all("period")
    for cue in clause.all("previous"):
        if cue.says("year yoy") and (
            len(periods) > 1 or (periods and ends_of(periods[0], context))
        ):
            clause.replace(cue, cue.as_a("change"))  # the years are named
            continue
        if len(periods) != 1:
            cannot_place(clause, cue)
        grain = next((g for g in ("month", "quarter", "week") if g in cue.words), "period")
        step = "a year earlier" if cue.value == "year" else f"one {grain} earlier"
        clause.replace(cue, with_phrase(cue, f"{periods[0].phrase}, {step}", context))
    if len(periods := clause.all("period")) == 1:
        changes = clause.had("change") or (clause.had("comparison") and len(clause.all("name")) < 2)
        if (
            changes
            and not clause.had("by.ly by.each trend")
            and (ends := ends_of(periods[0], context))
        ):
            clause.replace(periods[0], *ends)
        elif clause.had("than bound versus") and (now := clause.find("now")):
            clause.replace(now, with_phrase(now, "today", context))
    years = [term for term in clause.all("period") if term.period and term.period.unit == "year"]
    if len(years) != 1 or len(clause.all("period")) > 2 or len(clause.all("name")) > 1:
        join_years(clause, context)


def contrast(clause: Clause) -> Sides:
    names, periods = _different(clause, "name found"), _different(clause, "period")
    left_out = [term for term in clause.all("name") if negated(clause, term)]
    if len(left_out) > 1 and clause.follows(left_out[0], "join.minus"):
        names = []  # "spending minus A and B" leaves both out
    sorts = {_sort(side[0]) for side in names}
    alike = ([side for side in names if _sort(side[0]) == sort] for sort in sorted(sorts))
    rivals = next((sides for sides in alike if len(sides) > 1 and _opposed(clause, sides)), [])
    if len(periods) > 1:
        if (
            len(rivals) == len(periods)
            and rivals[0][0].start < periods[0][0].start < rivals[1][0].start
        ):
            return [period + name for period, name in zip(periods, rivals, strict=True)]
        return periods
    measures = _different(clause, PAIRED_MEASURES)
    for sides in (rivals, _different(clause, "days"), _different(clause, "flag")):
        if len(sides) > 1:
            return sides
    if len(measures) > 1:
        return _with_own_names(clause, measures)
    if len(names) == 1 and names[0][0].is_a("found"):
        return []  # "the top customers and what each brought in" compares nothing
    unlike = names if len(names) == 2 else [*names, *measures] if len(names) == 1 else []
    if len(unlike) == 2 and _opposed(clause, unlike) and not any(is_vague(s[0]) for s in unlike):
        return sorted(unlike, key=lambda side: side[0].start)
    return []


def _different(clause: Clause, kinds: str) -> Sides:
    """The terms of these kinds, with repetitions of one together."""
    same: dict[object, list[Term]] = {}
    for term in clause.all(kinds):
        if not negated(clause, term) or clause.follows(term, "join.minus"):
            key = term.words if term.is_a("name found") else term.value or term.phrase.lower()
            same.setdefault(key, []).append(term)
    return list(same.values())


def _with_own_names(clause: Clause, measures: Sides) -> Sides:
    """ "Spent on A against earned from B", if each has a name; else the names are shared."""
    own = [
        clause.precedes(side[0], "name", past="prep") or clause.follows(side[0], "name")
        for side in measures
    ]
    if all(own) and len(set(own)) == len(own):
        return [[*side, *filter(None, [name])] for side, name in zip(measures, own, strict=True)]
    return measures


def _opposed(clause: Clause, sides: Sides) -> bool:
    first, second = sorted((side[0] for side in sides[:2]), key=clause.terms.index)
    return bool(among(clause.between(first, second), _SETS_APART))


def _sort(term: Term) -> str:
    if kinds := account_kinds(term):
        return "flow" if kinds & set(FLOWS) else "holding"
    sorts = {link.sort for link in best_links(term)}
    return "payee" if sorts <= {"payee", "narration"} else min(sorts)
