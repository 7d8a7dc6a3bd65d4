"""The words that the planner knows. They are data: see the TOML files beside this one."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from beanchain.planners.builtin.words import Words, fold, stem, stems

_CHOICE = re.compile(r"\(([^)]*)\)|\[([^\]]*)\]")


@dataclass(frozen=True)
class Entry:
    kinds: tuple[str, ...]  # the terms that the phrase stands for, such as "measure.spent"
    soft: bool  # gives way to a name in the ledger


@dataclass(frozen=True)
class Vocabulary:
    grammar: dict[Words, Entry]
    verbatim: dict[Words, Entry]  # phrases whose plural ending matters
    contexts: dict[str, frozenset[str]]  # a concept, and those that it is filed under
    concepts: dict[Words, frozenset[str]]  # a phrase, and the kinds of account that it may name
    currencies: dict[Words, tuple[str, ...]]
    lists: dict[str, frozenset[Words]]

    def entry(self, spelled: Words, words: Words) -> Entry | None:
        return self.verbatim.get(spelled) or self.grammar.get(words)

    def listed(self, name: str, *words: str) -> bool:
        return words in self.lists[name]


def _phrases(text: str) -> Iterator[str]:
    """The phrases of a comma-separated list, with (a|b) and [optional] spelled out."""
    for phrase in filter(None, map(str.strip, text.split(","))):
        if "(" not in phrase and "[" not in phrase:
            yield phrase
            continue
        pieces = _CHOICE.split(phrase)
        options = [
            [piece] if i % 3 == 0 else piece.split("|") + [""] * (i % 3 == 2)
            for i, piece in enumerate(pieces)
            if piece is not None
        ]
        yield from map("".join, product(*options))


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


@cache
def vocabulary() -> Vocabulary:
    def keyed(text: str) -> Iterator[tuple[Words, str]]:
        phrases = list(_phrases(text))
        for phrase, folded in zip(phrases, fold("\n".join(phrases)).split("\n"), strict=True):
            words = folded.split()
            yield tuple(words if phrase[-1] == "!" else map(stem, words)), phrase[-1]

    grammar: dict[Words, Entry] = {}
    verbatim: dict[Words, Entry] = {}
    for meaning, text in _read("grammar").items():
        kinds = tuple(kind for kind in meaning.split() if kind != "filler")
        entries = (Entry(kinds, False), Entry(kinds or ("vague",), True))
        for words, mark in keyed(text):
            (verbatim if mark == "!" else grammar)[words] = entries[
                mark == "?" or (mark == "!" and bool(kinds))
            ]
    names = _read("names")
    concepts: dict[Words, frozenset[str]] = {}
    for concept, text in names["concepts"].items():
        for words, _ in keyed(text):
            concepts[words] = concepts.get(words, frozenset()) | {f"={concept}"}
    currencies: dict[Words, tuple[str, ...]] = {}
    for code, text in names["currencies"].items():
        for words, _ in keyed(text):
            currencies[words] = (*currencies.get(words, ()), code)
    lists = {name: frozenset(map(stems, _phrases(text))) for name, text in names["lists"].items()}
    contexts = {
        f"={concept}": frozenset(f"={other}" for other in _phrases(text))
        for concept, text in names["contexts"].items()
    }
    return Vocabulary(grammar, verbatim, contexts, concepts, currencies, lists)


@cache
def spellings() -> frozenset[str]:
    """Every word of the vocabulary as it is written, for mending typos."""
    names = _read("names")
    texts = (*_read("grammar").values(), *names["concepts"].values(), *names["currencies"].values())
    return frozenset(fold(" ".join(texts)).split())
