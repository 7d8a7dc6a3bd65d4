"""The words of an account's name, and the concepts that they stand for."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import product

from beanchain.books.vocabulary import names
from beanchain.books.words import Words, name_stems, stem

NUMBERED = re.compile(r"(\d+)(?:\W|$)")  # the number that begins a part: "1200-Bank"
_GLUED_DIGITS = re.compile(r"(?<=[^\W\d]{3})(?=\d{2,}$)|(?<=^\d{4})(?=[^\W\d]{3})")
_SHORTEST_COMPOUND_PART = 3
_LONGEST_TERM = 4
FullForms = Mapping[str, tuple[str, ...]]  # each shortened word, with the words that it may be


def is_under(account: str, parent: str) -> bool:
    return f"{account}:".startswith(f"{parent}:")


def lineage(account: str) -> list[str]:
    """The account and its parents, topmost first, without the root."""
    parts = account.split(":")
    return [":".join(parts[:depth]) for depth in range(2, len(parts) + 1)]


def leaf(account: str) -> str:
    return account.rpartition(":")[2]


@cache
def written_words(part: str) -> Words:
    """The words of one part of a name, without its number."""
    part = _GLUED_DIGITS.sub("-", part)
    return name_stems(NUMBERED.sub("", part, 1) if NUMBERED.match(part) else part) or (part,)


@cache
def part_words(part: str) -> Words:
    """The same, with words that are run together taken apart."""
    return tuple(piece for word in written_words(part) for piece in _split_compound(word))


def _split_compound(word: str) -> Words:
    """ "hausratversicherung" as its two known words, if it has such."""
    concepts = names().concepts
    if len(word) >= 8 and not concepts((word,)):
        for cut in range(_SHORTEST_COMPOUND_PART, len(word) - 3):
            tail = word[cut:]
            if concepts((tail,)) or names().listed("generic", tail):
                heads = (word[:cut], stem(word[:cut]), word[:cut].removesuffix("en"))
                if head := next((head for head in heads if concepts((head,))), None):
                    return head, tail
    return (word,)


def concepts_by_word(words: Words, full_forms: FullForms) -> list[set[str]]:
    """For each word, the concepts of every run of words that it stands in."""
    known = names()
    found: list[set[str]] = [set() for _ in words]
    for length in range(1, _LONGEST_TERM + 1):
        for first in range(len(words) - length + 1):
            forms = [(word, *full_forms.get(word, ())) for word in words[first : first + length]]
            for run in product(*forms):
                concepts = known.concepts(run) or known.concepts(("".join(run),))
                idiom = length > 1 and known.listed("idioms", *run)
                for index in range(first, first + length):
                    found[index] = set(concepts) if idiom else found[index] | concepts
    return found


def concepts_of(account: str, shortened: Mapping[str, FullForms]) -> set[str]:
    """The concepts in the last part of an account's name."""
    return set().union(*concepts_by_word(part_words(leaf(account)), shortened.get(account, {})))
