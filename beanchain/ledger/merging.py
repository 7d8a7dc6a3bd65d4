"""New rows into the base tables, at the places and with the ids that a full load gives them."""

from datetime import date

from beancount.core import data
from beancount.core.amount import Amount

from beanchain.ledger import schema
from beanchain.ledger.rows import rates
from beanchain.store.engine import duckdb

NEW = "new_"  # the prefix of the temporary tables that hold the new rows

# Beancount sorts by date and line number, and keeps ties in the order that it read the files.
_LEDGER_ORDER = "date, line, list_position($files, file)"


def merge(connection: duckdb.DuckDBPyConnection, files: list[str]) -> None:
    """`files` are in the order that they are read."""
    _merge_transactions(connection, files)
    _merge_accounts(connection)
    for table in ("prices", "balances", "events", "notes"):
        if since := _first_new_day(connection, table):
            _lift(connection, table, since, f"FROM {NEW}{table}")
            query = f"INSERT INTO {table} FROM lifted_{table} ORDER BY {_LEDGER_ORDER}"
            connection.execute(query, {"files": files})
    if _first_new_day(connection, "prices"):
        _renew_rates(connection)


def _first_new_day(connection: duckdb.DuckDBPyConnection, table: str) -> date | None:
    day: date | None = connection.execute(f"SELECT min(date) FROM {NEW}{table}").fetchall()[0][0]
    return day


def _lift(connection: duckdb.DuckDBPyConnection, table: str, since: date, new_rows: str) -> None:
    """Move the rows from a day on into `lifted_<table>`, along with the new ones."""
    recent = f"FROM {table} WHERE date >= DATE '{since}'"
    connection.execute(f"CREATE TEMP TABLE lifted_{table} AS {recent} UNION ALL {new_rows}")
    connection.execute(f"DELETE {recent}")


def _merge_transactions(connection: duckdb.DuckDBPyConnection, files: list[str]) -> None:
    if not (since := _first_new_day(connection, "transactions")):
        return
    for table in ("transactions", "postings"):  # until renumbered, new transactions are negative
        _lift(connection, table, since, f"SELECT * REPLACE (-txn_id AS txn_id) FROM {NEW}{table}")
    connection.execute(
        f"""CREATE TEMP TABLE renumbered AS
        SELECT txn_id, (SELECT count(*) FROM transactions)
            + row_number() OVER (ORDER BY {_LEDGER_ORDER}, txn_id) AS place
        FROM lifted_transactions""",
        {"files": files},
    )
    connection.execute("""
        INSERT INTO transactions SELECT lifted.* REPLACE (place AS txn_id)
        FROM lifted_transactions lifted JOIN renumbered USING (txn_id) ORDER BY place""")
    connection.execute("""
        INSERT INTO postings SELECT lifted.* REPLACE (
            place AS txn_id,
            (SELECT count(*) FROM postings)
                + row_number() OVER (ORDER BY place, lifted.posting_id) AS posting_id)
        FROM lifted_postings lifted JOIN renumbered USING (txn_id) ORDER BY 1""")


def _merge_accounts(connection: duckdb.DuckDBPyConnection) -> None:
    opened = f"FROM {NEW}accounts WHERE open_date IS NOT NULL"
    if connection.execute(opened).fetchall():
        connection.execute(
            f"CREATE OR REPLACE TABLE accounts AS FROM accounts UNION ALL {opened} ORDER BY account"
        )


def _renew_rates(connection: duckdb.DuckDBPyConnection) -> None:
    """A pair's rates depend on all of its prices in both directions, and on no others."""
    pairs = f"""(SELECT [currency, quote_currency] FROM {NEW}prices
        UNION SELECT [quote_currency, currency] FROM {NEW}prices)"""
    history = connection.execute(f"""
        SELECT date, currency, number, quote_currency FROM prices
        WHERE [currency, quote_currency] IN {pairs} ORDER BY rowid""").fetchall()
    connection.execute(f"DELETE FROM rates WHERE [base, quote] IN {pairs}")
    entries = [data.Price({}, day, base, Amount(rate, quote)) for day, base, rate, quote in history]
    schema.insert(connection, "rates", rates(entries))
    connection.execute("CREATE OR REPLACE TABLE rates AS FROM rates ORDER BY base, quote, date")
