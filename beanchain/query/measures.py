"""Every measure: which postings count, and how their sum is shown."""

from enum import Enum
from typing import Literal, NamedTuple, Self

from beanchain.books import Role

Kind = Literal["assets", "liabilities", "equity", "income", "expenses"]
Side = Literal["debit", "credit"]
TaxSide = Literal["output", "input", "settlement"]
Valuation = Literal["market", "cost", "gain", "proceeds", "realised"]


class Definition(NamedTuple):
    words: str  # its name in the canonical text and in JSON
    meaning: str  # for the manual
    kinds: tuple[Kind, ...] = ()  # the roots that it reads; none for any
    roles: tuple[Role, ...] = ()  # the accounts that it reads when none are named
    flipped: bool = False  # shown with the opposite of the ledger's sign
    side: Side | None = None  # only postings on that side
    level: bool = False  # it stands on a date, as against a flow during a period
    valuation: Valuation | None = None
    open_items: bool = False  # first reduced to what is still open on each invoice or bill
    taken_from: Kind | None = None  # only transactions that also credit such an account
    whole_transactions: bool = False  # each has one size, whatever its accounts
    tax_sides: tuple[TaxSide, ...] = ()  # only such postings of sales tax


class Measure(Enum):
    # fmt: off
    SPENT = Definition(
        "net expenses", "the sum under the expenses root: refunds subtract", ("expenses",))
    PURCHASES = Definition(
        "expenses before refunds", "the debits to expenses", ("expenses",), side="debit")
    REFUNDS = Definition(
        "refunds", "the credits to expenses, shown positive", ("expenses",),
        flipped=True, side="credit")
    EARNED = Definition(
        "income", "the sum under the income root, shown positive", ("income",), flipped=True)
    PROFIT = Definition(
        "net income", "income minus expenses", ("income", "expenses"), flipped=True)
    DEBITS = Definition(
        "debits", "the positive postings", side="debit")
    CREDITS = Definition(
        "credits", "the negative postings, shown positive", flipped=True, side="credit")
    TRANSFERS = Definition(
        "transfers", "the debits of transactions that also take from an asset",
        side="debit", taken_from="assets")
    MOVEMENT = Definition(
        "net movement", "debits minus credits")
    CASH_FLOW = Definition(
        "net cash flow", "the net movement of the cash accounts", ("assets",),
        (Role.CASH, Role.INVESTMENT_CASH))
    ACTIVITY = Definition(
        "transactions", "for each, its income, else its expenses, else its debits",
        whole_transactions=True)
    BOUGHT = Definition(
        "purchases at cost", "the units that were added, times their cost", ("assets",),
        side="debit", valuation="cost")
    PROCEEDS = Definition(
        "proceeds of sales", "the units that were sold, times their price", ("assets",),
        side="credit", valuation="proceeds")
    REALISED = Definition(
        "gain on lots sold", "those proceeds minus the cost, before commissions", ("assets",),
        side="credit", valuation="realised")
    OUTPUT_TAX = Definition(
        "sales tax charged", "the VAT or sales tax on sales, less credit notes", (),
        (Role.SALES_TAX,), flipped=True, tax_sides=("output",))
    INPUT_TAX = Definition(
        "sales tax on purchases", "the VAT that can be reclaimed", (),
        (Role.SALES_TAX,), tax_sides=("input",))
    NET_TAX = Definition(
        "net sales tax", "the one minus the other: what a return for the period owes", (),
        (Role.SALES_TAX,), flipped=True, tax_sides=("output", "input"))
    TAX_PAID = Definition(
        "sales tax paid over", "what settled tax returns, less their refunds", (),
        (Role.SALES_TAX,), tax_sides=("settlement",))
    BALANCE = Definition(
        "balance", "the sum through the date, with the ledger's sign", level=True)
    OWED = Definition(
        "amount owed", "the balance of liabilities, shown positive", ("liabilities",),
        flipped=True, level=True)
    TAX_OWED = Definition(
        "sales tax owed", "the balance of all the sales tax accounts, positive if it is owed", (),
        (Role.SALES_TAX,), flipped=True, level=True)
    NET_WORTH = Definition(
        "net worth", "assets plus liabilities, at the date's prices", ("assets", "liabilities"),
        level=True, valuation="market")
    WORTH = Definition(
        "market value", "the same, of some accounts or holdings", ("assets", "liabilities"),
        level=True, valuation="market")
    COST_BASIS = Definition(
        "cost basis", "the units that are held, times their cost", ("assets",),
        level=True, valuation="cost")
    GAIN = Definition(
        "unrealised gain", "market value minus cost, of lots and of foreign money (beside lots,"
        " only if it was bought at a stated price)", ("assets",), level=True, valuation="gain")
    RECEIVABLE = Definition(
        "open receivables", "what is unpaid of each invoice", ("assets",), (Role.RECEIVABLE,),
        level=True, open_items=True)
    PAYABLE = Definition(
        "open payables", "what is unpaid of each bill", ("liabilities",), (Role.PAYABLE,),
        flipped=True, level=True, open_items=True)
    # fmt: on

    words: str
    meaning: str
    kinds: tuple[Kind, ...]
    roles: tuple[Role, ...]
    flipped: bool
    side: Side | None
    level: bool
    valuation: Valuation | None
    open_items: bool
    taken_from: Kind | None
    whole_transactions: bool
    tax_sides: tuple[TaxSide, ...]

    def __new__(cls, *fields: object) -> Self:
        """A member's value is its words, and its attributes are those of its definition."""
        member = object.__new__(cls)
        vars(member).update(zip(Definition._fields, fields, strict=True))
        member._value_ = member.words
        return member

    @property
    def of_sales(self) -> bool:
        return self.valuation in ("proceeds", "realised")

    @property
    def signed(self) -> str:
        """A posting's number as this measure shows it, as an expression."""
        return "-number" if self.flipped else "number"
