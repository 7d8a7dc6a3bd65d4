"""The pieces of a text between its spaces: which are words, and which are references."""

import re
from enum import Enum
from functools import lru_cache

from beanchain.books.merchants.bank_words import DOMAIN_ENDS, MONTHS
from beanchain.books.merchants.scripts import fold

Words = tuple[str, ...]


class Kind(Enum):
    WORD = "word"
    NUMBER = "a short number, which may be a part of the name"
    REFERENCE = "a date, a phone number, or the number of a shop, a card or a payment"
    DOMAIN = "a web address"
    NUMBERED_WORD = "a word with a reference joined to its end"
    STAR = "the star after a processor's mark"
    BREAK = "a dash, a bracket or a comma"


Token = tuple[Kind, Words]
# Looking a member up on the class is slow, and every token is tested several times.
WORD, NUMBER, REFERENCE, DOMAIN, NUMBERED_WORD, STAR, BREAK = Kind

_NO_WORDS: dict[str, Token] = {
    "*": (STAR, ()),
    "&": (WORD, ("and",)),
    "+": (WORD, ("and",)),
}


def split(text: str) -> list[str]:
    if "*" in text:
        text = text.replace("*", " * ")
    if "#" in text:
        text = text.replace("#", " #")
    if "," in text:
        text = text.replace(",", " , ")
    if ";" in text:
        text = text.replace("&amp;", "&").replace(";", " ; ")
    if "(" in text:
        text = text.replace("(", " ( ").replace(")", " ) ")
    if "//" in text:
        text = re.sub(r"(?i)https?://", "", text).replace("//", " # ")
    return text.split()


@lru_cache(maxsize=4096)
def classify(piece: str) -> Token:
    if piece.isalpha():
        return WORD, (piece.lower() if piece.isascii() else fold(piece),)
    if piece.isdigit():
        is_short = len(piece) <= 4 and piece[0] != "0"
        return NUMBER if is_short else REFERENCE, (piece,)
    if piece[0] == "#":
        return REFERENCE, _words(piece.lower())
    if piece[0].isdigit() and not piece.strip("0123456789-/.:"):
        return REFERENCE, (piece,)
    return _NO_WORDS.get(piece) or _classify_mixed(piece)


def _classify_mixed(piece: str) -> Token:
    text = piece.lower() if piece.isascii() else fold(piece)
    if "." in text and (site := _site(text)):
        return DOMAIN, _words(site)
    words = _words(text)
    if not words:
        return BREAK, ()
    digits = sum(map(str.isdigit, text))
    if not digits:
        return WORD, words
    if re.fullmatch(r"[^\W\d]+(19|20)\d\d", text) and not piece.isupper():
        return WORD, words
    joined = re.match(
        r"([^\W\d]{4,}(?:-[^\W\d]{4,})*|[^\x00-\u2e7f]{2,})[-_/:.]?\d{3}[\d\W]+$", text
    )
    if joined and not joined[1].startswith("xx"):
        return NUMBERED_WORD, _words(joined[1])
    return WORD if _is_name_with_digits(text, digits) else REFERENCE, words


def _words(text: str) -> Words:
    """Apostrophes and the dots of initials join letters. Other punctuation parts them."""
    text = re.sub(r"'|(?<!\w\w)\.(?=\w\b)", "", text).replace("&", " and ")
    return tuple(re.findall(r"[^\s!-/:-@\[-`{-~、。«»“”]+", text))


def _site(text: str) -> str:
    """The name in a web address: "example" in "help.example.co.uk/bill"."""
    labels = text.partition("/")[0].rstrip(".").split(".")
    if len(labels) < 2 or not (labels[-1] in DOMAIN_ENDS or labels[0].endswith("www")):
        return ""
    while len(labels) > 1 and labels[-1] in DOMAIN_ENDS:
        labels.pop()
    # A subdomain stays, since it may be a business of its own.
    return " ".join(label for label in labels if not label.endswith("www") and label != "help")


def _is_name_with_digits(text: str, digits: int) -> bool:
    """Names like "9-Lives", "Q2", "A2Z" and "Fit360" have one short run of digits."""
    parts = re.fullmatch(r"(\D*)\d+(\D*)", text)
    if not parts or digits > 3 or parts[2] in MONTHS or parts[1].startswith("xx"):
        return False
    if parts[1] and parts[2] and len(text) > 10:
        return digits == 1 and not {"2", "3", "4"}.isdisjoint(text)
    return digits < 3 or len(parts[1]) + len(parts[2]) >= 3
