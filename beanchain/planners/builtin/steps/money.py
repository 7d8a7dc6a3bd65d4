"""Steps that bring amounts into one currency, and round them once at the end."""

from collections.abc import Sequence

from beanchain.ops import Convert
from beanchain.planners.builtin.intent import Threshold
from beanchain.planners.builtin.steps.bench import Bench, Steps, add, keep
from beanchain.store import Table, quote
from beanchain.store.expressions import written


def converted(rows: Table, currency: str, at: str, bench: Bench) -> Steps[Table]:
    """Always a step, even if nothing is foreign today: a saved chain may meet it next month."""
    bench.inexact = True
    return (yield Convert(currency, at, source=rows.name))


def comparable(rows: Table, currency: str | None, at: str, bench: Bench) -> Steps[Table]:
    """The rows in one currency, for ranking, dividing or testing. What has no price is left out."""
    present = bench.currencies(rows)
    if len(present) < 2 and (currency is None or present in ([], [currency])):
        return rows
    target = currency or bench.home
    if currency is None:
        bench.note(f"amounts are compared in {target}")
    rows = yield from converted(rows, target, at, bench)
    return (yield from only_priced(rows, target, bench))


def only_priced(rows: Table, target: str, bench: Bench, column: str = "currency") -> Steps[Table]:
    if unpriced := ", ".join(other for other in bench.currencies(rows, column) if other != target):
        bench.warnings.append(f"Left out of the comparison, with no price in {target}: {unpriced}.")
        rows = yield keep(rows, f"{column} = {written(target)}")
    return rows


def rounded(table: Table, bench: Bench) -> Steps[Table]:
    """Money that a division or a conversion has touched, to its currency's places."""
    for name, unit in table.units.items() if bench.inexact else ():
        table = yield add(table, name, f"round_money({quote(name)}, {quote(unit)})")
    return table


def tests_in_words(value: str, tests: Sequence[Threshold]) -> str:
    return " AND ".join(
        f"{value} {test.operator} {'average' if test.value is None else written(test.value)}"
        for test in tests
    )
