"""Numbers as they are shown: every digit kept, and no zeros beyond the currency's usual ones."""

from collections.abc import Iterable, Mapping
from decimal import Context, Decimal

from beanchain.ops import Scope
from beanchain.store import Cell, Row, Table


def shown_rows(table: Table, scope: Scope, limit: int | None = None) -> tuple[Row, ...]:
    units = [table.names.index(c.unit) if c.unit else None for c in table.columns]
    rows = scope.database.rows(table, limit)
    # A column of percentages or rates has decimals in every row, or in none.
    fractional = [
        unit is None and any(_has_fraction(row[i]) for row in rows) for i, unit in enumerate(units)
    ]

    def shown(index: int, row: Row) -> Cell:
        cell, unit = row[index], units[index]
        if not isinstance(cell, Decimal):
            return cell
        usual = 2 * fractional[index] if unit is None else scope.places.get(str(row[unit]), 2)
        return trimmed(cell, usual)

    columns = [
        [shown(index, row) for row in rows] if column.type == "decimal" else cells
        for index, (column, cells) in enumerate(
            zip(table.columns, zip(*rows, strict=True), strict=False)
        )
    ]
    return tuple(zip(*columns, strict=True))


def as_displayed(table: Table, rows: tuple[Row, ...], places: Mapping[str, int]) -> tuple[Row, ...]:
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

    return tuple(tuple(displayed(row, index) for index in range(len(row))) for row in rows)


def _has_fraction(number: Cell) -> bool:
    return isinstance(number, Decimal) and number != int(number)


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
