"""Where the name starts in a bank line: after the way of payment and the processor's mark."""

import re

from beanchain.books.merchants import bank_words as bank
from beanchain.books.merchants.common_words import TRADES
from beanchain.books.merchants.tokens import BREAK, NUMBER, REFERENCE, STAR, WORD, Token, Words

_PHRASES = bank.CARD_OPENINGS | bank.OTHER_OPENINGS
_LONGEST_PHRASE = max(map(len, _PHRASES))
_CODES = bank.CAPITAL_CARD_OPENINGS | bank.CAPITAL_OPENINGS
_PHRASE_STARTS = frozenset(phrase[0] for phrase in _PHRASES)
FIRST_WORDS = _CODES | _PHRASE_STARTS | bank.BANKING | {"paypal", "venmo"}
_LEGAL = bank.LEGAL_FORMS | bank.SHORT_LEGAL_FORMS
_NOT_SHOPS = bank.OPENING_TAILS | bank.ENDINGS | bank.LAST_WORDS | bank.BANKING | bank.COUNTRIES
_END: Token = (BREAK, ())


def skip_opening(pieces: list[str], tokens: list[Token]) -> tuple[int, bool]:
    """The position of the name's first token, and whether the opening says that a card paid."""
    at, by_card, opened = 0, False, False
    kind, words = tokens[0]
    if pieces[1:2] == ["-"] and pieces[0].isupper() and _phrase_at(tokens, 2):
        # An importer may put a code of its own first, as in "TXN - POS ACME".
        at = 2
    elif kind is WORD and words[0] not in FIRST_WORDS and "*" not in pieces:
        return 0, False
    while at < len(tokens):
        kind, words = tokens[at]
        if _is_processor(tokens, at):
            return at + 2, True
        if phrase := _phrase_at(tokens, at):
            by_card = by_card or phrase[1] in bank.CARD_OPENINGS
            at, opened = phrase[0], True
        elif len(words) == 1 and words[0] in _CODES and pieces[at].isupper():
            by_card = by_card or words[0] in bank.CAPITAL_CARD_OPENINGS
            at, opened = at + 1, True
        elif end := _end_of_banking_words(tokens, at):
            at, opened = end, True
        elif _is_filler(pieces, tokens, at, opened):
            at += 1
        else:
            break
    return at, by_card


def _is_processor(tokens: list[Token], at: int) -> bool:
    is_before_star = at + 2 < len(tokens) and tokens[at + 1][0] is STAR
    return is_before_star and "".join(tokens[at][1]) in bank.PROCESSORS


def _phrase_at(tokens: list[Token], start: int) -> tuple[int, Words] | None:
    """The longest opening phrase that starts here, and the position after it."""
    found = None
    words: Words = ()
    for end, (_, more) in enumerate(tokens[start : start + _LONGEST_PHRASE], start + 1):
        words += more
        if not words or words[0] not in _PHRASE_STARTS:
            break
        if more and words in _PHRASES:
            found = end, words
    return found


def _end_of_banking_words(tokens: list[Token], start: int) -> int:
    """Where "Invoice #12" or "WEB PMT" ends. 0 if a name goes on from it, as in "Bank Street"."""
    at = start
    while at < len(tokens) and tokens[at][0] is WORD and bank.BANKING.issuperset(tokens[at][1]):
        at += 1
        if at < len(tokens):
            kind, words = tokens[at]
            if kind is REFERENCE or (kind is NUMBER and len(words[0]) > 2):
                return at
            if kind is WORD and words[0] in bank.ENDINGS:
                return at + 1
            if words in (("to",), ("from",)):
                return at + 1
    return 0


def _is_filler(pieces: list[str], tokens: list[Token], at: int, opened: bool) -> bool:
    kind, words = tokens[at]
    next_kind, next_words = tokens[at + 1] if at + 1 < len(tokens) else _END
    if kind in (BREAK, STAR):
        return True
    if kind is REFERENCE:
        return opened or not _starts_name(pieces, tokens, at)
    if kind is NUMBER:
        if opened:
            return len(words[0]) > 2 or not next_words or next_words[0] in bank.MONTHS
        return _opens(pieces, tokens, at + 1)
    if words in (("paypal",), ("venmo",)) and pieces[at].isupper() and next_kind is not REFERENCE:
        return bool(next_words) and not (next_words[0] in _NOT_SHOPS or next_words[0] in _LEGAL)
    if not opened:
        return False
    word = "".join(words)
    if word in bank.MONTHS:
        return tokens[at - 1][0] is NUMBER or next_kind in (NUMBER, REFERENCE)
    if word in bank.TAILS_ONLY_AFTER:
        return not bank.TAILS_ONLY_AFTER[word].isdisjoint(tokens[at - 1][1])
    return word in bank.OPENING_TAILS


def _opens(pieces: list[str], tokens: list[Token], at: int) -> bool:
    if at < len(tokens) and pieces[at].isupper() and pieces[at].lower() in _CODES:
        return True
    return _phrase_at(tokens, at) is not None


def _starts_name(pieces: list[str], tokens: list[Token], at: int) -> bool:
    """Whether what looks like a reference begins a name: "24/7 Fitness", "123456 Yukon Inc"."""
    rest = [word for kind, words in tokens[at + 1 :] if kind is WORD for word in words]
    if not rest or _opens(pieces, tokens, at + 1):
        return False
    if rest[0] in TRADES or (len(rest) == 2 and rest[1] in _LEGAL):
        return True
    is_date = re.fullmatch(r"\d\d[-./]\d\d[-./\d]*|\d{4}-\d\d-\d\d", pieces[at])
    return not is_date and len(pieces[at]) < 12 and not "".join(pieces[at + 1 :]).isupper()
