"""Dates as people write them. A cell may have several readings; its neighbours settle which."""

import re
import unicodedata
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

from beanchain.tables.words import plain

Order = Literal["dmy", "mdy", "ymd"]
ORDERS: tuple[Order, ...] = ("dmy", "mdy", "ymd")
ORDER_NAMES: dict[Order, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_MONTH_NAMES = (
    "january januar janner janvier enero januari gennaio janeiro ianuarie",
    "february februar fevrier febrero februari febbraio fevereiro februarie",
    "march marz maerz mrz mars marzo maart mrt marco martie",
    "april avril abril aprile aprilie",
    "may mai mayo mei maggio maio maj",
    "june juni juin junio giugno junho iunie",
    "july juli juillet julio luglio julho iulie",
    "august aout agosto augustus augusti agustus",
    "september septembre septiembre setiembre settembre setembro septembrie",
    "october oktober octobre octubre ottobre outubro octombrie",
    "november novembre noviembre novembro noiembrie",
    "december dezember decembre diciembre dicembre dezembro decembrie desember",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, 5, len(name))
    if name[:length] != "jui"
}
_WEEKDAYS = """monday tuesday wednesday thursday friday saturday sunday montag dienstag mittwoch
    donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes
    martes miercoles jueves viernes sabado domingo maandag dinsdag woensdag donderdag vrijdag
    zaterdag zondag"""
_WEEKDAY = frozenset(name[:size] for name in _WEEKDAYS.split() for size in (2, 3, 4, len(name)))
_FILLERS = frozenset(("de", "del", "of", "the", "st", "nd", "rd", "th", "er"))

_TIME = re.compile(
    r"(?:T|,? +(?:at +|um +|- +)?)"
    r"([0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)? ?(?:[ap]\.?m\.?|uhr)?"
    r" ?(?:Z|[A-Z]{3,4})? ?(?:[-+][0-9]{2}:?(?:[0-9]{2})?)?)$",
    re.IGNORECASE,
)
_USUAL = re.compile(r"([0-9]{1,4})([-/.])([0-9]{1,2})\2([0-9]{1,4})")
_NUMERIC = re.compile(
    r"(?:([^\W\d_]+)\.?,? )?([0-9]{1,4}) ?([-/.]) ?([0-9]{1,2}) ?\3 ?([0-9]{1,4})\.?"
)
_OFX_STAMP = re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})[0-9]{6}(?:\.[0-9]+)?\[[^\]]+\]")
_EAST_ASIAN = re.compile(r"([0-9]{4}) ?[年년] ?([0-9]{1,2}) ?[月월] ?([0-9]{1,2}) ?[日일]")
_EAST_ASIAN_WEEKDAY = re.compile(r" ?\([月火水木金土日월화수목금토일]\)")
# Japan counts years from the start of an era, and Taiwan from 1912.
_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "民國": 1911}
_ERA_YEAR = re.compile(rf"^({'|'.join(_ERAS)}) ?([0-9]{{1,3}}|元)(?=[年./])")
_TAIWANESE = re.compile(r"1[01][0-9]/[0-9]{2}/[0-9]{2}")
_IN_TEXT = re.compile(
    r"(?<![0-9.,/])(?:[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}"
    r"|[0-9]{4}[年년] ?[0-9]{1,2}[月월] ?[0-9]{1,2}[日일]"
    r"|[0-9]{1,2}(?:st|nd|rd|th|er)?\.?[ -](?:de )?[^\W\d_]{3,10}\.?[ -](?:de )?(?:[0-9]{2}){1,2}"
    r"|[^\W\d_]{3,10}\.? [0-9]{1,2}(?:st|nd|rd|th)?,? [0-9]{4})(?![0-9])"
)


class Day(NamedTuple):
    """A cell's date under each order of day, month and year. 2025-10-01 is the same under all."""

    dmy: date | None
    mdy: date | None
    ymd: date | None
    dotted: bool = False
    time: str = ""

    def value(self, order: Order) -> date | None:
        return self.dmy if order == "dmy" else self.mdy if order == "mdy" else self.ymd

    @property
    def orders(self) -> set[Order]:
        return {order for order in ORDERS if self.value(order)}


@lru_cache(maxsize=8192)
def read_day(text: str) -> Day | None:
    if usual := _USUAL.fullmatch(text):
        return _from_digits(*usual.groups())
    if not 6 <= len(text) <= 60:
        return None
    if stamp := _OFX_STAMP.fullmatch(text):
        return _certain(_date(*stamp.groups()))
    text = " ".join(unicodedata.normalize("NFKC", text).removeprefix("'").split())
    if not text.isascii():
        text = _EAST_ASIAN_WEEKDAY.sub("", text)
    time = _TIME.search(text)
    day = _numeric(text[: time.start()] if time else text)
    return day._replace(time=time[1].strip()) if day and time else day


@lru_cache(maxsize=8192)
def read_bare_day(text: str) -> Day | None:
    """Also the spellings that pass for a number unless the column is known to hold dates."""
    if not re.fullmatch(r"[0-9]{5}(\.0+)?|[0-9]{6}|[0-9]{8}|[0-9]{14}", text):
        return read_day(text) or _unusual_day(text)
    if len(text) == 6:
        return read_day(f"{text[:2]}/{text[2:4]}/{text[4:]}")
    if text[5:6] in ("", "."):
        serial = int(text[:5])  # a spreadsheet's count of days
        found = date.fromordinal(date(1899, 12, 30).toordinal() + serial)
        return Day(found, found, found) if 1990 <= found.year < 2070 else None
    if text[:2] in ("19", "20") and (day := read_day(f"{text[:4]}-{text[4:6]}-{text[6:8]}")):
        return day
    return read_day(f"{text[:2]}/{text[2:4]}/{text[4:]}") if text[4:6] in ("19", "20") else None


def days_in(text: str) -> tuple[list[Day], str]:
    """The dates inside a text, and the text without them."""
    days: list[Day] = []

    def take(found: re.Match[str]) -> str:
        day = read_day(found.group())
        days.extend([day] if day else [])
        return " " if day else found.group()

    return days, _IN_TEXT.sub(take, text)


def _unusual_day(text: str) -> Day | None:
    """A year of an era; colons; digits followed by a time; a day booked "as of" an earlier one."""
    if re.fullmatch(r"[0-9]{4}:[0-9]{2}:[0-9]{2}", text):
        return read_day(text.replace(":", "-"))
    if _TAIWANESE.fullmatch(text):
        text = f"民國{text}"
    if era := _ERA_YEAR.match(text):
        year = _ERAS[era[1]] + (1 if era[2] == "元" else int(era[2]))
        return read_day(f"{year}{text[era.end() :]}")
    first = re.fullmatch(r"([0-9]{8})[ T][0-9]{2}:[0-9:]+|(\S+) as of \S+", text, re.IGNORECASE)
    return read_bare_day(first[1] or first[2]) if first else None


def _numeric(text: str) -> Day | None:
    if east_asian := _EAST_ASIAN.fullmatch(text):
        return _certain(_date(*east_asian.groups()))
    found = _NUMERIC.fullmatch(text)
    if found is None:
        return _with_month_name(text)
    weekday, first, gap, second, third = found.groups()
    if weekday and plain(weekday) not in _WEEKDAY:
        return None
    if " - " in text and 4 not in (len(first), len(third)):
        return None  # wins, losses and ties
    return _from_digits(first, gap, second, third)


def _from_digits(first: str, gap: str, second: str, third: str) -> Day | None:
    if len(first) == 4:
        return _certain(_date(first, second, third))
    year_first = _date(first, second, third) if len(second) == len(third) == 2 else None
    day = Day(_date(third, second, first), _date(third, first, second), year_first, gap == ".")
    return day if day.dmy or day.mdy or day.ymd else None


def _with_month_name(text: str) -> Day | None:
    words = re.findall(r"[0-9]+|[^\W\d_]+", plain(text))
    if len(words) > 3 and words[0] in _WEEKDAY and any(word in _MONTHS for word in words[1:]):
        del words[0]
    words = [word for word in words if word not in _FILLERS]
    numbers = [word for word in words if word.isascii() and word.isdigit()]
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    if (len(words), len(numbers), len(months)) != (3, 2, 1) or words[2] in _MONTHS:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    if len(year) == 2 and words[0] in _MONTHS and "," not in text:
        return None  # "Aug 11-14" is a span of days
    if len(year) == 2 and re.match(r"\d+ ?[-–/] ?\d", text):
        return None
    return _certain(_date(year, str(months[0]), day))


def _certain(day: date | None) -> Day | None:
    return Day(day, day, day) if day else None


def _date(year: str, month: str, day: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2 or int(month) > 12:
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000  # as POSIX has it
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError:
        return None
