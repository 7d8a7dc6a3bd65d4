"""All the findings, in the order in which they need each other."""

import re
from collections import Counter
from datetime import date, timedelta

from beanchain.books.budgets import list_budgets
from beanchain.books.closings import find_closings
from beanchain.books.findings import Bookkeeping, Books
from beanchain.books.holdings import find_holdings
from beanchain.books.items import mark_items
from beanchain.books.marking import Connection, hand_down, mark
from beanchain.books.parties import mark_merchants
from beanchain.books.revaluations import find_revaluations
from beanchain.books.roles import find_roles
from beanchain.books.shortened import Shortened, find_shortened
from beanchain.books.splits import adjust_prices, find_splits
from beanchain.books.vocabulary import names

BOOKKEEPING_KEY = "bookkeeping"
_STATED = {kind.value: kind for kind in Bookkeeping} | {"true": Bookkeeping.CLOSING, "false": None}


def study(connection: Connection, operating_currencies: tuple[str, ...]) -> Books:
    """Fill in the found columns of the base tables, whatever they held, and return the rest."""
    kinds = dict(connection.execute("SELECT account, kind FROM accounts").fetchall())
    shortened = find_shortened(connection, kinds)
    merchants = mark_merchants(connection)
    commonest = connection.execute("SELECT mode(currency) FROM postings").fetchall()[0]
    money = {*operating_currencies, *names().money, *filter(None, commonest)}
    roles = find_roles(connection, shortened, money)
    mark(connection, "accounts", "role", "account", roles)
    hand_down(connection, "role", "accounts", "account")
    mark_items(connection)
    list_budgets(connection)
    mark(connection, "postings", "holding", "posting_id", find_holdings(connection, shortened))
    return Books(
        roles=roles,
        shortened=shortened,
        merchants=merchants,
        bookkeeping=_mark_bookkeeping(connection, shortened),
        fiscal_year_start=_fiscal_year_start(connection),
    )


def _mark_bookkeeping(connection: Connection, shortened: Shortened) -> dict[Bookkeeping, int]:
    said = connection.execute(
        f"""SELECT txn_id, lower(meta['{BOOKKEEPING_KEY}']) AS kind FROM transactions
        WHERE kind NOTNULL"""
    )
    stated = {txn: _STATED[kind] for txn, kind in said.fetchall() if kind in _STATED}
    splits = [split for split in find_splits(connection) if stated.get(split.txn_id, True)]
    adjust_prices(connection, splits)
    found = {
        **dict.fromkeys(find_revaluations(connection, shortened), Bookkeeping.REVALUATION),
        **find_closings(connection),
        **{split.txn_id: Bookkeeping.SPLIT for split in splits},
    }
    kinds = {txn: kind for txn, kind in (found | stated).items() if kind}
    mark(connection, "transactions", "bookkeeping", "txn_id", kinds)
    hand_down(connection, "bookkeeping", "transactions", "txn_id")
    return dict(sorted(Counter(kinds.values()).items()))


def _fiscal_year_start(connection: Connection) -> tuple[int, int] | None:
    """Fava gives the last day, as MM-DD. A month over 12 only changes what it calls the year."""
    ends = connection.execute(
        """SELECT arguments[2] FROM custom_directives WHERE type = 'fava-option'
        AND replace(arguments[1], '_', '-') = 'fiscal-year-end' ORDER BY rowid DESC"""
    )
    for (end,) in ends.fetchall():
        if found := re.fullmatch(r"(\d\d?)-(\d\d?)", end or ""):
            month, day = (int(found[1]) - 1) % 12 + 1, int(found[2])
            try:  # in a common year, so that the end of February is followed by 1 March
                start = date(2001, month, min(day, 28) if month == 2 else day) + timedelta(days=1)
            except ValueError:
                continue
            return start.month, start.day
    return None
