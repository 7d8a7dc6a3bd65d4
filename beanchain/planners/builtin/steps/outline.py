"""What the steps of one query have in common: its keys, its time axis and its currency."""

from beanchain.ops import FillPeriods, GroupBy
from beanchain.planners.builtin.intent import TRANSACTION, Dimension, Query
from beanchain.planners.builtin.steps.bench import Bench, Steps, keep, total
from beanchain.planners.builtin.steps.columns import column_of, keys_of
from beanchain.store import Table
from beanchain.store.expressions import written


def value_of(query: Query) -> str:
    return "count" if query.count or query.tally else "amount"


def keys_in(groups: tuple[Dimension, ...]) -> list[str]:
    return list(dict.fromkeys(key for group in groups for key in keys_of(group)))


class Outline:
    """`single` asks for one currency, as a share or a test needs. `filled`, for empty periods."""

    def __init__(self, query: Query, bench: Bench, single: bool, filled: bool) -> None:
        self.query, self.bench = query, bench
        self.per = query.average.per if query.average else None
        self.dimensions = tuple(dict.fromkeys([*query.groups, *filter(None, [self.per])]))
        self.keys = keys_in(self.dimensions)
        self.time = next((d for d in (self.per, *query.groups) if d and d.is_time), None)
        ranks_sums = query.rank is not None and query.rank.by == "value"
        self.single = not query.count and (single or ranks_sums or bool(query.having))
        self.filled = filled or bool(query.having) or self.time is self.per
        tested_in = (test.currency for test in query.having if test.currency)
        self.currency = query.currency or next(tested_in, None)

    def summed(self, rows: Table, value: str = "", *more: str) -> GroupBy:
        """By the keys and currency. With no value, the postings' numbers in the measure's sign."""
        value = value or ("-number" if self.query.measure.flipped else "number")
        keys = list(dict.fromkeys([*self.keys, "currency", *more]))
        return GroupBy(keys, [total(value)], source=rows.name)

    def series(self, time: Dimension, *more: str) -> list[str]:
        """The columns that tell one series in time from another, besides the currency."""
        return [key for key in (*self.keys, *more) if key not in (column_of(time), "currency")]

    def with_empty_periods(self, table: Table) -> Steps[Table]:
        query, time, period = self.query, self.time, self.query.period
        if time is None or TRANSACTION in query.groups:
            return table
        if not self.filled and (query.rank or time.name == "day" or len(query.groups) > 1):
            return table
        if self.filled and (period is None or self.bench.context.days(period).start is None):
            self.bench.note(f"{time.name}s are counted from the first one with a posting")
            period = period or "all dates"
        name, series = column_of(time), self.series(time)
        table = yield FillPeriods(name, time.grain, period, series, source=table.name)
        return table if self.filled else (yield from self.without_foreign_zeros(table))

    def without_foreign_zeros(self, table: Table) -> Steps[Table]:
        """Rows of zeros help in the main currency, and only clutter in a holiday's."""
        series = self.time and not self.per and "currency" in table.names
        if series and len(present := self.bench.currencies(table)) > 1:
            main = self.bench.home if self.bench.home in present else present[0]
            table = yield keep(table, f"amount <> 0 OR currency = {written(main)}")
        return table
