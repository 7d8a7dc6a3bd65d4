"""The periods that have a name of their own: a day, a month, "Q2", "the last 30 days"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache

from beanchain.periods import names
from beanchain.periods.calendar import DAY, DAYS_IN, Calendar, add_months, shift
from beanchain.periods.names import either


@dataclass(frozen=True)
class Atom:
    start: date
    end: date
    unit: str = ""
    note: str = ""
    in_year: "Callable[[int], Atom] | None" = None  # set when the words name no year


Reader = Callable[[re.Match[str], Calendar], Atom]
_RULES: list[tuple[str, list[str], Reader]] = []

MONTH = rf"(?P<month>{either(names.MONTHS)})(?:\.(?= ?[\d'-]))?"
UNIT = rf"(?P<unit>{either(names.UNITS)})"
COUNT = rf"(?P<count>\d{{1,4}}|(?:a )?couple(?: of)?|{either(names.NUMBERS)})"
NTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
LAST = r"(?:last|past|previous|prior|preceding|trailing|most recent|latest|prev)"
_YEAR = (
    r"(?:(?:19|20)\d\d|'\d\d|(?:this|last|next|(?:the )?(?:current|previous|prior)) (?:year|yr))"
)
OF_YEAR = rf"(?:(?:,? (?:of |in |for )?|[-/,]|(?='))(?P<year>{_YEAR}))?"
_FISCAL = "(?:fiscal|financial|tax|accounting)"
_FISCAL_YEAR = (
    rf"(?:(?:fy ?|fiscal |{_FISCAL} year )(?:\d{{2,4}}[/-])?(?P<year>\d{{4}}|'?\d\d)"
    rf"|(?:\d{{4}}[/-])?(?P<ending>\d{{4}}|(?<=[/-])\d\d) {_FISCAL} year)"
)
_SOME_FISCAL_YEAR = (
    rf"(?:{_FISCAL_YEAR}|(?P<which>this|last|current|previous) (?:{_FISCAL} year|fy))"
)
_OF_FISCAL = "fy fiscal financial tax accounting"
_DIGITS = "0 1 2 3 4 5 6 7 8 9"
_BACK = "last past prev prior preceding trailing recent latest"
# Nothing that would make the match the head of a longer word, number or name.
END = r"(?![\w%]|[.,:/]\d)"


def _rule(*patterns: str, needs: str = "") -> Callable[[Reader], Reader]:
    """`needs` lists bits of text, one of which every match holds; see `_rules_for`."""

    def register(reader: Reader) -> Reader:
        _RULES.extend((pattern, needs.split(), reader) for pattern in patterns)
        return reader

    return register


@lru_cache(maxsize=64)
def _rules_for(text: str) -> list[tuple[re.Pattern[str], Reader]]:
    """The rules that can match somewhere in a text. Compiling them all costs 20 ms a command."""
    words = set(re.findall("[a-z]+", text))
    has_month = bool(words & names.MONTHS.keys())
    return [
        (_compiled(pattern), reader)
        for pattern, needs, reader in _RULES
        if (has_month or MONTH not in pattern) and any(bit in text for bit in needs or [""])
    ]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:the )?(?:{pattern}){END}")


def atoms_at(text: str, position: int, calendar: Calendar) -> Iterator[tuple[Atom, int]]:
    """Each reading that starts at the position, longest first, with where it ends.

    Raises ValueError when the longest one names a day that does not exist.
    """
    found = [(m, reader) for rule, reader in _rules_for(text) if (m := rule.match(text, position))]
    for match, reader in sorted(found, key=lambda pair: -pair[0].end()):
        yield reader(match, calendar), match.end()


def _year(text: str, calendar: Calendar) -> int:
    digits = text.lstrip("'")
    if not digits.isdecimal():
        return calendar.today.year + _direction(text)
    if len(digits) > 2:
        return int(digits)
    return 2000 + int(digits) - (100 if 2000 + int(digits) > calendar.today.year + 30 else 0)


def _direction(words: str) -> int:
    if "before last" in words:
        return -2
    return 1 if "next" in words else 0 if "this" in words or "current" in words else -1


def _dated(match: re.Match[str], calendar: Calendar, build: Callable[[int], Atom]) -> Atom:
    """The atom in the year that was named, else the latest one that has begun."""
    groups = match.groupdict()
    if year := groups.get("year"):
        return build(_year(year, calendar))
    which, today = groups.get("which") or "", calendar.today
    if which and (direction := _direction(which)) >= 0:
        now = build(today.year)
        return build(today.year + 1) if direction and now.start <= today else now
    for candidate in range(today.year, today.year - 8, -1):
        try:
            atom = build(candidate)
        except ValueError:  # 29 February
            continue
        if (atom.end < today) if which else (atom.start <= today):
            return Atom(atom.start, atom.end, atom.unit, atom.note, None if which else build)
    raise ValueError(match[0])


def _months(year: int, first: int, count: int, unit: str = "") -> Atom:
    start = date(year, first, 1)
    return Atom(start, add_months(start, count) - DAY, unit)


def _day(day: date, note: str = "") -> Atom:
    return Atom(day, day, "day", note)


def _month_number(match: re.Match[str]) -> int:
    return names.MONTHS.get(match["month"]) or int(match["month"])


def _unit(day: date, unit: str, calendar: Calendar) -> Atom:
    note = str(calendar.fiscal_year) if unit.startswith("fiscal") else ""
    return Atom(*calendar.containing(day, unit), unit, note)


@_rule(
    r"(?P<year>\d{4})[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})",
    r"(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-2]\d|3[01])",
    r"(?P<day>\d{1,2})\. ?(?P<month>\d{1,2})\. ?(?P<year>\d{4}|\d\d)",
    r"(?P<day>\d{1,2})\.(?P<month>\d{1,2})\.",
    rf"{NTH}(?:\.? | of |-)?{MONTH}{OF_YEAR}",
    rf"{NTH}[ -]?{MONTH}[ -]?(?P<year>\d\d)",
    rf"{MONTH} (?:the )?{NTH}{OF_YEAR}",
    needs=_DIGITS,
)
def _date(match: re.Match[str], calendar: Calendar) -> Atom:
    month, day = _month_number(match), int(match["day"])
    return _dated(match, calendar, lambda year: _day(date(year, month, day)))


@_rule(
    r"(?P<a>\d{1,2})/(?P<b>\d{1,2})(?:/(?P<year>\d{4}|\d\d))?",
    r"(?P<a>\d{1,2})-(?P<b>\d{1,2})-(?P<year>\d{4})",
    needs="/ -",
)
def _slashed(match: re.Match[str], calendar: Calendar) -> Atom:
    a, b = int(match["a"]), int(match["b"])
    day_first = a > 12 or (calendar.date_order == "dmy" and b <= 12)
    month, day = (b, a) if day_first else (a, b)
    note = f"{'day' if day_first else 'month'} first" if a != b and max(a, b) <= 12 else ""
    return _dated(match, calendar, lambda year: _day(date(year, month, day), note))


@_rule(
    rf"(?:month of )?{MONTH}{OF_YEAR}",
    rf"(?P<which>this past|this|last|next) {MONTH}",
    rf"(?P<year>(?:this|last) year)'?s {MONTH}",
    rf"{MONTH}-?(?P<year>\d{{4}}|\d\d)",
    rf"(?P<year>(?:19|20)\d\d) {MONTH}",
    r"(?P<year>(?:19|20)\d\d)[-/](?P<month>0[1-9]|1[0-2])",
    r"(?P<month>0?[1-9]|1[0-2])[-/.](?P<year>(?:19|20)\d\d)",
)
def _month(match: re.Match[str], calendar: Calendar) -> Atom:
    return _dated(match, calendar, lambda year: _months(year, _month_number(match), 1, "month"))


@_rule(
    rf"(?P<part>[qh])(?P<nth>[1-4]){OF_YEAR}",
    r"(?P<year>(?:this|last) year)'?s (?P<part>[qh])(?P<nth>[1-4])",
    r"(?P<part>[qh])(?P<nth>[1-4])[ /-]?(?P<year>\d{4}|[1-3]\d)",
    r"(?P<nth>[1-4])(?P<part>[qh]) ?(?P<year>\d{4}|'?\d\d)",
    r"(?P<year>(?:19|20)\d\d)[ /-]?(?P<part>[qh])(?P<nth>[1-4])",
    rf"(?P<nth>{either(names.ORDINALS)}|final)[ -](?P<part>quarter|qtr|half(?:[ -]year)?)"
    rf"(?: of the year)?{OF_YEAR}",
    rf"(?P<nth>last) (?P<part>quarter|half) of (?P<year>{_YEAR})",
    rf"(?P<part>quarter) (?P<nth>[1-4]|one|two|three|four){OF_YEAR}",
    needs="q1 q2 q3 q4 h1 h2 h3 1q 2q 3q 4q 1h 2h quarter qtr half",
)
def _part_of_year(match: re.Match[str], calendar: Calendar) -> Atom:
    before, size = _months_of_part(match)
    unit = "quarter" if size == 3 else "half"
    return _dated(match, calendar, lambda year: _months(year, before + 1, size, unit))


def _months_of_part(match: re.Match[str]) -> tuple[int, int]:
    """How many of the year's months come before a quarter or half, and how many it has."""
    size, word = 3 if match["part"][0] == "q" else 6, match["nth"]
    nth = 12 // size if word in ("last", "final") else names.ORDINALS.get(word) or names.count(word)
    return (nth - 1) * size, size


@_rule(rf"{MONTH}{OF_YEAR} quarter", needs="quarter")
def _quarter_by_month(match: re.Match[str], calendar: Calendar) -> Atom:
    """ "The March quarter" ends in March."""
    first = _month_number(match) - 2
    return _dated(match, calendar, lambda year: _months(year, first, 3, "quarter"))


@_rule(
    rf"(?P<edge>first) {COUNT} (?P<unit>month|quarter)s(?: of the year)?{OF_YEAR}",
    rf"(?P<edge>last|final) {COUNT} (?P<unit>month|quarter)s of (?P<year>{_YEAR})",
    needs="months quarters",
)
def _edge_of_year(match: re.Match[str], calendar: Calendar) -> Atom:
    size = names.count(match["count"]) * (3 if match["unit"] == "quarter" else 1)
    first = 1 if match["edge"] == "first" else 13 - size
    return _dated(match, calendar, lambda year: _months(year, first, size))


@_rule(
    r"(?:calendar year |calendar |year |cy ?|(?:twelve|12) months of )?"
    r"(?P<year>(?:19|20)\d\d|'\d\d)(?: calendar year)?",
    needs="19 20 '",
)
def _whole_year(match: re.Match[str], calendar: Calendar) -> Atom:
    return _months(_year(match["year"], calendar), 1, 12, "year")


@_rule(_FISCAL_YEAR, needs=_OF_FISCAL)
def _fiscal_year(match: re.Match[str], calendar: Calendar) -> Atom:
    if year := match["year"] or match["ending"]:
        return _unit(date(_year(year, calendar), 1, 1), "fiscal_year", calendar)
    day = shift(calendar.today, _direction(match["which"]), "year")
    return _unit(day, "fiscal_year", calendar)


@_rule(r"(?P<first>20[1-9]\d)(?:/|-(?=1[3-9]|[2-9]))(?P<second>\d\d)(?![-/]\d)", needs="/ -")
def _two_years(match: re.Match[str], calendar: Calendar) -> Atom:
    """ "2024/25" is the fiscal year that has a part in each."""
    year = _unit(date(int(match["first"]) + 1, 1, 1), "fiscal_year", calendar)
    if (year.start.year + 1) % 100 != int(match["second"]):
        raise ValueError(match[0])
    return year


@_rule(
    rf"(?P<part>[qh])(?P<nth>[1-4])(?: of | in |[ /-])(?:the )?{_SOME_FISCAL_YEAR}",
    rf"{_FISCAL_YEAR}[ /-]?(?P<part>[qh])(?P<nth>[1-4])",
    rf"(?P<nth>{either(names.ORDINALS)}|final|last) (?P<part>quarter|half) (?:of |in )?(?:the )?"
    + _SOME_FISCAL_YEAR,
    needs=_OF_FISCAL,
)
def _part_of_fiscal_year(match: re.Match[str], calendar: Calendar) -> Atom:
    year, (before, size) = _fiscal_year(match, calendar), _months_of_part(match)
    start = add_months(year.start, before)
    if start > year.end:
        raise ValueError(match[0])
    return Atom(start, add_months(start, size) - DAY, note=year.note)


@_rule(
    r"(?P<year>(?:19|20)\d\d)-?w(?P<week>\d\d)",
    rf"week (?P<week>\d\d?){OF_YEAR}",
    needs="week w0 w1 w2 w3 w4 w5",
)
def _numbered_week(match: re.Match[str], calendar: Calendar) -> Atom:
    def build(year: int) -> Atom:
        return _unit(date.fromisocalendar(year, int(match["week"]), 1), "week", calendar)

    return _dated(match, calendar, build)


@_rule(
    rf"(?P<which>this past|this|current|next|{LAST})(?: full| complete| whole)?"
    rf" {UNIT}(?:s(?= \w|$))?",
    rf"{UNIT} (?P<which>before last|just gone|just ended)",
    needs=f"{_BACK} this current next just",
)
def _relative(match: re.Match[str], calendar: Calendar) -> Atom:
    unit, which = names.UNITS[match["unit"]], match["which"].removeprefix("this past")
    if unit == "fortnight":
        return Atom(calendar.today - 13 * DAY, calendar.today)
    return _unit(shift(calendar.today, _direction(which), unit), unit, calendar)


@_rule(
    rf"{UNIT}[ -]to[ -]date", r"(?:fiscal |f)(?P<unit>ytd)", r"(?P<unit>[ymqw]td)", needs="td date"
)
def _to_date(match: re.Match[str], calendar: Calendar) -> Atom:
    short = {"ytd": "year", "mtd": "month", "qtd": "quarter", "wtd": "week"}
    unit = "fiscal_year" if match[0][0] == "f" else (short | names.UNITS)[match["unit"]]
    whole = _unit(calendar.today, unit, calendar)
    return Atom(whole.start, calendar.today, unit, whole.note)


@_rule(rf"(?:these )?{LAST} {COUNT}(?: full| complete| whole)?[ -]?{UNIT}s?", needs=_BACK)
def _trailing(match: re.Match[str], calendar: Calendar) -> Atom:
    unit, count = names.UNITS[match["unit"]], names.count(match["count"])
    if count == 0:
        raise ValueError(match[0])
    if unit in DAYS_IN:
        return Atom(shift(calendar.today, -count, unit) + DAY, calendar.today)
    current = _unit(calendar.today, unit, calendar)
    return Atom(shift(current.start, -count, unit), current.start - DAY, note=current.note)


@_rule(rf"(?:next|coming) {COUNT} (?P<unit>day|week)s", needs="next coming")
def _coming(match: re.Match[str], calendar: Calendar) -> Atom:
    end = shift(calendar.today, names.count(match["count"]), match["unit"])
    return Atom(calendar.today + DAY, end)


@_rule(rf"(?:{COUNT}|an?) {UNIT}s? (?:ago|back)", needs="ago back")
def _ago(match: re.Match[str], calendar: Calendar) -> Atom:
    unit = names.UNITS[match["unit"]]
    return _unit(shift(calendar.today, -names.count(match["count"] or "a"), unit), unit, calendar)


@_rule(rf"(?P<name>{'|'.join(names.FIXED_DAYS)}){OF_YEAR}", needs="new mas boxing valentine")
def _fixed_day(match: re.Match[str], calendar: Calendar) -> Atom:
    name = next(name for name in names.FIXED_DAYS if re.fullmatch(name, match["name"]))
    return _dated(match, calendar, lambda year: _day(date(year, *names.FIXED_DAYS[name])))


@_rule("today|yesterday|tomorrow|day before yesterday", needs="day tomorrow")
def _near_day(match: re.Match[str], calendar: Calendar) -> Atom:
    offset = {"today": 0, "yesterday": -1, "tomorrow": 1}.get(match[0], -2)
    return _day(calendar.today + offset * DAY)


@_rule(rf"(?:last|this past) (?P<name>{either(names.WEEKDAYS)}|weekend)", needs="day weekend")
def _last_weekday(match: re.Match[str], calendar: Calendar) -> Atom:
    weekday = names.WEEKDAYS.get(match["name"], 7)
    day = calendar.today - ((calendar.today.isoweekday() - weekday - 1) % 7 + 1) * DAY
    return Atom(day - DAY, day) if match["name"] == "weekend" else _day(day)
