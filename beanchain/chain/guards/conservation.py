"""A grouping or a pivot moves amounts about, and must neither lose nor make any."""

from collections.abc import Iterator
from decimal import Decimal

from beanchain.chain.guards.candidate import Candidate, Tripped
from beanchain.chain.number_text import amounts_in_words
from beanchain.chain.trail import Check
from beanchain.ops import GroupBy, Pivot
from beanchain.store import Table, quote

NAME = "conservation"
_MOST_CURRENCIES = 3
Totals = list[tuple[str | None, Decimal]]


def conservation(candidate: Candidate) -> Iterator[Check]:
    flows, before = list(_flows(candidate)), []
    for taken, given, unit in flows:
        before = _totals(candidate.source, taken, unit, candidate)
        after = _totals(candidate.result, given, unit, candidate)
        if before != after:
            was, now = (amounts_in_words(t, candidate.scope) or "0" for t in (before, after))
            reason = f"The total would change from {was} to {now}."
            raise Tripped(NAME, reason, "Group by currency too, and check the step's keys.")
    if flows:
        said = (
            len(flows) == 1
            and 0 < len(before) <= _MOST_CURRENCIES
            and candidate.result.row_count > 1
        )
        total = f": {amounts_in_words(before, candidate.scope)}" if said else ""
        yield Check(NAME, f"total unchanged{total}")


def _flows(candidate: Candidate) -> Iterator[tuple[str, str, str | None]]:
    """SQL for an amount going in and for it coming out, and the column with its currency."""
    operation, source, scope = candidate.operation, candidate.source, candidate.scope
    if isinstance(operation, GroupBy):
        for aggregate in operation.aggregates:
            if aggregate.function == "sum" and not aggregate.where:
                taken = scope.compile(str(aggregate.value(source)), source)
                yield taken.sql, quote(aggregate.name), taken.unit
    elif isinstance(operation, Pivot):
        unit = source.units.get(operation.values)
        cells = ", ".join(map(quote, operation.headings(source, scope)))
        if cells:
            yield (
                quote(operation.values),
                f"list_sum([{cells}])",
                unit if unit != operation.across else None,
            )


def _totals(table: Table, amount: str, unit: str | None, candidate: Candidate) -> Totals:
    currency = quote(unit) if unit else "NULL"
    found = candidate.scope.database.query(
        f"SELECT {currency}, sum({amount}) FROM {quote(table.name)} GROUP BY 1 ORDER BY 1"
    )
    home = candidate.scope.home_currency if unit else None
    return sorted(((name or home, Decimal(total)) for name, total in found if total), key=str)
