"""Text beyond ASCII: accents, emoji, and the habits of scripts without spaces."""

import re
import unicodedata
from functools import lru_cache

from beanchain.books.merchants.bank_words import (
    BRANCH_ENDS,
    NOT_BRANCH_ENDS,
    UNSPACED_LEGAL_FORMS,
    WALLET_PREFIXES,
)

_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "ё": "е"}
)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_PLAIN_MARKS = str.maketrans("’‘´`–—【】「」・·", "''''--()()  ")
_LAST_LATIN_LETTER = "\u024f"
_FIRST_UNSPACED_LETTER = "\u2e80"
_EMOJI_JOINERS = "\u200d\ufe0e\ufe0f\u20e3"


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """Lower case without accents. Marks stay in other scripts, where they tell words apart."""
    kept: list[str] = []
    for letter in unicodedata.normalize("NFD", word.casefold().translate(_PLAIN_LETTERS)):
        if not (unicodedata.combining(letter) and kept and kept[-1] <= _LAST_LATIN_LETTER):
            kept.append(letter)
    return unicodedata.normalize("NFC", "".join(kept))


def spell_out_umlauts(text: str) -> str:
    """The text as a bank without umlauts writes it: "ue" for "ü"."""
    return unicodedata.normalize("NFC", text).lower().translate(_SPELLED_OUT)


def has_unspaced(text: str) -> bool:
    return not text.isascii() and max(text) >= _FIRST_UNSPACED_LETTER


def is_branch(text: str) -> bool:
    return text.endswith(BRANCH_ENDS) and not text.endswith(NOT_BRANCH_ENDS)


def plain_text(text: str) -> str:
    """The text with ordinary letter forms and punctuation, and without emoji."""
    letters = (
        " " if letter in _EMOJI_JOINERS or unicodedata.category(letter) in ("So", "Sk") else letter
        for letter in text.replace("㈱", "(株)").translate(_PLAIN_MARKS)
    )
    return unicodedata.normalize("NFKC", "".join(letters)).strip()


def without_additions(text: str) -> str:
    """A Chinese, Japanese or Korean name without its wallet, its legal form and its branch."""
    if not has_unspaced(text):
        return text
    while (parts := re.match(r"(\w+) ?[-:_ ] ?(\w.*)", text)) and parts[1].startswith(
        WALLET_PREFIXES
    ):
        text = parts[2]
    # A company's name may have its city in brackets before the legal form.
    text = re.sub(r"\(\w{2,3}\)(?=\w*公司$)", "", text)
    for form in UNSPACED_LEGAL_FORMS:
        text = text.replace(form, " ").strip() or text
    parts = re.fullmatch(r"(.{2,}?) ?\(([^()]+)\)", text)
    if parts and parts[2].endswith(BRANCH_ENDS):
        return parts[1]
    name, _, last = text.rpartition(" ")
    return name if name and is_branch(last) else text
