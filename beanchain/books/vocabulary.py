"""The general words in which accounts and currencies are named. They are data: see names.toml."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from beanchain.books.words import Words, fold, stems

_CHOICE = re.compile(r"\(([^)]*)\)|\[([^\]]*)\]")


def phrases(text: str) -> Iterator[str]:
    """The phrases of a comma-separated list, with (a|b) and [optional] spelled out."""
    for phrase in filter(None, map(str.strip, text.split(","))):
        if "(" not in phrase and "[" not in phrase:
            yield phrase
            continue
        options = [
            [piece] if i % 3 == 0 else piece.split("|") + [""] * (i % 3 == 2)
            for i, piece in enumerate(_CHOICE.split(phrase))
            if piece is not None
        ]
        yield from map(str.strip, map("".join, product(*options)))


class Phrasebook:
    """Finds the keys of a file that list a phrase.

    Phrases are filed by their first two letters, and spelled out and stemmed only when such a word
    is looked up: a command meets a few dozen of several thousand.
    """

    def __init__(self, lists: Mapping[str, str]) -> None:
        self._filed: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._found: dict[Words, list[tuple[str, str]]] = defaultdict(list)
        for key, text in lists.items():
            for pattern in filter(None, map(str.strip, text.split(","))):
                for phrase in (pattern,) if pattern[:2].isalpha() else phrases(pattern):
                    start = phrase[:2] if phrase.isascii() else fold(phrase)[:2]
                    self._filed[_drawer(start)].append((key, phrase))

    def find(self, words: Words) -> list[tuple[str, str]]:
        """Each key that has a phrase of these stems, with that phrase."""
        for key, pattern in self._filed.pop(_drawer(words[0][:2]) if words else "", ()):
            for phrase in phrases(pattern):
                self._found[stems(phrase)].append((key, phrase))
        return self._found.get(words, [])


@cache
def _drawer(word: str) -> str:
    """Stemming turns "ae" into "a", so after a vowel the second letter does not count."""
    return word[:1] if word[:1] in "aou" or not word[1:2].isalnum() else word[:2]


class Names:
    def __init__(self) -> None:
        names = names_file()
        self._concepts = Phrasebook(names["concepts"])
        self._currencies = Phrasebook(names["currencies"])
        self._lists = Phrasebook(names["lists"])
        self.money = frozenset(names["currencies"])
        # Each concept that a two-faced word may mean, and those that it is filed under.
        self.contexts = {f"={key}": concepts_in(text) for key, text in names["contexts"].items()}

    def concepts(self, words: Words) -> frozenset[str]:
        """The kinds of account that the words may name, each as "=concept"."""
        return frozenset(f"={key}" for key, _ in self._concepts.find(words))

    def currencies(self, words: Words) -> list[str]:
        return [code for code, _ in self._currencies.find(words)]

    def listed(self, name: str, *words: str) -> bool:
        return any(key == name for key, _ in self._lists.find(words))


def concepts_in(text: str) -> frozenset[str]:
    """A list of concepts from the file, each as "=concept"."""
    return frozenset(f"={concept}" for concept in phrases(text))


def filed_under(parents: Iterable[set[str]]) -> set[str]:
    """The concepts that are usually filed under accounts with these."""
    usual = names_file()["filed_under"]
    above = (concept[1:] for concepts in parents for concept in concepts)
    return set().union(*(concepts_in(usual[concept]) for concept in above if concept in usual))


@cache
def names_file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("names.toml").read_text("utf-8"))


@cache
def names() -> Names:
    return Names()
