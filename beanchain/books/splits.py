"""Splits and share exchanges, which move no money; and the prices that a split outdates."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from beanchain.books.marking import Connection

_ROUNDING = Decimal("0.005")  # of the cost: what a new unit cost with few decimals may lose
_SAME_SPLIT_WITHIN = timedelta(days=31)  # two brokers may book one split on different days


class Split(NamedTuple):
    txn_id: int
    day: date
    commodity: str
    ratio: Decimal | None  # units after it for each unit before; None for an exchange


class _Lot(NamedTuple):
    day: date
    account: str
    commodity: str
    units: Decimal
    cost: Decimal
    other_money: Decimal  # the size of the transaction's postings that are no lots


def find_splits(connection: Connection) -> list[Split]:
    rows = connection.execute(
        """SELECT txn_id, date, account, currency, number, weight_number, other_money
        FROM postings JOIN (
            SELECT txn_id, coalesce(sum(abs(number)) FILTER (cost_number IS NULL), 0) AS other_money
            FROM postings WHERE txn_id IN (
                SELECT txn_id FROM postings WHERE cost_number NOTNULL
                AND (number < 0 OR cost_number = 0))
            GROUP BY txn_id HAVING count(price_number) = 0
        ) USING (txn_id)
        WHERE cost_number NOTNULL AND weight_number NOTNULL ORDER BY posting_id"""
    )
    entries = defaultdict(list)
    for txn, *lot in rows.fetchall():
        entries[txn].append(_Lot(*lot))
    found = (_split(txn, lots, connection) for txn, lots in entries.items())
    return [split for split in found if split]


def _split(txn: int, lots: list[_Lot], connection: Connection) -> Split | None:
    given_up = -sum(lot.cost for lot in lots if lot.units < 0)
    if lots[0].other_money > _ROUNDING * given_up or all(lot.units < 0 for lot in lots):
        return None
    day, commodity = lots[0].day, lots[0].commodity
    if len({lot.commodity for lot in lots}) > 1:
        return Split(txn, day, commodity, None)
    [(held,)] = connection.execute(
        """SELECT coalesce(sum(number), 0) FROM postings
        WHERE currency = ? AND txn_id < ? AND account IN (SELECT unnest(string_split(?, ' ')))""",
        [commodity, txn, " ".join(lot.account for lot in lots)],
    ).fetchall()
    gained = sum(lot.units for lot in lots)  # none, where lots only move to another account
    return Split(txn, day, commodity, (held + gained) / held) if held > 0 and gained else None


def adjust_prices(connection: Connection, splits: list[Split]) -> None:
    """On the day of a split, the last price becomes a price of the new units."""
    connection.execute(  # those of an earlier study
        """DELETE FROM rates WHERE (least(base, quote), greatest(base, quote), date) NOT IN (
        SELECT (least(currency, quote_currency), greatest(currency, quote_currency), date)
        FROM prices)"""
    )
    latest: dict[str, Split] = {}
    for split in splits:
        earlier = latest.get(split.commodity)
        again = earlier and earlier.ratio == split.ratio
        if split.ratio and not (earlier and again and split.day - earlier.day < _SAME_SPLIT_WITHIN):
            latest[split.commodity] = split
            _add_price(connection, split, split.ratio)
    if latest:
        connection.execute("CREATE OR REPLACE TABLE rates AS FROM rates ORDER BY base, quote, date")


def _add_price(connection: Connection, split: Split, ratio: Decimal) -> None:
    known = connection.execute(
        """SELECT base, quote, arg_max(rate, date) FROM rates
        WHERE $commodity IN (base, quote) AND date <= $day GROUP BY ALL HAVING max(date) < $day""",
        {"commodity": split.commodity, "day": split.day},
    )
    for base, quote, rate in known.fetchall():
        adjusted = rate / ratio if base == split.commodity else rate * ratio
        row = [base, quote, split.day, f"{adjusted:.18f}"]
        connection.execute("INSERT INTO rates VALUES (?, ?, ?, ?, 0)", row)
