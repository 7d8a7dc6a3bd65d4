"""Names that are a shorter name with something added: a town, a kind of outlet, a trade."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from beanchain.books.merchants.common_words import CHAIN_ARMS, DIVISIONS, NUMBERED, OUTLETS, TRADES
from beanchain.books.merchants.names import NOTHING, Name
from beanchain.books.merchants.scripts import has_unspaced, is_branch
from beanchain.books.merchants.tokens import Words

_COMMON = TRADES | OUTLETS | NUMBERED
_RUN_ON_ENDINGS = ("com", "inc", "llc", "ltd", "usa")
# A word that stands before this many other names is the bank's own, and after them a town.
_FEWEST_NAMES = 3


class Additions:
    """Finds the shorter name in a name. What follows other names is evidence too."""

    def __init__(self, names: Sequence[Name], by_key: dict[str, Name], places: set[str]) -> None:
        self._by_key = by_key
        self._starts: dict[Name, list[tuple[Name, Words]]] = {}
        self._trades: dict[Name, set[str]] = defaultdict(set)
        self._behind_star: dict[Name, int] = defaultdict(int)
        follows: dict[str, set[Name]] = defaultdict(set)
        self._opened_by: dict[str, set[Name]] = defaultdict(set)
        for name in names:
            if name.from_bank and (shop := self._after_first_word(name)):
                self._opened_by[name.words[0]].add(shop)
            if starts := list(self._find_starts(name)):
                self._starts[name] = starts
            for start, added in starts:
                if added[0] in TRADES and name.may_share_account(start):
                    self._trades[start].add(added[0])
                if _star_follows(name, len(name.words) - len(added)):
                    self._behind_star[start] += 1
                if name.from_bank and len(added) == 1 and name.shares_account(start):
                    follows[added[0]].add(start)
        recurring = {word for word, starts in follows.items() if len(starts) >= _FEWEST_NAMES}
        self.places = (places | recurring) - TRADES - DIVISIONS

    def _find_starts(self, name: Name) -> Iterator[tuple[Name, Words]]:
        """The names that this one starts with, longest first, each with the words that follow."""
        words = name.words
        for count in range(len(words) - 1, 0, -1):
            if start := self._by_key.get("".join(words[:count])):
                yield start, words[count:]
        if has_unspaced(name.key) and is_branch(name.key):
            for length in range(len(name.key) - 3, 1, -1):
                if start := self._by_key.get(name.key[:length]):
                    yield start, (name.key[length:],)

    def _after_first_word(self, name: Name) -> Name | None:
        shop = self._by_key.get(name.key[len(name.words[0]) :])
        return shop if shop and shop.key not in _COMMON and shop.shares_account(name) else None

    def shorter_form(self, name: Name) -> Name | None:
        for start, added in self._starts.get(name, ()):
            if self._adds_nothing(name, start, added):
                return start
        if name.from_bank and (shop := self._after_first_word(name)):
            if len(self._opened_by[name.words[0]]) >= _FEWEST_NAMES:
                return shop
        if name.from_bank and name.key.endswith(_RUN_ON_ENDINGS):
            shop = self._by_key.get(name.key[:-3])
            if shop and len(shop.key) > 4 and shop.may_share_account(name):
                return shop
        for reading in name.spellings.values():
            if reading.before_star:
                shop = self._by_key.get("".join(name.words[reading.before_star :]))
                if shop and shop.key not in _COMMON and shop.may_share_account(name):
                    return shop
        return None

    def _adds_nothing(self, name: Name, start: Name, added: Words) -> bool:
        """Whether the added words leave it the same party."""
        if not DIVISIONS.isdisjoint(added) or start.key in self.places:
            return False
        if start.key in _COMMON:
            return name.from_bank and CHAIN_ARMS.issuperset(added) and name.shares_account(start)
        count = len(name.words) - len(added)
        if any(reading.before_star > count for reading in name.spellings.values()):
            return False
        # Many towns are also surnames, and a transfer often goes to a person.
        places = NOTHING if name.by_transfer else self.places
        if name.from_bank and added[0] == "s" and added[1:]:
            added = added[1:]  # "S/MKT" for "supermarket"
        unknown = [
            word
            for word in added
            if not (word in OUTLETS or word in places or (word.isdigit() and len(word) > 2))
        ]
        if not unknown and name.from_bank:
            return name.may_share_account(start) or places.issuperset(added)
        if not name.shares_account(start):
            return False
        if not unknown or is_branch(added[-1]):
            return True
        if all(word.isdigit() for word in unknown):
            return added[0] in OUTLETS or (name.from_bank and name.by_card)
        if unknown[0] in TRADES and len(self._trades[start]) > 1:
            return False
        if _star_follows(name, count):
            is_detail = added[0] in OUTLETS or TRADES.issuperset(unknown) or _is_code(added)
            return is_detail or self._behind_star[start] == 1
        if name.from_bank or any(_starts_in_capitals(text) for text in name.spellings):
            if unknown[0] in TRADES or added[0] in OUTLETS:
                return True
            return name.from_bank and (count > 1 or _is_shop(name, start))
        # Here it is the bank that left out the trade.
        return start.from_bank and unknown[0] in TRADES and _COMMON.issuperset(unknown)


def _is_shop(name: Name, start: Name) -> bool:
    """Whether a one-word start is a shop's name, and not the first name of several people."""
    if start.from_bank or name.by_transfer:
        return False
    return name.by_card or any(
        reading.trimmed and not reading.by_transfer for reading in start.spellings.values()
    )


def _is_code(words: Words) -> bool:
    """Whether it is a booking's code in letters: too few vowels for a word."""
    code = words[0]
    return len(words) == 1 and len(code) >= 8 and 4 * sum(map(code.count, "aeiouy")) < len(code)


def _star_follows(name: Name, count: int) -> bool:
    return any(reading.before_star == count for reading in name.spellings.values())


def _starts_in_capitals(text: str) -> bool:
    """Whether a person added a word to what the bank wrote, as in "ACME Rentals"."""
    first = text.partition(" ")[0]
    return len(first) > 4 and first.isupper()
