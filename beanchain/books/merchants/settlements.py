"""Payments whose link leads to an invoice, and whose payer is spelled somewhat like its party."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from beanchain.books.merchants.common_words import DIVISIONS, OUTLETS, TRADES
from beanchain.books.merchants.names import Name, Sighting
from beanchain.books.merchants.shortenings import is_contraction

_COMMON = TRADES | OUTLETS


def payers_and_parties(linked: Iterable[tuple[Name, Sighting]]) -> Iterator[tuple[Name, Name]]:
    """Each name that only ever settles one other party's invoices, with that party."""
    by_link: dict[str, dict[Name, frozenset[str]]] = defaultdict(dict)
    for name, sighting in linked:
        root = name.root()
        for link in sighting.links:
            by_link[link][root] = by_link[link].get(root, frozenset()) | sighting.accounts
    settled: dict[Name, set[Name]] = defaultdict(set)
    for accounts in by_link.values():
        # An invoice posts to a receivable or payable and to something else, its payment to no more.
        party = max(accounts, key=lambda name: len(accounts[name]))
        payers = [name for name in accounts if accounts[name] < accounts[party]]
        if len(payers) == len(accounts) - 1:
            for payer in payers:
                if accounts[payer]:
                    settled[payer].add(party)
    for payer in sorted(settled, key=lambda name: name.key):
        party, *others = settled[payer]
        if not others and payer.accounts < party.accounts and _resembles(payer, party):
            yield payer, party


def _resembles(payer: Name, party: Name) -> bool:
    """A relative or an insurer also pays invoices, so the link alone is not enough."""
    if not payer.words or not party.words:
        return False
    if DIVISIONS.intersection(payer.words) - set(party.words):
        return False
    initials = "".join(word[0] for word in party.words)
    if len(initials) > 1 and payer.words[0] == initials:
        return True
    if payer.from_bank and payer.words[0] == party.words[0] and payer.words[0] not in _COMMON:
        return True
    own_words = [word for word in payer.words if word not in _COMMON]
    return any(len(word) > 2 for word in own_words) and all(
        is_contraction(word, party.key)
        or party.key.startswith(word)
        or any(full.startswith(word) or is_contraction(word, full) for full in party.words)
        for word in own_words
    )
