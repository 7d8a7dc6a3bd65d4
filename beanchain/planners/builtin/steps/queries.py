"""One query's table: select, group, fill, average, test and rank."""

from beanchain.errors import Declined
from beanchain.ops import (
    AddColumn,
    Aggregate,
    Convert,
    FillPeriods,
    GroupBy,
    SortBy,
    SortKey,
    Window,
)
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.conditions import as_of
from beanchain.planners.builtin.intent import PAYEE, TRANSACTION, Dimension, Query
from beanchain.planners.builtin.steps.bench import Bench, Steps, add, choose, keep, total
from beanchain.planners.builtin.steps.columns import column_of, keys_of, with_column
from beanchain.planners.builtin.steps.money import comparable, converted, tests_in_words
from beanchain.planners.builtin.steps.selection import Builder, selected
from beanchain.planners.builtin.steps.unusual import unusual
from beanchain.planners.builtin.terms import Unread
from beanchain.store import Table
from beanchain.store.expressions import written


def value_of(query: Query) -> str:
    return "count" if query.count or query.tally else "amount"


def keys_in(groups: tuple[Dimension, ...]) -> list[str]:
    return list(dict.fromkeys(key for group in groups for key in keys_of(group)))


class QuerySteps:
    """`single` asks for one currency, as a share or a test needs. `filled`, for empty periods."""

    def __init__(
        self, query: Query, bench: Bench, build: Builder, single: bool = False, filled: bool = False
    ) -> None:
        self.query, self.bench, self.build = query, bench, build
        self.per = query.average.per if query.average else None
        self.dimensions = tuple(dict.fromkeys([*query.groups, *filter(None, [self.per])]))
        self.keys = keys_in(self.dimensions)
        self.time = (
            self.per
            if self.per and self.per.is_time
            else next((g for g in query.groups if g.is_time), None)
        )
        ranks_sums = query.rank is not None and query.rank.by == "value"
        self.single = not query.count and (single or ranks_sums or bool(query.having))
        self.filled = filled or bool(query.having) or self.time is self.per
        self.currency = query.currency or next(
            (t.currency for t in query.having if t.currency), None
        )

    def steps(self) -> Steps[Table]:
        query = self.query
        rows = yield from selected(query, self.bench, self.build)
        if {"duplicate", "dearer"} & set(query.only):
            rows = yield from unusual(rows, query, self.bench, self.build)
        for dimension in (*self.dimensions, *filter(None, [query.count])):
            rows = yield from with_column(rows, dimension, query, self.bench)
        if (
            PAYEE in (*query.groups, query.count)
            and (query.rank or query.count)
            and self.bench.has_rows(rows, "payee IS NULL")
        ):
            self.bench.note("transactions with no payee are left out")
            rows = yield keep(rows, "payee IS NOT NULL")
        if query.count:
            table = yield from self._counted(rows, query.count)
        elif query.measure.stock:
            table = yield from self._levels(rows)
        else:
            table = yield from self._flows(rows)
        if query.average:
            table = yield from self._averaged(table, query.average)
        if query.running and not query.measure.stock:
            table = yield from self._accumulated(table)
        if query.having:
            table = yield from self._tested(table)
        if query.rank:
            if not table.row_count and not self.bench.context.claim:
                raise Declined("Nothing matches, so there is nothing to rank.", "Widen the period.")
            table = yield from ranked(
                table, query.rank, "value" if "value" in table.names else value_of(query)
            )
        if query.tally:
            table = yield GroupBy([], [Aggregate("count", "count")], source=table.name)
        return table

    def _tested(self, table: Table) -> Steps[Table]:
        value = "count" if self.query.count else "amount"
        if any(test.value is None for test in self.query.having):
            self.bench.inexact = True
            table = yield AddColumn("average", window=Window("average", value), source=table.name)
        return (yield keep(table, tests_in_words(value, self.query.having)))

    def _counted(self, rows: Table, counted: Dimension) -> Steps[Table]:
        of = "txn_id" if counted == TRANSACTION else column_of(counted)
        table = yield GroupBy(
            self.keys, [Aggregate("count", "count_distinct", of)], source=rows.name
        )
        return (yield from self._fill(table, self.query.period))

    def _flows(self, rows: Table) -> Steps[Table]:
        query, bench = self.query, self.bench
        if query.measure.valuation == "cost":
            rows = yield from self._at_cost(rows)
        listed = TRANSACTION in query.groups
        if self.currency and not self.single:
            rows = yield from converted(rows, self.currency, "date", bench)
        elif self.single and (self.currency or not (listed and query.rank)):
            rows = yield from comparable(rows, self.currency, "date", bench)
        if query.measure == intent.ACTIVITY:
            table = yield from self._whole_transactions(rows)
        else:
            value = "-number" if query.measure.flipped else "number"
            table = yield GroupBy(self._with_currency(), [total(value)], source=rows.name)
        if self.single and listed and len(bench.currencies(table)) > 1:
            table = yield from self._with_value(table)
        return (yield from self._fill(table, query.period))

    def _with_currency(self, *more: str) -> list[str]:
        return list(dict.fromkeys([*self.keys, "currency", *more]))

    def _with_value(self, table: Table) -> Steps[Table]:
        """Transactions are ranked by their value in one currency, and shown in their own."""
        bench, home = self.bench, self.bench.home
        bench.note(f"amounts are compared in {home}")
        bench.inexact = True
        table = yield Convert(home, into="value", source=table.name)
        if unpriced := [
            other for other in bench.currencies(table, "value_currency") if other != home
        ]:
            bench.warnings.append(
                f"Left out of the ranking, having no price in {home}: {', '.join(unpriced)}."
            )
            table = yield keep(table, f"value_currency = {written(home)}")
        return table

    def _whole_transactions(self, rows: Table) -> Steps[Table]:
        self.bench.note("a transaction's amount is its income, else its expenses, else its debits")
        keys = list(dict.fromkeys([*self._with_currency(), "txn_id"]))
        parts = [
            Aggregate("income", "sum", "-number", "kind = 'income'"),
            Aggregate("expenses", "sum", "number", "kind = 'expenses'"),
            Aggregate("debits", "sum", "number", "number > 0"),
        ]
        table = yield GroupBy(keys, parts, source=rows.name)
        table = yield add(
            table,
            "amount",
            "CASE WHEN income <> 0 THEN income WHEN expenses <> 0 THEN expenses ELSE debits END",
        )
        if self.bench.has_rows(table, "amount = 0"):
            table = yield keep(table, "amount <> 0")
        return (yield GroupBy(self._with_currency(), [total("amount")], source=table.name))

    def _at_cost(self, rows: Table) -> Steps[Table]:
        rows = yield keep(rows, "cost_number IS NOT NULL")
        rows = yield add(rows, "cost", "number * cost_number")
        self.bench.inexact = True
        kept = [key for key in dict.fromkeys([*self.keys, "date"]) if key != "currency"]
        return (yield choose(rows, *kept, number="cost", currency="cost_currency"))

    def _levels(self, rows: Table) -> Steps[Table]:
        _query, bench, measure = self.query, self.bench, self.query.measure
        if measure.valuation == "gain":
            return (yield from self._gains(rows))
        if measure.valuation == "cost":
            rows = yield from self._at_cost(rows)
        target = self.currency or (bench.home if measure.valuation == "market" else None)
        hop = (
            ["cost_currency"]
            if (target or self.single)
            and "cost_currency" in rows.names
            and bench.workspace.catalog.holdings
            else []
        )
        value = "-number" if measure.flipped else "number"
        table = yield GroupBy(self._with_currency(*hop), [total(value)], source=rows.name)
        if self.time:
            table = yield from self._at_each_end(table, self.time, hop)
        if not self.time and table.row_count > 1 and bench.has_rows(table, "amount = 0"):
            table = yield keep(table, "amount <> 0")
        before = table
        if self.single:
            table = yield from comparable(table, target, self._valuation_date(), bench)
        elif target:
            table = yield from converted(table, target, self._valuation_date(), bench)
        if table is not before or hop:
            table = yield GroupBy(self._with_currency(), [total("amount")], source=table.name)
        return (yield from self._without_empty_series(table))

    def _valuation_date(self) -> str:
        end = f"last_day({written(as_of(self.query))})"
        if any(
            isinstance(f, intent.Around) or (isinstance(f, intent.Among) and f.dimension.is_time)
            for f in self.query.filters
        ):
            if len(self.bench.workspace.catalog.currencies) > 1 and (
                self.currency or self.query.measure.valuation
            ):
                raise Unread(
                    "I cannot value holdings on a day that another question finds.",
                    "Ask in two steps.",
                )
        return f"least(last_day({column_of(self.time)}), {end})" if self.time else end

    def _at_each_end(self, table: Table, time: Dimension, hop: list[str]) -> Steps[Table]:
        """Accumulate from the very first posting, and only then keep the periods asked for."""
        name, query = column_of(time), self.query
        series = [key for key in (*self.keys, *hop) if key not in (name, "currency")]
        table = yield FillPeriods(name, time.grain, as_of(query), series, source=table.name)
        window = Window("running_sum", "amount", [*series, "currency"])
        table = yield AddColumn("amount", window=window, source=table.name)
        if query.period and self.bench.context.days(query.period).start:
            table = yield keep(table, f"last_day({name}) >= first_day({written(query.period)})")
        return table

    def _gains(self, rows: Table) -> Steps[Table]:
        if self.time:
            raise Unread(
                "I cannot follow an unrealised gain through time.", "Ask for it on one date."
            )
        target, day = self.currency or self.bench.home, self._valuation_date()
        self.bench.inexact = True
        rows = yield keep(rows, "cost_number IS NOT NULL")
        parts = [total("number", "units"), total("number * cost_number", "cost")]
        table = yield GroupBy(self._with_currency("cost_currency"), parts, source=rows.name)
        table = yield keep(table, "units <> 0")
        table = yield Convert(target, day, "units", into="market", source=table.name)
        if self.bench.currencies(table, "cost_currency") not in ([], [target]):
            table = yield Convert(target, day, "cost", source=table.name)
        table = yield add(table, "gain", "market - cost")
        table = yield choose(
            table, *(k for k in self.keys if k != "currency"), "gain", currency="market_currency"
        )
        return (yield GroupBy(self._with_currency(), [total("gain")], source=table.name))

    def _fill(self, table: Table, period: str | None) -> Steps[Table]:
        query, time = self.query, self.time
        if time is None or TRANSACTION in query.groups:
            return table
        if not self.filled and (query.rank or time.name == "day" or len(query.groups) > 1):
            return table
        name = column_of(time)
        series = [key for key in self.keys if key not in (name, "currency")]
        if self.filled and (period is None or self.bench.context.days(period).start is None):
            self.bench.note(f"{time.name}s are counted from the first one with a posting")
            period = period or "through today"
        table = yield FillPeriods(name, time.grain, period, series, source=table.name)
        return table if self.filled else (yield from self._without_empty_series(table))

    def _without_empty_series(self, table: Table) -> Steps[Table]:
        """Rows of zeros help in the main currency, and only clutter in a holiday's."""
        if (
            self.time
            and not self.per
            and "currency" in table.names
            and len(present := self.bench.currencies(table)) > 1
        ):
            main = self.bench.home if self.bench.home in present else present[0]
            table = yield keep(table, f"amount <> 0 OR currency = {written(main)}")
        return table

    def _averaged(self, table: Table, average: intent.Average) -> Steps[Table]:
        query, value = self.query, value_of(self.query)
        keys = [*keys_in(query.groups), *([] if query.count else ["currency"])]
        self.bench.inexact = True
        if not table.row_count:
            raise Declined(
                "Nothing matches, so there is no average.",
                "Ask for the total, or widen the period.",
            )
        days = self.bench.context.days(query.period) if query.period else None
        if (
            average == intent.Average(Dimension("week"))
            and days
            and days.start
            and days.end
            and not query.measure.stock
        ):
            # Four weeks that end today touch five calendar weeks, and are still four weeks.
            if days.start.weekday() and ((days.end - days.start).days + 1) % 7 == 0:
                period = written(str(query.period))
                table = yield GroupBy(keys, [total(value, value)], source=table.name)
                return (
                    yield add(
                        table,
                        value,
                        f"{value} * 7 / (last_day({period}) - first_day({period}) + 1)",
                    )
                )
        if average.per.is_time:
            self.bench.note(
                f"the average is over every calendar {average.per.name}, empty ones included"
            )
        table = yield GroupBy(
            list(dict.fromkeys(keys)),
            [Aggregate(value, average.function, value)],
            source=table.name,
        )
        return (yield add(table, value, "round(count, 2)")) if query.count else table

    def _accumulated(self, table: Table) -> Steps[Table]:
        if not self.time and TRANSACTION not in self.query.groups:
            return table
        value = value_of(self.query)
        series = [column_of(g) for g in self.query.groups if not g.is_time and g != TRANSACTION]
        window = Window("running_sum", value, series + (["currency"] if value == "amount" else []))
        return (yield AddColumn("cumulative", window=window, source=table.name))


def ranked(table: Table, rank: intent.Rank, value: str) -> Steps[Table]:
    by = value
    if rank.by == "date":
        by = next((name for name in table.names if name in ("date", *intent.GRAINS)), "")
        if not by:
            raise Unread(
                "I can put only transactions and periods in order of date.",
                "Ask for the first or last transaction.",
            )
    within = keys_in(rank.within)
    keys = [SortKey(by, rank.highest)]
    table = yield SortBy(keys, rank.limit, within, source=table.name)
    if rank.skip:
        table = yield SortBy([SortKey(by, not rank.highest)], 1, within, source=table.name)
    return table
