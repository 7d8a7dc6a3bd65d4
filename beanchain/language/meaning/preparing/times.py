"""Words of time that are no period by themselves."""

import re
from datetime import timedelta

from msgspec.structs import replace

from beanchain.books.words import stems
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.en.periods import LAST_DAYS
from beanchain.language.meaning.preparing.settling import settles
from beanchain.language.meaning.times import ends_of
from beanchain.language.senses import (
    Ask,
    Change,
    Cue,
    Extreme,
    Join,
    Prep,
    Previous,
    Role,
    Since,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Term, unfit
from beanchain.query.dating import to_its_end
from beanchain.query.tree import Around, Event


@settles(Cue.TOPIC)
def _since_an_event(clause: Clause, term: Term, context: Context) -> None:
    if isinstance(term.filter, Around) and (since := clause.follows(term, Since)):
        around = replace(term.filter, relation=since.sense.value)
        clause.remove(since)
        for sort in (t for t in clause.had(Cue.TOPIC) if t.value == "event_type"):
            if isinstance(around.day, Event) and sort.words == stems(around.day.name):
                clause.remove(sort)
        clause.swap(term, replace(term.meaning(Cue.FILTER), filter=around))


@settles(Extreme.EARLIEST, Cue.PERIOD)
def _some_days_of(clause: Clause, term: Term, context: Context) -> None:
    """ "The first 10 days of May" is one period, and so is "the last 10 days of May"."""
    parts, count = [term], 0
    if last_days := re.fullmatch(LAST_DAYS, term.value, re.I):
        count = int(last_days[1])
    elif term.is_a(Extreme.EARLIEST) and (number := clause.precedes(term, Cue.NUMBER)):
        if unit := clause.precedes(number, Unit.DAY):
            parts, count = [term, number, unit], int(number.number or 0)
    elif term.is_a(Extreme.EARLIEST) and (unit := clause.precedes(term, Unit.WEEK)):
        parts, count = [term, unit], 7
    period = clause.precedes(parts[-1], Cue.PERIOD)
    if not (count and period and period.prep is Prep.OF):
        return
    whole = context.days(to_its_end(period.value, context.calendar))
    if not whole.start or not whole.end or count > (whole.end - whole.start).days:
        unfit(term)
    length = timedelta(count - 1)
    start = whole.end - length if last_days else whole.start
    for part in parts:
        clause.remove(part)
    clause.swap(period, replace(period, value=f"{start} to {start + length}"))


@settles(Cue.LIFELONG)
def _over_the_years(clause: Clause, term: Term, context: Context) -> None:
    summed = clause.had(Ask.AMOUNT, Stat.TOTAL, Stat.COUNT, Extreme)
    yearly = replace(term.meaning(Unit.YEAR), role=Role.LY)
    clause.swap(term, term.meaning(Cue.EVER) if summed else yearly)


@settles(Previous.YEAR)
def _year_on_year(clause: Clause, term: Term, context: Context) -> None:
    if term.says(wordings.YEAR_ON_YEAR) and not clause.had(Cue.PERIOD):
        clause.swap(term, replace(term.meaning(Unit.YEAR), role=Role.LY))


@settles(State.DEARER)
def _dearer_over_time(clause: Clause, term: Term, context: Context) -> None:
    """What got dearer "from 2023 to 2024" cost more in all, whatever its single prices did."""
    periods = clause.had(Cue.PERIOD)
    if len(periods) > 1 or clause.had(Cue.THAN) or any(ends_of(t, context) for t in periods):
        clause.swap(term, term.meaning(Change.UP))


@settles(Previous)
def _before_now(clause: Clause, term: Term, context: Context) -> None:
    """With no period to go back from, "this time last year" goes back from today."""
    grain = next((grain for grain in wordings.GRAINS if grain in term.words), None)
    if (
        term.is_a(Previous.YEAR)
        and not clause.had(Cue.PERIOD)
        and term.says(wordings.THE_SAME_TIME)
    ):
        level = clause.had(Verb.BALANCE, Verb.OWED, Verb.NET_WORTH, Verb.WORTH, Verb.HELD)
        if (grain or level) and not clause.had(Cue.LIKEWISE, Join) and clause.had(Verb, Cue.NAME):
            now = f"this {grain}" if grain else "today"
            clause.swap(term, replace(term, sense=Cue.PERIOD, value=f"{now}, a year earlier"))
