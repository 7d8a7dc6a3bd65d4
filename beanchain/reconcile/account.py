"""Finds the ledger's account for a statement, and the currency in which to compare the two."""

from collections import Counter
from datetime import date

from beanchain.errors import Declined, Problem, nearest
from beanchain.ledger.catalog import Account, Catalog
from beanchain.reconcile.book import Book
from beanchain.store import Database, literal
from beanchain.tables import LedgerAccount, Statement
from beanchain.tables.currencies import SIGNS, resolve
from beanchain.tables.statement.descriptions import CHECK_KEYS


def find_account(catalog: Catalog, wanted: str) -> Account:
    """By its full name, or by an end of it that only one account has: "Checking"."""
    for account in catalog.accounts:
        if account.name == wanted:
            return account
    if below := _below(catalog, wanted):  # a parent that is never opened itself
        return Account(wanted, below[0].kind, 0, (), {})
    ending = f":{wanted.casefold()}"
    found = [each for each in catalog.accounts if f":{each.name.casefold()}".endswith(ending)]
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(account.name for account in found)
        raise Declined(f'Several accounts end in "{wanted}": {names}.', "Give the full name.")
    near = nearest(wanted, (account.name for account in catalog.accounts))
    raise Declined(
        f'The ledger has no account "{wanted}".',
        f"Nearest: {', '.join(near) or 'none'}. See them all with: beanchain schema",
    )


def guess_account(database: Database, catalog: Catalog, statement: Statement) -> Account:
    """The asset or liability that has most of the statement's amounts, if one clearly does."""
    sizes = Counter(abs(line.amount) for line in statement.lines)
    days = [line.date for line in statement.lines] or [date.min]
    found: Counter[str] = Counter()
    for account, size, count in database.query(
        "SELECT account, abs(number), count(*) FROM postings"
        " WHERE kind IN ('assets', 'liabilities')"
        f" AND date BETWEEN {literal(min(days))} - 3 AND {literal(max(days))} GROUP BY ALL"
    ):
        found[account] += min(count, sizes[size])
    (best, hits), (_, rival) = [*found.most_common(2), ("", 0), ("", 0)][:2]
    if hits * 2 <= len(statement.lines) or hits < 2 * rival:
        raise Declined(f"No account clearly fits {statement.name}.", "Name the account.")
    return find_account(catalog, best)


def ledger_account(database: Database, catalog: Catalog, account: Account) -> LedgerAccount:
    held = tuple(_held(database, catalog, account))
    is_debt = account.kind == "liabilities"
    return LedgerAccount(account.name, held, is_debt, tuple(account.meta.values()))


def open_book(
    database: Database, catalog: Catalog, account: Account, statement: Statement, told: str | None
) -> Book:
    held = _held(database, catalog, account)
    if told and held and told not in held:
        reason = f"{account.name} holds {' and '.join(held)}, not {told}."
        raise Problem(reason, "Check the account and --currency.")
    currency = told or _currency(catalog, account, held, statement)
    keys = tuple(key for key in CHECK_KEYS if key in catalog.meta)
    names = tuple(each.name for each in _below(catalog, account.name))
    return Book(database, account, names, currency, keys)


def _held(database: Database, catalog: Catalog, account: Account) -> list[str]:
    """The money that the account has had, or is opened for."""
    used = {name for each in _below(catalog, account.name) for name in each.currencies}
    declared = database.query(
        f"SELECT unnest(currencies) FROM accounts WHERE account = {literal(account.name)}"
    )
    money = used | {name for (name,) in declared}
    return sorted(money - set(catalog.holdings) or money)


def _currency(catalog: Catalog, account: Account, held: list[str], statement: Statement) -> str:
    if statement.currency is None:
        fitting = held or list(filter(None, [catalog.home_currency]))
    elif held:
        fitting = [name for name in held if name in SIGNS.get(statement.currency, ())]
        fitting += [name for name in held if name == statement.currency]
    else:
        fitting = [
            resolve(statement.currency, [*catalog.operating_currencies, *catalog.currencies])
        ]
    if len(fitting) == 1:
        return fitting[0]
    holds = f"{account.name} holds {' and '.join(held) or 'nothing yet'}"
    if statement.currency and not fitting:
        raise Problem(
            f"{statement.name} is in {statement.currency}, but {holds}.",
            "Check the account; if the ledger has another name for that currency, give --currency.",
        )
    raise Problem(f"{statement.name} does not name its currency, and {holds}.", "Give --currency.")


def _below(catalog: Catalog, name: str) -> list[Account]:
    return [each for each in catalog.accounts if f"{each.name}:".startswith(f"{name}:")]
