"""The ledger's side of a reconciliation: one account, with its sub-accounts, in one currency."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from beanchain.errors import Declined, Problem, nearest
from beanchain.ledger.catalog import Account, Catalog
from beanchain.store import Database, literal
from beanchain.tables import LedgerAccount, Statement
from beanchain.tables.currencies import SIGNS, resolve
from beanchain.tables.statement.descriptions import CHECK_KEYS

TEXT_KEY = "statement_text"  # the metadata that keeps what the bank wrote
_LOPSIDED = 0.7


class Posting(NamedTuple):
    posting_id: int
    date: date
    amount: Decimal
    check_number: str | None
    source: str


@dataclass(frozen=True)
class Book:
    """Asks the ledger about the account."""

    database: Database
    account: Account
    names: tuple[str, ...]  # its own, and its sub-accounts'
    currency: str
    check_keys: tuple[str, ...]

    @property
    def check_number(self) -> str:
        """An expression for a posting's check number."""
        values = [f"meta[{literal(key)}]" for key in self.check_keys]
        return f"coalesce({', '.join(values)})" if len(values) > 1 else "".join(values)

    def balance(self, through: date) -> Decimal:
        found = self.database.value(f"SELECT sum(number) {self._rows(date.min, through)}")
        return found or Decimal()

    def amounts(self, start: date = date.min, end: date = date.max) -> Counter[Decimal]:
        """How often each amount was booked. Without 18 decimals, they are far quicker to hash."""
        counted = (
            f"SELECT rtrim(number::VARCHAR, '0'), count(*) {self._rows(start, end)} GROUP BY 1"
        )
        return Counter({Decimal(number): count for number, count in self.database.query(counted)})

    def postings(self, start: date, end: date, checks_only: bool = False) -> list[Posting]:
        check = f"ltrim({self.check_number}, '0# ')" if self.check_keys else "NULL"
        only = f"AND {check} NOTNULL" if checks_only else ""
        found = self.database.query(
            f"SELECT posting_id, date, number, {check}, concat(file, ':', line)"
            f" {self._rows(start, end)} {only} ORDER BY 2, 1"
        )
        return [Posting(*row) for row in found]

    def lacks_payees(self, start: date, end: date) -> bool:
        return bool(self.database.value(f"SELECT bool_or(payee ISNULL) {self._rows(start, end)}"))

    def spellings(self, most: int) -> list[tuple[str, str]]:
        """The latest payees and bank texts in the account, each with its merchant."""
        return self.database.query(
            f"""SELECT min(text), merchant FROM (SELECT merchant, date,
                unnest([coalesce(payee, narration), meta[{literal(TEXT_KEY)}]]) AS text
                {self._rows()} AND merchant NOTNULL)
            WHERE text NOTNULL GROUP BY merchant, regexp_replace(text, '[0-9]{{5,}}', '', 'g')
            ORDER BY max(date) DESC, 2, 1 LIMIT {most}"""
        )

    def merchants_with_one_sign(self, sign: int) -> set[str]:
        """Those that have only ever paid into the account (1), or been paid from it (-1)."""
        found = self.database.query(
            f"SELECT merchant {self._rows()} AND merchant NOTNULL"
            f" GROUP BY 1 HAVING bool_and(sign(number) = {sign})"
        )
        return {merchant for (merchant,) in found}

    def inner_transfers(self, start: date, end: date) -> list[int]:
        """The transactions that move nothing, or only within the account: no bank sees them."""
        inner = "GROUP BY txn_id HAVING sum(number) = 0"
        inner += " AND (count(DISTINCT account) > 1 OR max(number) = 0)"
        found = self.database.query(f"SELECT txn_id {self._rows(start, end)} {inner} ORDER BY 1")
        return [txn_id for (txn_id,) in found]

    def _rows(self, start: date = date.min, end: date = date.max) -> str:
        return (
            f"FROM postings WHERE account IN ({', '.join(map(literal, self.names))})"
            f" AND currency = {literal(self.currency)}"
            f" AND date BETWEEN {literal(start)} AND {literal(end)}"
        )


def usual_sign(amounts: Counter[Decimal]) -> int:
    """1 or -1 if most of the amounts have that sign, else 0."""
    total = amounts.total()
    positive = sum(count for amount, count in amounts.items() if amount > 0)
    if total < 3:
        return 0
    return (positive >= total * _LOPSIDED) - (total - positive >= total * _LOPSIDED)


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
