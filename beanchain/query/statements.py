"""The standard reports, as nodes of the tree. Each has columns of its own.

A `period` is in words; None is everything through today. A `depth` is how many parts of an
account's name are kept. `accounts` is a regular expression; without one, roles choose them.
"""

from typing import Literal

from beanchain.query.node import Node

Columns = Literal["none", "month", "quarter", "year", "fiscal year"]
Against = Literal["none", "period before", "year before", "budget"]
# A list has the bare lines in fixed columns, for a script to add up or look up.
Layout = Literal["tree", "list"]


class IncomeStatement(Node, frozen=True, tag="income_statement"):
    """Income, expenses and net income."""

    currency: str
    period: str | None = None
    depth: int = 2
    by: Columns = "none"
    against: Against = "none"
    layout: Layout = "tree"


class BalanceSheet(Node, frozen=True, tag="balance_sheet"):
    """Assets and liabilities at market value, and the equity that makes up the difference."""

    currency: str
    period: str | None = None
    depth: int = 3
    by: Columns = "none"
    against: Against = "none"
    layout: Layout = "tree"


class CashFlow(Node, frozen=True, tag="cash_flow"):
    """What came into the cash accounts and what left them, by the category on the other side."""

    currency: str
    period: str | None = None
    depth: int = 2
    accounts: str = ""
    by: Columns = "none"
    against: Against = "none"
    layout: Layout = "tree"


class TrialBalance(Node, frozen=True, tag="trial_balance"):
    """Every account's balance at book value, as a debit or a credit."""

    currency: str
    period: str | None = None
    depth: int = 9


class Ageing(Node, frozen=True, tag="ageing"):
    """What each customer owes and each supplier is owed, by its age in days."""

    period: str | None = None
    side: Literal["both", "receivable", "payable"] = "both"
    since: Literal["issue", "due"] = "issue"
    accounts: str = ""


class SpendingChange(Node, frozen=True, tag="spending_change"):
    """Net expenses by category, against the period before."""

    currency: str
    period: str
    depth: int = 2

    @property
    def period_before(self) -> str:
        return f"{self.period} the period before"


class Holdings(Node, frozen=True, tag="holdings"):
    """The units, cost, market value and gain of what each account holds at cost."""

    currency: str
    period: str | None = None


class OpenItems(Node, frozen=True, tag="open_items"):
    """Each invoice and bill that is not settled, with its age."""

    period: str | None = None
    accounts: str = ""


class Recurring(Node, frozen=True, tag="recurring"):
    """Charges that came at least so many times, mostly at the same price."""

    times: int
    period: str | None = None


class Duplicates(Node, frozen=True, tag="duplicates"):
    """Pairs of transactions that are alike, and at most so many days apart."""

    period: str | None = None
    days: int = 0


class UnpairedTransfers(Node, frozen=True, tag="unpaired_transfers"):
    """The postings of the clearing accounts that no opposite amount cancels within a week."""

    period: str | None = None
    accounts: str = ""


Periodic = IncomeStatement | BalanceSheet | CashFlow  # these can have a column for each period
# These show what stands on the last day of their period.
OnOneDay = BalanceSheet | TrialBalance | Ageing | Holdings | OpenItems
Statement = (
    Periodic | TrialBalance | Ageing | SpendingChange | Holdings | OpenItems | Recurring
    | Duplicates | UnpairedTransfers
)  # fmt: skip
