"""Where the name starts in a bank line: after the way of payment and the processor's mark."""

from beanchain.books.merchants import bank_words as bank
from beanchain.books.merchants.tokens import Kind, Token, Words

_PHRASES = bank.CARD_OPENINGS | bank.OTHER_OPENINGS
_CODES = bank.CAPITAL_CARD_OPENINGS | bank.CAPITAL_OPENINGS
_LONGEST_PHRASE = max(map(len, _PHRASES))
_FIRST_WORDS = _CODES | {phrase[0] for phrase in _PHRASES} | {"paypal", "venmo"}
_NUMBERS = (Kind.NUMBER, Kind.REFERENCE, Kind.NUMBERED_WORD)


def skip_opening(pieces: list[str], tokens: list[Token]) -> tuple[int, bool]:
    """The position of the name's first token, and whether the opening says that a card paid."""
    kind, words = tokens[0]
    if kind is Kind.WORD and words[0] not in _FIRST_WORDS and "*" not in pieces:
        return 0, False
    at, by_card, opened = 0, False, False
    while at < len(tokens):
        kind, words = tokens[at]
        if _is_processor(tokens, at):
            at, by_card = at + 2, True
            break
        if phrase := _phrase_at(tokens, at):
            by_card = by_card or phrase[1] in bank.CARD_OPENINGS
            at, opened = phrase[0], True
        elif len(words) == 1 and words[0] in _CODES and pieces[at].isupper():
            by_card = by_card or words[0] in bank.CAPITAL_CARD_OPENINGS
            at, opened = at + 1, True
        elif _is_filler(pieces, tokens, at, opened):
            at += 1
        else:
            break
    return at, by_card


def _is_processor(tokens: list[Token], at: int) -> bool:
    return (
        at + 2 < len(tokens)
        and tokens[at + 1][0] is Kind.STAR
        and "".join(tokens[at][1]) in bank.PROCESSORS
        and tokens[at + 2][0] is not Kind.REFERENCE
    )


def _phrase_at(tokens: list[Token], start: int) -> tuple[int, Words] | None:
    """The longest opening phrase that starts here, and the position after it."""
    found = None
    words: Words = ()
    for end, (_, more) in enumerate(tokens[start : start + _LONGEST_PHRASE], start + 1):
        words += more
        if not words or words[0] not in _FIRST_WORDS:
            break
        if more and words in _PHRASES:
            found = end, words
    return found


def _is_filler(pieces: list[str], tokens: list[Token], at: int, opened: bool) -> bool:
    kind, words = tokens[at]
    following = tokens[at + 1] if at + 1 < len(tokens) else (Kind.BREAK, ())
    if kind in (Kind.REFERENCE, Kind.BREAK, Kind.STAR):
        return True
    if kind is Kind.NUMBER:
        if opened:
            return len(words[0]) > 2 or not following[1] or following[1][0] in bank.MONTHS
        return _phrase_at(tokens, at + 1) is not None
    if words in (("paypal",), ("venmo",)) and pieces[at].isupper():
        return following[0] in (Kind.WORD, Kind.DOMAIN) and not _is_banking(following[1][0])
    if not opened:
        return False
    word = "".join(words)
    if word in bank.MONTHS:
        return tokens[at - 1][0] in _NUMBERS or following[0] in _NUMBERS
    if word == "credit":
        return not bank.TAKE_CREDIT.isdisjoint(tokens[at - 1][1])
    if word == "card":
        return following[0] in _NUMBERS
    return word in bank.OPENING_TAILS or word in ("verifybank", "acctverify")


def _is_banking(word: str) -> bool:
    return word in bank.ENDINGS or word in bank.LAST_WORDS or word in _NOT_SHOPS


_NOT_SHOPS = (
    bank.OPENING_TAILS | bank.LEGAL_FORMS | bank.COUNTRIES | {"europe", "credit", "cashout"}
)
