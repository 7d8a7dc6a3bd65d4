"""Which names are one party.

A name joins at most one other. So an unclear spelling can never tie two businesses together.
"""

from collections.abc import Iterable

from beanchain.books.merchants.additions import Additions
from beanchain.books.merchants.common_words import SHOP_KINDS, TRADES
from beanchain.books.merchants.names import Name, Sighting
from beanchain.books.merchants.settlements import payers_and_parties
from beanchain.books.merchants.shortenings import Shortenings


def join_names(
    by_key: dict[str, Name], places: set[str], linked: Iterable[tuple[Name, Sighting]] = ()
) -> None:
    """Give a parent to each name that is another form of a name."""
    names = [by_key[key] for key in sorted(by_key) if by_key[key].words]
    additions = Additions(names, by_key, places)
    shortenings = Shortenings(names, by_key)
    unclear = []
    # Backwards, so that the longer forms of a name have been joined when its own turn comes.
    for name in reversed(names):
        if fuller := shortenings.fuller_forms(name):
            _join_if_one(name, fuller)
            unclear.append((name, fuller))
        if name.parent is None and (shorter := additions.shorter_form(name)):
            _join(name, shorter)
    # Two names that a short form fits may have turned out to be one.
    for name, fuller in unclear:
        _join_if_one(name, fuller)
    _join_branches(names, additions.places | SHOP_KINDS)
    for payer, party in payers_and_parties(linked):
        _join(payer, party)


def _join_if_one(name: Name, fuller: list[Name]) -> None:
    parties = {full.root() for full in fuller if _may_be_short_for(name, full)}
    if len(parties) == 1:
        _join(name, parties.pop())


def _may_be_short_for(name: Name, full: Name) -> bool:
    # A word without vowels is no name itself, so the accounts need not agree.
    has_no_vowels = len(name.words) == 1 and not set("aeiouy").intersection(name.key[1:])
    return name.may_share_account(full) or has_no_vowels


def _join_branches(names: list[Name], places: set[str]) -> None:
    """Join the bank's names that differ only in a town or a kind of shop, when none is bare."""
    branches: dict[str, list[Name]] = {}
    for name in names:
        if name.words[-1] in places and name.from_bank and not (name.parent or name.by_transfer):
            words = list(name.words)
            while words and words[-1] in places:
                words.pop()
            if words and words[-1] != "of" and not TRADES.issuperset(words):
                branches.setdefault("".join(words), []).append(name)
    for first, *others in branches.values():
        for other in others:
            if other.shares_account(first):
                _join(other, first)


def _join(name: Name, other: Name) -> None:
    if name.parent is None and name.stated is None and other.root() is not name:
        name.parent = other
