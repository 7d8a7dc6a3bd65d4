"""The check of a standard report. Its period and currency are checked like any node's."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from beanchain.periods import Calendar, read_period
from beanchain.periods.phrases import FUTURE
from beanchain.query import statements as s
from beanchain.query.check.known import Names
from beanchain.query.dating import period_before
from beanchain.query.text import is_one_level
from beanchain.query.tree import Matching, Query
from beanchain.workspace import Workspace

_MOST = 999_999


def looking_ahead(node: Struct, calendar: Calendar) -> Struct:
    """A level stops at today, which leaves nothing to report of a period that has not begun."""
    is_series = isinstance(node, Query) and node.measure.level and not is_one_level(node)
    period: str | None = getattr(node, "period", None)
    if not period or not (is_series or isinstance(node, s.OnOneDay)):
        return node
    start = read_period(period, calendar).start
    if start and start > calendar.today and not period.lower().endswith(FUTURE):
        return replace(node, period=period + FUTURE)
    return node


def statement_faults(statement: s.Statement, workspace: Workspace) -> Iterator[tuple[str, str]]:
    """Each is a reason and a hint."""
    for key in ("depth", "times"):
        if not 1 <= getattr(statement, key, 1) <= _MOST:
            yield f'"{key}" is a number from 1 to {_MOST:,}.', "Give another."
    if pattern := getattr(statement, "accounts", ""):
        Names(workspace).checked(Matching(pattern))
    if isinstance(statement, s.SpendingChange):
        yield from _lacks_a_period_before(statement.period, statement.period_before, workspace)
    if isinstance(statement, s.Periodic):
        yield from _of_columns(statement, workspace)


def _of_columns(statement: s.Periodic, workspace: Workspace) -> Iterator[tuple[str, str]]:
    by, against = statement.by, statement.against
    listed_by = "month" if isinstance(statement, s.IncomeStatement) else "none"
    if statement.layout == "list" and (by, against) != (listed_by, "none"):
        yield "A list has columns of its own.", 'Set layout to "tree", or leave out "as a list".'
    if against == "none":
        return
    if against == "budget":
        if not isinstance(statement, s.IncomeStatement) or not statement.period:
            yield "A budget is for income and expenses in a period.", "Ask for an income statement."
        return
    if isinstance(statement, s.BalanceSheet):
        if by != "none":
            reason = f"A balance sheet by {by} shows each {by} beside the one before it."
            yield reason, f'Leave out "against the {against}".'
        return
    period = statement.period or "all dates"
    yield from _lacks_a_period_before(period, period_before(period, against), workspace)


def _lacks_a_period_before(
    period: str, before: str, workspace: Workspace
) -> Iterator[tuple[str, str]]:
    start = read_period(period, workspace.calendar).start
    earlier = read_period(before, workspace.calendar) if start else None
    if not (start and earlier and earlier.end):
        yield f'"{period}" has no period before it.', "Give a month, a year or two dates."
    elif earlier.end >= start:
        yield f'"{period}" overlaps the period before it.', "Give a shorter one."
