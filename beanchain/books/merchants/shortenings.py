"""Names that a bank cut short, wrote without vowels, or gave as initials."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from beanchain.books.merchants.common_words import DIVISIONS, OUTLETS, TRADES
from beanchain.books.merchants.names import Name
from beanchain.books.merchants.reading import read
from beanchain.books.merchants.scripts import spell_out_umlauts
from beanchain.books.merchants.tokens import Words

_NO_VOWELS = str.maketrans("", "", "aeiou")
_COMMON = TRADES | OUTLETS | DIVISIONS
# Banks cut a name at the width of a field. A shorter text was not cut, so it is all of a name.
_NARROWEST_FIELD = 16
_NARROWEST_CARD_FIELD = 10


def _consonants(word: str) -> str:
    return word[0] + word[1:].translate(_NO_VOWELS)


def _has_letters_of(short: str, full: str) -> bool:
    letters = iter(full)
    return short[0] == full[0] and all(letter in letters for letter in short)


def is_contraction(short: str, full: str) -> bool:
    """Whether the word is the other without its vowels and some other letters, like "hdwe"."""
    inner = short[1:-1]
    return (
        1 < len(short) < len(full)
        and short.isalpha()
        and not full.startswith(short)
        and (full in _COMMON or inner == inner.translate(_NO_VOWELS))
        and (full in _COMMON or len(short) > 3 or short[-1] not in "aeiouy")
        and short not in _COMMON
        and _has_letters_of(short, full)
    )


def _shortens(short: Name, full: Name) -> bool:
    """Whether the names agree word for word. "A Berg" is a person, not "A Bergman" cut short."""
    first, full_first = short.words[0], full.words[0]
    if first != full_first and not (len(first) > 3 and is_contraction(first, full_first)):
        return False
    for word, full_word in zip(short.words[1:], full.words[1:], strict=True):
        is_cut = full_word.startswith(word) and word.isalpha()
        is_business = full_word in _COMMON or short.by_card
        if word != full_word and not (is_cut and is_business and len(word) > 1):
            if not is_contraction(word, full_word):
                return False
    return True


class Shortenings:
    """Finds the fuller forms of a name by keys, so that no name is compared with all others."""

    def __init__(self, names: Sequence[Name], by_key: dict[str, Name]) -> None:
        self._by_key = by_key
        self._keys = [name.key for name in names]
        self._by_outline: dict[str, list[Name]] = defaultdict(list)
        self._by_consonants: dict[str, list[Name]] = defaultdict(list)
        self._by_initial: dict[str, list[Name]] = defaultdict(list)
        self._by_ends: dict[str, list[Name]] = defaultdict(list)
        self._with_umlauts: dict[str, list[Name]] = defaultdict(list)
        for name in names:
            self._index(name)

    def _index(self, name: Name) -> None:
        words = name.words
        self._by_consonants[_consonants(name.key)].append(name)
        if len(words) > 1:
            self._by_outline[_outline(words)].append(name)
            if len(words) <= 4 and len(words[0]) > 1 and words[-1] not in _COMMON:
                self._by_initial[f"{words[0][0]} {words[-1]}"].append(name)
                if len(words) > 2 and _COMMON.isdisjoint(words):
                    self._by_ends[f"{words[0]} {words[-1]}"].append(name)
        for text in name.spellings:
            if not text.isascii() and (plain := spell_out_umlauts(text)) != text.lower():
                self._with_umlauts["".join(read(plain).words)].append(name)

    def fuller_forms(self, name: Name) -> list[Name]:
        """The names that this one may stand for. The caller takes one only if it is alone."""
        found = [*self._with_umlauts.get(name.key, ()), *self._of_person(name)]
        if name.key + "s" in self._by_key:
            plural = self._by_key[name.key + "s"]
            if name.by_card or any("'" in text or "’" in text for text in plural.spellings):
                found.append(plural)
        if name.from_bank:
            found += self._of_bank_text(name)
            found += self._cut_from(name)
        return found

    def _of_bank_text(self, name: Name) -> Iterator[Name]:
        if len(name.words) > 1:
            for full in self._by_outline[_outline(name.words)]:
                if len(full.key) > len(name.key) and _shortens(name, full):
                    yield full
        key = name.key
        if len(key) >= 4:
            consonants = _consonants(key)
            for full in self._by_consonants[consonants]:
                lost = len(full.key) - len(key)
                if (lost > 0 and key == consonants) or (
                    lost > 1 and len(key) > 6 and not name.words[1:]
                ):
                    if _has_letters_of(key, full.key):
                        yield full
        if 2 <= len(name.words) <= 3:
            surname_last = self._by_key.get("".join((*name.words[1:], name.words[0])))
            surname_first = self._by_key.get("".join((name.words[-1], *name.words[:-1])))
            for other in (surname_last, surname_first):
                if other and (not other.from_bank or other.key < key) and key.isalpha():
                    yield other

    def _cut_from(self, name: Name) -> Iterator[Name]:
        """The names that go on where this one stops, in the middle of a word."""
        width = len(name.key) + len(name.words) - 1
        if width < (_NARROWEST_CARD_FIELD if name.by_card else _NARROWEST_FIELD):
            return
        if not name.key[-1].isalpha() or name.words[-1] in _COMMON:
            return
        at = bisect_right(self._keys, name.key)
        while at < len(self._keys) and self._keys[at].startswith(name.key):
            full = self._by_key[self._keys[at]]
            if not _ends_a_word(full.words, len(name.key)):
                yield full
            at += 1

    def _of_person(self, name: Name) -> Iterator[Name]:
        words = name.words
        if not 2 <= len(words) <= 3 or name.by_card:
            return
        if len(words[0]) == 1 or len(words[-1]) == 1:
            *initials, surname = words if len(words[0]) == 1 else (*words[1:], words[0])
            if all(len(initial) == 1 and initial.isalpha() for initial in initials):
                for full in self._by_initial.get(f"{initials[0]} {surname}", ()):
                    middle = zip(initials[1:], full.words[1:-1], strict=False)
                    if all(word[0] == initial for initial, word in middle):
                        yield full
        elif len(words) == 2:
            for full in self._by_ends.get(" ".join(words), ()):
                if full.from_bank or all(len(word) == 1 for word in full.words[1:-1]):
                    yield full
            if not name.from_bank and any(", " in text for text in name.spellings):
                if other := self._by_key.get(words[1] + words[0]):
                    yield other


def _outline(words: Words) -> str:
    """What no shortening changes: the first word's consonants and the others' first letters."""
    rest = [word[0] if word.isalpha() else word for word in words[1:]]
    return " ".join([_consonants(words[0]), *rest])


def _ends_a_word(words: Words, letters: int) -> bool:
    for word in words:
        letters -= len(word)
        if letters <= 0:
            break
    return letters == 0
