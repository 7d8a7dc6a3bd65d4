"""Periods built from others: "since June", "from March to May", "Q1 a year earlier"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from beanchain.errors import Declined
from beanchain.periods import names
from beanchain.periods.atoms import COUNT, END, UNIT, Atom, atoms_at
from beanchain.periods.calendar import DAY, MONTHS_IN, Calendar, Period, shift, shift_end

FUTURE = " including future"
_EDGE = r"(?:the )?(?:very )?(?:(end|close(?= of)|last day)|start|beginning|first day)(?: of |[ -])"
_YEAR_END = r"(?:the )?((?P<unit>year|month|quarter)[ -]end(?: of| in)? )"
_ENDING = (
    rf"(?:the )?(?:{COUNT} )?{UNIT}s? (?:that |which )?"
    r"(?P<edge>ended|ending|beginning|starting|commencing|from|to(?! date)) (?:on |in )?"
)
_WEEK_OF = r"(?:the )?week of "
_TO = r" ?(?:-|\.\.) ?| (?:up )?(?:to|through to|through|thru|until|till|til)(?: and including)? "
_OPENING = r"(?:(?P<between>between) |from |since )?"
_FIRST_DAY_ONLY = r"(?:the )?(\d{1,2})(?:st|nd|rd|th|\.)?"
_EARLIER = rf",? (?:{COUNT}|an?|the) (?:{UNIT}s?|period) (?:earlier|before|prior|ago)"
_PREFIXES = {
    "since": r"(?:ever )?since |(?:starting|beginning)(?: in| on| from| with)? |on or after ",
    "after": r"after |later than ",
    "before": r"before |prior to |earlier than |pre-?",
    "through": r"(?:up )?(?:through|thru|until|till|til)(?: and including)? |on or before "
    r"|up to (?:and including )?|as (?:of|at|on|per) ",
}
_ONWARDS = r" (?:onwards?|forward|and (?:later|after)|on(?=$|[,.?!]))"
_DASHES = str.maketrans("–—−’‘", "---''")


def read_period(phrase: str, calendar: Calendar) -> Period:
    """The days that a whole phrase means.

    A period that is under way stops at today, unless the phrase ends in "including future".
    """
    text = " ".join(phrase.lower().translate(_DASHES).split())
    future = text.endswith(FUTURE)
    text = text.removesuffix(FUTURE).removeprefix("so far ")
    if text == "all dates":
        return Period(None, None if future else calendar.today)
    if future:  # so that "the 20th" of this month is not taken for last year's
        end_of_month = calendar.containing(calendar.today, "month")[1]
        yearless = not re.search(r"\d{4}|today|day|week|[ymq]td|date|tomorrow", text)
        calendar = replace(calendar, today=end_of_month) if yearless else calendar
    found = find_period(text, 0, calendar)
    if found is None or found[1] != len(text):
        raise Declined(
            f'"{phrase}" is not a period that I can read.',
            'Write it like "last month", "2024-Q3", "since June" or "2024-03-01 to 2024-03-15".',
        )
    period = found[0]
    begun = period.start is None or period.start <= calendar.today
    if begun and not future and (period.end is None or period.end > calendar.today):
        cut = "" if period.end is None else "later entries are left out"
        return replace(period, end=calendar.today, note="; ".join(filter(None, (period.note, cut))))
    return period


def find_period(text: str, position: int, calendar: Calendar) -> tuple[Period, int] | None:
    """The longest period that starts at the position of a lower-case text, and where it ends."""
    try:
        found = max(_readings(text, position, calendar), key=lambda pair: pair[1], default=None)
    except (ValueError, OverflowError):
        words = " ".join(text[position:].split()[:4])
        raise Declined(f'There is no such date as in "{words}".', "Check the date.") from None
    if found and found[0].start and found[0].end and found[0].start > found[0].end:
        words = text[position : found[1]]
        raise Declined(f'"{words}" ends before it begins.', "Give the earlier date first.")
    return found


def _at(pattern: str, text: str, position: int, needs: str = "") -> re.Match[str] | None:
    """`needs` spares compiling a long pattern: one of its words is in every match."""
    if needs and not any(word in text for word in needs.split()):
        return None
    return re.compile(pattern).match(text, position)


def _readings(text: str, at: int, calendar: Calendar) -> Iterator[tuple[Period, int]]:
    for period, end in (*_closed(text, at, calendar), *_open_ended(text, at, calendar)):
        yield period, end
        if earlier := _at(_EARLIER + END, text, end, needs="earlier before prior ago"):
            count, unit = names.count(earlier["count"] or "a"), names.UNITS.get(earlier["unit"])
            yield moved_back(period, count, unit, calendar), earlier.end()


def moved_back(period: Period, count: int, unit: str | None, calendar: Calendar) -> Period:
    """With no unit, by so many times its own length."""
    start, end = period.start, min(period.end or calendar.today, calendar.today)
    if unit is None and period.unit:
        unit = period.unit
    elif unit is None and start and start.day == 1 and (end + DAY).day == 1:
        unit, count = "month", count * ((end.year - start.year) * 12 + end.month - start.month + 1)
    elif unit is None:
        unit, count = "day", count * ((end - (start or end)).days + 1)
    return Period(start and shift(start, -count, unit), shift_end(end, -count, unit), period.unit)


def _open_ended(text: str, at: int, calendar: Calendar) -> Iterator[tuple[Period, int]]:
    for kind, pattern in _PREFIXES.items():
        if prefix := _at(f"(?:{pattern})", text, at):
            for inner, end in _closed(text, prefix.end(), calendar):
                assert inner.start and inner.end
                opening = inner.unit == "opening"
                start, last = {
                    "since": (inner.start, None),
                    "after": (inner.end + DAY, None),
                    "before": (None, inner.start - DAY),
                    "through": (None, inner.end - opening * DAY),
                }[kind]
                yield Period(start, last, note=inner.note), end
    since = _at("(?:from )?", text, at)
    for atom, end in _points(text, since.end() if since else at, calendar):
        if onwards := _at(_ONWARDS + END, text, end):
            yield Period(atom.start, None, note=atom.note), onwards.end()


def _closed(text: str, at: int, calendar: Calendar) -> Iterator[tuple[Period, int]]:
    for atom, end in (*_points(text, at, calendar), *_ranges(text, at, calendar)):
        yield Period(atom.start, atom.end, atom.unit, atom.note), end


def _points(text: str, at: int, calendar: Calendar) -> Iterator[tuple[Atom, int]]:
    """An atom, one of its edges, or a span that is counted from it."""
    yield from _longest(text, at, calendar)
    if edge := _at(_EDGE, text, at) or _at(_YEAR_END, text, at):
        bare = _at(r"(?:the )?(year|month|quarter|week)" + END, text, edge.end())
        inners = list(_longest(text, edge.end(), calendar))
        if bare and not inners and not edge[1]:
            inners = [(Atom(*calendar.containing(calendar.today, bare[1])), bare.end())]
        for inner, end in inners:
            owns = text.startswith("'s ", end)  # "the end of this year's best month"
            if edge.groupdict().get("unit", inner.unit) == inner.unit and not owns:
                yield _edge(inner, last=bool(edge[1])), end
    if week := _at(_WEEK_OF, text, at):
        for inner, end in _longest(text, week.end(), calendar):
            if inner.unit == "day":
                yield Atom(*calendar.containing(inner.start, "week"), "week"), end
    span = _at(_ENDING, text, at, needs="ended ending beginning starting commencing from to")
    # "By month to June" has no span in it, and "the 3 months to June" and "the year to June" have.
    is_loose = span and span["edge"] in ("to", "from") and not span["count"]
    if span and (not is_loose or "year to " in span[0]):
        count, unit = names.count(span["count"] or "a"), names.UNITS[span["unit"]]
        for inner, end in _longest(text, span.end(), calendar):
            if span["edge"].startswith(("end", "to")):
                yield Atom(shift(inner.end + DAY, -count, unit), inner.end), end
            else:
                yield Atom(inner.start, shift(inner.start, count, unit) - DAY), end


def _longest(text: str, at: int, calendar: Calendar) -> Iterator[tuple[Atom, int]]:
    if found := next(atoms_at(text, at, calendar), None):
        yield found


def _edge(atom: Atom, last: bool) -> Atom:
    day, in_year = atom.end if last else atom.start, atom.in_year
    return Atom(
        day,
        day,
        "day" if last else "opening",
        atom.note,
        (lambda year: _edge(in_year(year), last)) if in_year else None,
    )


def _ranges(text: str, at: int, calendar: Calendar) -> Iterator[tuple[Atom, int]]:
    opening = _at(_OPENING, text, at)
    assert opening
    to = f"(?:{_TO}| and )" if opening["between"] else f"(?:{_TO})"
    for first, middle in _points(text, opening.end(), calendar):
        if not (link := _at(to, text, middle)):
            continue
        for last, end in _points(text, link.end(), calendar):
            yield _joined(first, last), end
        if now := _at("(?:now|date|(?:the )?present)" + END, text, link.end()):
            yield Atom(first.start, calendar.today, note=first.note), now.end()
        day = _at(rf"{_FIRST_DAY_ONLY}(?:,? (\d{{4}}))?{END}", text, link.end())
        alone = not any(_points(text, link.end(), calendar))
        if day and alone and first.unit == "day":  # "March 1-15, 2025"
            start = first.start.replace(year=int(day[2] or first.start.year))
            yield Atom(start, start.replace(day=int(day[1]))), day.end()
    if day := _at(_FIRST_DAY_ONLY + to, text, opening.end()):  # "1-15 March"
        for last, end in _longest(text, day.end(), calendar):
            if last.unit == "day" and not _at(r"\d+[-/]\d", text, day.end()):
                yield Atom(last.start.replace(day=int(day[1])), last.end), end


def _joined(first: Atom, last: Atom) -> Atom:
    """From one atom to another; the one without a year takes it from the other."""
    if first.in_year and last.in_year and last.unit in MONTHS_IN and first.start > last.end:
        this_year = last.in_year(first.start.year)
        under_way = first.start <= this_year.end and this_year.start.year > last.start.year
        last = this_year if under_way else last
    if first.in_year:
        same = first.in_year(last.end.year)
        first = same if same.start <= last.end else first.in_year(last.end.year - 1)
    elif last.in_year:
        same = last.in_year(first.start.year)
        last = same if same.end >= first.start else last.in_year(first.start.year + 1)
    end: date = last.end
    return Atom(first.start, end, note=first.note or last.note)
