from datetime import date
from typing import Annotated

from msgspec import Meta

from beanchain import limits
from beanchain.errors import Problem
from beanchain.ops.base import Operation, Scope, Select, listed
from beanchain.ops.lineage import Link
from beanchain.periods import Grain, Period
from beanchain.store import Table, labels, literal, quote
from beanchain.store.expressions import written

_DAYS = {"day": 1, "week": 7, "month": 28, "quarter": 90, "year": 365, "fiscal_year": 365}


class FillPeriods(Operation, frozen=True, tag="fill_periods"):
    """Add a row of zeros for each period that has none, in each series and currency."""

    column: Annotated[str, Meta(description="The column of labels, made by period(date, grain).")]
    every: Grain
    period: Annotated[
        str | None,
        Meta(description="The span in words, such as 'last year'. An open end stops at the rows."),
    ] = None
    within: Annotated[list[str], Meta(description="The columns that tell series apart.")] = []

    def expressions(self) -> list[str]:
        if self.period is None:
            return []
        return [f"last_day({written(self.period)})"]

    def select(self, source: Table, scope: Scope) -> Select:
        source.require(self.within)
        source.require([self.column], "date" if self.every == "day" else "text")
        rows, order = self._rows(source, scope)
        return Select(f"SELECT * EXCLUDE (_row) FROM {rows} ORDER BY {order}", source.units)

    def adds_rows(self, source: Table, scope: Scope) -> bool:
        rows, _ = self._rows(source, scope)
        return bool(scope.database.value(f"SELECT count(*) FROM {rows}") > source.row_count)

    def links(self, source: Table, scope: Scope) -> list[Link]:
        rows, order = self._rows(source, scope)
        pairs = f"SELECT row_number() OVER (ORDER BY {order}) - 1 AS child, _row AS parent"
        return [Link(source.name, f"SELECT * FROM ({pairs} FROM {rows}) WHERE parent NOTNULL")]

    def _rows(self, source: Table, scope: Scope) -> tuple[str, str]:
        """The source's rows with the missing ones, and their order."""
        table, column = quote(source.name), quote(self.column)
        keys = list(dict.fromkeys([*self.within, *source.units.values()]))
        first, last = self._span(source, scope, keys)
        days = f"generate_series({first}, {last}, INTERVAL 1 DAY) AS days(day)"
        label = labels.label("day::DATE", self.every, scope.calendar)
        grid = f"(SELECT DISTINCT {label} AS {column} FROM {days})"
        if keys:
            grid = f"(SELECT * FROM {grid}, ({self._series(source, scope, keys)}))"
        zeros = [
            f"0 AS {quote(c.name)}"
            for c in source.columns
            if c.type in ("decimal", "integer") and c.name not in keys
        ]
        same = " AND ".join(
            f"grid.{name} IS NOT DISTINCT FROM {table}.{name}"
            for name in [column, *map(quote, keys)]
        )
        missing = (
            f"SELECT {', '.join(['*', *zeros])} FROM {grid} AS grid ANTI JOIN {table} ON {same}"
        )
        rows = f"(SELECT *, rowid AS _row FROM {table} UNION ALL BY NAME {missing})"
        return rows, f"{listed([self.column, *keys])}, _row"

    def _series(self, source: Table, scope: Scope, keys: list[str]) -> str:
        """Each series; with no rows at all, one in the home currency, so that zeros show."""
        table = quote(source.name)
        series = f"SELECT DISTINCT {listed(keys)} FROM {table}"
        if set(keys) <= set(source.units.values()):
            home = ", ".join([literal(scope.home_currency)] * len(keys))
            series += f" UNION ALL SELECT {home} WHERE NOT EXISTS (FROM {table})"
        return series

    def _days(self, scope: Scope) -> Period:
        if self.period is None:
            return Period(None, None)
        return scope.days(self.period).period

    def _span(self, source: Table, scope: Scope, keys: list[str]) -> tuple[str, str]:
        period, ends = self._days(scope), []
        for day, pick in ((period.start, "min"), (period.end, "max")):
            found = f"{pick}({quote(self.column)})"
            found = found if self.every == "day" else labels.edge(found, "first", scope.calendar)
            ends.append(literal(day) if day else f"(SELECT {found} FROM {quote(source.name)})")
        series = f"(SELECT count(*) FROM ({self._series(source, scope, keys)}))" if keys else "1"
        [(first, last, count)] = scope.database.query(f"SELECT {ends[0]}, {ends[1]}, {series}")
        days = (last - first).days if isinstance(first, date) and isinstance(last, date) else 0
        if days // _DAYS[self.every] * count > limits.FILLED_ROWS:
            reason = f"Filling would make over {limits.FILLED_ROWS:,} rows."
            raise Problem(reason, "Take a shorter span or a longer period.")
        return ends[0], ends[1]

    def describe(self, scope: Scope) -> str:
        span = f", {self._days(scope)}" if self.period else ""
        return f"a row for every {self.every.replace('_', ' ')}{span}"
