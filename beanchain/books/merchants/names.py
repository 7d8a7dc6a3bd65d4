"""The texts that have the same name in them, gathered with what the ledger says about them."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from beanchain.books.merchants.bank_words import MALE_TITLES
from beanchain.books.merchants.common_words import CATCH_ALL_ACCOUNTS
from beanchain.books.merchants.reading import Reading
from beanchain.books.merchants.tokens import Words

NOTHING: frozenset[str] = frozenset()


class Sighting(NamedTuple):
    """One distinct payee and narration of a ledger."""

    payee: str | None
    narration: str
    count: int  # type: ignore[assignment]  # transactions; hides the method of tuples
    accounts: frozenset[str]  # the income, expense, receivable and payable accounts posted to
    links: frozenset[str]


@lru_cache(maxsize=4096)
def telling(accounts: frozenset[str]) -> frozenset[str]:
    """The accounts that say something about a party."""
    return frozenset(
        account
        for account in accounts
        if not any(word in account.lower() for word in CATCH_ALL_ACCOUNTS)
    )


class Name:
    """All the spellings whose words are the same letters, however they are spaced."""

    __slots__ = (
        "accounts",
        "by_card",
        "by_transfer",
        "from_bank",
        "key",
        "parent",
        "spellings",
        "stated",
        "words",
    )

    def __init__(self, key: str, words: Words) -> None:
        self.key = key
        self.words = words
        self.spellings: dict[str, Reading] = {}
        self.accounts = NOTHING
        self.from_bank = True  # no person wrote any of its spellings
        self.by_card = False
        self.by_transfer = False
        self.stated: str | None = None  # what the user calls it
        self.parent: Name | None = None  # the name that this is another form of

    def add(self, text: str, reading: Reading, words: Words, accounts: frozenset[str]) -> None:
        self.spellings[text] = reading
        if not accounts <= self.accounts:
            self.accounts = self.accounts | accounts if self.accounts else accounts
        if not reading.from_bank:
            self.from_bank = False
        if reading.by_card:
            self.by_card = True
        elif reading.by_transfer:
            self.by_transfer = True
        if words != self.words and (len(words), words) > (len(self.words), self.words):
            self.words = words

    def root(self) -> "Name":
        name = self
        while name.parent:
            name = name.parent
        return name

    def shares_account(self, other: "Name") -> bool:
        return not self.accounts.isdisjoint(other.accounts)

    def may_share_account(self, other: "Name") -> bool:
        """Whether the accounts do not speak against the two being one."""
        return not (self.accounts and other.accounts) or self.shares_account(other)


def find_places(readings: Iterable[Reading]) -> set[str]:
    """The words that stand where a town does, after at least two unrelated names."""
    first_seen_after: dict[str, str] = {}
    places = set()
    for reading in readings:
        for word in reading.town:
            if first_seen_after.setdefault(word, reading.words[0]) != reading.words[0]:
                places.add(word)
    return places


def gather(
    readings: Mapping[str, Reading], accounts: Mapping[str, frozenset[str]], places: set[str]
) -> dict[str, Name]:
    """The names by their keys. A text that is only a reference is a name by itself."""
    certain = {"".join(each.words) for each in readings.values() if not each.town_is_guess}
    men = {each.words for each in readings.values() if each.title in MALE_TITLES}
    names: dict[str, Name] = {}
    for text, reading in readings.items():
        words = reading.words
        key = "".join(words) or " " + " ".join(text.casefold().split())
        if reading.town_is_guess:
            with_town = key + "".join(reading.town)
            if with_town in certain or not (key in certain or places.issuperset(reading.town)):
                key, words = with_town, words + reading.town
                reading = reading._replace(shown=" ".join(text.split()[: len(words)]))
        if reading.title and reading.title not in MALE_TITLES and words in men:
            key, words = reading.title + key, (reading.title, *words)
        name = names.get(key)
        if name is None:
            name = names[key] = Name(key, words)
        name.add(text, reading, words, telling(accounts.get(text, NOTHING)))
    return names
