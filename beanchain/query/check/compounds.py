"""The check of a figure that is made of queries."""

from collections.abc import Iterator
from decimal import Decimal

from beanchain.query import tree as q
from beanchain.query.check.parts import Fault, of_currencies
from beanchain.query.check.queries import of_filters, of_rank
from beanchain.query.dimensions import By
from beanchain.query.insights import Overview, Why
from beanchain.query.lowering.answers import row_test
from beanchain.query.measures import Measure
from beanchain.workspace import Workspace

_WITH_A_RESULT = ("change", "difference", "ratio")
_NAMES_ACCOUNTS = q.Accounts | q.Numbered | q.Matching | q.OfKind


def of_comparison(comparison: q.Comparison) -> Iterator[Fault]:
    sides, outcome = comparison.sides, comparison.outcome
    if len(set(sides)) < max(len(sides), 2):
        yield "There are not two different figures here.", "Ask for the one figure."
    if outcome in _WITH_A_RESULT and len(sides) != 2:
        yield f"A {outcome} is between two figures.", "Ask for them side by side."
    if any(side.pivot or side.running for side in sides):
        yield "A side of a comparison is one figure for each row.", "Leave its layout out."
    if outcome != "side by side" and not comparison.shares_rows:
        yield "These figures have no rows in common.", "Ask for them side by side."
    if outcome != "side by side" and len({side.counts for side in sides}) > 1:
        yield "A count cannot be set against an amount.", "Ask for them side by side."
    if comparison.percent and outcome not in ("change", "difference"):
        yield "Only a change or a difference has a percentage.", "Ask for a share."
    if (comparison.sign or comparison.rank) and outcome not in _WITH_A_RESULT:
        yield "There is no result to test or rank.", "Ask for the change or the difference."
    if comparison.rank:
        yield from of_rank(comparison.rank, () if sides[0].tally else sides[0].groups)
    if comparison.in_one_currency:
        yield from of_currencies([side for side in sides if not side.counts], True)


def of_share(share: q.Share) -> Iterator[Fault]:
    part, whole = share.part, share.whole
    if part.counts != whole.counts:
        yield "A count is no part of an amount.", "Count both, or add up both."
    groups, of_whole = (() if query.tally else query.groups for query in (part, whole))
    if any(query.pivot or query.running for query in (part, whole)):
        yield "A part or a whole is one figure for each row.", "Leave its layout out."
    yield from of_currencies([query for query in (part, whole) if not query.counts], True)
    if not set(of_whole) <= set(groups):
        yield "The whole has rows that the part lacks.", "Group the part in the same way."
    if share.rank:
        yield from of_rank(share.rank, groups)


def of_verdict(verdict: q.Verdict, workspace: Workspace) -> Iterator[Fault]:
    figure, tests = verdict.figure, verdict.tests
    if verdict.is_one_of:
        if tests or not isinstance(figure, q.Query) or not figure.groups or figure.tally:
            yield "There is no row to be named.", "Group the query, and give no other test."
        else:
            row_test(verdict.is_one_of, figure.groups[0], workspace)
    elif not tests and verdict.rows in ("all", "not all"):
        yield "There is no test for every row to pass.", "Give one, or ask if there is any row."
    if tests and isinstance(figure, q.Comparison):
        if figure.outcome not in (*_WITH_A_RESULT, "sum"):
            yield "There is no one result to test.", "Ask for the change or the difference."
    queries = [figure] if isinstance(figure, q.Query) else list(getattr(figure, "sides", ()))
    amounts = [query for query in queries if not query.counts]
    if verdict.in_one_currency or q.currencies_of(tests):
        yield from of_currencies(amounts, True, tests)
    for currency in q.currencies_of(tests):
        if not amounts and not (isinstance(figure, q.Price) and figure.currency == currency):
            yield f"That figure is no amount of {currency}.", "Give the number alone."
        if isinstance(figure, q.Comparison) and (figure.percent or figure.outcome == "ratio"):
            yield f"That figure is no amount of {currency}.", "Give the number alone."
    if any(not isinstance(test.value, Decimal) for test in verdict.tests):
        yield "A yes or a no tests against a number.", "Compare the two figures, against zero."
    if isinstance(figure, Why | Overview):
        yield "Rows of different kinds cannot be tested.", "Test the one figure."
    if isinstance(figure, q.Query) and figure.pivot:
        yield "A table cannot be tested.", "Ask for plain rows."


def of_budget(budget: q.Budget) -> Iterator[Fault]:
    query = budget.query
    if query.measure not in (Measure.SPENT, Measure.EARNED):
        yield "A budget is for expenses or for income.", "Ask for one of those."
    if query != q.Query(query.measure, query.filters, query.period, groups=query.groups):
        yield "A budget is set against a plain sum.", "Give just accounts, a period and groups."
    if not all(isinstance(f, _NAMES_ACCOUNTS) for found in query.filters for f in q.leaves(found)):
        yield "A budget is kept by account alone.", "Leave the other filters out."
    if odd := [g for g in query.groups if not (g.is_time or g.by in (By.ACCOUNT, By.CATEGORY))]:
        yield f"A budget has no {odd[0].noun}.", "Group by account, category or month."


def of_investments(
    node: q.Lots | q.Sales | q.Return | q.Contributions, workspace: Workspace
) -> Iterator[Fault]:
    for leaf in (leaf for found in node.filters for leaf in q.leaves(found)):
        if not isinstance(leaf, q.AccountFilter) and not q.selects_by(leaf, "holding"):
            yield "Investments are chosen by account or by holding.", "Leave the other filters out."
    yield from of_filters(q.Query(Measure.COST_BASIS, node.filters), workspace)
    if isinstance(node, q.Return) and node.by_holding and node.weighted == "time":
        yield "I give a time-weighted return of the whole only.", "Ask for one holding."
