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
        "fiscal_year": f"('FY' || year({day} + INTERVAL {_lead(calendar)} MONTH))",
    }[grain]


def edge(text: str, which: str, calendar: Calendar) -> str:
    """The "first" or "last" day of a label's period."""
    year = f"make_date({text}[3:]::INTEGER + {int(which == 'last')}, 1, 1)"
    fiscal = f"({year} - INTERVAL {_lead(calendar)} MONTH)::DATE - {int(which == 'last')}"
    plain = f"label_{which}_day(ltrim({text}, 'FY'))"
    if not _lead(calendar):
        return plain
    return f"CASE WHEN {text} LIKE 'FY%' THEN {fiscal} ELSE {plain} END"


def _lead(calendar: Calendar) -> int:
    """By how many months the fiscal year runs ahead of the calendar year that names it."""
    return (13 - (calendar.fiscal_year_start or 1)) % 12
