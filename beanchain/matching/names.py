"""Whether a bank's text and a ledger's name are about the same party."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

SAME_NAME = 0.5  # with a likeness above this, a text names the party

_STEM = 4
_WORD = re.compile(r"[^\W\d_]+|\d+")
_SPELLED_OUT = re.compile(r"(?<=[aou])e")
# Legal forms, joining words, and what banks put around every name.
_NOISE = frozenset(
    """gmbh mbh ag kg ug eg ev ohg gbr inc llc ltd plc co corp company sa sarl sas sl bv nv the and
    of to from for at in on und der die das von fur et de du la le les el van het en www com pos
    ach ppd web id ref card debit credit payment pmt purchase online sepa lastschrift uberweisung
    kartenzahlung gutschrift paiement carte cb prlv vir compra pago tarjeta betaling""".split()
)


@lru_cache(maxsize=1 << 16)
def words(text: str) -> tuple[str, ...]:
    """The words and numbers that could identify someone, without case or accents."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    found = _WORD.findall(_SPELLED_OUT.sub("", text.casefold().replace("'", "").replace("’", "")))
    return tuple([word for word in found if word not in _NOISE])


def letters(text: str) -> tuple[str, ...]:
    """The words alone, which stay the same from one payment to the next."""
    return tuple([word for word in words(text) if not word.isdigit()])


@lru_cache(maxsize=1 << 16)
def clues(name: str, text: str) -> frozenset[str]:
    """What another row could share: numbers, the starts of words, and two of those in a row."""
    return _clues(name) | _clues(text) if text else _clues(name)


@lru_cache(maxsize=1 << 16)
def _clues(text: str) -> frozenset[str]:
    stems = [word if word.isdigit() else word[:_STEM] for word in words(text) if len(word) > 1]
    return frozenset((*stems, *map(" ".join, pairwise(stems))))


def commonplace(texts: Iterable[str]) -> frozenset[str]:
    """The words that follow many different names, such as the town that all the shops are in."""
    after: defaultdict[str, set[str]] = defaultdict(set)
    for text in set(texts):
        first, *rest = letters(text) or ("",)
        for word in rest:
            after[word].add(first)
    return frozenset(word for word, firsts in after.items() if len(firsts) > 2)


def likeness(name: str, text: str, common: frozenset[str] = frozenset()) -> float:
    """From 0 to 1: how much of the name is in the text."""
    wanted = [word for word in letters(name) if len(word) > 1]
    present = list(letters(text))
    if not wanted or not present:
        return 0
    if _run_together("".join(letters(name)), present):
        return 1
    found = [word for word in wanted if any(_is_form_of(word, other) for other in present)]
    # A name's first word is its most telling, and often all that a bank has room for.
    leads = wanted[0] in found and (wanted[0] not in common or _is_form_of(wanted[0], present[0]))
    share = len(found) / len(wanted)
    if leads and len(wanted[0]) > 3 and share <= SAME_NAME:
        alone = len(present) == 1 or len(wanted) == 2
        if alone and not _goes_on_otherwise(wanted, present, common):
            return SAME_NAME + 0.01
    return share if wanted[0] in found or share > SAME_NAME else 0


def _goes_on_otherwise(wanted: list[str], present: list[str], common: frozenset[str]) -> bool:
    """A "City Garage" is not the "CITY BAKERY", though "Acme Tools" may be just "ACME"."""
    position = next(at for at, word in enumerate(present) if _is_form_of(wanted[0], word))
    following = present[position + 1 : position + 2]
    return any(
        len(word) > 3 and word[0] != wanted[1][0] and word not in common for word in following
    )


def _run_together(name: str, present: list[str]) -> bool:
    """Whether the name is there with other spaces: "BOOK-MART", "CORNERSHOP"."""
    for start in range(len(present)):
        run = ""
        for word in present[start:]:
            run += word
            if run == name:
                return True
            if not name.startswith(run):
                break
    return False


def _is_form_of(word: str, other: str) -> bool:
    """The same word, cut short, run on, or with its vowels dropped."""
    if word[0] != other[0]:
        return False
    short, long = sorted((word, other), key=len)
    if short == long or (len(short) >= _STEM and long.startswith(short)):
        return True
    letters = iter(word)
    bare = len(other) > 2 and not set(other[1:]) & set("aeiou")
    return bare and all(letter in letters for letter in other)
