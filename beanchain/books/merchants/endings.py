"""Where the name ends in a bank line: before numbers, web addresses and legal forms."""

from beanchain.books.merchants import bank_words as bank
from beanchain.books.merchants.common_words import DIVISIONS, NUMBERED, TRADES
from beanchain.books.merchants.tokens import BREAK, DOMAIN, NUMBER, NUMBERED_WORD, STAR, WORD, Token

LEGAL = bank.LEGAL_FORMS | bank.SHORT_LEGAL_FORMS
DROPPED_FROM_BANK_TEXT = LEGAL | bank.LAST_WORDS | bank.COUNTRIES
STOPS = bank.ENDINGS | bank.LEGAL_FORMS
_BUSINESS_WORDS = TRADES | DIVISIONS


def name_end(pieces: list[str], tokens: list[Token], from_bank: bool) -> int:
    """The position of the first token that is a reference or a banking word."""
    for at in range(1, len(tokens)):
        kind, words = tokens[at]
        previous_kind, previous = tokens[at - 1]
        if previous_kind is NUMBERED_WORD or (
            previous_kind is DOMAIN and (from_bank or pieces[-1].isupper())
        ):
            if kind is not WORD or words[0] not in _BUSINESS_WORDS:
                return at
        if kind is WORD:
            if len(pieces[at]) == 2 and pieces[at][1] == "-":
                return at
            if words[0] in STOPS and (from_bank or pieces[0].isupper()):
                if words[0] in bank.ENDINGS or not _goes_on(tokens[at + 1 : at + 2]):
                    return at
        elif kind is STAR:
            if previous_kind is DOMAIN:
                return at
        elif kind is DOMAIN:
            if previous_kind is not STAR and previous != ("the",):
                if from_bank or at + 1 < len(tokens) or words == tokens[0][1]:
                    return at
        elif kind is not BREAK and not _is_part_of_name(pieces, tokens, at, from_bank):
            return at
    return len(tokens)


def _goes_on(following: list[Token]) -> bool:
    """Whether a name goes on in these tokens, as in "ACME LTD PENSION" or "Elm 24/7 Gym"."""
    return any(not _BUSINESS_WORDS.isdisjoint(words) for _, words in following)


def _is_part_of_name(pieces: list[str], tokens: list[Token], at: int, from_bank: bool) -> bool:
    """Whether this number tells two parties apart, as in "Gallery 9", and not two tills."""
    kind, words = tokens[at]
    previous = "".join(tokens[at - 1][1])
    if previous in NUMBERED and len(words) == 1 and (at == 1 or previous != "shop"):
        return True
    if kind is NUMBERED_WORD:
        return words[0] not in bank.BANKING
    if not from_bank and not pieces[0].isupper() and _goes_on(tokens[at + 1 :]):
        return True
    if kind is not NUMBER or previous in bank.NUMBER_LABELS:
        return False
    if at + 1 < len(pieces) and pieces[at + 1].lower() in bank.MONTHS:
        return False
    if len(words[0]) <= 2:
        return True
    is_in_capitals = len(pieces[0]) > 3 and pieces[0].isupper()
    return not (from_bank or is_in_capitals or pieces[-1].lower() in bank.REGIONS)


def without_last_words(tokens: list[Token], end: int, from_bank: bool) -> int:
    """The name's end without legal forms, punctuation, and what a bank says of the payment."""
    dropped = DROPPED_FROM_BANK_TEXT if from_bank else LEGAL
    while end > 1:
        kind, words = tokens[end - 1]
        if words and words != ("and",):
            if kind is not WORD or "".join(words) not in dropped or not is_name(tokens[: end - 1]):
                break
        end -= 1
    return end


def is_name(tokens: list[Token]) -> bool:
    """A trade alone is no name: "The Paint Company" is not "Paint Ltd"."""
    words = [word for _, words in tokens for word in words if word != "the"]
    return len(words) > 1 or (len(words) == 1 and words[0] not in TRADES)
