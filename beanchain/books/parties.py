"""Which merchant each transaction is with."""

from beanchain.books.findings import Merchant
from beanchain.books.marking import Connection, hand_down, mark
from beanchain.books.merchants import Sighting, find_merchants

MERCHANT_KEY = "merchant-as"
_SPELLING = "coalesce(payee, narration)"
_SEPARATOR = "\x1f"


def mark_merchants(connection: Connection) -> tuple[Merchant, ...]:
    seen = connection.execute(
        """SELECT payee, narration, count(DISTINCT txn_id),
            string_agg(DISTINCT account, ' ') FILTER (kind IN ('income', 'expenses')),
            string_agg(DISTINCT array_to_string(links, ' '), ' ') FILTER (len(links) > 0)
        FROM postings GROUP BY payee, narration"""
    )
    sightings = [
        Sighting(payee, narration, count, _set(accounts), _set(links))
        for payee, narration, count, accounts, links in seen.fetchall()
    ]
    stated = connection.execute(
        f"""SELECT {_SPELLING}, arg_max(meta['{MERCHANT_KEY}'], txn_id) FROM transactions
        WHERE meta['{MERCHANT_KEY}'] <> '' GROUP BY 1"""
    )
    found = find_merchants(sightings, dict(stated.fetchall()))
    names = {f"{payee or ''}{_SEPARATOR}{text}": name for (payee, text), name in found.items()}
    key = f"concat(payee, chr({ord(_SEPARATOR)}), narration)"
    mark(connection, "transactions", "merchant", key, names)
    hand_down(connection, "merchant", "transactions", "txn_id")
    return _listed(connection)


def _set(words: str | None) -> frozenset[str]:
    return frozenset(words.split()) if words else frozenset()


def _listed(connection: Connection) -> tuple[Merchant, ...]:
    rows = connection.execute(
        f"""SELECT merchant, min(spellings), min(transactions),
            first(account ORDER BY kind IN ('income', 'expenses') DESC, postings DESC, account),
            coalesce(sum(postings) FILTER (kind = 'expenses'), 0),
            coalesce(sum(postings) FILTER (kind = 'income'), 0)
        FROM (SELECT merchant, account, kind, count(*) AS postings FROM postings GROUP BY ALL)
        JOIN (SELECT merchant, count(*) AS transactions, count(DISTINCT {_SPELLING}) AS spellings
              FROM transactions GROUP BY merchant) USING (merchant)
        GROUP BY merchant ORDER BY 3 DESC, 1"""
    )
    return tuple(Merchant(*row) for row in rows.fetchall())
