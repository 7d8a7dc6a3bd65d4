"""The same dates and numbers, written another way."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from random import Random

from beanchain.evaluate.variants.books import Books
from beanchain.evaluate.variants.change import Change, of_question
from beanchain.evaluate.variants.sheet import Sheet
from beanchain.evaluate.variants.words import MONTH, MONTHS

_ORDINALS = ("first", "second", "third", "fourth")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_YEAR, _DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NUMBERED = r"(?P<month>0?[1-9]|1[012])"
_COUNTS = r"(?= (?:days|weeks|months|quarters|years|times|largest|biggest|priciest))"
Speller = Callable[[re.Match[str]], Iterable[str]]


def _month(found: re.Match[str]) -> int:
    given = found["month"]
    return int(given) if given.isdigit() else [m[:3] for m in MONTHS].index(given[:3].title()) + 1


def _days(found: re.Match[str]) -> list[str]:
    year, month, day = found["year"], _month(found), int(found["day"])
    name, ending = MONTHS[month - 1], {1: "st", 2: "nd", 3: "rd"}.get(day % 20 % 10, "th")
    return [
        f"{year}-{month:02}-{day:02}",
        f"{day:02}.{month:02}.{year}",
        f"{day} {name} {year}",
        f"{name} {day}, {year}",
        f"{name[:3]} {day}{'th' if 10 < day < 20 else ending} {year}",
    ]


def _months(found: re.Match[str]) -> list[str]:
    year, month = found["year"], _month(found)
    name = MONTHS[month - 1]
    return [f"{year}-{month:02}", f"{month:02}/{year}", f"{name[:3]} '{year[2:]}", f"{name} {year}"]


def _month_names(found: re.Match[str]) -> list[str]:
    return [MONTHS[_month(found) - 1], MONTHS[_month(found) - 1][:3]]


def _quarters(found: re.Match[str]) -> list[str]:
    year, quarter = found["year"], int(found["quarter"])
    spelled = f"the {_ORDINALS[quarter - 1]} quarter"
    if not year:
        return [spelled, f"quarter {quarter}"]
    return [f"{year}-Q{quarter}", f"Q{quarter} '{year[2:]}", f"{spelled} of {year}"]


def _dollars(found: re.Match[str]) -> list[str]:
    number = int(found[1].replace(",", ""))
    short = [] if number % 1000 else [f"${number // 1000}k"]
    return [f"{number} dollars", f"USD {number:,}", f"${number:,}.00", *short]


# Only the first rule that fits is used: a later one would take a part of what it matches.
_DATES: list[tuple[str, Speller]] = [
    (rf"{_YEAR}-{_NUMBERED}-{_DAY}", _days),
    (rf"{_DAY}\.{_NUMBERED}\.{_YEAR}", _days),
    (rf"{_NUMBERED}/{_DAY}/{_YEAR}", _days),
    (rf"{_DAY} (?P<month>{MONTH}) {_YEAR}", _days),
    (rf"(?P<month>{MONTH}) {_DAY},? {_YEAR}", _days),
    (rf"(?<!to )(?P<month>{MONTH}) {_YEAR}", _months),
    (rf"{_YEAR}-{_NUMBERED}", _months),
    (rf"{_NUMBERED}/{_YEAR}", _months),
    (rf"Q(?P<quarter>[1-4])(?:[ /]{_YEAR})?(?! ['\d])", _quarters),
    (rf"(?P<month>(?!may){MONTH})", _month_names),
    (
        rf"(?:(?<=\bin )|(?<=\bfor )|(?<=\bof )){_YEAR}",
        lambda m: [f"'{m[0][2:]}", f"the year {m[0]}"],
    ),
]
_FIGURES: list[tuple[str, Speller]] = [
    (r"\$(\d+(?:,\d{3})*)(?![.,]\d)", _dollars),
    (r"([A-Z]{3}) (\d+),(\d{3})", lambda m: [f"{m[2]}{m[3]} {m[1]}", f"{m[1]} {m[2]},{m[3]}.00"]),
    (r"(?<=[a-z]{2}er )(\d+)k", lambda m: [f"{m[1]},000", f"{m[1]}000", f"{m[1]} thousand"]),
    (rf"(?<=top )\d|(?:\d|1[012]){_COUNTS}", lambda m: [_NUMBERS[int(m[0])]]),
    (rf"(?:{'|'.join(_NUMBERS)}){_COUNTS}", lambda m: [str(_NUMBERS.index(m[0].lower()))]),
]


def dates(books: Books, chance: Random) -> Change:
    def sheet(old: Sheet, chance: Random) -> Sheet:
        form = chance.choice(["%Y-%m-%d", "%d.%m.%y", "%d %b %Y", "%b %d, %Y", "%Y/%m/%d"])

        def write(day: date) -> str:
            return day.strftime(form.replace("%b", MONTHS[day.month - 1][:3]))

        return old.with_dates(write)

    return Change(case=_respelling(_DATES).case, sheet=sheet)


def numbers(books: Books, chance: Random) -> Change:
    def sheet(old: Sheet, chance: Random) -> Sheet | None:
        point, group = chance.choice([(".", ","), (",", "."), (",", " "), (".", "'")])
        negative = chance.choice(["-{}", "({})", "{}-"])

        def write(amount: Decimal, mark: str) -> str:
            digits = f"{abs(amount):,}".translate({ord("."): point, ord(","): group})
            return negative.format(digits) if amount < 0 else digits

        return old.with_amounts(write)

    return Change(case=_respelling(_FIGURES).case, sheet=sheet)


def _respelling(rules: list[tuple[str, Speller]]) -> Change:
    def reword(question: str, chance: Random) -> str:
        def other(spellings: Iterable[str], old: str) -> str:
            return chance.choice([s for s in spellings if s.lower() != old.lower()] or [old])

        for pattern, spell in rules:
            alone = re.compile(rf"(?<![\w#^/.-])(?:{pattern})(?![\w/'’-])", re.IGNORECASE)
            for found in reversed(matches := list(alone.finditer(question))):
                new = other(spell(found), found[0])
                if question[: found.start()].lower().endswith("the "):
                    new = new.removeprefix("the ")
                question = question[: found.start()] + new + question[found.end() :]
            if matches:
                break
        return question

    plain = of_question(reword).case
    assert plain
    return Change(case=lambda case, chance: case if case.account else plain(case, chance))
