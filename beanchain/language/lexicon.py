"""The words of a language, each with its categories in the grammar and its senses."""

import tomllib
from decimal import Decimal
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from beanchain.books.vocabulary import Phrasebook, names_file
from beanchain.books.words import Words, fold
from beanchain.language.senses import Cue, Hint, Sense
from beanchain.language.terms import Term

_FAMILIES = {family.__name__.lower(): family for family in Sense.__subclasses__()}
_SOFT, _VERBATIM = "?", "!"


class Entry(NamedTuple):
    categories: tuple[str, ...]
    terms: tuple[Term, ...]  # none for a word that only holds a sentence together
    soft: bool  # it gives way to a name in the ledger


class Lexicon:
    def __init__(self, file: Path) -> None:
        read = tomllib.loads(file.read_text("utf-8"))
        self.words: dict[str, str] = read["words"]
        self._phrases = Phrasebook(self.words)
        self._lists = {name: frozenset(text.split()) for name, text in read["lists"].items()}

    def entries(self, words: Words, spelled: str) -> list[Entry]:
        """All that a phrase can mean. One that must be spelled just so comes before its stem."""
        found = self._phrases.find(words)
        verbatim = [(key, text) for key, text in found if text.rstrip(_SOFT) == spelled + _VERBATIM]
        found = verbatim or [(key, text) for key, text in found if _VERBATIM not in text]
        entries = (Entry(*meaning_of(key), text.endswith(_SOFT)) for key, text in found)
        return list(dict.fromkeys(entries))

    def has(self, words: Words) -> bool:
        return any(_VERBATIM not in text for _, text in self._phrases.find(words))

    def has_spelling(self, words: Words, spelled: str) -> bool:
        """Whether it has the phrase's first word letter for letter, and not just its singular."""
        found = (text.split()[0] for _, text in self._phrases.find(words))
        return any(word.rstrip(_SOFT + _VERBATIM) == spelled for word in found)

    def listed(self, name: str, word: str) -> bool:
        return word in self._lists[name]

    @cached_property
    def spellings(self) -> frozenset[str]:
        """Every known word as it is written, for mending typos."""
        known = names_file()
        texts = [*self.words.values(), *known["concepts"].values(), *known["currencies"].values()]
        return frozenset(fold(" ".join(texts)).split())


@cache
def meaning_of(key: str) -> tuple[tuple[str, ...], tuple[Term, ...]]:
    """A key is senses in a row. The first is the category too, unless "category:" precedes it."""
    named, _, senses = key.rpartition(":")
    first = named or senses.split()[0]
    terms: list[Term] = []
    for part in senses.split():
        family, _, value = part.partition(".")
        if family == "hint":
            terms[-1] = replace(terms[-1], hints=(*terms[-1].hints, Hint[value.upper()]))
        elif family in _FAMILIES:
            terms.append(Term(_FAMILIES[family][value.upper()]))
        else:
            number = Decimal(value) if value[:1].isdecimal() else None
            terms.append(Term(Cue[family.upper()], value=value, number=number))
    families = () if first.startswith("text.") else (first.partition(".")[0],)
    return tuple(dict.fromkeys((first, *families))), tuple(terms)


@cache
def english() -> Lexicon:
    return Lexicon(Path(__file__).with_name("en") / "words.toml")
