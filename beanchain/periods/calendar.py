"""Days, weeks, months, quarters and years, counted from a given today."""

from calendar import month_name, monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

Grain = Literal["day", "week", "month", "quarter", "year", "fiscal_year"]
DAY = timedelta(days=1)
MONTHS_IN = {
    "month": 1,
    "quarter": 3,
    "half": 6,
    "year": 12,
    "fiscal_year": 12,
    "fiscal_quarter": 3,
}
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}


@dataclass(frozen=True)
class Period:
    """A run of days with both ends included. None is an open end."""

    start: date | None
    end: date | None
    unit: str = ""  # "month" for one calendar month, and so on; empty for any other run
    note: str = ""  # what had to be assumed to find the days

    @property
    def is_a_stretch(self) -> bool:
        """As against one day, or all that lies before one."""
        return self.start not in (None, self.end)

    def __str__(self) -> str:
        if self.start is None:
            return "all dates" if self.end is None else f"through {self.end}"
        if self.end is None:
            return f"from {self.start} on"
        return str(self.start) if self.start == self.end else f"{self.start} to {self.end}"


@dataclass(frozen=True)
class FiscalYear:
    """The day on which it starts. It is named for the year in which it ends."""

    month: int = 1
    day: int = 1
    source: str = ""  # what says so; empty if nothing does

    @classmethod
    def starting(cls, start: int | str, source: str) -> "FiscalYear":
        """From a month's number, or from MM-DD."""
        month, _, day = str(start).partition("-")
        return cls(int(month), int(day or 1), source)

    @property
    def start(self) -> int | str:
        """The reverse of `starting`."""
        return self.month if self.day == 1 else f"{self.month:02}-{self.day:02}"

    def __str__(self) -> str:
        if not self.source:
            return "the calendar year, since no fiscal_year_start is set"
        return f"the fiscal year starts on {self.day} {month_name[self.month]}, by {self.source}"


@dataclass(frozen=True)
class Calendar:
    today: date
    fiscal_year: FiscalYear = FiscalYear()
    date_order: Literal["mdy", "dmy"] = "mdy"

    def containing(self, day: date, unit: str) -> tuple[date, date]:
        """The first and last day of the calendar unit that holds the day."""
        if unit in DAYS_IN:
            first = day if unit == "day" else day - day.weekday() * DAY
            return first, first + (DAYS_IN[unit] - 1) * DAY
        opening = self.fiscal_year if unit.startswith("fiscal") else FiscalYear()
        late = (opening.day - 1) * DAY
        month = (day - late).replace(day=1)
        first = add_months(month, -((month.month - opening.month) % MONTHS_IN[unit]))
        return first + late, add_months(first, MONTHS_IN[unit]) + late - DAY


def add_months(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def shift(day: date, count: int, unit: str) -> date:
    if unit in DAYS_IN:
        return day + count * DAYS_IN[unit] * DAY
    return add_months(day, count * MONTHS_IN[unit])


def shift_end(day: date, count: int, unit: str) -> date:
    """Move a last day, so that the end of a month stays the end of a month."""
    return shift(day + DAY, count, unit) - DAY
