"""SQL between days and the labels of periods: 2025-03, 2025-Q1, 2025, 2025-W10, FY2025."""

from beanchain.periods import Calendar


def label(day: str, grain: str, calendar: Calendar) -> str:
    """The label of the period that holds a day. Labels of one grain sort by date."""
    return {
        "day": day,
        "week": f"strftime({day}, '%G-W%V')",
        "month": f"strftime({day}, '%Y-%m')",
        "quarter": f"(year({day}) || '-Q' || quarter({day}))",
        "year": f"strftime({day}, '%Y')",
        "fiscal_year": f"('FY' || year({_moved(day, calendar)}))",
    }[grain]


def edge(text: str, which: str, calendar: Calendar) -> str:
    """The "first" or "last" day of a label's period."""
    year = f"make_date({text}[3:]::INTEGER + {int(which == 'last')}, 1, 1)"
    days = calendar.fiscal_year.day - 1 - int(which == "last")
    fiscal = f"({year} - INTERVAL {_lead(calendar)} MONTH)::DATE + ({days})"
    plain = f"label_{which}_day(ltrim({text}, 'FY'))"
    if not _lead(calendar):
        return plain
    return f"CASE WHEN {text} LIKE 'FY%' THEN {fiscal} ELSE {plain} END"


def _moved(day: str, calendar: Calendar) -> str:
    """A day of the calendar year that names this day's fiscal year."""
    late = calendar.fiscal_year.day - 1
    return f"{day}{f' - {late}' if late else ''} + INTERVAL {_lead(calendar)} MONTH"


def _lead(calendar: Calendar) -> int:
    """By how many months the fiscal year runs ahead of the calendar year that names it."""
    fiscal = calendar.fiscal_year
    return 0 if (fiscal.month, fiscal.day) == (1, 1) else 13 - fiscal.month
