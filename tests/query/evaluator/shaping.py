"""From sums to the rows of an answer."""

import statistics
from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import product

from msgspec.structs import replace as changed

from beanchain.query import tree as q
from beanchain.query.dimensions import By, Dimension
from tests.query.bookkeeper import PERIODS, days, label
from tests.query.evaluator.summing import Summing
from tests.query.evaluator.terms import (
    GRAINS,
    HOME,
    LEVELS,
    NoAnswer,
    Row,
    collected,
    currency_of,
    moment,
    passes,
    ranked,
)
from tests.query.untidy import TODAY


class Shaping(Summing):
    def rows(self, query, single=False, tested=False):
        """With `single`, its amounts are to be set against others, and so in one currency."""
        single = single and not query.tally
        single |= bool(query.having or (query.rank and not query.rank.by_date))
        groups, per = query.groups, query.summary and query.summary.per
        dimensions = [*groups, *([per] if per else [])]
        counted = [query.count] if query.count else []
        rows = self._summed(
            query, dimensions + counted, lambda day: self.selected(query, day), single
        )
        if query.count:
            found = collected((row.key[:-1], row.key[-1]) for row in rows)
            rows = [Row(k, None, Decimal(len(set(v) - {None}))) for k, v in found.items()]
            rows = rows or ([] if dimensions else [Row((), None, Decimal(0))])
        elif query.having and not (rows or dimensions):  # a total of nothing is tested as zero
            rows = [Row((), query.currency or HOME, Decimal(0))]
        self.may_decline |= bool(per and not rows)
        by_period = per and per.by in GRAINS
        filled = query.having or (query.running and query.pivot) or (tested and not query.rank)
        if by_period:
            rows = self._with_empty_periods(rows, query, dimensions)
        if per:
            function = {"average": statistics.mean, "median": statistics.median, "min": min,
                        "max": max}[query.summary.function]  # fmt: skip
            found = collected(((row.key[:-1], row.currency), row.figure) for row in rows)
            first, last = PERIODS[query.period]
            if query.summary == q.Summary(Dimension(By.WEEK)) and query.measure not in LEVELS:
                if first and len(days(first, last)) % 7 == 0:  # whole weeks, from any weekday
                    function = lambda figures: sum(figures) * 7 / len(days(first, last))  # noqa: E731
            rows = [Row(*group, function(figures)) for group, figures in found.items()]
        if filled and not by_period:
            rows = self._with_empty_periods(rows, query, groups)
        elif query.measure in LEVELS and rows and not per:  # zero counts from the first posting on
            rows = self._with_empty_periods(rows, query, groups, from_first_posting=True)
        rows = [replace(row, figure=row.figure * query.times) for row in rows]
        if query.running:
            rows = self._accumulated(rows, groups)
        rows = self._having(rows, query.having, query.currency or currency_of(query.having))
        if query.count:
            rows = [replace(row, figure=round(row.figure, 2)) for row in rows]
        if query.rank:
            self.may_decline |= not rows
            rows = ranked(rows, query.rank, groups)
        if not query.tally:
            return rows
        left = {row.key for row in rows if query.having or round(row.figure, 9)}
        return [Row((), None, Decimal(len(left)))]

    def _with_empty_periods(self, rows, query, dimensions, from_first_posting=False):
        times = [i for i, dimension in enumerate(dimensions) if dimension.by in GRAINS]
        if not times or q.TRANSACTION in dimensions:
            return rows
        if query.per == q.Dimension(By.DAY):  # each day has its weekday
            times = [i for i, d in enumerate(dimensions) if i in times or d.by is By.WEEKDAY]
        if not rows and len(times) == len(dimensions):
            series = {((None,) * len(times), None if query.count else query.currency or HOME)}
        else:
            series = {
                (tuple(None if i in times else k for i, k in enumerate(row.key)), row.currency)
                for row in rows
            }
        finest = times[-1]  # that of the summary, if there is one
        begun = {row.key[finest] for row in rows}
        grain = dimensions[finest].by.value
        first = next((d for d in days(date(2023, 1, 1), TODAY) if label(d, grain) in begun), None)
        calendar = self._calendar(query, first)
        calendar = [day for day in calendar if not from_first_posting or day >= first]
        filled = {(row.key, row.currency): row for row in rows}
        for (key, currency), day in product(series, calendar):
            key = tuple(
                label(day, d.by.value) if i in times else key[i] for i, d in enumerate(dimensions)
            )
            filled.setdefault((key, currency), Row(key, currency, Decimal(0)))
        return list(filled.values())

    def _accumulated(self, rows, groups):
        apart = [i for i, g in enumerate(groups) if g.by not in (*GRAINS, By.TRANSACTION)]
        listed = [i for i, g in enumerate(groups) if g.by is By.TRANSACTION]
        totals, result = defaultdict(Decimal), []
        for row in sorted(
            rows, key=lambda r: (moment(r, groups), [r.key[i].number for i in listed])
        ):
            series = (row.currency, *(row.key[i] for i in apart))
            totals[series] += row.figure
            result.append(replace(row, cumulative=totals[series]))
        return result

    def _having(self, rows, tests, currency):
        limits = []
        for test in tests:
            if isinstance(test.value, q.Mean):
                limits.append(statistics.mean(row.figure for row in rows) if rows else 0)
            elif isinstance(test.value, q.Query):
                inner = test.value if test.value.counts else changed(test.value, currency=currency)
                found = [row for row in self.rows(inner) if row.figure]
                self.may_decline |= len(found) != 1
                if any(row.currency != inner.currency for row in found if not inner.counts):
                    raise NoAnswer("the limit has no price")
                limits.append(sum(row.figure for row in found))
            else:
                limits.append(test.value)
        return [row for row in rows if all(map(passes, [row.figure] * len(tests), tests, limits))]

    def in_one_currency(self, queries):
        """The rows of each, in the currency that one of them names, else the home currency."""
        if queries[0].counts:
            return [self.rows(query) for query in queries]
        named = {code for query in queries for code in query.named_currencies}
        if not named and not self.prefers_home:
            tables = [self.rows(query, single=True) for query in queries]
            if len({row.currency for table in tables for row in table}) < 2:
                return tables
        currency = min(named, default=HOME)
        queries = [s if s.count else changed(s, currency=currency) for s in queries]
        return [self.rows(query, single=True) for query in queries]

    def compared(self, comparison, single=False):
        """Rows whose figure is the result, and for each of them the figure of each side."""
        outcome, sides = comparison.outcome, comparison.sides
        single |= (
            outcome in ("ratio", "higher", "lower") or comparison.percent or bool(comparison.rank)
        )
        tables = self.in_one_currency(sides) if single else [self.rows(side) for side in sides]
        figures = defaultdict(lambda: [Decimal(0)] * len(sides))
        for number, table in enumerate(tables):
            for row in table:
                figures[row.key, row.currency][number] = row.figure
        rows = []
        for group, (first, second, *more) in figures.items():
            result = {
                "change": second - first, "difference": first - second,
                "ratio": first / second if second else None,
            }.get(outcome, first + second + sum(more))  # fmt: skip
            if outcome == "ratio" and result:
                result = round(result, 4)
            if (
                comparison.sign
                and not round(result or 0, 9) * (1 if comparison.sign == "positive" else -1) > 0
            ):
                continue
            if comparison.percent:
                base = first if outcome == "change" else second
                result = round(result * 100 / abs(base), 2) if base else None
            rows.append(Row(*group, result))
        if comparison.rank:
            rows = ranked(rows, comparison.rank, sides[0].groups)
        return rows, figures
