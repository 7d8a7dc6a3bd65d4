"""What Beancount knows at the start of a day, taken during a load so that a later one can go on.

Booking, padding and the check of assertions each keep their own running balances, and they differ
once there is a `pad`. A snapshot has all three to the last digit.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

import msgspec
from beancount.core import data, getters
from beancount.core.amount import Amount
from beancount.core.inventory import Inventory
from beancount.core.position import Cost
from beancount.parser import booking, booking_full

from beanchain.books.naming import is_under
from beanchain.ledger.parsing import Options

# Snapshots are of the first of the month, so many months before the last transaction.
_MONTHS_BACK = (13, 4, 3, 2, 1, 0)

Lot = tuple[Decimal, str, tuple[Decimal, str, date | None, str | None] | None]
Balances = dict[str, list[Lot]]


class Snapshot(msgspec.Struct, frozen=True):
    day: date = date.min
    first_used: dict[str, date] = {}  # by account
    booked: Balances = {}  # without any padding
    padded: Balances = {}  # of each account with a pad: with its own padding
    checked: Balances = {}  # of each account that a pad names: with all padding
    asserted: dict[str, set[str]] = {}  # of each account with a pad: the currencies since its last


class Recorder:
    """Books entries from a snapshot on, and takes the later snapshots."""

    def __init__(self, start: Snapshot) -> None:
        self._start = start
        self._booked: list[Snapshot] = []

    def book(
        self, entries: list[data.Directive], options: Options
    ) -> tuple[list[data.Directive], list[Any]]:
        """Beancount's `booking.book`, with a pause on each day of a snapshot."""
        methods: dict[str, data.Booking] = defaultdict(lambda: options["booking_method"])
        methods.update(
            (each.account, each.booking)
            for each in entries
            if isinstance(each, data.Open) and each.booking
        )
        holdings = defaultdict(Inventory, _inventories(self._start.booked))
        first_used = self._start.first_used
        booked: list[data.Directive] = []
        errors: list[Any] = []
        days = [day for day in _snapshot_days(entries) if day > self._start.day]
        for day, part in _parts(entries, days):
            done, failures = booking_full.book(part, options, methods, holdings)  # type: ignore[no-untyped-call]
            booked += done
            errors += failures
            if day and not errors:
                first_used = getters.get_accounts_use_map(done)[0] | first_used
                self._booked.append(Snapshot(day, first_used, _balances(holdings)))
        return booked, errors + booking.validate_missing_eliminated(booked, options)  # type: ignore[no-untyped-call]

    def snapshots(self, entries: list[data.Directive]) -> Iterator[Snapshot]:
        """`entries` are those that `book` gave, after the plugins and with their padding."""
        pads = _PadBalances(self._start, entries)
        parts = _parts(entries, [snapshot.day for snapshot in self._booked])
        for snapshot, (_, part) in zip(self._booked, parts, strict=False):
            pads.advance(part)
            if not pads.awaited:  # else a later assertion has a say in earlier rows
                yield msgspec.structs.replace(
                    snapshot,
                    padded=_balances(pads.padded),
                    checked=_balances(pads.checked),
                    asserted={account: set(seen) for account, seen in pads.asserted.items()},
                )


class _PadBalances:
    """The running balances that Beancount's `pad` and `balance` have for accounts in a pad."""

    def __init__(self, start: Snapshot, entries: list[data.Directive]) -> None:
        pads = [each for each in entries if isinstance(each, data.Pad)]
        own = {pad.account: start.booked.get(pad.account, []) for pad in pads}
        sources = {pad.source_account: start.booked.get(pad.source_account, []) for pad in pads}
        self.padded = _inventories(own | start.padded)
        self.checked = _inventories(own | sources | start.checked)
        self.asserted = {account: set(seen) for account, seen in start.asserted.items()}
        # Padding shares its postings' metadata with the assertion that called for it.
        self._assertions = {id(each.meta) for each in entries if isinstance(each, data.Balance)}
        self.awaited: defaultdict[int, list[data.Posting]] = defaultdict(list)

    def advance(self, entries: list[data.Directive]) -> None:
        for entry in entries if self.checked else ():
            if isinstance(entry, data.Transaction) and entry.postings:
                _post(entry.postings, self.checked)
                first = entry.postings[0]
                if id(first.meta) in self._assertions:  # `pad` counts it only at the assertion
                    self.awaited[id(first.meta)].append(first)
                else:
                    _post(entry.postings, self.padded)
            elif isinstance(entry, data.Pad):
                self.asserted[entry.account] = set()
            elif isinstance(entry, data.Balance):
                _post(self.awaited.pop(id(entry.meta), []), self.padded)
                for account, currencies in self.asserted.items():
                    if is_under(entry.account, account):
                        currencies.add(entry.amount.currency)


def postings_of(balances: Balances) -> Iterator[data.Posting]:
    """Postings that bring empty accounts to these balances, with their lots in order."""
    for account, lots in balances.items():
        for number, currency, cost in lots:
            lot = Cost(*cost) if cost else None  # type: ignore[arg-type]
            yield data.Posting(account, Amount(number, currency), lot, None, None, None)


def _post(postings: Iterable[data.Posting], inventories: Mapping[str, Inventory]) -> None:
    for posting in postings:
        if posting.account in inventories:
            inventories[posting.account].add_position(posting)


def _inventories(balances: Balances) -> dict[str, Inventory]:
    inventories = {account: Inventory() for account in balances}
    _post(postings_of(balances), inventories)
    return inventories


def _balances(inventories: Mapping[str, Any]) -> Balances:
    return {
        account: [(units.number, units.currency, cost and tuple(cost)) for units, cost in inventory]
        for account, inventory in inventories.items()
    }


def _parts(
    entries: list[data.Directive], days: list[date]
) -> Iterator[tuple[date | None, list[data.Directive]]]:
    """Each day with the entries that lead up to it, and then the rest."""
    start = 0
    for day in days:
        end = bisect_left(entries, day, key=lambda entry: entry.date)
        yield day, entries[start:end]
        start = end
    yield None, entries[start:]


def _snapshot_days(entries: list[data.Directive]) -> list[date]:
    """Entries for the future are few, and the edits are still around today."""
    dates = (each.date for each in reversed(entries) if isinstance(each, data.Transaction))
    today = date.today()
    latest = next((day for day in dates if day <= today), today)
    months = (divmod(latest.year * 12 + latest.month - 1 - back, 12) for back in _MONTHS_BACK)
    days = {date(year, month + 1, 1) for year, month in months if year >= date.min.year}
    for padded, asserted in sorted(_pad_spans(entries), reverse=True):
        days = {padded if padded < day <= asserted else day for day in days}
    return sorted(days)


def _pad_spans(entries: list[data.Directive]) -> Iterator[tuple[date, date]]:
    """The day of each pad, with that of its account's next assertion. They are replayed as one."""
    waiting: dict[str, date] = {}
    for entry in entries:
        if isinstance(entry, data.Pad):
            waiting[entry.account] = entry.date
        elif isinstance(entry, data.Balance) and entry.account in waiting:
            yield waiting.pop(entry.account), entry.date
