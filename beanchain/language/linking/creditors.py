"""What a payee is to each account of the balance sheet that it posts to.

A balance belongs to an account. A payee's own postings in it are a balance only where the account
is kept for several parties. On a card or a loan they are just purchases, or just repayments.
"""

from decimal import Decimal
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from beanchain.books import Role
from beanchain.language.linking.accounts import AccountIndex
from beanchain.language.linking.evidence import sql_of
from beanchain.language.linking.linker import Linker
from beanchain.query.tree import Filter

_OF_ONE_DEBT = (Role.CARD, Role.LOAN, Role.SALES_TAX)
_NEVER_BY_PARTY = set(Role) - {Role.RECEIVABLE, Role.PAYABLE, Role.LOAN}
_MOST_OF_IT = 9  # times what all the others were paid


class Standing(Enum):
    CREDITOR = auto()  # all of the account is owed to it
    PARTY = auto()  # its own postings are its part of the account
    PAID_TOO = auto()  # it is one of several who are paid from one debt
    PASSING = auto()  # its transactions only pass through


class _Share(NamedTuple):
    """One merchant's postings in one account."""

    is_it: bool  # whether it is the payee that was asked about
    net: Decimal
    credited: bool


def standings(payee: Filter, linker: Linker) -> dict[str, Standing]:
    meets = sql_of([payee], linker)
    rows = linker.database.query(
        f"""SELECT account, bool_or({meets}) IS TRUE, sum(number), bool_or(number < 0) FROM postings
        WHERE merchant NOTNULL AND kind NOT IN ('income', 'expenses')
        AND account IN (SELECT account FROM postings WHERE {meets})
        GROUP BY account, merchant ORDER BY account"""
    )
    return {
        account: _standing(account, [_Share(*row[1:]) for row in own], linker.accounts)
        for account, own in groupby(rows, key=lambda row: row[0])
    }


def owed_to(payee: Filter, linker: Linker) -> list[str]:
    return [name for name, how in standings(payee, linker).items() if how is Standing.CREDITOR]


def _standing(account: str, shares: list[_Share], accounts: AccountIndex) -> Standing:
    if accounts.has_role(account, Role.RECEIVABLE, Role.PAYABLE):
        return Standing.PARTY
    is_a_debt = accounts.kinds[account] == "liabilities"
    of_one_debt = accounts.has_role(account, *_OF_ONE_DEBT)
    paid = [s for s in shares if is_a_debt and s.net > 0 and (of_one_debt or not s.credited)]
    if own := sum(share.net for share in paid if share.is_it):
        others = [share.net for share in paid if not share.is_it]
        # Beside a tax office stand the suppliers, whose tax is claimed back.
        is_a_tax = accounts.has_role(account, Role.SALES_TAX)
        rival = max(others, default=0) if is_a_tax else _MOST_OF_IT * sum(others)
        return Standing.CREDITOR if own > rival else Standing.PAID_TOO
    if paid or accounts.has_role(account, *_NEVER_BY_PARTY):
        return Standing.PASSING
    alone = all(share.is_it for share in shares)
    return Standing.CREDITOR if is_a_debt and alone else Standing.PARTY
