"""Steps that bring amounts into one currency, and round them once at the end."""

from collections.abc import Iterable

from beanchain.ops import Convert
from beanchain.query.lowering.bench import Bench, Steps, add, keep
from beanchain.store import Table, quote
from beanchain.store.expressions import written


def converted(rows: Table, currency: str, at: str, bench: Bench) -> Steps[Table]:
    """A posting that is converted on its own day goes at the price that was paid, if it has one."""
    bench.inexact = True
    if bench.currencies(rows) in ([], [currency]):
        return rows
    as_paid = at == "date" and has_own_price(rows, currency, bench)
    return (yield Convert(currency, at, as_paid=as_paid, source=rows.name))


def has_own_price(rows: Table, currency: str, bench: Bench) -> bool:
    to = written(currency)
    priced = f"price_currency = {to} AND currency <> {to}"
    return "price_currency" in rows.names and bench.has_rows(rows, priced)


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
    return (yield from round_columns(table, table.units if bench.inexact else (), bench))


def round_columns(table: Table, names: Iterable[str], bench: Bench) -> Steps[Table]:
    for name in names:
        rounding = f"round_money({quote(name)}, {quote(table.units[name])})"
        if bench.has_rows(table, f"{quote(name)} <> {rounding}"):
            table = yield add(table, name, rounding)
    return table
