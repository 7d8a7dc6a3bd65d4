"""What each measure means, and the rows that are made of it."""

import math
import operator
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from beanchain.query import tree as q
from beanchain.query.dimensions import By
from beanchain.query.measures import Measure as M

HOME = "USD"
OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
             "=": operator.eq, "<>": operator.ne}  # fmt: skip
ROOTS = {
    M.SPENT: "expenses", M.PURCHASES: "expenses", M.REFUNDS: "expenses", M.EARNED: "income",
    M.PROFIT: "income expenses", M.CASH_FLOW: "assets", M.BOUGHT: "assets", M.OWED: "liabilities",
    M.NET_WORTH: "assets liabilities", M.WORTH: "assets liabilities", M.COST_BASIS: "assets",
    M.GAIN: "assets", M.RECEIVABLE: "assets", M.PAYABLE: "liabilities", M.PROCEEDS: "assets",
    M.REALISED: "assets",
}  # fmt: skip
USUAL_ROLES = {M.CASH_FLOW: ("cash", "investment cash"), M.RECEIVABLE: ("receivable",),
               M.PAYABLE: ("payable",), M.TAX_OWED: ("sales tax",)}  # fmt: skip
# The narration of each transaction with sales tax says which side it is on.
TAX_SIDES = {M.OUTPUT_TAX: "output", M.INPUT_TAX: "input", M.NET_TAX: "output input",
             M.TAX_PAID: "settlement"}  # fmt: skip
SOLD = {M.PROCEEDS, M.REALISED}
ONLY_DEBITS = {M.PURCHASES, M.DEBITS, M.TRANSFERS, M.BOUGHT}
ONLY_CREDITS = {M.REFUNDS, M.CREDITS, *SOLD}
NEGATED = {
    M.REFUNDS,
    M.EARNED,
    M.PROFIT,
    M.CREDITS,
    M.OWED,
    M.PAYABLE,
    M.OUTPUT_TAX,
    M.NET_TAX,
    M.TAX_OWED,
}
OPEN_ITEMS, AT_MARKET = {M.RECEIVABLE, M.PAYABLE}, {M.NET_WORTH, M.WORTH, M.GAIN}
LEVELS = {M.BALANCE, M.OWED, M.TAX_OWED, M.COST_BASIS, *AT_MARKET, *OPEN_ITEMS}
AT_COST = {M.BOUGHT, M.COST_BASIS, M.GAIN}
GRAINS = {By.DAY, By.WEEK, By.MONTH, By.QUARTER, By.YEAR, By.FISCAL_YEAR}


class NoAnswer(Exception):
    """The ledger has no such figure, so the question should be declined."""


@dataclass(frozen=True)
class Row:
    key: tuple  # a value for each group
    currency: str | None
    figure: Decimal
    cumulative: Decimal | None = None


def passes(figure, test, limit):
    """The last digits of a quotient are no difference."""
    return OPERATORS[test.operator](round(Decimal(figure), 9), round(Decimal(limit), 9))


def leaves(found):
    parts = [found.filter] if isinstance(found, q.Not) else getattr(found, "filters", None)
    return [leaf for part in parts for leaf in leaves(part)] if parts else [found]


def collected(pairs):
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def ranked(rows, rank, groups):
    def size(row):
        if not rank.by_date:
            if row.figure is None:
                return math.inf
            return round(row.figure, 9) * (1 if rank.end == "lowest" else -1)
        return order[moment(row, groups)] * (1 if rank.end == "earliest" else -1)

    if rank.by_date:
        order = {when: n for n, when in enumerate(sorted({moment(row, groups) for row in rows}))}
    kept = []
    places = [groups.index(dimension) for dimension in rank.within]
    for rivals in collected((tuple(row.key[i] for i in places), row) for row in rows).values():
        sizes = sorted(map(size, rivals))
        if rank.only_last:
            kept += [
                row
                for row in rivals
                if [size(row)] == sizes[rank.limit - 1 : rank.limit] != [math.inf]
            ]
        else:
            kept += [row for row in rivals if size(row) <= sizes[: rank.limit][-1]]
    return kept


def moment(row, groups):
    """The day or the period of a row."""
    cells = dict(zip((group.by for group in groups), row.key, strict=True))
    if By.TRANSACTION in cells:
        return cells[By.TRANSACTION].date
    if By.ITEM in cells:
        return cells[By.ITEM][2]
    return next(value for by, value in cells.items() if by in GRAINS)


def whole(postings):
    return [p for t in dict.fromkeys(p.transaction for p in postings) for p in t.postings]


def currency_of(tests):
    """The one that tests name. Another query's amount is in the home currency unless it does."""
    limits = [t.value for t in tests if isinstance(t.value, q.Query) and not t.value.counts]
    named = [each.currency for each in (*tests, *limits) if each.currency]
    return named[0] if named else HOME if limits else None
