"""The base tables' columns, and the way rows get into them."""

from collections.abc import Iterable, Sequence
from itertools import islice

import msgspec

from beanchain.books.marking import FOUND_COLUMNS
from beanchain.store.engine import duckdb

Row = Sequence[object]

TEXT, DATE, INTEGER = "VARCHAR", "DATE", "INTEGER"
MONEY, LIST, MAP = "DECIMAL(38,18)", "VARCHAR[]", "MAP(VARCHAR, VARCHAR)"

_LABELS = {"tags": LIST, "links": LIST}
_HEADER = {"date": DATE, "flag": TEXT, "payee": TEXT, "narration": TEXT, **_LABELS}
_SOURCE = {"meta": MAP, "file": TEXT, "line": INTEGER}

TABLES: dict[str, dict[str, str]] = {
    "postings": {
        "posting_id": INTEGER,
        "txn_id": INTEGER,
        **_HEADER,
        "account": TEXT,
        "kind": TEXT,
        "number": MONEY,
        "currency": TEXT,
        "cost_number": MONEY,
        "cost_currency": TEXT,
        "cost_date": DATE,
        "cost_label": TEXT,
        "price_number": MONEY,
        "price_currency": TEXT,
        "weight_number": MONEY,
        "weight_currency": TEXT,
        "posting_flag": TEXT,
        **_SOURCE,
    },
    "transactions": {"txn_id": INTEGER, **_HEADER, **_SOURCE},
    "accounts": {
        "account": TEXT,
        "kind": TEXT,
        "open_date": DATE,
        "close_date": DATE,
        "currencies": LIST,
        **_SOURCE,
    },
    "prices": {"date": DATE, "currency": TEXT, "number": MONEY, "quote_currency": TEXT, **_SOURCE},
    "rates": {"base": TEXT, "quote": TEXT, "date": DATE, "rate": MONEY, "rate_tail": MONEY},
    "balances": {
        "date": DATE,
        "account": TEXT,
        "number": MONEY,
        "currency": TEXT,
        "tolerance": MONEY,
        "difference": MONEY,
        **_SOURCE,
    },
    "commodities": {"currency": TEXT, "date": DATE, "name": TEXT, **_SOURCE},
    "events": {"date": DATE, "type": TEXT, "description": TEXT, **_SOURCE},
    "notes": {"date": DATE, "account": TEXT, "comment": TEXT, **_LABELS, **_SOURCE},
    "documents": {"date": DATE, "account": TEXT, "path": TEXT, **_LABELS, **_SOURCE},
    "queries": {"date": DATE, "name": TEXT, "query": TEXT, "file": TEXT, "line": INTEGER},
    "custom_directives": {"date": DATE, "type": TEXT, "arguments": LIST, **_SOURCE},
    "budgets": {  # books/ fills this in
        "date": DATE,
        "last_date": DATE,
        "account": TEXT,
        "kind": TEXT,
        "every": TEXT,
        "number": MONEY,
        "currency": TEXT,
        "file": TEXT,
        "line": INTEGER,
    },
}

_BATCH_ROWS = 4096


def create(connection: duckdb.DuckDBPyConnection) -> None:
    """Create every base table, empty."""
    for table, loaded in TABLES.items():
        columns = loaded | dict.fromkeys(FOUND_COLUMNS.get(table, ()), TEXT)
        listed = ", ".join(f'"{name}" {sql_type}' for name, sql_type in columns.items())
        connection.execute(f"CREATE TABLE {table} ({listed})")


def insert(connection: duckdb.DuckDBPyConnection, table: str, rows: Iterable[Row]) -> None:
    """Append rows, with money as text.

    Each column of a batch travels as one JSON array: binding values one by one takes minutes,
    and a temporary CSV file would put an encrypted ledger's text on disk.
    """
    types = TABLES[table].values()
    unpacked = ", ".join(
        f"""unnest(from_json(?, '["{TEXT if sql_type == MONEY else sql_type}"]'))"""
        for sql_type in types
    )
    unpacked += ", NULL" * len(FOUND_COLUMNS.get(table, ()))  # books/ fills these in
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        columns = [msgspec.json.encode(column).decode() for column in zip(*batch, strict=True)]
        connection.execute(f"INSERT INTO {table} SELECT {unpacked}", columns)
