"""Entries that close a year's books or open them again, known by what they do to the balances."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from beanchain.books.findings import Bookkeeping
from beanchain.books.marking import Connection

_FLOWS = ("income", "expenses")
_REOPENED_WITHIN = timedelta(days=31)
_MOSTLY = 0.8


class Leg(NamedTuple):
    """All that a transaction with equity posts to one other account, in one currency."""

    day: date
    account: str
    kind: str
    currency: str
    number: Decimal
    before: Decimal  # the account's balance
    at_close_of_day: Decimal
    is_last: bool  # nothing is posted to the account after it

    @property
    def empties(self) -> bool:
        return self.before != 0 and 0 in (self.before + self.number, self.at_close_of_day)


def find_closings(connection: Connection) -> dict[int, Bookkeeping]:
    """By transaction."""
    entries = _entries_with_equity(connection)
    found = {txn: Bookkeeping.CLOSING for txn, legs in entries.items() if _closes_flows(legs)}
    others = {txn: legs for txn, legs in entries.items() if txn not in found}
    return found | dict.fromkeys(_carried_over(others), Bookkeeping.CARRY_OVER)


def _closes_flows(legs: list[Leg]) -> bool:
    """An expense that an owner paid also meets equity, but it adds to the account."""
    if any(leg.kind not in _FLOWS for leg in legs):
        return False
    emptied, at_an_edge = sum(leg.empties for leg in legs), _is_at_an_edge(legs[0].day)
    if len(legs) == 1:
        return emptied == 1 and at_an_edge
    # Late corrections, or earlier years that were never closed, leave something behind.
    reduced = sum(leg.before * leg.number < 0 for leg in legs)
    return reduced >= _MOSTLY * len(legs) and (2 * emptied >= len(legs) or at_an_edge)


def _is_at_an_edge(day: date) -> bool:
    """Of a month, or of the British tax year."""
    return 1 in (day.day, (day + timedelta(days=1)).day) or (day.month, day.day) in ((4, 5), (4, 6))


def _carried_over(entries: dict[int, list[Leg]]) -> set[int]:
    """Entries that empty balances into equity, with those that put the same amounts back."""
    by_amount: dict[tuple[str, str, Decimal], list[tuple[int, date]]] = defaultdict(list)
    for txn, legs in entries.items():
        for leg in legs:
            by_amount[leg.account, leg.currency, leg.number].append((txn, leg.day))
    carried: set[int] = set()
    put_back: Counter[int] = Counter()
    for txn, legs in entries.items():
        balances = [leg for leg in legs if leg.kind not in _FLOWS]
        if not balances or not all(leg.empties for leg in balances):
            continue
        reopenings = [
            next(
                (
                    other
                    for other, day in by_amount[leg.account, leg.currency, -leg.number]
                    if other > txn and day - leg.day <= _REOPENED_WITHIN
                ),
                None,
            )
            for leg in balances
        ]
        ends_the_ledger = len(balances) > 1 and all(leg.is_last for leg in balances)
        if None not in reopenings or (ends_the_ledger and _is_at_an_edge(legs[0].day)):
            carried.add(txn)
            put_back.update(filter(None, reopenings))
    # An entry that also opens something new cannot be left out, and then neither can its twin.
    if all(len(entries[txn]) == count for txn, count in put_back.items()):
        return carried | set(put_back)
    return set()


def _entries_with_equity(connection: Connection) -> dict[int, list[Leg]]:
    rows = connection.execute(
        """WITH chosen AS (
            SELECT txn_id, account, currency FROM postings
            WHERE kind <> 'equity' AND txn_id IN (SELECT txn_id FROM postings WHERE kind = 'equity')
        ), legs AS (  -- Other entries count by the day, but for the days of the chosen ones.
            SELECT date, account, kind, currency, sum(number) AS number, max(txn_id) AS last
            FROM postings SEMI JOIN chosen USING (account, currency)
            GROUP BY date, account, kind, currency, CASE WHEN date IN (
                SELECT date FROM postings WHERE kind = 'equity') THEN txn_id END
        ), balances AS (
            SELECT last AS txn_id, date, account, kind, currency, number,
                sum(number) OVER (own ORDER BY last) - number, sum(number) OVER (own ORDER BY date),
                last = max(last) OVER own
            FROM legs WINDOW own AS (PARTITION BY account, currency)
        )
        FROM balances SEMI JOIN chosen USING (txn_id, account, currency)
        WHERE number <> 0 ORDER BY txn_id, account, currency"""
    )
    entries = defaultdict(list)
    for txn, *leg in rows.fetchall():
        entries[txn].append(Leg(*leg))
    return entries
