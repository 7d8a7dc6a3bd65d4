"""Filters that compare the selected postings with each other: by size, as twins, or in a row."""

from dataclasses import dataclass

from beanchain.ops import AddColumn, Aggregate, GroupBy, Window
from beanchain.query import tree as q
from beanchain.query.lowering.bench import Bench, Steps, add, keep, total
from beanchain.query.lowering.conditions import SIDES
from beanchain.query.lowering.money import comparable
from beanchain.query.lowering.sieve import Match, PostingSieve, Sieve
from beanchain.query.lowering.thresholds import passing, tested_in
from beanchain.query.measures import Measure
from beanchain.store import Table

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
        charges = yield from self.history
        amount = total(self.others.query.measure.signed)
        keys = ["date", "txn_id", "merchant", "currency"]
        charges = yield GroupBy(keys, [amount], source=charges.name)
        previous = Window("previous", "amount", ["merchant", "currency"])
        charges = yield AddColumn("previous", window=previous, source=charges.name)
        return (yield keep(charges, "amount > previous"))


def of_size(rows: Table, sized: q.Sized, key: str, sieve: PostingSieve) -> Steps[Table]:
    """The transactions, or open items, whose sum in one currency passes the tests."""
    measure, bench = sieve.query.measure, sieve.bench
    if measure.whole_transactions:
        bench.note("a transaction's size is the sum of its debits")
        rows = yield keep(rows, SIDES["debit"])
    currency = tested_in(sized.tests, bench)
    rows = yield from comparable(rows, currency, "date", bench)
    sums = yield GroupBy([key, "currency"], [total(measure.signed)], source=rows.name)
    either_way = measure in (Measure.MOVEMENT, Measure.CASH_FLOW)
    if either_way and bench.has_rows(sums, "amount < 0"):
        sums = yield AddColumn("amount", "abs(amount)", source=sums.name)
    return (yield from passing(sums, "amount", sized.tests, currency, bench))
