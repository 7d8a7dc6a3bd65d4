"""Which holding a posting belongs to. A dividend is paid in money, so its currency does not say."""

import re
from collections.abc import Mapping, Set

from beanchain.books.marking import Connection
from beanchain.books.naming import FullForms, concepts_of, lineage
from beanchain.books.vocabulary import concepts_in

_OF_INVESTING = concepts_in("dividends, capital_gains, commissions, brokerage, unrealised")
_OF_RETURN = _OF_INVESTING | concepts_in("interest, fees")
_PAY = concepts_in("salary, bonus, share_awards, employer_match")  # even if it comes as shares
_CODE = re.compile(r"\w+(?:\.\w+)?")


def is_of_investing(
    account: str, shortened: Mapping[str, FullForms], held: Set[str], widely: bool = False
) -> bool:
    """Whether an income or an expense is an investment's. Interest and fees may be anyone's."""
    concepts = set().union(*(concepts_of(node, shortened) for node in lineage(account)))
    if widely and concepts & _PAY:
        return False
    by_name = bool(concepts & (_OF_RETURN if widely else _OF_INVESTING))
    return by_name or not held.isdisjoint(_CODE.findall(account))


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

    flows = connection.execute("SELECT account FROM accounts WHERE kind IN ('income', 'expenses')")
    accounts = [name for (name,) in flows.fetchall() if is_of_investing(name, shortened, held)]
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
