"""What the steps of one query have in common: its keys, its time axis and its currency."""

from collections.abc import Iterable

from beanchain.ops import FillPeriods, GroupBy
from beanchain.query.dimensions import DAY, TRANSACTION, By, Dimension
from beanchain.query.lowering.bench import Bench, Steps, total
from beanchain.query.lowering.thresholds import tested_in
from beanchain.query.tree import Query
from beanchain.store import Table
from beanchain.store.expressions import written


def keys_in(groups: Iterable[Dimension]) -> list[str]:
    return list(dict.fromkeys(column for group in groups for column in group.columns))


class Outline:
    """`single` asks for one currency, as a share or a test needs. `filled`, for empty periods."""

    def __init__(self, query: Query, bench: Bench, single: bool, filled: bool) -> None:
        self.query, self.bench, per = query, bench, query.per
        self.time = next((d for d in (per, *query.groups) if d and d.is_time), None)
        # In "per month, by year" the months are completed first, and then given their years.
        timed = per is not None and per.is_time
        self.summarises_others = per is not None and not timed
        self.spans = [g for g in query.groups if timed and (g.is_time or g.by is By.WEEKDAY)]
        self.dimensions = [d for d in (*query.groups, per) if d and d not in self.spans]
        self.keys = keys_in(self.dimensions)
        ranks_sums = query.rank is not None and not query.rank.by_date
        single = single and not query.tally
        self.single = not query.count and (single or ranks_sums or bool(query.having))
        # A mere ranking of transactions shows each in its own currency.
        reworked = single or query.having or query.summary or query.running
        self.ranks_entries = ranks_sums and TRANSACTION in query.groups and not reworked
        self.filled = filled or bool(query.having) or timed or (query.running and query.pivot)
        self.currency = query.currency or (None if query.count else tested_in(query.having, bench))

    def summed(self, rows: Table, value: str = "", *more: str) -> GroupBy:
        """By the keys and currency. With no value, the postings' numbers in the measure's sign."""
        keys = list(dict.fromkeys([*self.keys, "currency", *more]))
        return GroupBy(keys, [total(value or self.query.measure.signed)], source=rows.name)

    def series(self, time: Dimension, *more: str) -> list[str]:
        """The columns that tell one series in time from another, besides the currency."""
        return [key for key in (*self.keys, *more) if key not in (time.column, "currency")]

    def with_empty_periods(self, table: Table, summarised: bool = False) -> Steps[Table]:
        query, time, period = self.query, self.time, self.query.period
        if time is None or TRANSACTION.column in table.names:
            return table
        # A payee with no postings in a month is not one of the payees that it is averaged over.
        if self.summarises_others and not summarised:
            return table
        if not self.filled and (query.rank or time == DAY or len(query.groups) > 1):
            return table
        if self.filled and self.bench.days(period).start is None:
            self.bench.note(f"{time.by.plural} are counted from the first one with a posting")
            period = period or "all dates"
        series = [key for key in self.series(time) if key in table.names]
        filling = FillPeriods(time.column, time.grain, period, series, source=table.name)
        if filling.adds_rows(table, self.bench.workspace.scope()):
            table = yield filling
        return table if self.filled else (yield from self.without_foreign_zeros(table))

    def without_foreign_zeros(self, table: Table) -> Steps[Table]:
        """Rows of zeros help in the main currency, and only clutter in a holiday's."""
        series = self.time and not self.query.per and "currency" in table.names
        if series and len(present := self.bench.currencies(table)) > 1:
            main = self.bench.home if self.bench.home in present else present[0]
            table = yield from self.bench.only(table, f"amount <> 0 OR currency = {written(main)}")
        return table
