"""The part of a narration that may name a party."""

import re

from beanchain.books.merchants.bank_words import CAPITAL_OPENINGS, LAST_WORDS
from beanchain.books.merchants.common_words import ACTIONS, NOTES, OUTLETS, TRADES
from beanchain.books.merchants.reading import Reading

_EVERYDAY = ACTIONS | NOTES | TRADES | OUTLETS | LAST_WORDS | CAPITAL_OPENINGS
_JOINING_WORDS = ("and", "of", "the")
_MOST_WORDS_IN_A_NAME = 5


def possible_names(narration: str) -> list[str]:
    """What may be the name in "Acme - milk", "Acme weekly shop" and "lunch at Acme", best first."""
    head, *rest = re.split(r"\s[-–—/]+\s|\s*[|;：，]\s*|:\s|,\s(?=[a-z])|\s\((?=[a-z])", narration)
    pieces = head.split()
    for at, piece in enumerate(pieces[1:], 1):
        if piece.islower() and piece in _EVERYDAY and piece not in _JOINING_WORDS:
            # "Acme dental" and "Acme garage" may be two businesses.
            if piece not in TRADES or pieces[0].isupper():
                head = " ".join(pieces[:at])
            break
    place = re.search(r"\s(?:at|@)\s(.+?)(?:\s(?:with|for|on|in)\s|[,;]|\s-\s|$)", narration)
    return [text.strip() for text in (head, place[1] if place else "", *rest[:1]) if text.strip()]


def is_name(reading: Reading) -> bool:
    """Whether the words could be a party's name, and are not a note like "weekly groceries"."""
    words = reading.words
    if not words or words[0] in ACTIONS:
        return False
    if all(word in _EVERYDAY or not any(map(str.isalpha, word)) for word in words):
        return False
    if reading.from_bank:
        return True
    pieces = reading.shown.split()
    is_sentence = words[0] in _EVERYDAY and not all(piece[0].isupper() for piece in pieces)
    return len(words) <= _MOST_WORDS_IN_A_NAME and not is_sentence


def is_bank_text(reading: Reading, has_accounts: bool) -> bool:
    """Whether a bank wrote it. Capitals without an income or expense are a transfer or a trade."""
    if not reading.from_bank or not is_name(reading):
        return False
    if reading.shown.isupper():
        return has_accounts or reading.by_card
    return reading.by_card or (reading.trimmed and has_accounts and reading.shown.istitle())
