"""Turns a statement to the ledger's signs. A card's statement often counts spending as positive."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from beanchain.errors import Problem
from beanchain.reconcile.account import Book, usual_sign
from beanchain.reconcile.doubts import with_doubt_settled
from beanchain.reconcile.merchants import with_merchants
from beanchain.reconcile.neutral import with_neutral_lines_settled
from beanchain.reconcile.options import Options
from beanchain.reconcile.period import DAY, span, within
from beanchain.tables import Signs, Statement
from beanchain.tables.words import folded, listed

_NEARLY_ALL = 0.8
_FEW_LINES = 2
_REVERSED = "Its signs are reversed to the ledger's"
_REPAYMENT = re.compile(
    r"(?i)payment.{0,20}(?:thank|received)|\b(?:refund|einzahlung|remboursement|reembolso|rimborso"
    r"|terugbetaling|inn?betaling|inbetalning|ihre zahlung|votre paiement|uw betaling|su pago)\b"
    r"|(?:gutschrift|erstattung)\b|habenzins|还款|退款|退货"
)
_RECEIPT = re.compile(
    r"(?i)\b(?:deposit|dividend|interest(?! charge)|transfer from|gutschrift|habenzinsen)\b|利息"
)
_NAME_THE_DIRECTION = "If a column says in or out, name it with --column direction=HEADING."


class _Evidence(NamedTuple):
    """How many of the statement's amounts the ledger has with the same sign, and with the other."""

    as_written: int
    turned: int


def with_ledger_signs(draft: Statement, book: Book, options: Options) -> Statement:
    """The part of the statement that the options ask for, with the signs that the ledger uses."""
    told, window = options.signs, options.window
    if told and draft.doubt and draft.doubt.answered_by_signs:
        draft = replace(draft, doubt=None)
    draft = with_neutral_lines_settled(with_doubt_settled(draft, book, window), book, window)
    turned = statement = within(draft, options.start, options.end)
    if statement.signs is Signs.FINAL:
        if told == "reversed":
            turned = _noted(statement, "Its signs are settled, so --signs reversed does not apply.")
    elif told:
        turned = _as_told(statement, book, told, window)
    elif statement.lines:
        turned = _by_evidence(statement, book, window)
    if statement.balances_signed:
        return turned
    as_printed = replace(turned, opening=statement.opening, closing=statement.closing)
    return _with_balances_as_booked(as_printed, book)


def _as_told(statement: Statement, book: Book, told: str, window: int) -> Statement:
    if told == "reversed":
        statement = _noted(statement.with_signs_reversed(), f"{_REVERSED}, as asked.")
    if not statement.lines:
        return statement
    if (turned := _booked_the_other_way(statement, book, window)) > 1:
        note = f"With --signs {told}, the ledger has {turned:,} of its amounts with the other sign."
        return _noted(statement, note, warn=True)
    overrules = told == "reversed" and statement.signs is Signs.DIRECTED
    if overrules and not _evidence(statement, book, window).as_written:
        note = "It tells money in from money out by itself, so --signs reversed may be wrong."
        return _noted(statement, note, warn=True)
    return statement


def _by_evidence(statement: Statement, book: Book, window: int) -> Statement:
    as_written, turned = _evidence(statement, book, window)
    undirected = statement.signs is not Signs.DIRECTED
    doubtful = undirected and book.account.kind == "liabilities"
    if turned > 2 * as_written and turned >= (1 if doubtful else 2):
        note = f"{_REVERSED}: it has {turned:,} of the amounts so, {as_written:,} as written."
        statement = _noted(statement.with_signs_reversed(), note, warn=not doubtful)
    elif as_written <= turned and (sign := _sign_of_balances(statement, book)):
        note = f"{_REVERSED}, as its balance shows."
        if sign < 0:
            statement = _noted(statement.with_signs_reversed(), note, warn=not undirected)
    elif doubtful and as_written <= turned:
        statement = _by_repayments(statement) or _by_habit(statement, book)
    elif undirected and turned < 2 and _is_nearly_all_positive(statement):
        statement = _as_income_or_spending(statement, book, as_written)
    return _with_one_sign_checked(statement, book, window) if undirected else statement


def _booked(statement: Statement, book: Book, window: int) -> Counter[Decimal]:
    days = [line.date for line in statement.lines]
    return book.amounts(min(days) - timedelta(window), max(days) + timedelta(window))


def _amounts(statement: Statement) -> Counter[Decimal]:
    return Counter(line.amount for line in statement.lines)


def _evidence(statement: Statement, book: Book, window: int) -> _Evidence:
    amounts, booked = _amounts(statement), _booked(statement, book, window)
    turned = sum(min(count, booked.get(-amount, 0)) for amount, count in amounts.items())
    return _Evidence((amounts & booked).total(), turned)


def _booked_the_other_way(statement: Statement, book: Book, window: int) -> int:
    """How many lines the ledger lacks as they are, and has with the other sign."""
    amounts, booked = _amounts(statement), _booked(statement, book, window)
    spare = booked - amounts
    return sum(min(count, spare[-amount]) for amount, count in (amounts - booked).items())


def _sign_of_balances(statement: Statement, book: Book) -> int:
    """1 or -1 if the ledger's balance is where the lines start from, as they are or turned round.

    A debt is often booked with the wrong sign, so its balance does not overrule a file's own marks.
    """
    is_debt = book.account.kind == "liabilities"
    if is_debt and (statement.signs is Signs.DIRECTED or not statement.balances_signed):
        return 0
    booked = book.balance(span(statement)[0] - DAY)
    if statement.balances_signed:
        opening = statement.opening
        return (opening == booked) - (opening == -booked) if opening else 0
    if statement.closing is None:
        return 0
    change = statement.closing - booked
    return (change == statement.movements) - (change == -statement.movements)


def _is_nearly_all_positive(statement: Statement) -> bool:
    return sum(line.amount > 0 for line in statement.lines) >= len(statement.lines) * _NEARLY_ALL


def _as_income_or_spending(statement: Statement, book: Book, booked: int) -> Statement:
    """`booked` counts the lines that the ledger has as they are written.

    In a file with no signs at all, one line that is booked as income says little of the others.
    """
    one_sign = all(line.amount > 0 for line in statement.lines)
    needed = (len(statement.lines) + 1) // 2 if one_sign else 1
    if booked >= needed:
        return statement
    if statement.adds_up and not statement.faults:
        if statement.balances_negated and not booked:
            note = f"{_REVERSED}, as its balance falls with each positive amount."
            return _noted(statement.with_signs_reversed(), note, warn=True)
        return statement
    return statement if _sign_of_balances(statement, book) > 0 else _as_income(statement, book)


def _are_all_receipts(statement: Statement, book: Book) -> bool:
    """Whether each positive line says that it is one, or is like the account's earlier ones."""
    payers, ever = set(map(folded, book.payers())), book.amounts(date.min, date.max)
    return all(
        folded(line.merchant or line.party or line.description) in payers
        or _RECEIPT.search(line.description)
        or (ever[line.amount] and not ever[-line.amount])
        for line in with_merchants(statement, book).lines
        if line.amount > 0
    )


def _are_mostly_to_payees(statement: Statement, book: Book) -> bool:
    """Whether the lines name those whom the account pays, which speaks against income."""
    payees, lines = set(map(folded, book.payees())), with_merchants(statement, book).lines
    paid = sum(folded(n.merchant or n.party or n.description) in payees for n in lines)
    return paid * 2 >= len(lines)


def _as_income(statement: Statement, book: Book) -> Statement:
    """Few accounts mostly receive money. More often, the file's signs are lost or reversed."""
    one_sign = all(line.amount > 0 for line in statement.lines)
    how_many = "no negative amount" if one_sign else "few negative amounts"
    reason = f"{statement.name} has {how_many}, and the ledger has too few of its lines to tell."
    flags = "--signs normal if a positive amount is money in, --signs reversed if it is money out"
    hint = f"{_NAME_THE_DIRECTION} If not, give {flags}." if one_sign else f"Give {flags}."
    usual = usual_sign(book.amounts(date.min, date.max)) > 0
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


def _with_one_sign_checked(statement: Statement, book: Book, window: int) -> Statement:
    """A file whose amounts all have one sign may tell the direction in a way that was missed."""
    if len({line.amount > 0 for line in statement.lines}) > 1:
        return statement
    count = _booked_the_other_way(statement, book, window)
    reason = f"All amounts in {statement.name} have one sign, but the ledger has {count:,} of them "
    reason += "with the other."
    if count > 1:
        hint = "If the ledger is wrong, --signs normal or --signs reversed will list those lines."
        raise Problem(reason, f"{_NAME_THE_DIRECTION} {hint}")
    warnings = [f"{reason} {_NAME_THE_DIRECTION}"] if count else []
    repaid = [n.line for n in statement.lines if n.amount < 0 and _REPAYMENT.search(n.description)]
    if repaid:
        warnings.append(
            f"All amounts in {statement.name} are read as money out, even what may be a refund or "
            f"a repayment: {listed(repaid)}. {_NAME_THE_DIRECTION}"
        )
    return statement.with_warnings(*warnings)


def _by_repayments(statement: Statement) -> Statement | None:
    """On a card, the lines that call themselves a repayment or a refund are money in."""
    repaid = {line.amount > 0 for line in statement.lines if _REPAYMENT.search(line.description)}
    others = [n.amount > 0 for n in statement.lines if not _REPAYMENT.search(n.description)]
    if len(repaid) != 1 or others.count(positive := repaid.pop()) * 2 >= len(others):
        return None
    note = f"Its signs are {'kept' if positive else 'reversed'}, so that repayments are money in."
    return _noted(statement if positive else statement.with_signs_reversed(), note)


def _by_habit(statement: Statement, book: Book) -> Statement:
    """With no amount to go by: a card's lines are mostly purchases, and so are its postings."""
    amounts = _amounts(statement)
    ours, theirs = usual_sign(amounts), usual_sign(book.amounts(date.min, date.max))
    if not ours or not theirs:
        flags = "--signs reversed if charges are positive, --signs normal if they are negative"
        raise Problem(
            f"Nothing shows if a positive amount in {statement.name} is a charge or a payment.",
            f"{_NAME_THE_DIRECTION} If not, give {flags}."
            if min(amounts) > 0
            else f"Give {flags}.",
        )
    how = "are reversed" if ours != theirs else "are kept"
    note = (
        f"Its signs {how}, so that most lines go the way most postings do. Set them with --signs."
    )
    return _noted(statement if ours == theirs else statement.with_signs_reversed(), note, warn=True)


def _with_balances_as_booked(statement: Statement, book: Book) -> Statement:
    """A debt is printed with either sign. Where the file cannot show which, the ledger does."""
    ends = (statement.opening, statement.closing)
    known = next((end for end in reversed(ends) if end), None)
    if known is None or book.account.kind != "liabilities":
        return statement
    last = statement.end or max((line.posted for line in statement.lines), default=date.max)
    if (known > 0) == (book.balance(last) > 0):
        return statement
    opening, closing = (end and -end for end in ends)
    turned = replace(statement, opening=opening, closing=closing)
    return _noted(turned, "Its balances are read with the sign that the ledger's has.")


def _noted(statement: Statement, note: str, warn: bool = False) -> Statement:
    warnings = (f"{statement.name}: {note}",) if warn else ()
    return replace(
        statement, notes=(*statement.notes, note), warnings=(*statement.warnings, *warnings)
    )
