"""What has been found out about a ledger."""

from enum import StrEnum

from msgspec import Struct


class Role(StrEnum):
    """What an account of the balance sheet is for."""

    CASH = "cash"  # in the bank or in hand
    CARD = "card"
    LOAN = "loan"
    RECEIVABLE = "receivable"
    PAYABLE = "payable"
    INVESTMENT = "investment"
    INVESTMENT_CASH = "investment cash"  # waits at a broker to be invested
    CLEARING = "clearing"
    SALES_TAX = "sales tax"


class Bookkeeping(StrEnum):
    """The kinds of entry that record no activity."""

    CLOSING = "closing"  # empties income and expenses into equity
    CARRY_OVER = "carry-over"  # closes balances at a year's end, or opens them again
    SPLIT = "split"  # exchanges units for others, and moves no money
    REVALUATION = "revaluation"  # books a gain that the prices show anyway


class Merchant(Struct, frozen=True, array_like=True):
    """A shop, customer or other party, under all of its spellings."""

    name: str
    spellings: int
    transactions: int
    account: str  # the income or expense account that most of them post to, else any
    spending: int  # its postings to expenses
    earning: int  # and to income


class Books(Struct, frozen=True):
    roles: dict[str, Role] = {}
    # For an account, or a parent of one: the words that each shortened word of its own may be.
    shortened: dict[str, dict[str, tuple[str, ...]]] = {}
    merchants: tuple[Merchant, ...] = ()  # the most frequent first
    bookkeeping: dict[Bookkeeping, int] = {}  # how many transactions there are of each kind
    fiscal_year_start: tuple[int, int] | None = None  # month and day, from Fava's option

    def having(self, *roles: Role) -> tuple[str, ...]:
        return tuple(account for account, role in self.roles.items() if role in roles)
