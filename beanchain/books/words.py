"""Text to comparable words, the same way for a question, a ledger's names and the vocabulary."""

import re
import unicodedata
from functools import cache

Words = tuple[str, ...]

_MARKS = re.compile(r"[\u0300-\u036f]")
_POSSESSIVE = re.compile(r"['’]s\b|['’]|(?<=\d)\((?=\w\))")
_NOT_WORD = re.compile(r"[^\w\n]+|_")
_CAMEL = re.compile(r"(?<=[^\W\dA-ZÀ-Þ_])(?=[A-ZÀ-Þ])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l"})


def fold(text: str) -> str:
    """Lower case, without accents, possessives or punctuation. Line breaks are kept."""
    text = text.casefold()
    if text.isascii() and text.isalnum():  # most of the vocabulary, which every command reads
        return text
    if not text.isascii():
        text = _MARKS.sub("", unicodedata.normalize("NFKD", text)).translate(_LIGATURES)
    if "'" in text or "’" in text or "(" in text:
        text = _POSSESSIVE.sub("", text)
    return _NOT_WORD.sub(" ", text)


@cache
def stem(word: str) -> str:
    """A folded word without its plural ending. Only equality of stems means anything."""
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        if word.endswith("ies") and len(word) > 4:
            word = word[:-3] + "y"
        else:
            word = (
                word[:-2] if word.endswith(("xes", "ches", "shes", "sses", "buses")) else word[:-1]
            )
    if len(word) > 4:  # "movie" meets "movies", and "Auswaerts" meets "Auswärts"
        word = word[:-2] + "y" if word.endswith("ie") else word
        word = word.replace("ae", "a").replace("oe", "o").replace("ue", "u")
    return word


def stems(text: str) -> Words:
    return tuple(map(stem, fold(text).split()))


def name_stems(name: str) -> Words:
    """The words of a name such as "PropertyTax" or "trip-oslo"."""
    return stems(_CAMEL.sub(" ", name))


def is_unspaced(text: str) -> bool:
    """Whether it is in a script with no spaces between words, or is a picture."""
    return not text.isascii() and any(unicodedata.category(c) in ("Lo", "So") for c in text)


def within(part: Words, whole: Words) -> bool:
    """Whether the words stand together, in order, in the whole."""
    return any(whole[i : i + len(part)] == part for i in range(len(whole) - len(part) + 1))
