"""One payee or bank line, read by itself: the words that name the party."""

import re
from typing import NamedTuple

from beanchain.books.merchants import bank_words as bank
from beanchain.books.merchants import endings
from beanchain.books.merchants.common_words import NOTES, TRADES
from beanchain.books.merchants.layouts import name_field
from beanchain.books.merchants.openings import FIRST_WORDS, skip_opening
from beanchain.books.merchants.scripts import has_unspaced, plain_text, without_additions
from beanchain.books.merchants.tokens import (
    BREAK,
    NUMBERED_WORD,
    STAR,
    WORD,
    Token,
    Words,
    classify,
    split,
)
from beanchain.books.merchants.towns import ALL_REGIONS, town_span, without_own_town

_ARTICLES = frozenset({"the", "www", "ооо"})
_NO_PARTY = bank.BANKING | NOTES | TRADES
_NOT_PLAIN = (
    FIRST_WORDS
    | _ARTICLES
    | bank.TITLES
    | ALL_REGIONS
    | endings.STOPS
    | endings.DROPPED_FROM_BANK_TEXT
    | {"atm", "bei"}
)


class Reading(NamedTuple):
    words: Words  # none if the text is only a reference
    shown: str  # those words as the text writes them
    from_bank: bool = False  # in capitals, or with a bank's additions
    trimmed: bool = False  # a bank's additions were taken off
    by_card: bool = False  # paid at a till or a web shop, so it is no person's name
    town: Words = ()  # the words that stand where a bank puts the town
    town_is_guess: bool = False  # they could also be the end of the name
    before_star: int = 0  # how many words stand before a star, which may be a processor's mark
    by_transfer: bool = False  # its opening is that of a transfer, which may go to a person
    title: str = ""  # "mr" or the like, if one was taken off
    rest: str = ""  # what follows the name, if the line starts with it


def read(text: str) -> Reading:
    if text.isascii() and text.replace(" ", "").isalpha():
        # Most payees are only words, with nothing to take off.
        words = tuple(text.lower().split())
        if _NOT_PLAIN.isdisjoint(words):
            return Reading(words, text, text.isupper())
    if "*" in text and _is_masked(text):
        return Reading((text.strip().casefold(),), text)
    plain = text if text.isascii() else plain_text(text)
    field = name_field(plain)
    pieces = split(field if field.isascii() else without_additions(field))
    if not pieces:
        return Reading(tuple(text.replace("\ufe0f", "").split()), text)
    tokens = list(map(classify, pieces))
    start, by_card = skip_opening(pieces, tokens)
    if start == len(tokens):
        # Only the processor is left when the line names no shop behind it.
        if field.endswith("PAYPAL"):
            return Reading(("paypal",), "PAYPAL", True, True)
        return Reading((), text, text.isupper())
    in_capitals = field.isupper() and not has_unspaced(field)
    if pieces[start] == "ATM" and len(pieces) > 2 and pieces[1].isupper():
        return _cash_machine(pieces)
    trimmed = start > 0 or field != plain
    by_transfer = start > 0 and not by_card
    opening = Reading((), "", trimmed or in_capitals, trimmed, by_card, by_transfer=by_transfer)
    reading = _read_name(pieces[start:], tokens[start:], opening)
    if not reading.words:
        return Reading((), text, in_capitals)
    if by_transfer and _NO_PARTY.issuperset(reading.words):
        return _without_references(pieces, tokens, in_capitals)
    return reading


def _is_masked(text: str) -> bool:
    """Wallets hide a part of a name behind stars. What is left tells one name from another."""
    return " " not in text and (
        "**" in text or (has_unspaced(text) and not re.search("[A-Z]", text))
    )


def _cash_machine(pieces: list[str]) -> Reading:
    """The rest of such a line is the machine's address."""
    uses = [piece for piece in pieces if piece in ("DEPOSIT", "WITHDRAWAL", "FEE")]
    shown = " ".join(["ATM", *uses[-1:]])
    return Reading(tuple(shown.lower().split()), shown, True, True)


def _without_references(pieces: list[str], tokens: list[Token], from_bank: bool) -> Reading:
    """A line like "TRANSFER TO SAVINGS" names no party, so its opening is what tells it apart."""
    kept = [at for at, (kind, _) in enumerate(tokens) if kind is WORD]
    words = tuple(word for at in kept for word in tokens[at][1])
    return Reading(words, " ".join(pieces[at] for at in kept), from_bank, len(kept) < len(tokens))


def _read_name(pieces: list[str], tokens: list[Token], opening: Reading) -> Reading:
    """The name that these tokens start with. `opening` holds what the text before them showed."""
    from_bank, trimmed, by_card = opening.from_bank, opening.trimmed, opening.by_card
    end = endings.name_end(pieces, tokens, from_bank)
    town: Words = ()
    rest = ""
    if end < len(tokens) and tokens[end][0] is not WORD:
        if following := [words[0] for kind, words in tokens[end:] if kind is WORD]:
            town = tuple(word for word in following if word not in ALL_REGIONS)
            by_card = by_card or following[-1] in ALL_REGIONS
            rest = "" if trimmed else " ".join(pieces[end:])
        if pieces[end - 1].lower() in bank.NUMBER_LABELS and tokens[0][1] != ("the",):
            if endings.is_name(tokens[: end - 1]):
                end, by_card = end - 1, True
        from_bank = trimmed = True
    elif end + 1 < len(tokens):
        from_bank = trimmed = True

    town_is_guess = False
    has_town = by_card or (trimmed and not opening.by_transfer)
    if end > 2 and (span := town_span(pieces, tokens, end, has_town)):
        town = tuple(word for _, words in tokens[span[0] : span[1]] for word in words)
        town_is_guess = span[0] == 1 and bool(town) and not has_town
        end, from_bank, trimmed, by_card = span[0], True, True, True

    end = endings.without_last_words(tokens, end, from_bank)
    if from_bank and not trimmed:
        trimmed = any(not endings.LEGAL.issuperset(words) for _, words in tokens[end:])
    name, before_star = _words_of(tokens[:end])
    shown = _as_written(pieces[:end])
    if tokens[end - 1][0] is NUMBERED_WORD:
        shown, trimmed = re.sub(r"[-_/:.]?\d[-\d_/:.]*(?=\)?$)", "", shown), True
    if town and by_card and (shorter := without_own_town(name, town)) is not name:
        name, shown = shorter, shown[: -len(name[-1])].rstrip(" -")
    if before_star:
        from_bank = by_card = True
    title = name.pop(0) if len(name) > 2 and name[0] in bank.TITLES else ""
    return Reading(
        tuple(name), shown, from_bank, trimmed, by_card, town, town_is_guess, before_star,
        opening.by_transfer, title, rest,
    )  # fmt: skip


def _words_of(tokens: list[Token]) -> tuple[list[str], int]:
    """The words without "the" and "and", and how many of them stand before a star."""
    name: list[str] = []
    before_star = 0
    for kind, words in tokens:
        if kind is STAR:
            before_star = len(name)
        elif kind is not BREAK and (name or len(tokens) == 1 or "".join(words) not in _ARTICLES):
            name += words
    if "and" in name and len(name) > 1:
        name = [word for word in name if word != "and"]
    return name, before_star


def _as_written(pieces: list[str]) -> str:
    shown = " ".join(pieces)
    if "(" in shown and shown.count("(") > shown.count(")"):
        shown += ")"
    return shown.replace(" ,", ",").replace("( ", "(").replace(" )", ")").replace("* ", "*")
