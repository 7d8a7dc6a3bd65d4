"""The generator's word lists, and how it takes a name apart."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec

Language = Literal["english", "german", "french"]
MONTHS = (
    "January February March April May June July August September October November December".split()
)
MONTH = "|".join([*MONTHS, "Sept", *(month[:3] for month in MONTHS)])
_LETTERS = re.compile(r"[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Lists(msgspec.Struct, frozen=True):
    plain: str
    roles: str
    synonyms: dict[str, list[str]]
    accounts: dict[str, tuple[str, str]]
    headings: list[dict[Language, list[str]]]


@cache
def lists() -> Lists:
    return msgspec.toml.decode((files(__package__) / "words.toml").read_bytes(), type=Lists)


@cache
def plain() -> frozenset[str]:
    return frozenset(stems(lists().plain))


@cache
def roles() -> frozenset[str]:
    return frozenset(stems(lists().roles))


def words(text: str) -> list[str]:
    """`CreditCard:Visa` has three."""
    return [word for run in _LETTERS.findall(text) for word in _HUMP.split(run)]


def each_word(text: str, change: Callable[[str], str]) -> str:
    return _LETTERS.sub(lambda run: "".join(map(change, _HUMP.split(run[0]))), text)


@cache
def stem(word: str) -> str:
    """The singular, in lower case."""
    word = word.lower()
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    return re.sub(r"(?<=x)es$|(?<=[cs]h)es$|s$", "", re.sub("ies$", "y", word))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


def cased_like(model: str, text: str) -> str:
    if model.isupper() and len(model) > 1:
        return text.upper()
    return text[0].upper() + text[1:] if model[0].isupper() else text
