"""What a stored result keeps, so that a later replay can be compared with it."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from beanchain.chain import Record, Trail
from beanchain.store import Database, Row, Table, quote
from beanchain.store.expressions import written
from beanchain.workspace import Workspace

# These move when an unrelated entry or a comment is added above.
_PLACES = re.compile(r"(other_)*(posting_id|txn_id|file|line)")


def fingerprinted(workspace: Workspace, trail: Trail) -> Trail:
    """The trail with its `record`. The chain's tables must still be in the workspace."""
    if trail.answer is None:
        return trail
    database, calendar = workspace.database, workspace.calendar
    tables = [*map(database.table, workspace.tables), *(step.table for step in trail.steps)]
    record = Record(
        today=trail.today,
        fiscal_year_start=calendar.fiscal_year.start if calendar.fiscal_year.source else None,
        date_order=calendar.date_order,
        parameters={name: written(value) for name, value in trail.parameters.items()},
        claim=trail.claim,
        zero_if_empty=trail.zero_if_empty,
        files={name: str(path) for name, path in workspace.tables.items()},
        given={t.name: (list(t.columns), list(map(_plain, t.rows))) for t in trail.given},
        ledger=workspace.ledger.fingerprint if workspace.ledger else None,
        tables={table.name: fingerprint(table, database) for table in tables},
    )
    return replace(trail, record=record)


def _plain(row: Row) -> list[Any]:
    return [f"{cell:f}" if isinstance(cell, Decimal) else cell for cell in row]


def fingerprint(table: Table, database: Database, columns: Sequence[str] = ()) -> str:
    """Of the rows' contents, in any order. It detects change, and is no proof against forgery.

    `columns` are those that the table had when it was stored: a later release may add others.
    """
    names = [name for name in columns if name in table.names] or table.names
    names = [name for name in names if not _PLACES.fullmatch(name)]
    # MD5 and not hash(), which changes between versions of DuckDB.
    cells = ", ".join(f"coalesce({quote(name)}::VARCHAR, chr(30))" for name in names) or "''"
    total = database.value(
        f"SELECT sum(md5_number_upper(concat_ws(chr(31), {cells}))) FROM {quote(table.name)}"
    )
    return hashlib.sha256(f"{names} {table.row_count} {total}".encode()).hexdigest()[:16]
