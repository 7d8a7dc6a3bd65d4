"""The check of one query: whether its measure, filters, groups and shape go together."""

from collections.abc import Iterator

from beanchain.books.naming import is_under
from beanchain.query import tree as q
from beanchain.query.check.parts import Fault, fits, of_currencies
from beanchain.query.dimensions import ITEM, TRANSACTION, TRIP, WALLET, By, Dimension
from beanchain.query.lowering.levels import NO_PRICES_OF_A_FOUND_DAY, lacks_prices
from beanchain.query.lowering.open_items import needs_items
from beanchain.workspace import Workspace

_OF_AN_ITEM = (By.ITEM, By.PAYEE, By.ACCOUNT, By.CATEGORY, By.CURRENCY, By.METADATA)
_SPANS = {By.MONTH: (By.QUARTER, By.YEAR, By.FISCAL_YEAR), By.QUARTER: (By.YEAR,)}
_OF_A_POSTING = {By.ACCOUNT, By.CATEGORY, By.ACCOUNT_METADATA, By.HOLDING, By.HOLDING_METADATA}


def of_query(query: q.Query, workspace: Workspace) -> Iterator[Fault]:
    yield from of_filters(query, workspace)
    yield from _of_dimensions(query)
    yield from _of_shape(query)
    yield from _of_postings(query, workspace)
    yield from _of_level(query, workspace) if query.measure.level else ()
    yield from of_currencies([query], is_converted(query))


def of_filters(query: q.Query, workspace: Workspace) -> Iterator[Fault]:
    measure, catalog = query.measure, workspace.catalog
    leaves = [leaf for found in query.filters for leaf in q.leaves(found)]
    for name in (n for f in query.filters if isinstance(f, q.Accounts) for n in f.names):
        kinds = {account.kind for account in catalog.accounts if is_under(account.name, name)}
        if measure.kinds and not kinds & set(measure.kinds):
            reason = f"{name} is not among the {' or '.join(measure.kinds)}."
            yield reason, "Ask for its balance or its net movement."
    chooses_accounts = any(isinstance(found, q.AccountFilter) for found in query.filters)
    by_role = measure.tax_sides or (measure.roles and not chooses_accounts)
    if by_role and not catalog.books.having(*measure.roles):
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
    if not measure.of_sales and any(q.selects_by(leaf, "term") for leaf in leaves):
        yield "Only a sale has a term.", "Ask for the gain on lots sold."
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
    if measure.kinds or measure.side or measure.whole_transactions or measure.roles:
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
    return isinstance(found, q.AccountFilter) or q.selects_by(found, "holding")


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


def is_converted(query: q.Query) -> bool:
    ranks_amounts = query.rank and not query.rank.by_date
    return bool(query.currency or query.measure.valuation or query.having or ranks_amounts)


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
        yield from of_rank(query.rank, query.groups)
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
    if not fits(query.times, 9):
        yield f"{query.times} is not a number that can be used.", "Give at most 9 digits."
    for test in query.having:
        if isinstance(test.value, q.Query) and test.value.counts != bool(query.count):
            yield "A count cannot be compared with an amount.", "Compare like with like."


def of_rank(rank: q.Rank, groups: tuple[Dimension, ...]) -> Iterator[Fault]:
    if rank.by_date and not any(group.is_time or "date" in group.columns for group in groups):
        yield "Only transactions and periods have an order of date.", "Rank by the highest."
    if not set(rank.within) < set(groups):
        yield "A ranking runs within some of its groups, and across the rest.", "Check the groups."
