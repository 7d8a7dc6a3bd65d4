"""Tries each source of a statement's signs in turn: the user, the ledger, the lines themselves."""

from dataclasses import replace

from beanchain.errors import Problem
from beanchain.reconcile.book import Book
from beanchain.reconcile.options import Options
from beanchain.reconcile.period import within
from beanchain.reconcile.signs.debts import with_balances_as_booked, with_charges_negative
from beanchain.reconcile.signs.doubts import with_doubt_settled
from beanchain.reconcile.signs.evidence import (
    booked_either_way,
    booked_the_other_way,
    sign_of_balances,
)
from beanchain.reconcile.signs.income import as_income_or_spending, is_nearly_all_positive
from beanchain.reconcile.signs.messages import NAME_THE_DIRECTION, REVERSED, noted
from beanchain.reconcile.signs.neutral import with_neutral_lines_settled
from beanchain.reconcile.signs.wording import REPAYMENT
from beanchain.tables import Signs, Statement
from beanchain.tables.words import listed


def with_ledger_signs(draft: Statement, book: Book, options: Options) -> Statement:
    """The part of the statement that the options ask for, with the signs that the ledger uses."""
    told, window = options.signs, options.window
    if told and draft.doubt and draft.doubt.answered_by_signs:
        draft = replace(draft, doubt=None)
    draft = with_neutral_lines_settled(with_doubt_settled(draft, book, window), book, window)
    turned = statement = within(draft, options.start, options.end)
    if statement.signs is Signs.FINAL:
        if told == "reversed":
            turned = noted(statement, "Its signs are settled, so --signs reversed does not apply.")
    elif told:
        turned = _as_told(statement, book, told, window)
    elif statement.lines:
        turned = _by_evidence(statement, book, window)
    if statement.balances_signed:
        return turned
    as_printed = replace(turned, opening=statement.opening, closing=statement.closing)
    return with_balances_as_booked(as_printed, book)


def _as_told(statement: Statement, book: Book, told: str, window: int) -> Statement:
    if told == "reversed":
        statement = noted(statement.with_signs_reversed(), f"{REVERSED}, as asked.")
    if not statement.lines:
        return statement
    if (turned := booked_the_other_way(statement, book, window)) > 1:
        note = f"With --signs {told}, the ledger has {turned:,} of its amounts with the other sign."
        return noted(statement, note, warn=True)
    overrules = told == "reversed" and statement.signs is Signs.DIRECTED
    if overrules and not booked_either_way(statement, book, window).as_written:
        note = "It tells money in from money out by itself, so --signs reversed may be wrong."
        return noted(statement, note, warn=True)
    return statement


def _by_evidence(statement: Statement, book: Book, window: int) -> Statement:
    as_written, turned = booked_either_way(statement, book, window)
    undirected = statement.signs is not Signs.DIRECTED
    doubtful = undirected and book.account.kind == "liabilities"
    if turned > 2 * as_written and turned >= (1 if doubtful else 2):
        note = f"{REVERSED}: it has {turned:,} of the amounts so, {as_written:,} as written."
        statement = noted(statement.with_signs_reversed(), note, warn=not doubtful)
    elif as_written <= turned and (sign := sign_of_balances(statement, book)):
        note = f"{REVERSED}, as its balance shows."
        if sign < 0:
            statement = noted(statement.with_signs_reversed(), note, warn=not undirected)
    elif doubtful and as_written <= turned:
        statement = with_charges_negative(statement, book)
    elif undirected and turned < 2 and is_nearly_all_positive(statement):
        statement = as_income_or_spending(statement, book, as_written)
    return _with_one_sign_checked(statement, book, window) if undirected else statement


def _with_one_sign_checked(statement: Statement, book: Book, window: int) -> Statement:
    """A file whose amounts all have one sign may tell the direction in a way that was missed."""
    if len({line.amount > 0 for line in statement.lines}) > 1:
        return statement
    count = booked_the_other_way(statement, book, window)
    reason = f"All amounts in {statement.name} have one sign, but the ledger has {count:,} of them "
    reason += "with the other."
    if count > 1:
        hint = "If the ledger is wrong, --signs normal or --signs reversed will list those lines."
        raise Problem(reason, f"{NAME_THE_DIRECTION} {hint}")
    warnings = [f"{reason} {NAME_THE_DIRECTION}"] if count else []
    repaid = [n.line for n in statement.lines if n.amount < 0 and REPAYMENT.search(n.description)]
    if repaid:
        warnings.append(
            f"All amounts in {statement.name} are read as money out, even what may be a refund or "
            f"a repayment: {listed(repaid)}. {NAME_THE_DIRECTION}"
        )
    return statement.with_warnings(*warnings)
