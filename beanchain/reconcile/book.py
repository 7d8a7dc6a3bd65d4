"""The ledger's side of a reconciliation: one account, with its sub-accounts, in one currency."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from beanchain.ledger.catalog import Account
from beanchain.store import Database, literal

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
        return values[0] if len(values) == 1 else f"coalesce({', '.join(values)})"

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
