"""Each kind of question as steps, up to the table that is the answer."""

from dataclasses import dataclass

from msgspec.structs import replace

from beanchain.chain import Claim
from beanchain.errors import Declined
from beanchain.ops import GroupBy, Pivot, SortBy, SortKey
from beanchain.query import tree as q
from beanchain.query.dimensions import ITEM, PAYEE, TRANSACTION, By, Dimension
from beanchain.query.insights import Insight
from beanchain.query.lowering import special
from beanchain.query.lowering.bench import Bench, Steps, choose, keep, total
from beanchain.query.lowering.budgets import budget_steps
from beanchain.query.lowering.combining import comparison_steps, share_steps
from beanchain.query.lowering.conditions import is_among
from beanchain.query.lowering.insights import insight_steps
from beanchain.query.lowering.investing import investing_steps
from beanchain.query.lowering.money import rounded
from beanchain.query.lowering.outline import keys_in
from beanchain.query.lowering.queries import query_steps
from beanchain.query.lowering.statements import statement_steps
from beanchain.query.lowering.thresholds import against_numbers, tested_in
from beanchain.query.lowering.upkeep import upkeep_steps
from beanchain.query.statements import Statement
from beanchain.store import Table, quote
from beanchain.store.expressions import written
from beanchain.workspace import Workspace

_WORKING = ("txn_id", "rate")  # columns that steps need and a reader does not
_TESTED = "percent ratio difference remaining budget gain net total amount count price days".split()
_MOST_COLUMNS = 40
_MOST_ROWS_FOR_A_VERDICT = 24


@dataclass(frozen=True)
class Ending:
    claim: Claim | None = None
    zero_if_empty: bool = False


def answer_steps(asked: q.Question, bench: Bench) -> Steps[Ending]:
    if isinstance(asked, q.Verdict):
        bench.claim = True
        return Ending((yield from _verdict(asked, bench)), _is_zero_if_empty(asked))
    table = yield from _figure(asked, bench)
    table = yield from rounded(table, bench)
    if not isinstance(asked, q.Query):
        yield from _tidied(table)
        return Ending()
    yield from _tidied((yield from _laid_out(table, asked, bench)))
    listed = {TRANSACTION, ITEM} & set(asked.groups)
    series = asked.measure.level and any(group.is_time for group in asked.groups)
    return Ending(zero_if_empty=not (listed or series or asked.rank or asked.having))


def inner_steps(figure: q.Query | q.Comparison, bench: Bench) -> Steps[Table]:
    """An inner question only picks rows, so its conversions leave the answer exact."""
    inexact = bench.inexact
    table = yield from _figure(figure, bench)
    bench.inexact = inexact
    return table


def _figure(
    figure: q.Figure, bench: Bench, single: bool = False, tested: bool = False
) -> Steps[Table]:
    if isinstance(figure, Statement):
        return (yield from statement_steps(figure, bench))
    if isinstance(figure, q.Investing):
        return (yield from investing_steps(figure, bench))
    if isinstance(figure, q.Upkeep):
        return (yield from upkeep_steps(figure, bench))
    if isinstance(figure, Insight):
        return (yield from insight_steps(figure, bench))
    match figure:
        case q.Budget():
            return (yield from budget_steps(figure, bench))
        case q.Query():
            return (
                yield from query_steps(figure, bench, single, filled=tested and not figure.rank)
            )
        case q.Comparison():
            return (yield from comparison_steps(figure, bench, single))
        case q.Share():
            return (yield from share_steps(figure, bench))
    return (yield from special.steps(figure, bench))


def _laid_out(table: Table, query: q.Query, bench: Bench) -> Steps[Table]:
    if query.pivot and table.row_count:
        across = next((g for g in reversed(query.groups) if g.is_time), query.groups[-1])
        if len(bench.distinct(table, quote(across.column))) <= _MOST_COLUMNS:
            down = keys_in(group for group in query.groups if group != across)
            value = "cumulative" if query.running else query.value
            return (yield Pivot(down, across.column, value, source=table.name))
        bench.note(f"over {_MOST_COLUMNS} columns are too many for a table, so these are rows")
    return table


def _tidied(table: Table) -> Steps[Table]:
    if set(_WORKING) & set(table.names):
        return (yield choose(table, *(name for name in table.names if name not in _WORKING)))
    return table


def _verdict(verdict: q.Verdict, bench: Bench) -> Steps[Claim]:
    figure, tests = verdict.figure, verdict.tests
    if currency := tested_in(tests, bench):
        figure = _in_currency(figure, currency)
    table = yield from _figure(figure, bench, verdict.in_one_currency, tested=bool(tests))
    if not tests and isinstance(figure, q.Query) and not verdict.is_one_of:
        if figure.tally or not (figure.having or TRANSACTION in figure.groups):
            table = yield from bench.only(table, f"{figure.value} <> 0")
    table = yield from rounded(table, bench)
    if verdict.is_one_of:
        assert isinstance(figure, q.Query)
        where = row_test(verdict.is_one_of, figure.groups[0], bench.workspace)
        yield from _tidied(table)
        return Claim(verdict.rows, where)
    table = yield from _tidied(table)
    if not tests:
        return Claim(verdict.rows)
    if not (value := next((name for name in _TESTED if name in table.names), "")):
        raise Declined("I cannot test that figure.", "Ask for the figure itself.")
    where = against_numbers(value, tests)
    if not table.row_count and isinstance(figure, q.Query) and not figure.groups:
        yield GroupBy(["currency"], [total("amount")], source=table.name)
    elif table.row_count > _MOST_ROWS_FOR_A_VERDICT:  # show the rows that decide it
        decisive = where if verdict.rows in ("any", "none") else f"NOT ({where})"
        if bench.has_rows(table, decisive):
            yield keep(table, decisive)
        else:
            nearest_first = tests[0].operator.startswith(">") == (verdict.rows in ("any", "none"))
            yield SortBy([SortKey(value, nearest_first)], 1, source=table.name)
    return Claim(verdict.rows, where)


def _in_currency(figure: q.Figure, currency: str) -> q.Figure:
    if isinstance(figure, q.Query) and not figure.counts:
        return replace(figure, currency=currency)
    if isinstance(figure, q.Comparison) and not figure.sides[0].counts:
        return replace(figure, sides=tuple(replace(s, currency=currency) for s in figure.sides))
    return figure  # a price, which the check has found to be in that currency


def _is_zero_if_empty(verdict: q.Verdict) -> bool:
    """Whether no rows mean a figure of zero, which may pass a test such as "under 100"."""
    match verdict.figure:
        case q.Query() as query if verdict.tests:
            return not (query.groups or query.having)
        case q.Comparison(sides, outcome, False, None) if verdict.tests:
            return outcome != "ratio" and not sides[0].groups
    return False


def row_test(found: q.Filter, dimension: Dimension, workspace: Workspace) -> str:
    """A test of a ranking's label."""
    name = quote(dimension.column)
    match found:
        case q.During(period) if dimension.is_time:
            ends = (f"first_day({name})", f"least(last_day({name}), today())")
            return " AND ".join(f"during({end}, {written(period)})" for end in ends)
        case q.Accounts(names) if dimension.by in (By.CATEGORY, By.ACCOUNT):
            return f"under({name}, {', '.join(map(written, names))})"
        case q.OneOf("merchant", values) if values and dimension == PAYEE:
            return is_among(name, values)
        case q.OneOf("merchant", values) if values and dimension == TRANSACTION:
            payees = workspace.catalog.payees
            spelt = [payee.name for payee in payees if payee.merchant in values]
            return is_among("payee", spelt) if spelt else is_among("narration", values)
        case q.OneOf(field, values, key) if values and (
            (key and key == dimension.key)
            or (field == "tags" and dimension.by in (By.TAG, By.TRIP))
            or (field in ("currency", "holding") and dimension.by is By.HOLDING)
        ):
            return is_among(name, values)
    reason = "I cannot tell what is to be compared with the top row."
    raise Declined(reason, "Ask for the ranking itself.")
