"""One account in one currency, out of an export that may hold several."""

import re
from collections.abc import Collection
from itertools import pairwise

from beanchain.errors import Problem
from beanchain.tables.currencies import SIGNS, currency_in, currency_mark
from beanchain.tables.grid import Record
from beanchain.tables.numbers import read_number
from beanchain.tables.statement.columns import Columns
from beanchain.tables.statement.summary import Summary

_MOST_OWN_ACCOUNTS = 8
_BARE_NUMBER = re.compile(r"[-+0-9.,]*")


def choose_account(accounts: Collection[str], wanted: str | None, name: str) -> str:
    """The bank's number for the account; `wanted` may be just its last digits."""
    ending = (wanted or "").replace(" ", "")
    found = [account for account in accounts if account.replace(" ", "").endswith(ending)]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(sorted(accounts))
    if found:
        reason = f"{name} holds several accounts: {listed}."
    else:
        reason = f"{name} has no account that ends in {wanted}, only {listed}."
    raise Problem(reason, "Choose one with --bank-account and its last digits.")


def one_account(
    rows: list[Record], columns: Columns, wanted: str | None, name: str
) -> list[Record]:
    index = columns.first("account")
    accounts = {row.cell(index) for row in rows} if index is not None else {""}
    # The same heading can stand over the other side's numbers, which are many, or have gaps.
    if "" in accounts or not 1 < len(accounts) <= _MOST_OWN_ACCOUNTS:
        return rows
    changes = sum(a.cell(index) != b.cell(index) for a, b in pairwise(rows))
    if wanted is None and (changes >= len(accounts) or len(rows) < 2 * len(accounts)):
        return rows
    chosen = choose_account(accounts, wanted, name)
    return [row for row in rows if row.cell(index) == chosen]


def one_currency(
    rows: list[Record], columns: Columns, wanted: str | None, name: str
) -> tuple[list[Record], str | None]:
    """The rows in the wanted currency, and that currency as the rows give it, if they do."""
    marks = _marks(rows, columns)
    found = sorted(set(filter(None, marks)))
    if len(found) < 2:
        return rows, next(iter(found), None)
    chosen = next((mark for mark in found if wanted in SIGNS.get(mark, (mark,))), None)
    if chosen is None:
        raise Problem(
            f"{name} has amounts in {' and '.join(found)}.",
            "Choose one with --currency; or, if that column only says what a purchase was made in, "
            "give --column currency=none.",
        )
    return [row for row, mark in zip(rows, marks, strict=True) if mark in (chosen, None)], chosen


def stated_currency(columns: Columns, amount: int, summary: Summary) -> str | None:
    beside_balances = (figure.number.currency for figure in summary.figures)
    return (
        currency_in(columns.heading(amount))
        or summary.currency
        or next(filter(None, beside_balances), None)
    )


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
