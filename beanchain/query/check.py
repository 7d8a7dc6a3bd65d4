"""Refusing a question that makes no sense, before any step runs.

Each rule gives a reason and a hint. What passes has an answer, and each of its parts counts.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import astuple

from beanchain.books import Bookkeeping
from beanchain.books.naming import is_under
from beanchain.errors import Declined
from beanchain.query import tree as q
from beanchain.query.dimensions import ITEM, PAYEE, TRANSACTION, TRIP, WALLET, By, Dimension
from beanchain.query.insight_check import insight_faults
from beanchain.query.insights import Insight, Overview, Why
from beanchain.query.known import Names
from beanchain.query.lowering.answers import row_test
from beanchain.query.lowering.levels import NO_PRICES_OF_A_FOUND_DAY, lacks_prices
from beanchain.query.lowering.open_items import needs_items
from beanchain.query.measures import Measure
from beanchain.query.statement_check import looking_ahead, statement_faults
from beanchain.query.statements import Statement
from beanchain.workspace import Workspace

Fault = tuple[str, str]  # a reason, and a hint
_WITH_A_RESULT = ("change", "difference", "ratio")
_OF_AN_ITEM = (By.ITEM, By.PAYEE, By.ACCOUNT, By.CATEGORY, By.CURRENCY, By.METADATA)
_SPANS = {By.MONTH: (By.QUARTER, By.YEAR, By.FISCAL_YEAR), By.QUARTER: (By.YEAR,)}
_OF_A_POSTING = {By.ACCOUNT, By.CATEGORY, By.ACCOUNT_METADATA, By.HOLDING, By.HOLDING_METADATA}
_CURRENCY = Dimension(By.CURRENCY)
_NAMES_ACCOUNTS = q.Accounts | q.Numbered | q.Matching | q.OfKind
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
            yield from _of_filters(node, workspace)
            yield from _of_dimensions(node)
            yield from _of_shape(node)
            yield from _of_postings(node, workspace)
            yield from _of_level(node, workspace) if node.measure.level else ()
            yield from _of_currencies([node], _is_converted(node))
        case q.Comparison():
            yield from _of_comparison(node)
        case q.Share():
            yield from _of_share(node)
        case q.Verdict():
            yield from _of_verdict(node, workspace)
        case q.DaysToSettle(query) if query.groups != (TRANSACTION,) or query.counts:
            yield "Days are counted for a list of invoices.", "Group the query by transaction."
        case q.Price(commodity, currency) if commodity == currency:
            yield f"{commodity} has no price in itself.", "Give another currency."
        case q.Unpaired(query) if query != q.Query(Measure.MOVEMENT, query.filters, query.period):
            yield "Only a plain net movement has legs to pair.", "Give just filters and a period."
        case q.Budget():
            yield from _of_budget(node)
        case q.Lots() | q.Sales() | q.Return() | q.Contributions():
            yield from _of_investments(node, workspace)
        case q.PriceChange(commodity, currency) if commodity == currency:
            yield f"{commodity} has no price in itself.", "Give another currency."
        case q.Records(table, accounts, _, _, event) if accounts if table == "events" else event:
            yield "An event has no account, and nothing else has an event.", "Leave that out."
        case _ if isinstance(node, Insight):
            yield from insight_faults(node, workspace.calendar)
        case _ if isinstance(node, Statement):
            yield from statement_faults(node, workspace)
        case _:
            yield from _of_part(node)


def _of_budget(budget: q.Budget) -> Iterator[Fault]:
    query = budget.query
    if query.measure not in (Measure.SPENT, Measure.EARNED):
        yield "A budget is for expenses or for income.", "Ask for one of those."
    if query != q.Query(query.measure, query.filters, query.period, groups=query.groups):
        yield "A budget is set against a plain sum.", "Give just accounts, a period and groups."
    if not all(isinstance(f, _NAMES_ACCOUNTS) for found in query.filters for f in q.leaves(found)):
        yield "A budget is kept by account alone.", "Leave the other filters out."
    if odd := [g for g in query.groups if not (g.is_time or g.by in (By.ACCOUNT, By.CATEGORY))]:
        yield f"A budget has no {odd[0].noun}.", "Group by account, category or month."


def _of_investments(
    node: q.Lots | q.Sales | q.Return | q.Contributions, workspace: Workspace
) -> Iterator[Fault]:
    for leaf in (leaf for found in node.filters for leaf in q.leaves(found)):
        if not isinstance(leaf, q.AccountFilter) and getattr(leaf, "field", "") != "holding":
            yield "Investments are chosen by account or by holding.", "Leave the other filters out."
    yield from _of_filters(q.Query(Measure.COST_BASIS, node.filters), workspace)
    if isinstance(node, q.Return) and node.by_holding and node.weighted == "time":
        yield "I give a time-weighted return of the whole only.", "Ask for one holding."


def _of_part(node: Struct) -> Iterator[Fault]:
    match node:
        case q.Accounts(()) | q.OfKind(()) | q.OfRole(()) | q.Sized(()) | q.Mentions(""):
            yield "A filter is empty.", "Fill it in, or leave it out."
        case q.AnyOf(filters) | q.AllOf(filters) if len(filters) < 2:
            yield "Fewer than two filters are joined.", "Give the one filter by itself."
        case q.OneOf(field, _, key) if bool(key) != (field == "meta"):
            yield "Metadata, and nothing else, has a key.", "Give the key, or leave it out."
        case q.OneOf("bookkeeping", values) if not set(values) <= set(Bookkeeping):
            yield "That is no kind of bookkeeping.", f"The kinds are: {', '.join(Bookkeeping)}."
        case q.Alongside(other) if not q.is_plain(other):
            yield "The other posting can only be told by its own fields.", "Name its accounts."
        case q.Sized(tests):
            if any(isinstance(test.value, q.Query) and test.value.counts for test in tests):
                yield "A count cannot be compared with an amount.", "Compare like with like."
            yield from _of_currencies([], False, tests)
        case q.Among():
            yield from _of_among(node)
        case q.Around(relation, day, days):
            if isinstance(day, q.Query) and ("date" not in _columns(day.groups) or day.tally):
                yield "The inner query has no day.", "Group it by transaction or by day."
            if days is not None and relation not in ("since", "after", "before", "through"):
                yield "Days are counted only before or after a day.", "Leave the days out."
            if days == 0:
                yield "No day is within 0 days.", 'Say "on" that day.'
            if isinstance(day, q.Query) and day.pivot:
                yield "A table has no one day.", "Ask for plain rows."
        case q.Threshold(_, q.Query() as other) if other.groups and not other.tally:
            yield "A limit is one figure.", "Leave the inner query's groups out."
        case q.Threshold(_, Decimal() as value) if not _fits(value):
            yield f"{value} is not a number that can be used.", "Give at most 18 digits."
        case q.Rank(_, limit, _, only_last) if not 0 < (1 if limit is None else limit) < 10**6 or (
            only_last and not limit
        ):
            yield "A ranking keeps at least one row.", "Give a number from 1 up."
        case Dimension(by, depth, key):
            if (depth > 0) != (by is By.CATEGORY) or depth < 0 or bool(key) == bool(by.column):
                yield f"That does not fit a {by.noun}.", "A category has a depth, metadata a key."


def _fits(number: Decimal, digits: int = 18) -> bool:
    return number.is_finite() and abs(number.adjusted()) < digits


def _columns(groups: tuple[Dimension, ...]) -> list[str]:
    return [column for group in groups for column in group.columns]


def _of_among(among: q.Among) -> Iterator[Fault]:
    inner = among.query if isinstance(among.query, q.Query) else among.query.sides[0]
    through_rows = among.dimension == PAYEE and {TRANSACTION, ITEM} & set(inner.groups)
    if inner.tally or inner.pivot or not (among.dimension in inner.groups or through_rows):
        noun = among.dimension.noun
        yield f"The inner query finds no {noun}.", f"Group it by {noun}, in plain rows."
    if isinstance(among.query, q.Comparison) and not (among.query.sign or among.query.rank):
        yield "The inner comparison picks no rows.", "Rank its result, or keep one sign of it."


def _of_filters(query: q.Query, workspace: Workspace) -> Iterator[Fault]:
    measure, catalog = query.measure, workspace.catalog
    leaves = [leaf for found in query.filters for leaf in q.leaves(found)]
    for name in (n for f in query.filters if isinstance(f, q.Accounts) for n in f.names):
        kinds = {account.kind for account in catalog.accounts if is_under(account.name, name)}
        if measure.kinds and not kinds & set(measure.kinds):
            reason = f"{name} is not among the {' or '.join(measure.kinds)}."
            yield reason, "Ask for its balance or its net movement."
    chooses_accounts = any(isinstance(found, q.AccountFilter) for found in query.filters)
    if measure.roles and not chooses_accounts and not catalog.books.having(*measure.roles):
        reason = f"This ledger has no {measure.roles[0]} account."
        yield (
            reason,
            f'Name the account, or give its open line the metadata role: "{measure.roles[0]}".',
        )
    if not measure.open_items and any(isinstance(leaf, q.ItemFilter) for leaf in leaves):
        yield "Only an open invoice or bill has an age or payments.", "Ask for open receivables."
    relative = [leaf for leaf in leaves if isinstance(leaf, q.RelativeFilter)]
    if measure.level and any(not (measure.open_items and isinstance(f, q.Sized)) for f in relative):
        yield f"A {measure.words} has no transactions to compare.", "Ask for a flow."
    if measure.of_sales and relative:
        yield "I cannot compare sales with each other.", "Group them, and test the groups."
    if not query.bookkeeping and not measure.level:
        if any(isinstance(f, q.OneOf) and f.field == "bookkeeping" for f in leaves):
            yield "Bookkeeping entries are left out here.", 'Add "with bookkeeping entries".'
    for among in (leaf for leaf in leaves if isinstance(leaf, q.Among)):
        if among.dimension == WALLET and not measure.level:
            yield "I cannot carry a paying account into another sum.", "Ask in two steps."


def _of_postings(query: q.Query, workspace: Workspace) -> Iterator[Fault]:
    """A measure of any account must not add up both sides of a transaction, nor split its size."""
    measure, by = query.measure, {d.by for d in (*query.groups, query.per) if d}
    if measure.whole_transactions and not query.count and by & _OF_A_POSTING:
        yield "A whole transaction is in several accounts.", "Ask for the debits or the credits."
    if measure.kinds or measure.side or measure.whole_transactions:
        return
    leaves = [leaf for found in query.filters for leaf in q.leaves(found)]
    sizes = any(isinstance(leaf, q.Sized | q.Dearer) for leaf in leaves)
    adds_up = sizes or not (by & _OF_A_POSTING or (query.count and not measure.level))
    if query.count and query.count.by in _OF_A_POSTING and not sizes:
        return
    if adds_up and not any(_picks_accounts(found, workspace) for found in query.filters):
        reason = "This would add up every posting of each transaction, and those cancel out."
        yield reason, "Name the accounts, or group by account."


def _picks_accounts(found: q.Filter, workspace: Workspace) -> bool:
    match found:
        case q.AnyOf(filters):
            return all(_picks_accounts(part, workspace) for part in filters)
        case q.AllOf(filters):
            return any(_picks_accounts(part, workspace) for part in filters)
        case q.OneOf("currency", values):
            return bool(values) and set(values) <= set(workspace.catalog.holdings)
        case q.Among(dimension):
            return dimension.by in (*_OF_A_POSTING, By.WALLET)
    return isinstance(found, q.AccountFilter) or getattr(found, "field", "") == "holding"


def _of_level(query: q.Query, workspace: Workspace) -> Iterator[Fault]:
    words, timed = query.measure.words, any(d.is_time for d in query.dimensions)
    days = [leaf for found in query.filters for leaf in q.leaves(found) if q.finds_a_day(leaf)]
    spans = any(isinstance(day, q.Around) and (day.days or day.relation == "since") for day in days)
    if days and (spans or timed or len(days) > 1 or days[0] not in query.filters):
        yield f"The {words} stands on one day.", 'Say "on" that day, or ask for the net movement.'
    valued = query.currency or query.measure.valuation in ("market", "gain")
    if valued and not query.count and lacks_prices(query, workspace):
        yield NO_PRICES_OF_A_FOUND_DAY
    if query.count and timed:
        yield f"I cannot count through time with the {words}.", "Ask on one date, or of a flow."
    if any(d.by is By.WEEKDAY for d in query.dimensions) and not (query.per and query.per.is_time):
        yield f"The {words} has no weekday.", "Take its average per day, or ask for a flow."


def _is_converted(query: q.Query) -> bool:
    ranks_amounts = query.rank and not query.rank.by_date
    return bool(query.currency or query.measure.valuation or query.having or ranks_amounts)


def _of_currencies(
    queries: Sequence[q.Query], converted: bool, tests: tuple[q.Threshold, ...] = ()
) -> Iterator[Fault]:
    """Of queries whose amounts, and tests of them, are set against each other."""
    named = q.currencies_of(tests).union(*(query.named_currencies for query in queries))
    if len(named) > 1:
        yield f"The figures are in {' and '.join(sorted(named))}.", "Give one currency."
    for query in (query for query in queries if not query.count):
        if query.per == _CURRENCY or (converted and _CURRENCY in query.groups):
            reason = "Amounts that are brought into one currency cannot be grouped by currency."
            yield reason, "Ask for the plain sums, which have a row for each currency."


def _of_dimensions(query: q.Query) -> Iterator[Fault]:
    measure, per, used = query.measure, query.per, query.dimensions
    if len({dimension.column for dimension in used}) < len(used):
        yield "Two dimensions of the query are the same.", "Use each once."
    for span in (g for g in query.groups if g.is_time or g.by is By.WEEKDAY):
        if per and per.is_time and per.by is not By.DAY and span.by not in _SPANS.get(per.by, ()):
            yield f"A {span.noun} is not made of whole {per.by.plural}.", "Take it per day."
    if sum(dimension.is_time for dimension in query.groups) > 1:
        yield "Rows are grouped by two kinds of period.", "Keep the shorter one."
    if per and per.is_time and TRANSACTION in query.groups:
        yield f"A transaction has only one {per.noun}.", "Leave one of the two out."
    if Dimension(By.TERM) in used and not measure.of_sales:
        yield "Only a sale has a term.", "Ask for the gain on lots sold."
    if ITEM in used and not measure.open_items:
        yield "Only what is open is grouped by invoice.", "Group by link or by transaction."
    if measure.open_items:
        if odd := [d for d in used if d.by not in (*_OF_AN_ITEM, By.TRANSACTION) and not d.is_time]:
            yield f"Open items have no one {odd[0].noun}.", "Group by invoice or by payee."
        if TRANSACTION in (*query.groups, per):
            yield "An open item may have several transactions.", "Group by invoice."
        if needs_items(query) and any(dimension.is_time for dimension in used):
            yield "I cannot follow single items through time.", "Ask for them on one date."
    elif measure.level and {TRANSACTION, WALLET} & set(used):
        yield f"A {measure.words} has no transactions.", "Group by account or by day."
    if measure.valuation == "gain" and any(dimension.is_time for dimension in used):
        yield "I cannot follow an unrealised gain through time.", "Ask for it on one date."
    if TRIP in used and not any(
        isinstance(f, q.OneOf) and f.field == "tags" and f.values for f in query.filters
    ):
        yield "The query does not say which tags are trips.", "Name them, or group by tag."
    if WALLET in used and not any(isinstance(found, q.Alongside) for found in query.filters):
        yield "The query does not say which accounts pay.", 'Add "with a credit in ACCOUNT".'


def _of_shape(query: q.Query) -> Iterator[Fault]:
    timed = any(group.is_time or group == TRANSACTION for group in query.groups)
    if not query.groups and (query.rank or query.tally):
        yield "There are no rows to rank or count.", "Group the query."
    if query.rank:
        yield from _of_rank(query.rank, query.groups)
    if query.running and (query.measure.level or not timed):
        yield "Only a flow through time accumulates.", "Group a flow by a period or by transaction."
    if query.pivot and (len(query.groups) < 2 or TRANSACTION in query.groups or query.tally):
        yield "A table has two groupings.", "Group by two dimensions, or ask for plain rows."
    if query.pivot and (query.rank or query.having or ITEM in query.groups):
        yield "A table has a figure in every cell, in a fixed order.", "Ask for plain rows."
    if query.tally and (query.running or (query.rank and not query.rank.limit)):
        yield "An order or a running sum changes no count of rows.", "Leave it out."
    if query.count and query.named_currencies:
        yield "A count has no currency.", "Leave the currency out."
    if not _fits(query.times, 9):
        yield f"{query.times} is not a number that can be used.", "Give at most 9 digits."
    for test in query.having:
        if isinstance(test.value, q.Query) and test.value.counts != bool(query.count):
            yield "A count cannot be compared with an amount.", "Compare like with like."


def _of_rank(rank: q.Rank, groups: tuple[Dimension, ...]) -> Iterator[Fault]:
    if rank.by_date and not any(group.is_time or "date" in group.columns for group in groups):
        yield "Only transactions and periods have an order of date.", "Rank by the highest."
    if not set(rank.within) < set(groups):
        yield "A ranking runs within some of its groups, and across the rest.", "Check the groups."


def _of_comparison(comparison: q.Comparison) -> Iterator[Fault]:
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
        yield from _of_rank(comparison.rank, () if sides[0].tally else sides[0].groups)
    if comparison.in_one_currency:
        yield from _of_currencies([side for side in sides if not side.counts], True)


def _of_share(share: q.Share) -> Iterator[Fault]:
    part, whole = share.part, share.whole
    if part.counts != whole.counts:
        yield "A count is no part of an amount.", "Count both, or add up both."
    groups, of_whole = (() if query.tally else query.groups for query in (part, whole))
    if any(query.pivot or query.running for query in (part, whole)):
        yield "A part or a whole is one figure for each row.", "Leave its layout out."
    yield from _of_currencies([query for query in (part, whole) if not query.counts], True)
    if not set(of_whole) <= set(groups):
        yield "The whole has rows that the part lacks.", "Group the part in the same way."
    if share.rank:
        yield from _of_rank(share.rank, groups)


def _of_verdict(verdict: q.Verdict, workspace: Workspace) -> Iterator[Fault]:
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
        yield from _of_currencies(amounts, True, tests)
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
