"""The period of one query, from however many period terms it has."""

import re
from dataclasses import replace

from beanchain.errors import Declined
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.query.tree import AnyOf, During, Filter, Not

_NAMES_A_YEAR = re.compile(
    r"\d{4}|'\d\d|[./-]\d\d$|\b(?:year|yr|last|this|past|next|ago|today|yesterday|ytd|fy\d*)\b",
    re.I,
)
_RANGE = re.compile(r"(?:from |between )?(.+?) (?:to|and) (.+)", re.I)
_OPEN_START = re.compile(r"(?:through|thru) (.+)", re.I)


def with_phrase(term: Term, phrase: str, context: Context) -> Term:
    return replace(term, kind="period", phrase=phrase, period=context.days(phrase))


def in_year_of(term: Term, other: Term, context: Context) -> Term:
    """ "March" beside "April 2023" is March 2023."""
    year = re.search(r"\d{4}|'\d\d|(?:this|last) year", other.phrase, re.I)
    if _NAMES_A_YEAR.search(term.phrase) or not year:
        return term
    try:
        return with_phrase(term, f"{term.phrase} {year[0]}", context)
    except Declined:
        return term


def ends_of(term: Term, context: Context) -> list[Term]:
    """The two periods in "from Q1 to Q2", where a change is asked for."""
    if not (match := _RANGE.fullmatch(term.phrase)):
        return []
    try:
        first, last = (with_phrase(term, phrase, context) for phrase in match.groups())
    except Declined:
        return []
    return [in_year_of(first, last, context), in_year_of(last, first, context)]


def join_years(clause: Clause, context: Context) -> None:
    """Give a year that stands apart ("In 2023, how much in March?") to the periods without one."""
    periods = clause.all("period")
    years = [term for term in periods if term.period and term.period.unit == "year"]
    if len(years) == 1:
        dated = {t: in_year_of(t, years[0], context) for t in periods if t is not years[0]}
        changed = {old: new for old, new in dated.items() if new is not old}
        for old, new in changed.items():
            clause.replace(old, new)
        if changed and not all(negated(clause, new) for new in changed.values()):
            clause.replace(years[0])
    elif len(periods) == 2:
        first, last = periods
        clause.replace(first, in_year_of(first, last, context))
        clause.replace(last, in_year_of(last, first, context))


def read_period(clause: Clause, context: Context, stock: bool) -> tuple[str | None, list[Filter]]:
    """The query's period in words, and filters for any further ones."""
    filters: list[Filter] = []
    for term in clause.all("period"):
        if cue := negated(clause, term):
            clause.use(term, cue)
            filters.append(Not(During(term.phrase)))
    periods = list(
        {str(context.days(term.phrase)): term for term in clause.take("period")}.values()
    )
    if len(periods) > 1:
        periods = [term for term in periods if term.phrase.lower() != "today"]
    phrase: str | None
    if len(periods) > 1:
        phrase = _combined(periods, clause, filters, context, stock)
    else:
        phrase = periods[0].phrase if periods else None
    if phrase and (opened := _OPEN_START.fullmatch(phrase)) and clause.had("by trend"):
        phrase = opened[1] if context.days(opened[1]).unit == "year" else phrase
    return _ahead(phrase, clause, context), filters


def _combined(
    periods: list[Term], clause: Clause, filters: list[Filter], context: Context, stock: bool
) -> str:
    days = [context.days(term.phrase) for term in periods]
    listed = all(clause.follows(t, "join break.pause", past="prep") for t in periods[1:])
    listed = listed and bool(clause.follows(periods[-1], "join", past="prep"))
    if stock:
        cannot_place(clause, *periods)
    if listed and all(period.start for period in days):
        clause.use(*(clause.follows(term, "join.or", past="prep") for term in periods))
        context.note(" and ".join(term.text for term in periods) + " are added together")
        ordered = sorted(zip(days, periods, strict=True), key=lambda pair: str(pair[0].start))
        filters.append(AnyOf(tuple(During(term.phrase) for term in periods)))
        return f"{ordered[0][0].start} to {ordered[-1][0].end}"
    closed = all(period.start for period in days) and not _narrow_each_other(periods)
    if len(periods) > 2 or closed:
        cannot_place(clause, *periods)
    filters.append(During(periods[1].phrase))
    return periods[0].phrase


def _narrow_each_other(periods: list[Term]) -> bool:
    """ "In 2024, after March" is one period. "Last quarter, May to July" is a contradiction."""
    return any(term.says("since after before until") for term in periods)


def _ahead(phrase: str | None, clause: Clause, context: Context) -> str | None:
    """Days after today count only when the question says that it wants entries dated ahead."""
    if future := clause.take("future"):
        if cue := negated(clause, future[0]):
            clause.use(cue)
            return phrase
        included = clause.follows(future[0], "including") or clause.precedes(
            future[0], "including.after", past="dim"
        )
        clause.use(included)
        return f"{phrase or ('all dates' if included else 'after today')} including future"
    start = context.days(phrase).start if phrase else None
    if start and start > context.calendar.today:
        raise Declined(
            f'"{phrase}" lies in the future, which a ledger cannot know.',
            'For entries that are already dated ahead, add the word "future-dated".',
        )
    return phrase
