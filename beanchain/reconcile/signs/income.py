"""An asset's statement whose amounts are nearly all positive: income, or signs that are lost?"""

from dataclasses import replace

from beanchain.errors import Problem
from beanchain.reconcile.book import Book, usual_sign
from beanchain.reconcile.merchants import with_merchants
from beanchain.reconcile.signs.evidence import (
    sign_of_balances,
)
from beanchain.reconcile.signs.messages import NAME_THE_DIRECTION, REVERSED, noted
from beanchain.reconcile.signs.wording import RECEIPT
from beanchain.tables import Signs, Statement
from beanchain.tables.words import folded

_NEARLY_ALL = 0.8
_FEW_LINES = 2


def is_nearly_all_positive(statement: Statement) -> bool:
    return sum(line.amount > 0 for line in statement.lines) >= len(statement.lines) * _NEARLY_ALL


def as_income_or_spending(statement: Statement, book: Book, booked: int) -> Statement:
    """`booked` counts the lines that the ledger has as they are written.

    In a file with no signs at all, one line that is booked as income says little of the others.
    """
    one_sign = all(line.amount > 0 for line in statement.lines)
    needed = (len(statement.lines) + 1) // 2 if one_sign else 1
    if booked >= needed:
        return statement
    if statement.adds_up and not statement.faults:
        if statement.balances_negated and not booked:
            note = f"{REVERSED}, as its balance falls with each positive amount."
            return noted(statement.with_signs_reversed(), note, warn=True)
        return statement
    return statement if sign_of_balances(statement, book) > 0 else _as_income(statement, book)


def _as_income(statement: Statement, book: Book) -> Statement:
    """Few accounts mostly receive money. More often, the file's signs are lost or reversed."""
    one_sign = all(line.amount > 0 for line in statement.lines)
    how_many = "no negative amount" if one_sign else "few negative amounts"
    reason = f"{statement.name} has {how_many}, and the ledger has too few of its lines to tell."
    flags = "--signs normal if a positive amount is money in, --signs reversed if it is money out"
    hint = f"{NAME_THE_DIRECTION} If not, give {flags}." if one_sign else f"Give {flags}."
    usual = usual_sign(book.amounts()) > 0
    plausible = len(statement.lines) <= _FEW_LINES and statement.signs is Signs.AS_WRITTEN
    may_assume = one_sign and statement.signs is not Signs.ONE_OF_TWO
    if usual or plausible or _are_all_receipts(statement, book):
        warning = f"{reason} A positive amount is read as money in."
    elif may_assume and not _are_mostly_to_payees(statement, book):
        warning = f"{reason} Every line is assumed to be money in. {hint}"
        statement = replace(statement, signs=Signs.ASSUMED)
    else:
        raise Problem(reason, hint)
    return statement.with_warnings(warning)


def _are_all_receipts(statement: Statement, book: Book) -> bool:
    """Whether each positive line says that it is one, or is like the account's earlier ones."""
    ever = book.amounts()
    return all(
        is_from_a_payer
        or RECEIPT.search(line.description)
        or (ever[line.amount] and not ever[-line.amount])
        for line, is_from_a_payer in zip(
            statement.lines, _merchant_has_sign(1, statement, book), strict=True
        )
        if line.amount > 0
    )


def _are_mostly_to_payees(statement: Statement, book: Book) -> bool:
    """Whether the lines name those whom the account pays, which speaks against income."""
    return sum(_merchant_has_sign(-1, statement, book)) * 2 >= len(statement.lines)


def _merchant_has_sign(sign: int, statement: Statement, book: Book) -> list[bool]:
    """For each line, whether the ledger has its merchant, and only ever with that sign."""
    names = set(map(folded, book.merchants_with_one_sign(sign)))
    lines = with_merchants(statement, book).lines
    return [folded(line.merchant or line.party or line.description) in names for line in lines]
