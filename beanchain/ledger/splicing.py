"""A replay's rows into the base tables, in place of those that it covers."""

from collections import defaultdict
from datetime import date

from beancount.core import data
from beancount.core.amount import Amount

from beanchain.books.marking import TEXTS, packed
from beanchain.ledger import schema
from beanchain.ledger.checkpoint import Price
from beanchain.ledger.edits import Shift
from beanchain.ledger.outline import require
from beanchain.ledger.rows import Rows, rates
from beanchain.store.engine import duckdb

Connection = duckdb.DuckDBPyConnection

_WHOLE = ("accounts", "commodities", "documents")  # a replay has all of their directives
_DERIVED = ("rates", "budgets")
_DATED = [table for table in schema.TABLES if table not in (*_WHOLE, *_DERIVED)]


def drop_rows(connection: Connection, since: date) -> None:
    recent = [f"DELETE FROM {table} WHERE date >= DATE '{since}'" for table in _DATED]
    connection.execute(";".join([*recent, *(f"DELETE FROM {table}" for table in _WHOLE)]))


def shift_lines(connection: Connection, shifts: dict[str, list[Shift]], files: list[str]) -> None:
    """Give old rows the lines that they have now. `files` are in the order that they are read."""
    if not shifts:
        return
    moves = [(file, *shift) for file, moved in shifts.items() for shift in moved]
    connection.execute(
        f"""CREATE TEMP TABLE shifts AS
        SELECT {TEXTS} AS file, {TEXTS}::INTEGER AS line, {TEXTS}::INTEGER AS distance""",
        [packed(list(map(str, column))) for column in zip(*moves, strict=True)],
    )
    for table in _DATED:
        if connection.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall():
            connection.execute(
                f"""UPDATE {table} SET line = line + distance FROM (
                    SELECT old.rowid AS place, distance FROM {table} AS old ASOF JOIN shifts
                    ON old.file = shifts.file AND old.line >= shifts.line
                ) WHERE rowid = place AND distance <> 0"""
            )
            require(table == "postings" or _is_in_order(connection, table, files))
    connection.execute("DROP TABLE shifts")


def _is_in_order(connection: Connection, table: str, files: list[str]) -> bool:
    """Beancount sorts a day by line number across all files, so moving lines can reorder it."""
    query = f"""SELECT 1 FROM (
            SELECT rowid AS place, (date, line, list_position(?, file)) AS turn FROM {table})
        QUALIFY turn < lag(turn) OVER (ORDER BY place) LIMIT 1"""
    return not connection.execute(query, [files]).fetchall()


def add_rows(connection: Connection, rows: Rows, entries: list[data.Directive]) -> None:
    counts = "SELECT (SELECT count(*) FROM transactions), (SELECT count(*) FROM postings)"
    [(transactions, postings)] = connection.execute(counts).fetchall()
    for table, content in rows.tables(entries, transactions, postings).items():
        if table not in _DERIVED:
            schema.insert(connection, table, content)


def renew_rates(connection: Connection, prices: list[Price], rated: list[Price] | None) -> None:
    """`rated` are the prices that the table was made from; with None, all of it is made again.

    A pair's rates depend on all of its prices in both directions, and on no others.
    """
    old, new = _by_pair(rated or []), _by_pair(prices)
    changed = [pair for pair in old.keys() | new.keys() if old[pair] != new[pair]]
    if rated is None:
        connection.execute("DELETE FROM rates")
    elif changed:
        pair = "least(base, quote) || ' ' || greatest(base, quote)"
        connection.execute(f"DELETE FROM rates WHERE {pair} IN (SELECT {TEXTS})", [packed(changed)])
    if changed:
        entries = [
            data.Price({}, day, base, Amount(number, quote))
            for pair in changed
            for day, base, number, quote in new[pair]
        ]
        schema.insert(connection, "rates", rates(entries))
        connection.execute("CREATE OR REPLACE TABLE rates AS FROM rates ORDER BY base, quote, date")


def _by_pair(prices: list[Price]) -> defaultdict[str, list[Price]]:
    pairs = defaultdict(list)
    for price in prices:
        _, base, _, quote = price
        pairs[f"{min(base, quote)} {max(base, quote)}"].append(price)
    return pairs
