"""Gains that are booked to market beside holdings whose prices show the same gain.

A house that is kept in money and written up is not one: there, the entry is the only valuation.
"""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from beanchain.books.marking import Connection
from beanchain.books.naming import FullForms, concepts_of, is_under

_UNREALISED_FLAG = "U"  # as Beancount's plugin for such gains writes it
_MOST_CHECKED = 3
_CENTS = Decimal("0.02")


class _Entry(NamedTuple):
    txn_id: int
    day: date
    flag: str
    number: Decimal
    currency: str


def find_revaluations(connection: Connection, shortened: Mapping[str, FullForms]) -> set[int]:
    priced = connection.execute(
        """SELECT DISTINCT account FROM postings
        WHERE cost_number NOTNULL AND currency IN (SELECT base FROM rates)"""
    )
    holders = [account for (account,) in priced.fetchall()]

    def says_so(account: str) -> bool:
        return "=unrealised" in concepts_of(account, shortened)

    found: set[int] = set()
    for (asset, gain), entries in _write_ups(connection).items() if holders else ():
        scope = asset if asset in holders else asset.rpartition(":")[0]
        if not any(is_under(holder, scope) for holder in holders):
            continue
        flagged = all(entry.flag == _UNREALISED_FLAG for entry in entries)
        named = says_so(asset) or (says_so(gain) and ":" in scope)
        if flagged or named or _equals_paper_gain(entries, scope, connection):
            found.update(entry.txn_id for entry in entries)
    return found


def _write_ups(connection: Connection) -> dict[tuple[str, str], list[_Entry]]:
    """Money that is put on an asset from income or equity alone, by those two accounts."""
    rows = connection.execute(
        """SELECT account, gain, txn_id, date, flag, number, currency FROM postings JOIN (
            SELECT txn_id, min(account) FILTER (kind <> 'assets') AS gain FROM postings
            GROUP BY txn_id HAVING gain NOTNULL AND count(cost_number) = 0
                AND bool_and(kind IN ('assets', 'income', 'equity')
                    AND coalesce(role, 'investment') = 'investment')
        ) USING (txn_id) WHERE kind = 'assets' AND number NOTNULL ORDER BY posting_id"""
    )
    entries = defaultdict(list)
    for asset, gain, *entry in rows.fetchall():
        entries[asset, gain].append(_Entry(*entry))
    return entries


def _equals_paper_gain(entries: list[_Entry], scope: str, connection: Connection) -> bool:
    """Whether the entries so far ever add up to the holdings' market value less their cost."""
    booked = Decimal(0)
    for entry in entries[:_MOST_CHECKED]:
        booked += entry.number
        held = connection.execute(
            """SELECT sum(number), sum(weight_number), (
                SELECT arg_max(rate, date) FROM rates
                WHERE base = currency AND quote = $money AND rates.date <= $day)
            FROM postings WHERE cost_currency = $money AND date <= $day
                AND starts_with(account || ':', $scope || ':') GROUP BY currency""",
            {"money": entry.currency, "day": entry.day, "scope": scope},
        )
        gains = [units * price - cost for units, cost, price in held.fetchall() if price]
        if abs(booked) > _CENTS and any(abs(g - booked) <= _CENTS for g in (*gains, sum(gains))):
            return True
    return False
