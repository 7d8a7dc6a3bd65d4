"""A filter as a condition on one posting."""

import re

from beanchain.planners.builtin.intent import (
    Accounts,
    AnyOf,
    During,
    Filter,
    Narration,
    Not,
    Numbered,
    OneOf,
    Query,
)
from beanchain.planners.builtin.linking.linker import re2_escape
from beanchain.planners.builtin.terms import Unread
from beanchain.store.expressions import written

# A word this short is inside too many others: "tea" in "steam".
_SHORT_WORD = 4
_OPEN_AT_THE_START = re.compile(
    r"(?i)(through|thru|as|up|until|till?|before|prior|on or before|all dates)\b"
)
_OPEN_AT_THE_END = re.compile(r"(?i)(since|after|starting|ever since|on or after)\b|.* onwards?$")


def condition(selection: Filter) -> str:
    match selection:
        case Accounts(names):
            return f"under(account, {_listed(names)})"
        case Numbered(first, None):
            return f"starts_with(account_number(account), {written(first)})"
        case Numbered(first, last):
            return f"account_number(account)::INTEGER BETWEEN {int(first)} AND {int(last or first)}"
        case Narration(text) if len(text) <= _SHORT_WORD:
            pattern = rf"(?i)(^|\PL){re2_escape(text)}(s|es|ing|ed)?($|\PL)"
            return f"regexp_matches(narration, {written(pattern)})"
        case Narration(text):
            return f"mentions(narration, {written(text)})"
        case During(period):
            return during(period)
        case Not(inner):
            return f"NOT ({condition(inner)})"
        case AnyOf(filters):
            return "(" + " OR ".join(map(condition, filters)) + ")"
        case OneOf():
            return _one_of(selection)
    raise Unread("I cannot join those conditions with an or.", "Ask for each on its own.")


def during(period: str | None) -> str:
    return f"during(date, {written(period or 'all dates')})"


def _one_of(selection: OneOf) -> str:
    column, values = selection.column, selection.values
    if column in ("tags", "links"):
        tests = [f"{written(value)} IN {column}" for value in values] or [f"length({column}) > 0"]
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"
    subject = {"meta": f"meta[{written(selection.key)}]", "weekday": "dayname(date)"}.get(
        column, column
    )
    if not values:
        return f"{subject} IS NOT NULL"
    return (
        f"{subject} = {written(values[0])}"
        if len(values) == 1
        else f"{subject} IN ({_listed(values)})"
    )


def _listed(values: tuple[str, ...]) -> str:
    return ", ".join(map(written, values))


def as_of(query: Query) -> str:
    """The words for all days through the end of the query's period."""
    period = query.period or "today"
    if _OPEN_AT_THE_START.match(period):
        return period
    return "through today" if _OPEN_AT_THE_END.match(period) else f"through {period}"
