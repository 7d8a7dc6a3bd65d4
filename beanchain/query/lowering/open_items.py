"""Invoices and bills with their payments, and what is still open on each."""

from collections.abc import Sequence
from dataclasses import dataclass

from beanchain.books.items import JOINT
from beanchain.books.vocabulary import names
from beanchain.books.words import name_stems
from beanchain.errors import Declined
from beanchain.ops import Aggregate, GroupBy
from beanchain.query import tree as q
from beanchain.query.dimensions import PAYEE, By
from beanchain.query.lowering.bench import Bench, Steps, add, keep, total
from beanchain.query.lowering.conditions import PARTY, SIDES, during, joined, last_day_of
from beanchain.query.lowering.relative import of_size
from beanchain.query.lowering.sieve import Match, PostingSieve, Sieve
from beanchain.query.measures import Side
from beanchain.store import Table
from beanchain.store.expressions import written

# books/ finds the items of receivables and payables. Any other account has these.
ITEM = "coalesce(item, links[1], merchant, narration)"
_OF_EVERY_POSTING = (By.PAYEE, By.ACCOUNT, By.CATEGORY, By.CURRENCY)


def is_shared(found: q.Filter) -> bool:
    """A payment has its invoice's account, party and currency, but not its project or narration."""

    def shared(leaf: q.Filter) -> bool:
        if isinstance(leaf, q.OneOf):
            return leaf.field in ("merchant", "currency")
        if isinstance(leaf, q.Among):
            return leaf.dimension.is_time or leaf.dimension.by in (*_OF_EVERY_POSTING, By.ITEM)
        return isinstance(leaf, q.AccountFilter | q.Around)

    return all(map(shared, q.leaves(found)))


def needs_items(query: q.Query) -> bool:
    """Otherwise the postings' own sum is what is open."""
    plain = all(d.is_time or d.by in _OF_EVERY_POSTING for d in query.dimensions)
    return bool(query.count) or not plain or not all(map(is_shared, query.filters))


def open_items(rows: Table, filters: Sequence[q.Filter], sieve: PostingSieve) -> Steps[Table]:
    """Shaped like postings: one row for each item that is open, where the query needs them."""
    query, bench = sieve.query, sieve.bench
    for found in filter(is_shared, filters):
        rows = yield from sieve.narrowed(rows, found)
    if not needs_items(query):
        return rows
    rows, items = yield from still_open(rows, query, bench)
    item_sieve = _ItemSieve(sieve, rows, items)
    for found in (found for found in filters if not is_shared(found)):
        items = yield from item_sieve.narrowed(items, found)
    for link in bench.distinct(items, "link"):
        if JOINT in link and bench.has_rows(rows, f"link = {written(link)} AND length(links) > 1"):
            raise Declined(
                f"A payment carries several links ({link}), so I cannot tell what is open on each.",
                'Ask by payee instead, as in "who owes us".',
            )
    return items


def still_open(rows: Table, query: q.Query, bench: Bench) -> Steps[tuple[Table, Table]]:
    """The postings with their item as `link`, and a row for each item that is not settled."""
    if bench.has_rows(rows, "length(links) = 0"):
        bench.note("postings without a link are paired by payee")
    rows = yield add(rows, "link", ITEM if bench.has_rows(rows, "item IS NULL") else "item")
    items = yield GroupBy(["link", "currency"], _aggregates(query, bench), source=rows.name)
    return rows, (yield keep(items, "number <> 0"))


def _aggregates(query: q.Query, bench: Bench) -> list[Aggregate]:
    paid: Side = "debit" if query.measure.flipped else "credit"
    leaves = [leaf for found in query.filters for leaf in q.leaves(found)]
    aggregates = [
        Aggregate(PAYEE.column, "min", PARTY),
        Aggregate("date", "min", "date"),
        Aggregate("txn_id", "min", "txn_id"),
        total("number", "number"),
    ]
    if {By.ACCOUNT, By.CATEGORY} & {dimension.by for dimension in query.dimensions}:
        aggregates.append(Aggregate("account", "min", "account"))
    for dimension in (d for d in query.dimensions if d.by is By.METADATA):
        aggregates.append(Aggregate(dimension.column, "min", dimension.expression))
    if any(isinstance(leaf, q.Aged) and leaf.since == "due" for leaf in leaves):
        aggregates.append(Aggregate("due_date", "min", f"meta[{written(due_key(bench))}]::DATE"))
    if q.PartPaid() in leaves:
        aggregates.append(Aggregate("payments", "count", where=SIDES[paid]))
    return aggregates


def due_key(bench: Bench) -> str:
    for key in bench.workspace.catalog.meta:
        if names().listed("due_keys", *name_stems(key)):
            return key
    raise Declined("This ledger records no due dates.", "Add `due: DATE` to each invoice.")


@dataclass
class _ItemSieve(Sieve):
    """An item meets a filter of postings if any of its postings does."""

    of_postings: PostingSieve
    postings: Table
    items: Table
    key = ("link", "currency")

    def condition(self, found: q.Filter) -> str | None:
        own = all(isinstance(leaf, q.ItemFilter) for leaf in q.leaves(found))
        return joined(found, self._of_item) if own else None

    def _of_item(self, leaf: q.Filter) -> str:
        if isinstance(leaf, q.Issued):
            return during(leaf.period)
        if isinstance(leaf, q.Aged):
            since = "due_date" if leaf.since == "due" else "date"
            later = f" + {leaf.days}" if leaf.days else ""
            return f"{since}{later} < {last_day_of(self.of_postings.query.period)}"
        return "payments > 0"

    def match(self, rows: Table, leaf: q.Filter) -> Steps[Match]:
        if isinstance(leaf, q.Sized):
            return Match((yield from of_size(self.items, leaf, "link", self.of_postings)), ["link"])
        return Match((yield from self.of_postings.narrowed(self.postings, leaf)), ["link"])
