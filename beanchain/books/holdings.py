"""Which holding a posting belongs to. A dividend is paid in money, so its currency does not say."""

import re
from collections.abc import Mapping

from beanchain.books.marking import Connection
from beanchain.books.naming import FullForms, concepts_of, lineage
from beanchain.books.vocabulary import concepts_in

_OF_INVESTING = concepts_in("dividends, capital_gains, commissions, brokerage, unrealised")
_CODE = re.compile(r"\w+(?:\.\w+)?")


def find_holdings(connection: Connection, shortened: Mapping[str, FullForms]) -> dict[int, str]:
    """By posting: its own commodity; or, of an investment's income or cost, the one it names."""
    lots = connection.execute(
        """SELECT posting_id, currency FROM postings
        WHERE currency IN (SELECT currency FROM postings WHERE cost_currency NOTNULL)"""
    )
    found: dict[int, str] = dict(lots.fetchall())
    held = set(found.values())
    if not held:
        return found
    titles = connection.execute("SELECT currency, name FROM commodities WHERE name NOTNULL")
    named = {code: name.casefold() for code, name in titles.fetchall() if code in held}

    def codes_in(text: str) -> set[str]:
        by_name = {code for code, name in named.items() if name in text.casefold()}
        return held.intersection(_CODE.findall(text)) or by_name

    def is_of_investing(account: str) -> bool:
        by_name = any(concepts_of(node, shortened) & _OF_INVESTING for node in lineage(account))
        return by_name or not held.isdisjoint(_CODE.findall(account))

    flows = connection.execute("SELECT account FROM accounts WHERE kind IN ('income', 'expenses')")
    accounts = [account for (account,) in flows.fetchall() if is_of_investing(account)]
    clues = connection.execute(
        """SELECT * EXCLUDE (txn_id) FROM (
            SELECT posting_id, txn_id, account, array_to_string(map_values(meta), ' ') AS noted,
                concat_ws(' ', payee, narration) AS said
            FROM postings WHERE account IN (SELECT unnest(string_split($accounts, ' ')))
        ) JOIN (
            SELECT txn_id, string_agg(concat_ws(' ', account, currency), ' ') FROM postings
            WHERE txn_id IN (SELECT txn_id FROM postings
                WHERE account IN (SELECT unnest(string_split($accounts, ' '))))
            GROUP BY txn_id
        ) USING (txn_id)""",
        {"accounts": " ".join(accounts)},
    )
    for posting, *texts in clues.fetchall():  # the surest clue first
        codes = next(filter(None, (codes_in(text or "") for text in texts)), set())
        if len(codes) == 1:
            found.setdefault(posting, codes.pop())
    return found
