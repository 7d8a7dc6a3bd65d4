"""The English names of months, weekdays, units and small numbers, and patterns for them."""

from collections.abc import Iterable


def _numbered(lines: str) -> dict[str, int]:
    return {name: n for n, line in enumerate(lines.split(","), 1) for name in line.split()}


def either(names: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(names, key=len, reverse=True)) + ")"


MONTHS = _numbered(
    "january jan, february feb, march mar, april apr, may, june jun, july jul, august aug,"
    "september sept sep, october oct, november nov, december dec"
)
WEEKDAYS = _numbered("monday, tuesday, wednesday, thursday, friday, saturday, sunday")
ORDINALS = _numbered("first 1st, second 2nd, third 3rd, fourth 4th")
NUMBERS = _numbered(
    "one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve dozen, thirteen,"
    "fourteen, fifteen, sixteen, seventeen, eighteen, nineteen, twenty"
) | {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
UNITS = {
    name: unit
    for unit, names in {
        "day": "day",
        "week": "week|wk",
        "fortnight": "fortnight",
        "month": "month|mo|mth|mnth|calendar month",
        "quarter": "quarter|qtr|calendar quarter",
        "half": "half year|half-year",
        "year": "year|yr|calendar year",
        "fiscal_year": "fiscal year|financial year|business year|tax year|fiscal|fy",
        "fiscal_quarter": "fiscal quarter|financial quarter",
    }.items()
    for name in names.split("|")
}
UNITS["calendar week"] = "week"
# As a pattern, a month and a day. "Christmas" alone is a season, and often the name of a tag.
FIXED_DAYS = {
    "new year(?:'?s)? eve": (12, 31),
    "new year(?:'?s)?(?: day)?": (1, 1),
    "valentine'?s day": (2, 14),
    "(?:christmas|xmas) eve": (12, 24),
    "(?:christmas|xmas) day": (12, 25),
    "boxing day": (12, 26),
}


def count(text: str) -> int:
    """The number in "3", "three", "a" or "a couple of"."""
    if text.isdecimal():
        return int(text)
    return 2 if "couple" in text else NUMBERS.get(text, 1)
