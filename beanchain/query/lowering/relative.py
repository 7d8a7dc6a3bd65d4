"""Filters that compare the selected postings with each other: by size, as twins, or in a row."""

from dataclasses import dataclass

from beanchain.ops import AddColumn, Aggregate, GroupBy, Join, Window
from beanchain.query import tree as q
from beanchain.query.lowering.bench import Bench, Steps, add, keep, total
from beanchain.query.lowering.conditions import SIDES, last_day_of
from beanchain.query.lowering.lots import IS_A_LOT, costs_of
from beanchain.query.lowering.money import comparable
from beanchain.query.lowering.sieve import Match, PostingSieve, Sieve
from beanchain.query.lowering.thresholds import passing, tested_in
from beanchain.query.measures import Measure
from beanchain.store import Table, quote

# What two entries of one purchase have in common.
TWINS = ("merchant", "account", "number", "currency")
_PAYEE_OF_A_TWIN = "coalesce(merchant, narration)"


def as_twins(rows: Table, bench: Bench) -> Steps[Table]:
    """Ready to be compared by TWINS: entries with no merchant are told apart by narration."""
    if not bench.has_rows(rows, "merchant IS NULL"):
        return rows
    return (yield add(rows, "merchant", _PAYEE_OF_A_TWIN))


@dataclass
class RelativeSieve(Sieve):
    others: PostingSieve
    selected: Table  # by the query's other filters
    history: Steps[Table]  # the steps that select the same from the ledger's first day on
    _rises: Table | None = None
    key = ("posting_id",)

    def condition(self, found: q.Filter) -> str | None:
        return self.others.condition(found)

    def match(self, rows: Table, leaf: q.Filter) -> Steps[Match]:
        if isinstance(leaf, q.Sized):
            sized = yield from of_size(self.selected, leaf, "txn_id", self.others)
            return Match(sized, ["txn_id"])
        if isinstance(leaf, q.Repeated):
            return (yield from self._repeated())
        if isinstance(leaf, q.Dearer):
            self._rises = self._rises or (yield from self._dearer())
            return Match(self._rises, ["txn_id"])
        return (yield from self.others.match(rows, leaf))

    def _repeated(self) -> Steps[Match]:
        self.others.bench.note("duplicates have the same day, payee, account and amount")
        same, times = ["date", *TWINS], Aggregate("times", "count_distinct", "txn_id")
        rows = yield from as_twins(self.selected, self.others.bench)
        twins = yield GroupBy(same, [times], source=rows.name)
        twins = yield keep(twins, "times > 1")
        on = [column for column in same if column != "merchant"]
        return Match(twins, on, f"{_PAYEE_OF_A_TWIN} = other.merchant")

    def _dearer(self) -> Steps[Table]:
        bench = self.others.bench
        charges = yield from bench.only((yield from self.history), "merchant IS NOT NULL")
        charges = yield from _sizes(charges, self.others, "txn_id", "merchant")
        amount = total(self.others.query.measure.signed)
        keys = ["date", "txn_id", "merchant", "currency"]
        charges = yield GroupBy(keys, [amount], source=charges.name)
        previous = Window("previous", "amount", ["merchant", "currency"])
        charges = yield AddColumn("previous", window=previous, source=charges.name)
        return (yield keep(charges, "amount > previous"))


def whole_transactions(rows: Table, bench: Bench) -> Steps[Table]:
    """Every posting of the transactions that the rows are from."""
    theirs = f"SELECT count(*) FROM postings SEMI JOIN {quote(rows.name)} USING (txn_id)"
    if bench.workspace.database.value(theirs) == rows.row_count:
        return rows
    return (yield Join(rows.name, "semi", ["txn_id"], source=bench.postings.name))


def _sizes(rows: Table, sieve: PostingSieve, *keys: str) -> Steps[Table]:
    """The postings whose numbers add up to the size of each transaction."""
    if sieve.query.measure.valuation == "cost":
        rows = yield from sieve.bench.only(rows, IS_A_LOT)
        return (yield from costs_of(rows, *keys))
    if sieve.query.measure.whole_transactions:
        sieve.bench.note("a transaction's size is the sum of its debits")
        return (yield keep((yield from whole_transactions(rows, sieve.bench)), SIDES["debit"]))
    return rows


def of_size(rows: Table, sized: q.Sized, key: str, sieve: PostingSieve) -> Steps[Table]:
    """The transactions, or open items, whose sum in one currency passes the tests."""
    measure, bench = sieve.query.measure, sieve.bench
    rows = yield from _sizes(rows, sieve, key)
    currency = tested_in(sized.tests, bench)
    day = last_day_of(sieve.query.period) if measure.level else "date"
    rows = yield from comparable(rows, currency, day, bench)
    sums = yield GroupBy([key, "currency"], [total(measure.signed)], source=rows.name)
    either_way = measure in (Measure.MOVEMENT, Measure.CASH_FLOW)
    if either_way and bench.has_rows(sums, "amount < 0"):
        sums = yield AddColumn("amount", "abs(amount)", source=sums.name)
    return (yield from passing(sums, "amount", sized.tests, currency, bench))
