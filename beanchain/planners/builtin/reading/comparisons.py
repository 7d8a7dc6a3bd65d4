"""Two or more figures side by side. What the sides do not differ in, they share."""

from dataclasses import replace
from itertools import groupby

from beanchain.planners.builtin.describe import side_label
from beanchain.planners.builtin.intent import TRANSACTION, Comparison, Query
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import FLOWS, account_kinds, best_links, is_vague
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.queries import read_query
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.times import ends_of, join_years, with_phrase
from beanchain.planners.builtin.terms import Clause, Term

_CUES = ("versus", "comparison", "change", "compare", "than", "bound", "between", "join.minus", "previous")
_PAIRED_MEASURES = ("spent", "earned", "debits", "credits", "profit", "inflow", "outflow", "owed", "receivable", "worth", "cost_basis", "saved")
Sides = list[list[Term]]


def read_comparison(clause: Clause, context: Context) -> Comparison | None:
    clause = clause.without(())
    for over in clause.all("bound.>"):
        if over.words == ("over",) and clause.precedes(over, "period") and len(clause.all("period")) < 2:
            clause.replace(over)
    cues = clause.all(*_CUES)
    if clause.had("stat.pivot", "axis") and len(clause.all("dim")) > 1 or _against_average(clause):
        return None
    if not cues and not _side_by_side(clause):
        return None
    _spell_out_periods(clause, context)
    sides = _contrast(clause)
    if len(sides) < 2:
        return None
    marks = clause.take(*_CUES, "stat.share", "join.or") + _bare_each(clause)
    choice = any(t.is_a("join.or") for t in marks) and clause.had("compare", "extreme")
    choice = choice or clause.had("ask.which", "ask.who") and clause.had("compare") and not clause.had("dim", "key")
    lower = clause.had("compare.less", "bound.<", "extreme.least")
    if choice:
        clause.take("extreme", "ask.who", "ask.where")
        clause.use(*(t for t in clause.all("dim", "key") if clause.follows(t, "ask.which")))
    queries = _read_sides(clause, sides, context)
    by_time = len({query.period for query in queries}) > 1
    if by_time:
        queries.sort(key=lambda query: str(context.days(query.period or "through today").end))
    elif clause.had("compare.more", "bound.>", "change", "join.minus", "versus") and not lower:
        queries.reverse() if clause.had("compare.more", "bound.>", "change", "join.minus") and not choice else None
    rank = queries[0].rank if queries[0].groups and queries[0].groups != (TRANSACTION,) else None
    if rank and not clause.had("change", "compare"):
        cannot_place(clause, *cues)
    falls = clause.had("change.down")
    rank = rank and replace(rank, highest=rank.highest != falls)
    queries = [replace(query, rank=None, pivot=False) if rank else query for query in queries]
    labels = [side_label(query, queries) for query in queries]
    if len(set(labels)) < len(labels):
        cannot_place(clause, *(cues or sides[1]))
    moved = "" if rank or not (queries[0].groups and clause.had("ask.which", "ask.what")) else "<" if falls else ">" if clause.had("change.up") else ""
    return Comparison(
        sides=tuple(zip(labels, queries, strict=True)),
        percent=clause.had("stat.share"),
        winner=("lower" if lower else "higher") if choice else "",
        rank=rank,
        moved=moved,  # type: ignore[arg-type]
    )


def _read_sides(clause: Clause, sides: Sides, context: Context) -> list[Query]:
    """Each side is the clause less the other sides' own terms."""

    def read(own: list[Term], like: Query | None) -> Query:
        others = [term for side in sides if side is not own for term in side]
        joints = [j for side in sides[1:] if (j := clause.follows(side[0], "join.and", "break.pause", skipping=("prep",)))]
        terms = clause.without([*others, *joints])
        return read_query(Clause(replace(t) if t.is_a("name", "number", "currency") else t for t in terms), context, like and like.measure)

    first = read(sides[0], None)
    return [first, *(read(side, first) for side in sides[1:])]


def _against_average(clause: Clause) -> bool:
    skipped = ("anaphor", "by.ly", "dim", "period", "name", "measure")
    cues = clause.all("stat.average")
    return len(cues) == 1 and bool(clause.follows(cues[0], "bound", "than", skipping=skipped))


def _bare_each(clause: Clause) -> list[Term]:
    bare = [t for t in clause.all("by.each") if not clause.precedes(t, "dim", "key", "period")]
    bare += [t for t in clause.all("breakdown") if not clause.had("by")]
    clause.use(*bare)
    return bare


def _side_by_side(clause: Clause) -> bool:
    """Figures that are listed, and not to be added: "debits and credits", "A and B separately"."""
    said = {t.value for t in clause.all("measure") if clause.follows(t, "join.and", "join.or", "break.pause", skipping=("stat.total", "ask", "aux"))}
    if said & set(_PAIRED_MEASURES) and len({t.value for t in clause.all("measure")} & set(_PAIRED_MEASURES)) > 1:
        return True
    if clause.had("join.or") and clause.had("extreme") and not clause.had("not"):
        return True
    each = any(not clause.precedes(t, "dim", "key", "period", "name", skipping=("measure", "prep.of")) for t in clause.all("by.each"))
    return each and clause.had("join.and", "join.or")


def _spell_out_periods(clause: Clause, context: Context) -> None:
    """Make two periods of "from Q1 to Q2", and of "Q1 against a year earlier"."""
    periods = clause.all("period")
    for cue in clause.all("previous"):
        if len(periods) != 1:
            cannot_place(clause, cue)
        grain = next((g for g in ("month", "quarter", "week") if g in cue.words), "period")
        step = "a year earlier" if cue.value == "year" else f"one {grain} earlier"
        clause.replace(cue, with_phrase(cue, f"{periods[0].phrase}, {step}", context))
    periods = clause.all("period")
    if len(periods) == 1 and clause.had("change", "comparison", "compare"):
        ends = ends_of(periods[0], context)
        if ends and (clause.had("change") or len(clause.all("name")) < 2):
            clause.replace(periods[0], *ends)
    if len(clause.all("period")) == 1 and clause.had("now") and clause.had("than", "bound", "versus"):
        now = clause.all("now")[0]
        clause.replace(now, with_phrase(now, "today", context))
    if any(term.period and term.period.unit != "year" for term in clause.all("period")):
        if len(clause.all("period")) > 2 or not any(t.period and t.period.unit == "year" for t in clause.all("period")) or len(clause.all("name")) > 1:
            join_years(clause, context)


def _contrast(clause: Clause) -> Sides:
    """Each side's own terms: the periods that differ, else the names, else the measures."""

    def distinct(terms: list[Term]) -> Sides:
        same: dict[object, list[Term]] = {}
        for term in terms:
            if not negated(clause, term) or clause.follows(term, "join.minus"):
                same.setdefault(term.value or term.phrase.lower() if not term.is_a("name") else term.words, []).append(term)
        return list(same.values())

    names = distinct(clause.all("name", "found"))
    periods = distinct(clause.all("period"))
    measures = distinct([t for t in clause.all("measure") if t.value in _PAIRED_MEASURES])
    rivals = [list(group) for _, group in groupby(sorted(names, key=_sort), key=_sort)]
    rival = next((group for group in rivals if len(group) > 1 and _opposed(clause, group)), None)
    if len(periods) > 1:
        paired = rival and len(rival) == len(periods) and rival[0][0].start < periods[0][0].start < rival[1][0].start
        return [p + n for p, n in zip(periods, rival, strict=True)] if rival and paired else periods
    if rival:
        return rival
    for kind in ("days", "flag"):
        if len(own := distinct(clause.all(kind))) > 1:
            return own
    if len(measures) > 1:
        marker = measures[1][0].start
        attached = [[t for [t, *_] in names if abs(t.start - m[0].start) < 25 and (t.start > marker) == (i > 0) and account_kinds(t) and clause.follows(t, "measure", skipping=("prep",))] for i, m in enumerate(measures)]
        return [own + extra for own, extra in zip(measures, attached, strict=True)] if all(attached) else measures
    if len(names) == 2 and _opposed(clause, names) and not any(is_vague(side[0]) for side in names):
        return names
    if len(names) == 1 and measures and not is_vague(names[0][0]) and _opposed(clause, [names[0], measures[0]]):
        return sorted([names[0], measures[0]], key=lambda side: side[0].start)
    return []


def _opposed(clause: Clause, sides: Sides) -> bool:
    """Whether something that sets figures apart stands between the first two."""
    first, second = sorted(side[0].start for side in sides[:2])
    between = [term for term in clause.terms if first < term.start < second]
    marks = ("versus", "than", "bound", "join", "break.pause", "prep.with", "prep.to", "comparison")
    return any(term.is_a(*marks) for term in between)


def _sort(side: list[Term]) -> str:
    term = side[0]
    kinds = account_kinds(term)
    if kinds:
        return "flow" if kinds & set(FLOWS) else "holding"
    sorts = {link.sort for link in best_links(term)}
    return "payee" if sorts <= {"payee", "narration"} else min(sorts, default="")
