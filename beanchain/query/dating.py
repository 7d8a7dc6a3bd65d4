"""A query's period stays in words. Here it becomes the day of a level, and a part of the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from beanchain.errors import Declined
from beanchain.periods import Calendar, Period, read_period
from beanchain.periods.phrases import FUTURE
from beanchain.query.forms import Form, Reading, Source

_OPEN_AT_THE_START = re.compile(
    r"(?i)(through|thru|as|up|until|till?|before|prior|on or before|all dates)\b"
)
_OPEN_AT_THE_END = re.compile(r"(?i)(since|after|starting|ever since|on or after)\b|.* onwards?$")
_MAY_END_A_PHRASE = re.compile(r"[,;)]| \(| or | and |$")
_DATES = re.compile(r" \(((?:as of |through |from )?\d{4}-\d\d-\d\d[^()]*)\)")
_PLAIN_TO_SEE = re.compile(r"(?i)([a-z]{3,9} |q[1-4] )?\d{4}")  # "2024", "March 2024"
_LONGEST_PHRASE = 120


def as_of(period: str | None) -> str:
    """The words for all days through the end of a period."""
    period = period or "today"
    if _OPEN_AT_THE_START.match(period):
        return period
    return "through today" if _OPEN_AT_THE_END.match(period) else f"through {period}"


def to_its_end(period: str | None, calendar: Calendar) -> str:
    """The words for a period without the cut at today. One with no end still stops there."""
    whole = f"{period}{FUTURE}"
    if period is None or period.lower().endswith(FUTURE):
        return period or "all dates"
    so_far, uncut = read_period(period, calendar), read_period(whole, calendar)
    longer = so_far.start == uncut.start and so_far.end == calendar.today != uncut.end
    return whole if longer and uncut.end else period


def period_before(period: str, against: str) -> str:
    """The words for the "period before" or the "year before" a period."""
    words = period[: -len(FUTURE)] if period.lower().endswith(FUTURE) else period
    return f"{words} the {against}"


@dataclass(eq=False)
class PeriodForm(Form):
    """The words, and in brackets the days that they mean today. A level has only a last day."""

    level: bool = False

    def write(self, value: str | None, calendar: Calendar | None) -> str | None:
        if value is None or calendar is None:
            return value
        period = read_period(value, calendar)
        plain = _PLAIN_TO_SEE.fullmatch(value) and not period.note and not self.level
        days = self._days(value, period, calendar)
        return value if plain or days in (value, f"as of {value}") else f"{value} ({days})"

    def _days(self, words: str, period: Period, calendar: Calendar) -> str:
        end = read_period(as_of(words), calendar).end if self.level else None
        return f"as of {end}" if end else str(period)

    def read(self, source: Source, at: int) -> Iterator[Reading]:
        text, calendar = source.text, source.calendar
        for stop in _MAY_END_A_PHRASE.finditer(text, at, at + _LONGEST_PHRASE):
            words = text[at : stop.start()]
            try:
                period = read_period(words, calendar)
            except Declined:
                continue
            yield words, stop.start()
            if source.past(open_ended := f" ({period})", stop.start()):
                yield words, stop.start() + len(open_ended)
            elif dates := _DATES.match(text, stop.start()):
                if dates[1] != PeriodForm(level=True)._days(words, period, calendar):
                    raise Declined(
                        f'Today, "{words}" is {period}, but the brackets say {dates[1]}.',
                        "Give either the words or the dates.",
                    )
                yield words, dates.end()
