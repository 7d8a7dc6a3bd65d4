"""Findings as columns of the base tables, where any step or saved chain can use them."""

from collections.abc import Mapping

import msgspec

from beanchain.store.engine import duckdb

Connection = duckdb.DuckDBPyConnection

# A column of the texts in one parameter, from `packed`. Binding them one by one takes far longer.
TEXTS = "unnest(from_json(?, '[\"VARCHAR\"]'))"

FOUND_COLUMNS = {
    "postings": ("merchant", "item", "party", "role", "holding", "bookkeeping"),
    "transactions": ("merchant", "bookkeeping"),
    "accounts": ("role",),
}


def mark(
    connection: Connection,
    table: str,
    column: str,
    key: str,
    values: Mapping[str, str] | Mapping[int, str],
) -> None:
    """Give each row the value for its key, an SQL expression, and every other row none.

    Only rows that change are written: after an edit, those are few.
    """
    connection.execute(
        f"""UPDATE {table} SET {column} = changed.found FROM (
            SELECT {table}.rowid AS place, found FROM {table}
            LEFT JOIN (SELECT {TEXTS} AS sought, {TEXTS} AS found) ON ({key})::VARCHAR = sought
            WHERE {column} IS DISTINCT FROM found
        ) AS changed WHERE {table}.rowid = changed.place""",
        [packed(list(map(str, values))), packed(list(values.values()))],
    )


def hand_down(connection: Connection, column: str, table: str, key: str) -> None:
    """Copy a column of the transactions or accounts to their postings."""
    connection.execute(
        f"""UPDATE postings SET {column} = {table}.{column} FROM {table}
        WHERE postings.{key} = {table}.{key}
            AND postings.{column} IS DISTINCT FROM {table}.{column}"""
    )


def packed(values: list[str]) -> str:
    return msgspec.json.encode(values).decode()
