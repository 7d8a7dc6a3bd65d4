"""The check of a standard report. Its period and currency are checked like any node's."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from beanchain.periods import Calendar, read_period
from beanchain.query import statements as s
from beanchain.query.known import Names
from beanchain.query.text import is_one_level
from beanchain.query.tree import Matching, Query
from beanchain.workspace import Workspace

_MOST = 999_999
_FUTURE = " including future"


def looking_ahead(node: Struct, calendar: Calendar) -> Struct:
    """A level stops at today, which leaves nothing to report of a period that has not begun."""
    is_series = isinstance(node, Query) and node.measure.level and not is_one_level(node)
    period: str | None = getattr(node, "period", None)
    if not period or not (is_series or isinstance(node, s.OnOneDay)):
        return node
    start = read_period(period, calendar).start
    if start and start > calendar.today and not period.lower().endswith(_FUTURE):
        return replace(node, period=period + _FUTURE)
    return node


def statement_faults(statement: s.Statement, workspace: Workspace) -> Iterator[tuple[str, str]]:
    """Each is a reason and a hint."""
    for key in ("depth", "times"):
        if not 1 <= getattr(statement, key, 1) <= _MOST:
            yield f'"{key}" is a number from 1 to {_MOST:,}.', "Give another."
    if pattern := getattr(statement, "accounts", ""):
        Names(workspace).checked(Matching(pattern))
    if isinstance(statement, s.SpendingChange) and not _has_a_period_before(statement, workspace):
        yield f'"{statement.period}" has no period before it.', "Give a month, a year or two dates."


def _has_a_period_before(change: s.SpendingChange, workspace: Workspace) -> bool:
    start = read_period(change.period, workspace.calendar).start
    end_before = start and read_period(change.period_before, workspace.calendar).end
    return bool(start and end_before and end_before < start)
