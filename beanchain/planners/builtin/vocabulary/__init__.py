"""The words that the planner knows: the grammar beside this file, and the names from books/."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from beanchain.books.vocabulary import Phrasebook, names, names_file
from beanchain.books.words import Words, fold


class Entry(NamedTuple):
    kinds: tuple[str, ...]  # the terms that the phrase stands for, such as "measure.spent"
    soft: bool  # gives way to a name in the ledger


class Vocabulary:
    def __init__(self) -> None:
        known = names()
        self.concepts, self.currencies, self.listed = known.concepts, known.currencies, known.listed
        self.money, self.contexts = known.money, known.contexts
        self._grammar = Phrasebook(grammar_file())

    def entry(self, words: Words, spelled: str = "") -> Entry | None:
        """What a phrase means in the grammar. One that ends in "!" must be spelled just so."""
        found = self._grammar.find(words)
        verbatim = [(key, phrase) for key, phrase in found if phrase == f"{spelled}!"]
        for key, phrase in verbatim or [pair for pair in found if pair[1][-1] != "!"][-1:]:
            if key == "filler":
                return Entry(("vague",), soft=True) if phrase[-1] == "?" else Entry((), soft=False)
            return Entry(tuple(key.split()), soft=phrase[-1] in "?!")
        return None

    def has_spelling(self, words: Words, spelled: str) -> bool:
        """Whether the grammar has the phrase's first word so, and not just as its singular."""
        return any(
            found.split()[0].rstrip("?!") == spelled for _, found in self._grammar.find(words)
        )


@cache
def grammar_file() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("grammar.toml").read_text("utf-8"))


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


@cache
def spellings() -> frozenset[str]:
    """Every word of the vocabulary as it is written, for mending typos."""
    known = names_file()
    texts = [*grammar_file().values(), *known["concepts"].values(), *known["currencies"].values()]
    return frozenset(fold(" ".join(texts)).split())
