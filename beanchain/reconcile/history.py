"""Learns from the ledger whom a statement's line is about, and where such payments are booked."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from beanchain.matching.name_index import NameIndex
from beanchain.matching.names import SAME_NAME, commonplace, letters, likeness
from beanchain.reconcile.book import TEXT_KEY, Book
from beanchain.render.lines import in_source
from beanchain.store import literal
from beanchain.tables import Line

_RECENT = 24
_SURE_SHARE = 0.75


class _Precedent(NamedTuple):
    """An earlier transaction. `amount` is what it did to the account, if it touched it."""

    payee: str | None
    amount: Decimal | None
    accounts: tuple[str, ...]


@dataclass(frozen=True)
class Guess:
    """`account` is None where history is unsure; `candidates` are then what it has seen."""

    payee: str | None = None
    account: str | None = None
    candidates: tuple[str, ...] = ()


class History:
    """`taught` are the statement's matched lines, each with the name that the ledger gives it."""

    def __init__(
        self, book: Book, lines: Iterable[Line], taught: Iterable[tuple[str, str]]
    ) -> None:
        self._common = commonplace(line.description for line in lines)
        self._precedents: defaultdict[str, list[_Precedent]] = defaultdict(list)
        self._by_text: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for name, payee, text, amount, accounts in book.database.query(_precedents_sql(book)):
            self._precedents[name].append(_Precedent(payee, amount, tuple(accounts or ())))
            if text:
                self._by_text[letters(text)].add(name)
        for text, name in taught:
            self._by_text[letters(in_source(text))].add(name)
        self._index = NameIndex(self._precedents)
        self._spelled: dict[tuple[str, ...], str | None] = {}

    def guess(self, line: Line) -> Guess:
        key = letters(in_source(line.description))  # as an earlier entry has it
        name = self._name(key, line) or ""
        precedents = self._precedents.get(name)
        if not precedents:
            return Guess(line.party or None)
        # A payee that was copied from the bank has a reference in it that is not this line's.
        latest = precedents[0].payee
        payee = name if latest and any(map(str.isdigit, latest)) else latest
        fitting = _most_like(precedents, line.amount)
        usual, count = Counter(each.accounts for each in fitting).most_common(1)[0]
        if len(usual) == 1 and count >= len(fitting) * _SURE_SHARE:
            return Guess(payee, usual[0])
        seen = Counter(account for each in fitting for account in each.accounts)
        return Guess(payee, None, tuple(account for account, _ in seen.most_common(3)))

    def _name(self, key: tuple[str, ...], line: Line) -> str | None:
        """The name that this very wording had before; else its merchant; else what it spells."""
        if key and len(known := self._by_text.get(key, set())) == 1:
            return next(iter(known))
        if line.merchant:
            return line.merchant
        if key not in self._spelled:
            found = map(self._spelled_best, (line.party, line.description))
            self._spelled[key] = next(filter(None, found), None)
        return self._spelled[key]

    def _spelled_best(self, text: str) -> str | None:
        names = self._index.candidates(text)
        scored = ((likeness(name, text, self._common), len(letters(name)), name) for name in names)
        best = sorted((each for each in scored if each[0] > SAME_NAME), reverse=True)[:2]
        return best[0][2] if best and (len(best) == 1 or best[0][:2] > best[1][:2]) else None


def _most_like(precedents: list[_Precedent], amount: Decimal) -> list[_Precedent]:
    """Those of the same amount, else those that went the same way, else all."""
    same = [each for each in precedents if each.amount == amount]
    alike = [each for each in precedents if each.amount and (each.amount > 0) == (amount > 0)]
    return same if len(same) > 1 else alike or precedents


def _precedents_sql(book: Book) -> str:
    """Each name's latest transactions. One paid in another way still tells what was bought."""
    ours = f"account_under(account, {literal(book.account.name)})"
    return f"""SELECT coalesce(merchant, payee, narration) AS name, payee, text, amount,
        CASE WHEN amount IS NULL THEN bought ELSE others END
    FROM (SELECT txn_id, any_value(payee) AS payee, any_value(narration) AS narration,
            any_value(merchant) AS merchant,
            any_value(meta[{literal(TEXT_KEY)}]) AS text, any_value(date) AS date,
            sum(number) FILTER ({ours}) AS amount,
            list_sort(list(DISTINCT account) FILTER (NOT {ours})) AS others,
            list_sort(list(DISTINCT account) FILTER (kind IN ('income', 'expenses'))) AS bought
        FROM postings WHERE flag <> 'P' GROUP BY txn_id)
    WHERE name <> '' AND (amount IS NOT NULL OR (payee IS NOT NULL AND len(bought) > 0))
    QUALIFY row_number() OVER (PARTITION BY name ORDER BY date DESC, txn_id DESC) <= {_RECENT}
    ORDER BY date DESC, txn_id DESC"""
