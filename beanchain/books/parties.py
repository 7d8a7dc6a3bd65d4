"""Which merchant each transaction is with."""

from beanchain.books.findings import Merchant
from beanchain.books.marking import TEXTS, Connection, hand_down, mark, packed
from beanchain.books.merchants import Sighting, find_merchants, names_a_party

MERCHANT_KEY = "merchant-as"
_SPELLING = "coalesce(payee, narration)"
# Most of a large ledger's narrations stand beside a few payees, and need not be fetched.
_TEXT = "CASE WHEN payee IN (FROM frequent_payees) AND len(links) = 0 THEN '' ELSE narration END"
_OFTEN = 20
_SEPARATOR = "\x1f"


def mark_merchants(connection: Connection) -> tuple[Merchant, ...]:
    _note_frequent_payees(connection)
    seen = connection.execute(
        f"""SELECT payee, text, sum(entries), string_agg(accounts, ' '), string_agg(links, ' ')
        FROM (
            SELECT payee, {_TEXT} AS text, count(*) AS entries, NULL AS accounts,
                array_to_string(links, ' ') AS links FROM transactions GROUP BY ALL
            UNION ALL SELECT DISTINCT payee, {_TEXT}, 0, account, NULL FROM postings
            WHERE kind IN ('income', 'expenses')
        ) GROUP BY payee, text"""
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
    key = f"concat(payee, chr({ord(_SEPARATOR)}), {_TEXT})"
    mark(connection, "transactions", "merchant", key, names)
    connection.execute("DROP TABLE frequent_payees")
    hand_down(connection, "merchant", "transactions", "txn_id")
    return _listed(connection)


def _note_frequent_payees(connection: Connection) -> None:
    frequent = connection.execute(
        f"SELECT payee FROM transactions WHERE payee NOTNULL GROUP BY 1 HAVING count(*) > {_OFTEN}"
    )
    parties = [payee for (payee,) in frequent.fetchall() if names_a_party(payee)]
    connection.execute(f"CREATE TEMP TABLE frequent_payees AS SELECT {TEXTS}", [packed(parties)])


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
