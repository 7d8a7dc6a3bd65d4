"""The period of one query, from however many period terms it has."""

import re

from msgspec.structs import replace

from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.en import periods as english
from beanchain.language.meaning.names import GROUPING
from beanchain.language.senses import Cue, Join, Mark, Prep, Since, Stat, State
from beanchain.language.terms import Clause, Term, among, unfit
from beanchain.periods.phrases import FUTURE
from beanchain.query.tree import AnyOf, During, Filter


def dated(term: Term, phrase: str, context: Context) -> Term:
    context.days(phrase)  # it must be one
    return replace(term, sense=Cue.PERIOD, value=phrase)


def in_year_of(term: Term, other: Term, context: Context) -> Term:
    """ "March" beside "April 2023" is March 2023."""
    if re.fullmatch(english.THIS_PART_OF_A_YEAR, term.value, re.I):
        last_year = other.value.lower() == english.LAST_YEAR and term.touches(other)
        return dated(term, f"{term.value}, a year earlier", context) if last_year else term
    year = re.search(english.YEAR, other.value, re.I)
    if re.search(english.NAMES_A_YEAR, term.value, re.I) or not year:
        return term
    quarter = re.fullmatch(english.QUARTER_BY_ITS_MONTH, term.value, re.I)
    phrase = f"the {quarter[1]} {year[0]} quarter" if quarter else f"{term.value} {year[0]}"
    try:
        return dated(term, phrase, context)
    except Declined:
        return term


def ends_of(term: Term, context: Context) -> list[Term]:
    """The two periods in "from Q1 to Q2", where a change is asked for."""
    if not (match := re.fullmatch(english.RANGE, term.value, re.I)):
        return []
    try:
        first, last = (dated(term, phrase, context) for phrase in match.groups())
    except Declined:
        return []
    last = replace(last, start=last.start + 1)
    return [in_year_of(first, last, context), in_year_of(last, first, context)]


def ended_by(term: Term, context: Context) -> str | None:
    """The period in "the end of 2024". A balance stands on its last day, but little flows on it."""
    found = re.fullmatch(english.THE_END_OF, term.value, re.I)
    if not found or context.days(term.value).unit != "day":
        return None
    return None if context.days(found[1]).unit == "day" else found[1]


def join_years(clause: Clause, context: Context) -> None:
    """Give a year that stands apart ("In 2023, how much in March?") to the periods without one."""
    periods = clause.free(Cue.PERIOD)
    for term in periods[1:]:  # "in 2024, except at X in May" may leave out just X's May
        if (cue := clause.follows(term, Cue.NOT)) and periods[0].start < cue.start:
            unfit(term)
    years = [term for term in periods if context.days(term.value).unit == "year"]
    if len(years) == 1:
        moved = {t: in_year_of(t, years[0], context) for t in periods if t is not years[0]}
        changed = {old: new for old, new in moved.items() if new is not old}
        for old, new in changed.items():
            clause.swap(old, new)
        if changed:
            clause.remove(years[0])
    elif len(periods) == 2:
        first, last = periods
        clause.swap(first, in_year_of(first, last, context))
        clause.swap(last, in_year_of(last, first, context))
    for negation in clause.free(Cue.NOT) if periods else ():
        inner = (
            in_year_of(t, periods[0], context) if t.is_a(Cue.PERIOD) else t for t in negation.inner
        )
        clause.swap(negation, replace(negation, inner=tuple(inner)))


def read_period(clause: Clause, context: Context, level: bool) -> tuple[str | None, list[Filter]]:
    """The query's period in words, and filters for any further ones."""
    said = [_bounded(term, clause, context) for term in clause.take(Cue.PERIOD)]
    periods = list({str(context.days(term.value)): term for term in said}.values())
    if len(periods) > 1:
        periods = [term for term in periods if term.value.lower() != english.TODAY]
    filters: list[Filter] = []
    phrase = periods[0].value if periods else None
    if len(periods) > 1:
        if level:
            unfit(*periods)
        phrase = _combined(periods, clause, filters, context)
    if phrase and level and re.fullmatch(english.AGO, phrase, re.I):  # that same day
        phrase = f"{english.TODAY}, {phrase}"
    if phrase and level and re.match(english.AFTER, phrase, re.I) and not clause.playing(*GROUPING):
        unfit(*periods)  # it has no last day to stand on
    if phrase and not level and context.days(phrase).unit == "opening":
        unfit(*periods)  # nothing flows "at the start of" a year
    if phrase and not level and re.match(english.BARE_END, phrase, re.I):
        unfit(*periods)  # "did we end 2025 in profit" is not about its last day
    if phrase and not level and (whole := ended_by(periods[0], context)):
        phrase = (whole, phrase)[context.settle(phrase, [f"all of {whole}", "its last day"])]
    in_rows = clause.playing(*GROUPING) or clause.had(Stat.TREND)
    if phrase and in_rows and (opened := re.fullmatch(english.OPEN_START, phrase, re.I)):
        phrase = opened[1] if context.days(opened[1]).unit == "year" else phrase
    return _ahead(phrase, clause, context), filters


def _bounded(term: Term, clause: Clause, context: Context) -> Term:
    """ "By March" and "to March" take in all that came before."""
    cue = clause.follows(term, Since.SINCE, Since.AFTER, Since.BEFORE, Since.UNTIL)
    relation = cue.sense.value if cue else None
    if not cue and term.prep in (Prep.BY, Prep.TO):
        relation = Since.UNTIL.value
    if not cue and term.prep is Prep.FROM and context.days(term.value).unit == "opening":
        relation = Since.SINCE.value
    if relation is None or context.days(term.value).start is None:
        return term
    clause.use(cue)
    try:
        return dated(term, f"{relation} {term.value}", context)
    except Declined:
        unfit(term)


def _combined(periods: list[Term], clause: Clause, filters: list[Filter], context: Context) -> str:
    days = [context.days(term.value) for term in periods]
    joints = [t for t in clause.terms if periods[0].start < t.start < periods[-1].start]
    listed = among(joints, Join.AND, Join.OR) and len(among(joints, Join, Mark)) >= len(periods) - 1
    if listed and all(period.start for period in days):
        clause.use(*among(joints, Join.OR))
        context.note(" and ".join(term.text for term in periods) + " are added together")
        filters.append(AnyOf(tuple(During(term.value) for term in periods)))
        return f"{min(str(d.start) for d in days)} to {max(str(d.end) for d in days)}"
    # "In 2024, after March" is one period. "Last quarter, May to July" is a contradiction.
    open_ended = any(re.match(english.OPEN_ENDED, term.value, re.I) for term in periods)
    if len(periods) > 2 or (all(period.start for period in days) and not open_ended):
        unfit(*periods)
    filters.append(During(periods[1].value))
    return periods[0].value


def _ahead(phrase: str | None, clause: Clause, context: Context) -> str | None:
    """Days after today count only when the question says that it wants entries dated ahead."""
    for cue in clause.free(Cue.NOT, Cue.INCLUDING):
        if among(cue.inner, State.FUTURE):
            clause.use(cue)
            return phrase if cue.is_a(Cue.NOT) else f"{phrase or 'all dates'}{FUTURE}"
    if clause.take(State.FUTURE):
        return f"{phrase or 'after today'}{FUTURE}"
    start = context.days(phrase).start if phrase else None
    if start and start > context.calendar.today:
        raise Declined(
            f'"{phrase}" lies in the future, which a ledger cannot know.',
            'For entries that are already dated ahead, add the word "future-dated".',
        )
    return phrase
