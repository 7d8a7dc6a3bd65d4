"""Names that a bank cut short, wrote without vowels, or gave as initials."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from beanchain.books.merchants.common_words import DIVISIONS, OFTEN_SHORTENED, OUTLETS, TRADES
from beanchain.books.merchants.names import Name
from beanchain.books.merchants.reading import read
from beanchain.books.merchants.scripts import spell_out_umlauts
from beanchain.books.merchants.tokens import Words

_NO_VOWELS = str.maketrans("", "", "aeiou")
_COMMON = TRADES | OUTLETS | DIVISIONS | OFTEN_SHORTENED
# Banks cut a name at the width of a field. A shorter text was not cut, so it is all of a name.
_NARROWEST_FIELD = 16
_NARROWEST_CARD_FIELD = 10
_MOST_SHORTENED_WORDS = 6


def _consonants(word: str) -> str:
    return word[0] + word[1:].translate(_NO_VOWELS)


def _has_letters_of(short: str, full: str) -> bool:
    letters = iter(full)
    return short[0] == full[0] and all(letter in letters for letter in short)


def is_contraction(short: str, full: str) -> bool:
    """Whether the word is the other without its vowels and some other letters, like "plmbg"."""
    inner = short[1:-1]
    return (
        1 < len(short) < len(full)
        and short.isalpha()
        and not full.startswith(short)
        and (full in _COMMON or inner == inner.translate(_NO_VOWELS))
        and (full in _COMMON or len(short) > 3 or short[-1] not in "aeiouy")
        and (short not in _COMMON or short == short.translate(_NO_VOWELS))
        and _has_letters_of(short, full)
    )


def _shortens(short: Name, full: Name) -> bool:
    """Whether the names agree word for word. "A Berg" is a person, not "A Bergman" cut short."""
    first, full_first = short.words[0], full.words[0]
    if first != full_first and not (len(first) > 3 and is_contraction(first, full_first)):
        return False
    for word, full_word in zip(short.words[1:], full.words[1:], strict=True):
        is_cut = full_word.startswith(word) and word.isalpha()
        if word != full_word and not (is_cut and full_word in _COMMON and len(word) > 1):
            if not is_contraction(word, full_word):
                return False
    return True


class Shortenings:
    """Finds the fuller forms of a name by keys, so that no name is compared with all others."""

    def __init__(self, names: Sequence[Name], by_key: dict[str, Name]) -> None:
        self._names = names
        self._by_key = by_key
        self._keys = [name.key for name in names]
        self._with_umlauts = _index(
            ("".join(read(plain).words), name)
            for name in names
            for text in name.spellings
            if not text.isascii() and (plain := spell_out_umlauts(text)) != text.lower()
        )
        people = [name for name in names if 1 < len(name.words[0]) < len(name.key)]
        self._people = [name for name in people if name.words[-1] not in _COMMON]
        self._by_ends = _index(
            (name.words[0] + " " + name.words[-1], name)
            for name in self._people
            if 3 <= len(name.words) <= 4 and _COMMON.isdisjoint(name.words)
        )

    @cached_property
    def _by_initial(self) -> dict[str, list[Name]]:
        return _index((f"{name.key[0]} {name.words[-1]}", name) for name in self._people)

    @cached_property
    def _by_consonants(self) -> dict[str, list[Name]]:
        return _index((_consonants(name.key), name) for name in self._names)

    @cached_property
    def _by_outline(self) -> dict[str, list[Name]]:
        return _index((_outline(name.words), name) for name in self._names if name.words[1:])

    def fuller_forms(self, name: Name) -> list[Name]:
        """The names that this one may stand for. The caller takes one only if it is alone."""
        found = list(self._with_umlauts.get(name.key, ()))
        if 2 <= len(name.words) <= 3 and not name.by_card and name.words[-1] not in _COMMON:
            found += self._of_person(name)
        if plural := self._by_key.get(name.key + "s"):
            if name.by_card or any("'" in text or "’" in text for text in plural.spellings):
                found.append(plural)
        if name.from_bank:
            found += self._of_bank_text(name)
            found += self._cut_from(name)
        return found

    def _of_bank_text(self, name: Name) -> Iterator[Name]:
        key, words = name.key, name.words
        if 2 <= len(words) <= _MOST_SHORTENED_WORDS:
            for outline in _possible_outlines(words):
                for full in self._by_outline.get(outline, ()):
                    if len(full.key) > len(key) and _shortens(name, full):
                        yield full
        consonants = _consonants(key)
        if len(key) >= 4 and (key == consonants or (len(words) == 1 and len(key) > 6)):
            # One missing vowel makes another name, unless all are missing.
            least_length = len(key) + (1 if key == consonants else 2)
            for full in self._by_consonants[consonants]:
                if len(full.key) >= least_length and _has_letters_of(key, full.key):
                    yield full
        if 2 <= len(words) <= 3 and key.isalpha():
            for turned in (key[len(words[0]) :] + words[0], words[-1] + key[: -len(words[-1])]):
                other = self._by_key.get(turned)
                if other and (not other.from_bank or other.key < key):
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


def _index(keyed: Iterable[tuple[str, Name]]) -> dict[str, list[Name]]:
    index: dict[str, list[Name]] = {}
    for key, name in keyed:
        index.setdefault(key, []).append(name)
    return index


def _outline(words: Words) -> str:
    """What shortening leaves: the first letter of a common word, and the consonants of others."""
    rest = [word[0] if word in _COMMON else _consonants(word) for word in words[1:]]
    return " ".join([_consonants(words[0]), *rest])


def _possible_outlines(words: Words) -> list[str]:
    """Any word after the first may be short for a common one."""
    outlines = [_consonants(words[0])]
    for word in words[1:]:
        forms = {word[0]} if word in _COMMON else {word[0], _consonants(word)}
        outlines = [f"{start} {form}" for start in outlines for form in forms]
    return outlines


def _ends_a_word(words: Words, letters: int) -> bool:
    for word in words:
        letters -= len(word)
        if letters <= 0:
            break
    return letters == 0
