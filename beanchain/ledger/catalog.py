"""The names that a ledger has, and how it uses them: what a planner links words to."""

from datetime import date
from typing import Any

from msgspec import Struct

from beanchain.books import Books
from beanchain.store.engine import duckdb

KINDS = ("assets", "liabilities", "equity", "income", "expenses")
# A key with more values than this holds identifiers; they are looked up when one is asked for.
MOST_META_VALUES = 300


class Account(Struct, frozen=True, array_like=True):
    name: str
    kind: str
    postings: int
    currencies: tuple[str, ...]
    meta: dict[str, str]
    closed: date | None = None


class Payee(Struct, frozen=True, array_like=True):
    name: str
    transactions: int
    merchant: str  # the one that most of them belong to


class Catalog(Struct, frozen=True):
    title: str = ""
    roots: dict[str, str] = {}  # kind to the ledger's name for it
    operating_currencies: tuple[str, ...] = ()
    places: dict[str, int] = {}  # each currency's usual number of decimals
    display_places: dict[str, int] = {}  # from the option display_precision
    accounts: tuple[Account, ...] = ()
    payees: tuple[Payee, ...] = ()  # the most frequent first, as are tags and currencies
    tags: dict[str, int] = {}
    links: int = 0
    currencies: dict[str, int] = {}
    holdings: tuple[str, ...] = ()  # the commodities that are held at cost
    commodity_names: dict[str, str] = {}
    commodity_keys: tuple[str, ...] = ()  # of their metadata
    events: tuple[tuple[str, str], ...] = ()  # each type and description once
    meta: dict[str, tuple[str, ...]] = {}  # keys on postings and transactions, with their values
    transactions: int = 0
    first_date: date | None = None
    last_date: date | None = None
    books: Books = Books()

    @property
    def home_currency(self) -> str | None:
        """The first operating currency, else the money that the ledger uses most."""
        money = (name for name in self.currencies if name not in self.holdings)
        return next(iter(self.operating_currencies), None) or next(money, None)


def survey(
    connection: duckdb.DuckDBPyConnection,
    *,
    title: str,
    roots: dict[str, str],
    operating_currencies: tuple[str, ...],
    places: dict[str, int],
    display_places: dict[str, int],
    books: Books,
) -> Catalog:
    """Read the catalog off the base tables."""

    def rows(sql: str) -> list[tuple[Any, ...]]:
        return connection.execute(sql).fetchall()

    def counted(what: str, table: str) -> dict[str, int]:
        items = f"SELECT {what} AS item FROM {table}"
        return dict(rows(f"SELECT item, count(*) FROM ({items}) GROUP BY 1 ORDER BY 2 DESC, 1"))

    accounts = rows(
        """SELECT account, coalesce(kind, ''), coalesce(postings, 0), coalesce(used, []), meta,
            close_date
        FROM accounts
        LEFT JOIN (SELECT account, count(*) AS postings, list_sort(list(DISTINCT currency)) AS used
                   FROM postings GROUP BY account) USING (account) ORDER BY account"""
    )
    payees = rows(
        """SELECT payee, sum(uses), first(merchant ORDER BY uses DESC, merchant)
        FROM (SELECT payee, merchant, count(*) AS uses FROM transactions GROUP BY ALL)
        WHERE payee NOTNULL GROUP BY payee ORDER BY 2 DESC, 1"""
    )
    meta = rows(
        f"""SELECT e.key, CASE WHEN count(DISTINCT e.value) <= {MOST_META_VALUES}
            THEN list_sort(list(DISTINCT e.value) FILTER (e.value IS NOT NULL)) END
        FROM (SELECT unnest(map_entries(meta)) AS e FROM postings) GROUP BY 1 ORDER BY 1"""
    )
    commodity_keys = rows("SELECT DISTINCT unnest(map_keys(meta)) FROM commodities ORDER BY 1")
    held = rows("SELECT DISTINCT currency FROM postings WHERE cost_currency NOTNULL ORDER BY 1")
    [(transactions, first, last, links)] = rows(
        "SELECT count(*), min(date), max(date), count(*) FILTER (len(links) > 0) FROM transactions"
    )
    quoted = counted("unnest([currency, quote_currency])", "prices")
    currencies = counted("currency", "postings")
    return Catalog(
        title=title,
        roots=roots,
        operating_currencies=operating_currencies,
        places=places,
        display_places=display_places,
        accounts=tuple(Account(a, k, n, tuple(c), m or {}, d) for a, k, n, c, m, d in accounts),
        payees=tuple(Payee(*row) for row in payees),
        tags=counted("unnest(tags)", "transactions"),
        links=links,
        currencies=currencies | {name: 0 for name in quoted if name not in currencies},
        holdings=tuple(name for (name,) in held),
        commodity_names=dict(rows("SELECT currency, name FROM commodities WHERE name NOTNULL")),
        commodity_keys=tuple(key for (key,) in commodity_keys),
        events=tuple(rows("SELECT DISTINCT type, description FROM events ORDER BY ALL")),
        meta={key: tuple(values or ()) for key, values in meta},
        transactions=transactions,
        first_date=first,
        last_date=last,
        books=books,
    )
