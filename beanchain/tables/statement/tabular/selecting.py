"""One account in one currency, out of an export that may hold several."""

import re
from itertools import pairwise

from beanchain.errors import Problem
from beanchain.tables.currencies import SIGNS, currency_in, currency_mark
from beanchain.tables.grid import Record
from beanchain.tables.numbers import read_number
from beanchain.tables.statement.source import Source
from beanchain.tables.statement.tabular.account_kinds import are_of_several_kinds
from beanchain.tables.statement.tabular.columns import Columns
from beanchain.tables.statement.tabular.headings import names_the_billing_currency
from beanchain.tables.statement.tabular.summary import Summary

_MOST_OWN_ACCOUNTS = 8
_ALL_ACCOUNTS = re.compile("(?i)all accounts|alle konten|alle rekeningen|tous les comptes")
_BARE_NUMBER = re.compile(r"[-+0-9.,]*")


def one_account(
    rows: list[Record], columns: Columns, preamble: str, source: Source
) -> list[Record]:
    index = columns.first("account")
    accounts = {row.cell(index) for row in rows} if index is not None else {""}
    # The same heading can stand over the other side's numbers, which are many, or have gaps.
    if "" in accounts or not 1 < len(accounts) <= _MOST_OWN_ACCOUNTS:
        return rows
    changes = sum(a.cell(index) != b.cell(index) for a, b in pairwise(rows))
    in_blocks = changes < len(accounts) and len(rows) >= 2 * len(accounts)
    named_above = all(len(account) > 4 and account in preamble for account in accounts)
    announced = named_above or _ALL_ACCOUNTS.search(preamble)
    are_own = in_blocks or announced or are_of_several_kinds(accounts)
    if source.options.bank_account is None and not are_own:
        return rows
    chosen = source.choose_account(accounts)
    return [row for row in rows if row.cell(index) == chosen]


def mixed_accounts(rows: list[Record], columns: Columns) -> str | None:
    """The heading of a column that may show the rows to be from several accounts."""
    index = columns.first("account")
    accounts = {row.cell(index) for row in rows}
    several = 1 < len(accounts) <= min(_MOST_OWN_ACCOUNTS, len(rows) // 2) and "" not in accounts
    return columns.name(index) if several and index is not None else None


def one_currency(
    rows: list[Record], columns: Columns, source: Source
) -> tuple[list[Record], str | None]:
    """The rows in the wanted currency, and that currency as the rows give it, if they do."""
    marks = _marks(rows, columns)
    codes = sorted(set(filter(None, marks)) - SIGNS.keys())
    marks = [_as_code(mark, codes) for mark in marks] if codes else marks
    found = sorted(set(filter(None, marks)))
    if len(found) < 2:
        return rows, next(iter(found), None)
    if source.options.currency is None and _may_be_the_purchases(columns):
        raise Problem(
            f"{source.name} has amounts in {' and '.join(found)}.",
            "Choose one with --currency; or, if that column only says what a purchase was made in, "
            "give --column currency=none.",
        )
    chosen = source.choose_currency(found)
    return [row for row, mark in zip(rows, marks, strict=True) if mark in (chosen, None)], chosen


def stated_currency(columns: Columns, amount: int | None, summary: Summary) -> str | None:
    beside_balances = (figure.number.currency for figure in summary.figures)
    return (
        currency_in(columns.heading(amount))
        or summary.currency
        or next(filter(None, beside_balances), None)
    )


def _as_code(mark: str | None, codes: list[str]) -> str | None:
    """Beside amounts in USD, those with a "$" are in USD too."""
    meant = [code for code in codes if code in SIGNS.get(mark or "", ())]
    return meant[0] if len(meant) == 1 else mark


def _may_be_the_purchases(columns: Columns) -> bool:
    """Whether the column of currencies could be about something other than the amounts."""
    index = columns.first("currency")
    return index is not None and not names_the_billing_currency(columns.heading(index))


def _marks(rows: list[Record], columns: Columns) -> list[str | None]:
    amounts = columns.all("amount")[:1] or columns.all("debit", "credit") or columns.unnamed
    if any(currency_in(columns.heading(index)) for index in amounts):
        return [None] * len(rows)  # then a currency column is about the purchase
    if (index := columns.first("currency")) is not None:
        cells = [row.cell(index) for row in rows]
        known = {cell: currency_mark(cell) or cell.upper() or None for cell in set(cells)}
        # A column with gaps gives the currency of foreign purchases only.
        if "" not in known:
            return [known[cell] for cell in cells]
    return [next(filter(None, (_mark(row.cell(at)) for at in amounts)), None) for row in rows]


def _mark(cell: str) -> str | None:
    number = None if _BARE_NUMBER.fullmatch(cell) else read_number(cell)
    return number.currency if number else None
