"""Refusing a question that makes no sense, before any step runs.

Each rule gives a reason and a hint. What passes has an answer, and each of its parts counts.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import astuple

from beanchain.errors import Declined
from beanchain.query import tree as q
from beanchain.query.check.compounds import (
    of_budget,
    of_comparison,
    of_investments,
    of_share,
    of_verdict,
)
from beanchain.query.check.insights import insight_faults
from beanchain.query.check.known import Names
from beanchain.query.check.parts import Fault, fits, of_part
from beanchain.query.check.queries import of_query
from beanchain.query.check.statements import looking_ahead, statement_faults
from beanchain.query.dimensions import TRANSACTION
from beanchain.query.insights import Insight
from beanchain.query.measures import Measure
from beanchain.query.statements import Statement
from beanchain.workspace import Workspace

_MOST_DAYS = 100_000
_DEEPEST = 60


def check(question: q.Question, workspace: Workspace) -> q.Question:
    """The question with its names as the ledger has them now. Raises `Declined`."""
    _require_shallow(question)
    names = Names(workspace)

    def checked(node: Struct) -> Struct:
        node = looking_ahead(names.checked(node), workspace.calendar)
        for reason, hint in _faults(node, workspace):
            raise Declined(reason, hint)
        return node

    return q.rebuilt(question, checked)


def _require_shallow(question: q.Question) -> None:
    """Without recursion, which all that follows relies on."""
    level: list[object] = [question]
    for _ in range(_DEEPEST):
        parts = (astuple(part) if isinstance(part, Struct) else part for part in level)
        level = [inner for part in parts if isinstance(part, tuple) for inner in part]
    if level:
        raise Declined("The query is nested too deeply.", "Ask it in several steps.")


def _faults(node: Struct, workspace: Workspace) -> Iterator[Fault]:
    if not 0 <= (getattr(node, "days", None) or 0) <= _MOST_DAYS:
        yield f"A number of days is from 0 to {_MOST_DAYS:,}.", "Give another."
    match node:
        case q.Query():
            yield from of_query(node, workspace)
        case q.Comparison():
            yield from of_comparison(node)
        case q.Share():
            yield from of_share(node)
        case q.Verdict():
            yield from of_verdict(node, workspace)
        case q.DaysToSettle(query) if query.groups != (TRANSACTION,) or query.counts:
            yield "Days are counted for a list of invoices.", "Group the query by transaction."
        case q.Price(commodity, currency) if commodity == currency:
            yield f"{commodity} has no price in itself.", "Give another currency."
        case q.Unpaired(query) if query != q.Query(Measure.MOVEMENT, query.filters, query.period):
            yield "Only a plain net movement has legs to pair.", "Give just filters and a period."
        case q.Budget():
            yield from of_budget(node)
        case q.Remainder(query, limit) if query.groups or query.counts or not fits(limit, 18):
            yield "What is left is a limit minus one amount.", "Leave out groups and counts."
        case q.DaysOpen(query) if not query.measure.open_items or query != q.Query(
            query.measure, query.filters, query.period
        ):
            yield "Only open invoices or bills have an age.", "Give just filters and a date."
        case q.Lots() | q.Sales() | q.Return() | q.Contributions():
            yield from of_investments(node, workspace)
        case q.PriceChange(commodity, currency) if commodity == currency:
            yield f"{commodity} has no price in itself.", "Give another currency."
        case q.Records(table, accounts, _, _, event) if accounts if table == "events" else event:
            yield "An event has no account, and nothing else has an event.", "Leave that out."
        case _ if isinstance(node, Insight):
            yield from insight_faults(node, workspace.calendar)
        case _ if isinstance(node, Statement):
            yield from statement_faults(node, workspace)
        case _:
            yield from of_part(node)
