"""Numbers as they are shown: every digit kept, and no zeros beyond the currency's usual ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Context, Decimal

from beanchain.ops import Scope
from beanchain.store import Cell, Row, Table, quote
from beanchain.store.packing import packed

_ROWS_IN_A_FETCH = 10_000


def shown_rows(table: Table, scope: Scope, limit: int | None = None) -> Sequence[Row]:
    """Many rows are fetched a part at a time, and come packed."""
    count = table.row_count if limit is None else min(limit, table.row_count)
    plain = [i for i, c in enumerate(table.columns) if c.type == "decimal" and not c.unit]
    # A column of percentages or rates has decimals in every row, or in none.
    if count <= _ROWS_IN_A_FETCH:
        rows = scope.database.rows(table, limit)
        fractional = {i for i in plain if any(_has_fraction(row[i]) for row in rows)}
        return packed(_trimmed_rows(rows, table, fractional, scope))
    fractional = {i for i in plain if _column_has_fraction(table, table.names[i], count, scope)}
    parts = (
        scope.database.rows(table, min(_ROWS_IN_A_FETCH, count - start), start)
        for start in range(0, count, _ROWS_IN_A_FETCH)
    )
    return packed(row for rows in parts for row in _trimmed_rows(rows, table, fractional, scope))


def _trimmed_rows(
    rows: list[Row], table: Table, fractional: set[int], scope: Scope
) -> Iterator[Row]:
    units = [table.names.index(c.unit) if c.unit else None for c in table.columns]

    def shown(index: int, row: Row) -> Cell:
        cell, unit = row[index], units[index]
        if not isinstance(cell, Decimal):
            return cell
        if unit is None:
            return trimmed(cell, 2 if index in fractional else 0)
        return trimmed(cell, scope.places.get(str(row[unit]), 2))

    columns = [
        [shown(index, row) for row in rows] if column.type == "decimal" else cells
        for index, (column, cells) in enumerate(
            zip(table.columns, zip(*rows, strict=True), strict=False)
        )
    ]
    return zip(*columns, strict=True)


def as_displayed(table: Table, rows: Sequence[Row], places: Mapping[str, int]) -> Sequence[Row]:
    """With money in the decimals that the ledger asks to see. The same rows, if it asks nothing."""
    units = {table.names.index(name): table.names.index(u) for name, u in table.units.items()}
    if not places or not any(row[unit] in places for row in rows for unit in units.values()):
        return rows

    def displayed(row: Row, index: int) -> Cell:
        cell, wanted = row[index], places.get(str(row[units[index]])) if index in units else None
        if wanted is None or not isinstance(cell, Decimal):
            return cell
        # An amount too small to show keeps its digits, so that it is not taken for none.
        return Context(prec=60).quantize(cell, Decimal(1).scaleb(-wanted)) or cell

    return packed(tuple(displayed(row, index) for index in range(len(row))) for row in rows)


def _has_fraction(number: Cell) -> bool:
    return isinstance(number, Decimal) and number != int(number)


def _column_has_fraction(table: Table, name: str, rows: int, scope: Scope) -> bool:
    numbers = f"SELECT {quote(name)} AS number FROM {quote(table.name)} LIMIT {rows}"
    return bool(scope.database.value(f"SELECT bool_or(number != trunc(number)) FROM ({numbers})"))


def amounts_in_words(amounts: Iterable[tuple[str | None, Decimal]], scope: Scope) -> str:
    """Such as "1,310.00 USD and 20.00 EUR". Digits left by a conversion are rounded off."""
    said = []
    for currency, number in amounts:
        places = scope.places.get(currency or "", 2)
        whole = Context(prec=60).quantize(number, Decimal(1).scaleb(-max(places, 2)))
        said.append(f"{trimmed(whole or number, places):,f} {currency or ''}".rstrip())
    return in_a_list(said)


def in_a_list(words: list[str]) -> str:
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 2 else words)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def trimmed(number: Decimal, places: int) -> Decimal:
    """The same value with at least so many decimals. Text is used: arithmetic would round."""
    whole, _, fraction = f"{number:f}".partition(".")
    fraction = fraction.rstrip("0")
    if (fraction and places == 0) or len(fraction) < places:
        fraction = fraction.ljust(max(places, 2 if len(fraction) == 1 else 0), "0")
    return Decimal(f"{whole if number else 0}.{fraction}")
