"""Figures that are no plain sum of postings. Each has columns of its own."""

from decimal import Decimal
from typing import Literal

from beanchain.query.node import Node
from beanchain.query.sums import AccountFilter, Event, Filter, Query

Directive = Literal["prices", "balances", "documents"]
Status = Literal["matched", "amount_differs", "only_in_ledger", "only_in_statement"]


class Register(Node, frozen=True, tag="register"):
    """Each transaction of some accounts, with the ledger's sign and the balance after it."""

    accounts: AccountFilter
    period: str | None = None


class Unpaired(Node, frozen=True, tag="unpaired"):
    """The postings of a clearing account that no opposite amount cancels within some days."""

    query: Query
    days: int


class AgainstStatement(Node, frozen=True, tag="against_statement"):
    """The lines of a table that was given beside the ledger, paired with an account's postings."""

    table: str
    account: str | None = None  # None: the one that the statement's amounts fit
    period: str | None = None
    statuses: tuple[Status, ...] = ()
    result: Literal["rows", "count", "sum"] = "rows"


class DaysToSettle(Node, frozen=True, tag="days_to_settle"):
    """From each invoice or bill that a query lists to the payment that closed it."""

    query: Query
    average: bool = False


class DaysOpen(Node, frozen=True, tag="days_open"):
    """The open invoices or bills that a query lists, each with its days since issue or due date."""

    query: Query
    since: Literal["issue", "due"] = "due"


class Price(Node, frozen=True, tag="price"):
    """The latest price by the end of a period."""

    commodity: str
    currency: str
    period: str | None = None


class Directives(Node, frozen=True, tag="directives"):
    """How many lines of a kind the ledger has."""

    table: Directive


class Budget(Node, frozen=True, tag="budget"):
    """The budget for a query's accounts and period; or that, the query's figure and what is left.

    With "over" or "under", only the rows that are so.
    """

    query: Query
    show: Literal["budget", "against", "over", "under"] = "against"


class Remainder(Node, frozen=True, tag="remainder"):
    """A limit that the question states, the one figure of a query, and what is left."""

    query: Query
    limit: Decimal


class Lots(Node, frozen=True, tag="lots"):
    """What is held at cost: the units, their cost each and in all, their value and their gain."""

    per: Literal["lot", "holding"]
    currency: str
    filters: tuple[Filter, ...] = ()
    period: str | None = None
    only: Literal["gain", "loss"] | None = None


class Sales(Node, frozen=True, tag="sales"):
    """Each lot that was sold, with its price, proceeds, cost and gain before commissions."""

    filters: tuple[Filter, ...] = ()
    period: str | None = None


class Return(Node, frozen=True, tag="return"):
    """The annual rate of return of some accounts or holdings; with none, of all investments."""

    weighted: Literal["money", "time"]
    currency: str
    filters: tuple[Filter, ...] = ()
    period: str | None = None
    by_holding: bool = False


class Contributions(Node, frozen=True, tag="contributions"):
    """The money that came into some investments from outside them, and that left them."""

    currency: str
    filters: tuple[Filter, ...] = ()
    period: str | None = None


class PriceChange(Node, frozen=True, tag="price_change"):
    """From the latest price before a period to the latest by its end."""

    commodity: str
    currency: str
    period: str | None = None


class AccountList(Node, frozen=True, tag="account_list"):
    """The accounts that are so at the end of a period, or closed or dormant during it."""

    state: Literal["open", "closed", "unused", "dormant"]
    accounts: AccountFilter | None = None
    period: str | None = None


class Records(Node, frozen=True, tag="records"):
    """The lines of a kind that are no transactions; or the latest of each account or type."""

    table: Literal["balances", "notes", "documents", "events"]
    accounts: AccountFilter | None = None
    period: str | None = None
    latest: bool = False
    event: Event | None = None


class DaysOfEvent(Node, frozen=True, tag="days_of_event"):
    """The days from each such event until the next of its type, as for a stay in a place."""

    event: Event
    period: str | None = None


Investing = Lots | Sales | Return | Contributions | PriceChange
Upkeep = AccountList | Records | DaysOfEvent
