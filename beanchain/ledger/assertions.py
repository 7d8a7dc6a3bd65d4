"""What appended entries mean for balance assertions and pads, judged from the base tables."""

from datetime import date
from decimal import Decimal

from beancount.core import data
from beancount.ops.balance import get_balance_tolerance

from beanchain.ledger.parsing import Options
from beanchain.store.engine import duckdb

Pads = list[tuple[str, date]]

# Beancount adds with 28 digits, so with 18 decimals its sums are exact below this.
_EXACT_BELOW = Decimal(10) ** 10
_WITHIN = "(account = $account OR starts_with(account, $account || ':')) AND currency = $currency"


def disturbs_assertions(
    connection: duckdb.DuckDBPyConnection, entries: list[data.Directive], pads: Pads
) -> bool:
    """Whether an old assertion, or the pad that serves it, counts one of the new postings."""
    earliest: dict[tuple[str, str], date] = {}
    for entry in entries:
        for posting in getattr(entry, "postings", ()):
            earliest.setdefault((posting.account, posting.units.currency), entry.date)
    query = "SELECT account, currency, max(date) FROM balances GROUP BY ALL"
    padded = {account for account, _ in pads}
    for asserted, asserted_currency, last in connection.execute(query).fetchall():
        # A pad answers an assertion on a sub-account from the sum of its own whole tree.
        scopes = [asserted, *(account for account in padded if _within(asserted, account))]
        for (account, currency), day in earliest.items():
            counted = currency == asserted_currency and day < last
            if counted and any(_within(account, scope) for scope in scopes):
                return True
    return False


def assertions_hold(
    connection: duckdb.DuckDBPyConnection,
    entries: list[data.Directive],
    pads: Pads,
    options: Options,
) -> bool:
    """Whether each new assertion passes with no pad's help. The tables have the new rows."""
    return all(
        _is_sound(connection, entry)
        and _adds_up(connection, entry, options)
        and not _has_waiting_pad(connection, entry, pads)
        for entry in entries
        if isinstance(entry, data.Balance)
    )


def _is_sound(connection: duckdb.DuckDBPyConnection, entry: data.Balance) -> bool:
    """Its account may hold the currency, and has no other assertion of it on that day."""
    query = """
        SELECT (len(currencies) = 0 OR list_contains(currencies, $currency)) AND 1 = (
            SELECT count(*) FROM balances
            WHERE account = $account AND currency = $currency AND date = $day)
        FROM accounts WHERE account = $account"""
    return connection.execute(query, _about(entry)).fetchall() == [(True,)]


def _adds_up(connection: duckdb.DuckDBPyConnection, entry: data.Balance, options: Options) -> bool:
    query = f"""
        SELECT coalesce(sum(number), 0), coalesce(sum(abs(number)), 0)
        FROM postings WHERE {_WITHIN} AND date < $day"""
    [(total, turnover)] = connection.execute(query, _about(entry)).fetchall()
    tolerance = get_balance_tolerance(entry, options)  # type: ignore[no-untyped-call]
    return bool(turnover < _EXACT_BELOW and abs(total - entry.amount.number) <= tolerance)


def _has_waiting_pad(
    connection: duckdb.DuckDBPyConnection, entry: data.Balance, pads: Pads
) -> bool:
    """A pad serves the first assertion of each currency that follows it."""
    latest = {
        account: day
        for account, day in pads
        if day < entry.date and _within(entry.account, account)
    }
    query = f"SELECT count(*) FROM balances WHERE {_WITHIN} AND date > $padded AND date < $day"
    return any(
        connection.execute(query, {**_about(entry), "account": account, "padded": day}).fetchall()
        == [(0,)]
        for account, day in latest.items()
    )


def _about(entry: data.Balance) -> dict[str, object]:
    return {"account": entry.account, "currency": entry.amount.currency, "day": entry.date}


def _within(account: str, parent: str) -> bool:
    return account == parent or account.startswith(f"{parent}:")
