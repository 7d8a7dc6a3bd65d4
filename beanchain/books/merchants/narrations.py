"""The part of a narration that may name a party."""

import re

from beanchain.books.merchants.bank_words import BANKING, CAPITAL_OPENINGS, LAST_WORDS, MONTHS
from beanchain.books.merchants.common_words import ACTIONS, DIVISIONS, NOTES, OUTLETS, TRADES
from beanchain.books.merchants.reading import Reading
from beanchain.books.merchants.scripts import has_unspaced

_EVERYDAY = ACTIONS | NOTES | TRADES | OUTLETS | LAST_WORDS | CAPITAL_OPENINGS | BANKING
_BUSINESS_WORDS = TRADES | DIVISIONS | (OUTLETS - NOTES - {"shop", "membership", "ride"})
_JOINING_WORDS = ("and", "of", "the", "a", "de", "du", "la", "le", "van", "von", "der", "und")
_MOST_WORDS_IN_A_NAME = 5


def possible_names(narration: str) -> list[str]:
    """What may be the name in "Acme - milk", "Acme weekly shop" and "lunch at Acme", best first."""
    head, *rest = re.split(r"\s[-–—/]+\s|\s*[|;：，]\s*|:\s|,\s(?=[a-z])|\s\((?=[a-z])", narration)
    names = [_before_remark(head), *map(_before_remark, rest[:1])]
    if party := re.search(r"\s(at|@|from)\s(.+)", head):
        is_surely_party = party[1] != "from" and not party[2].islower()
        names.insert(0 if is_surely_party else 1, _before_remark(party[2]))
    return [name for name in names if name]


def _before_remark(text: str) -> str:
    """A name is in capitals and a remark is not. All in lower case, an everyday word starts one."""
    pieces = text.split()
    for at, piece in enumerate(pieces[1:], 1):
        if not piece.islower() or not piece[0].isalpha():
            continue
        following = pieces[at + 1] if at + 1 < len(pieces) else "a"
        if piece in _JOINING_WORDS and (pieces[0].islower() or not following.islower()):
            continue
        # "Acme dental" and "Acme garage" may be two businesses.
        if at == 1 and piece in _BUSINESS_WORDS and not pieces[0].isupper():
            continue
        if piece in _EVERYDAY or not pieces[0].islower():
            return " ".join(pieces[:at])
    return text.strip()


def is_name(reading: Reading) -> bool:
    """Whether the words could be a party's name, and are not a note like "weekly groceries"."""
    words = [word for word in reading.words if any(map(str.isalpha, word))]
    if not words or words[0] in ACTIONS or words[0] in MONTHS:
        return False
    if reading.from_bank:
        is_remark = words[0] in NOTES and not reading.trimmed
        return not is_remark and not (_EVERYDAY.issuperset(words) and not reading.by_card)
    is_title = all(piece[0].isupper() for piece in reading.shown.split())
    if _EVERYDAY.issuperset(words):
        return is_title and len(words) > 1 and _BUSINESS_WORDS.issuperset(words)
    return len(words) <= _MOST_WORDS_IN_A_NAME and (is_title or words[0] not in _EVERYDAY)


def is_bank_text(reading: Reading, has_accounts: bool) -> bool:
    """Whether a bank wrote it. Capitals without an income or expense are a transfer or a trade."""
    if not reading.from_bank or not is_name(reading):
        return False
    if has_unspaced(reading.shown):
        return False
    if reading.shown.isupper():
        return has_accounts or reading.by_card
    return reading.by_card or (reading.trimmed and has_accounts and reading.shown.istitle())
