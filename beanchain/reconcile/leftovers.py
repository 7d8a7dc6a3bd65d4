"""The rows of the paired table that need a look."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from beanchain.reconcile.pairing import Pairing
from beanchain.store import quote


class Leftover(NamedTuple):
    """A row of the paired table that is not a plain match."""

    status: str
    line: int
    statement_date: date
    description: str
    statement_amount: Decimal
    ledger_date: date
    payee: str
    ledger_amount: Decimal
    source: str
    sum_group: int | None
    merchant: str | None  # the line's, or else the posting's


def read_leftovers(pairing: Pairing, table: str) -> list[Leftover]:
    rows = pairing.book.database.query(
        "SELECT status, statement_line, statement_date, description, statement_amount, ledger_date,"
        " coalesce(payee, ''), ledger_amount, source, sum_group,"
        f" coalesce(merchant, other_merchant) FROM {quote(table)}"
        " WHERE status <> 'matched' ORDER BY rowid"
    )
    return [Leftover(*row) for row in rows]
