"""Tests of amounts: against a number, their own average, or another query's figure."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from beanchain.errors import Declined
from beanchain.ops import AddColumn, Join, Window
from beanchain.query.lowering.bench import Bench, Steps, choose, keep
from beanchain.query.tree import Mean, Query, Threshold, currencies_of
from beanchain.store import Table
from beanchain.store.expressions import written


def tested_in(tests: tuple[Threshold, ...], bench: Bench) -> str | None:
    """The currency that the tests need the amounts in, if any."""
    named = currencies_of(tests)
    others = [test.value for test in tests if isinstance(test.value, Query)]
    return next(iter(named), bench.home if any(not other.counts for other in others) else None)


def against_numbers(value: str, tests: Sequence[Threshold]) -> str:
    numbers = [(t.operator, t.value) for t in tests if isinstance(t.value, Decimal)]
    return " AND ".join(f"{value} {operator} {written(number)}" for operator, number in numbers)


def passing(
    table: Table, value: str, tests: Sequence[Threshold], currency: str | None, bench: Bench
) -> Steps[Table]:
    """The rows whose value passes all the tests. Amounts are in one currency by now."""
    conditions = [against_numbers(value, tests)]
    if any(isinstance(test.value, Mean) for test in tests):
        bench.inexact = True
        column = "count" if value == "count" else "amount"
        table = yield AddColumn("average", window=Window("average", column), source=table.name)
    for test in tests:
        if isinstance(test.value, Mean):
            conditions.append(f"{value} {test.operator} average")
        elif isinstance(other := test.value, Query):
            bench.inexact = True
            name = f"limit_{len(table.names)}" if "limit" in table.names else "limit"
            other = other if other.counts else replace(other, currency=currency)
            limit = yield from _one_figure(other, bench)
            limit = yield choose(limit, **{name: other.value})
            on = ["currency"] if "currency" in limit.names else []
            table = yield Join(limit.name, "inner", on, source=table.name)
            conditions.append(f'{value} {test.operator} "{name}"')
    return (yield keep(table, " AND ".join(filter(None, conditions))))


def _one_figure(query: Query, bench: Bench) -> Steps[Table]:
    table = yield from bench.inner(query, bench)
    if table.row_count != 1 or (query.currency and bench.currencies(table) != [query.currency]):
        reason = "The limit's own query does not give one figure in one currency."
        raise Declined(reason, "Ask it on its own, and give the number.")
    return table
