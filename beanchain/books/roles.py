"""What each account of the balance sheet is for.

The `role` on its `open` line, or on a parent's, comes first; then its name; then how money moves
through it.
"""

from collections.abc import Mapping
from typing import NamedTuple

from beanchain.books.findings import Role
from beanchain.books.marking import Connection
from beanchain.books.naming import FullForms, concepts_of, leaf, lineage, part_words
from beanchain.books.vocabulary import concepts_in, names

ROLE_KEY, NO_ROLE = "role", "other"
_STATED = {role.value: role for role in Role} | {NO_ROLE: None}
_MOSTLY = 0.8

SALES_TAX = concepts_in("vat, input_vat, output_vat")
_NOT_TRADE = concepts_in("tax, salary")  # "tax payable" is no supplier's bill
_OWED_TO_US = concepts_in("receivables, reimbursements")
_INVESTMENT = concepts_in("brokerage, retirement")
_CASH = concepts_in("cash, checking, savings, bank, reserve")
_NOT_LIQUID = concepts_in(
    "property, equipment, inventory, deposit, depreciation, prepaid, fixed_assets, loan, furniture,"
    "car, truck, unrealised"
)
_CARD = concepts_in("card, amex, mastercard")
_LOAN = concepts_in("loan, mortgage, student_loan, credit_line")


class Movement(NamedTuple):
    """How an account is used. A rise is a debit to an asset, or a credit to a liability."""

    rises: int = 0
    falls: int = 0
    earning: int = 0  # rises against income
    spending: int = 0  # credits against expenses
    expense_accounts: int = 0  # that those credits pay for
    transfers_out: int = 0  # falls against another account of the balance sheet alone
    settlements: int = 0  # falls with the link, else the merchant, of some rise
    items: int = 0  # the links and merchants of those
    with_interest: int = 0  # falls that come with an expense, as a loan's instalment does
    lots: bool = False
    money: bool = False


def find_roles(
    connection: Connection, shortened: Mapping[str, FullForms], money: set[str]
) -> dict[str, Role]:
    accounts = connection.execute(
        f"""SELECT account, kind, lower(meta['{ROLE_KEY}']) FROM accounts
        WHERE kind IN ('assets', 'liabilities', 'equity') ORDER BY account"""
    ).fetchall()
    stated = {account: _STATED[role] for account, _, role in accounts if role in _STATED}
    movements = _movements(connection, money)
    brokers = {a.rpartition(":")[0] for a, movement in movements.items() if movement.lots}
    roles = {}
    for account, kind, _ in accounts:
        path = lineage(account)
        own = concepts_of(account, shortened)
        # In "Assets:Current:…" the word means current assets, and no current account.
        above = [concepts_of(node, shortened) for node in path[:-1] if leaf(node) != "Current"]
        name = _Name(own, own.union(*above), _passes_through(account))
        movement = movements.get(account, Movement())
        if declared := [stated[node] for node in path if node in stated]:
            role = declared[-1]
        elif name.passes or "=clearing" in name.whole:
            role = Role.CLEARING
        elif name.whole & SALES_TAX and kind != "equity":
            role = Role.SALES_TAX
        elif kind == "assets":
            role = _of_asset(name, movement, len(path) > 1 and path[-2] in brokers)
        else:
            role = _of_liability(name, movement) if kind == "liabilities" else None
        if role:
            roles[account] = role
    return roles


class _Name(NamedTuple):
    own: set[str]  # the concepts of its last part
    whole: set[str]  # and of all its parts
    passes: bool


def _passes_through(account: str) -> bool:
    parts = account.split(":")[1:]
    return any(names().listed("passing", word) for part in parts for word in part_words(part))


def _of_asset(name: _Name, movement: Movement, beside_lots: bool) -> Role | None:
    if name.whole & _OWED_TO_US:
        return None if name.whole & _NOT_TRADE else Role.RECEIVABLE
    if movement.lots and not movement.money:
        return None if name.own & _NOT_LIQUID else Role.INVESTMENT
    if name.whole & _INVESTMENT or (beside_lots and "=cash" in name.own):
        return Role.INVESTMENT_CASH if name.own & _CASH else Role.INVESTMENT
    if name.own & _CASH or (name.whole & _CASH and not name.own & _NOT_LIQUID):
        return Role.CASH
    if movement.lots:
        return Role.INVESTMENT
    if name.whole & _NOT_LIQUID or not movement.money:
        return None
    if _is_settled(movement, movement.earning):
        return Role.RECEIVABLE
    in_and_out = movement.earning and (movement.transfers_out or movement.spending)
    return Role.CASH if movement.expense_accounts > 1 or in_and_out else None


def _of_liability(name: _Name, movement: Movement) -> Role | None:
    if name.whole & _CARD:
        return Role.CARD
    if name.whole & _LOAN:
        return Role.LOAN
    if name.whole & (_NOT_TRADE | _NOT_LIQUID) or not (movement.money or name.whole):
        return None
    if "=payables" in name.whole or _is_settled(movement, movement.spending):
        return Role.PAYABLE
    if movement.expense_accounts > 1:
        return Role.CARD
    instalments = movement.falls > 2 * movement.rises and movement.with_interest > 1
    return Role.LOAN if instalments else None


def _is_settled(movement: Movement, raised: int) -> bool:
    """Whether invoices or bills raise it, and payments that name them settle it."""
    return (
        movement.items > 1
        and raised >= _MOSTLY * movement.rises
        and min(movement.settlements, movement.transfers_out) >= _MOSTLY * movement.falls
    )


def _movements(connection: Connection, money: set[str]) -> dict[str, Movement]:
    rows = connection.execute(
        """WITH sides AS (
            SELECT txn_id, bool_or(kind = 'income' AND number < 0) AS earns,
                min(account) FILTER (kind = 'expenses' AND number > 0) AS expense,
                bool_and(kind IN ('assets', 'liabilities')) AS transfer
            FROM postings GROUP BY txn_id
        ), legs AS (
            SELECT account, number, currency, cost_currency, earns, expense, transfer,
                (number > 0) = (kind = 'assets') AS rise, coalesce(links[1], merchant) AS item
            FROM postings JOIN sides USING (txn_id) WHERE kind IN ('assets', 'liabilities')
        ), settled AS (
            SELECT account, sum(falls) AS settlements, count(*) AS items FROM (
                SELECT account, count(*) FILTER (NOT rise) AS falls FROM legs WHERE item NOTNULL
                GROUP BY account, item HAVING bool_or(rise) AND falls > 0
            ) GROUP BY account
        )
        SELECT account, count(*) FILTER (rise), count(*) FILTER (NOT rise),
            count(*) FILTER (rise AND earns), count(expense) FILTER (number < 0),
            count(DISTINCT expense) FILTER (number < 0), count(*) FILTER (NOT rise AND transfer),
            coalesce(min(settlements), 0), coalesce(min(items), 0),
            count(expense) FILTER (NOT rise), count(cost_currency) > 0,
            bool_or(cost_currency IS NULL AND currency IN (SELECT unnest(string_split(?, ' '))))
        FROM legs LEFT JOIN settled USING (account) GROUP BY account""",
        [" ".join(money)],
    )
    return {account: Movement(*counts) for account, *counts in rows.fetchall()}
