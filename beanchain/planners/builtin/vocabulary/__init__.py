"""The words that the planner knows. They are data: see the TOML files beside this one."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from beanchain.planners.builtin.words import Words, fold, stems

_CHOICE = re.compile(r"\(([^)]*)\)|\[([^\]]*)\]")


class Entry(NamedTuple):
    kinds: tuple[str, ...]  # the terms that the phrase stands for, such as "measure.spent"
    soft: bool  # gives way to a name in the ledger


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


class _Phrasebook:
    """Finds the keys of a file that list a phrase.

    Phrases are filed by their first two letters, and stemmed only when such a word is looked up:
    a command meets a few dozen of several thousand.
    """

    def __init__(self, lists: Mapping[str, str]) -> None:
        self._filed: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._found: dict[Words, list[tuple[str, str]]] = defaultdict(list)
        for key, text in lists.items():
            for phrase in phrases(text):
                start = phrase[:2] if phrase.isascii() else fold(phrase)[:2]
                self._filed[_drawer(start)].append((key, phrase))

    def find(self, words: Words) -> list[tuple[str, str]]:
        """Each key that has a phrase of these stems, with that phrase."""
        for key, phrase in self._filed.pop(_drawer(words[0]) if words else "", ()):
            self._found[stems(phrase)].append((key, phrase))
        return self._found.get(words, [])


def _drawer(word: str) -> str:
    """Stemming turns "ae" into "a", so after a vowel the second letter does not count."""
    return word[:1] if word[:1] in "aou" or not word[1:2].isalnum() else word[:2]


class Vocabulary:
    def __init__(self) -> None:
        names = read_file("names")
        self._grammar = _Phrasebook(read_file("grammar"))
        self._concepts = _Phrasebook(names["concepts"])
        self._currencies = _Phrasebook(names["currencies"])
        self._lists = _Phrasebook(names["lists"])
        self.money = frozenset(names["currencies"])
        # Each concept that a two-faced word may mean, and those that it is filed under.
        self.contexts = {
            f"={concept}": frozenset(f"={other}" for other in phrases(text))
            for concept, text in names["contexts"].items()
        }

    def entry(self, words: Words, spelled: str = "") -> Entry | None:
        """What a phrase means in the grammar. One that ends in "!" must be spelled just so."""
        found = self._grammar.find(words)
        verbatim = [(key, phrase) for key, phrase in found if phrase == f"{spelled}!"]
        for key, phrase in verbatim or [pair for pair in found if pair[1][-1] != "!"][-1:]:
            if key == "filler":
                return Entry(("vague",), soft=True) if phrase[-1] == "?" else Entry((), soft=False)
            return Entry(tuple(key.split()), soft=phrase[-1] in "?!")
        return None

    def concepts(self, words: Words) -> frozenset[str]:
        """The kinds of account that the words may name, each as "=concept"."""
        return frozenset(f"={key}" for key, _ in self._concepts.find(words))

    def currencies(self, words: Words) -> list[str]:
        return [code for code, _ in self._currencies.find(words)]

    def listed(self, name: str, *words: str) -> bool:
        return any(key == name for key, _ in self._lists.find(words))


@cache
def read_file(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


@cache
def spellings() -> frozenset[str]:
    """Every word of the vocabulary as it is written, for mending typos."""
    names = read_file("names")
    texts = [*read_file("grammar").values(), *names["concepts"].values()]
    return frozenset(fold(" ".join([*texts, *names["currencies"].values()])).split())
