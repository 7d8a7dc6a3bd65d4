"""One payee or bank line, read by itself: the words that name the party."""

from typing import NamedTuple

from beanchain.books.merchants import bank_words as bank
from beanchain.books.merchants.common_words import DIVISIONS, NUMBERED, OUTLETS, TRADES
from beanchain.books.merchants.layouts import name_field
from beanchain.books.merchants.openings import skip_opening
from beanchain.books.merchants.scripts import plain_text, without_additions
from beanchain.books.merchants.tokens import Kind, Token, Words, classify, split

_LEGAL = bank.LEGAL_FORMS | bank.SHORT_LEGAL_FORMS
_DROPPED_FROM_BANK_TEXT = _LEGAL | bank.LAST_WORDS | bank.COUNTRIES
_STOPS = bank.ENDINGS | bank.LEGAL_FORMS
_REGIONS = bank.REGIONS | bank.DOUBTFUL_REGIONS
_BUSINESS_WORDS = TRADES | DIVISIONS
_NO_TOWNS = _BUSINESS_WORDS | (OUTLETS - bank.TOWN_ENDS) | _LEGAL | {"of", "and"}
_ARTICLES = bank.TITLES | {"the", "www"}


class Reading(NamedTuple):
    words: Words  # none if the text is only a reference
    shown: str  # those words as the text writes them
    from_bank: bool = False  # in capitals, or with a bank's additions
    trimmed: bool = False  # a bank's additions were taken off
    by_card: bool = False  # paid at a till or a web shop, so it is no person's name
    town: Words = ()  # the words that stand where a bank puts the town
    town_is_guess: bool = False  # they could also be the end of the name
    before_star: int = 0  # how many words stand before a star, if they may be a processor
    before_break: int = 0  # how many words stand before a dash, a bracket or a comma


def read(text: str) -> Reading:
    plain = text if text.isascii() else plain_text(text)
    field = name_field(plain if plain.isascii() else without_additions(plain))
    pieces = split(field)
    if not pieces:
        return Reading(tuple(text.replace("\ufe0f", "").split()), text.strip())
    tokens = list(map(classify, pieces))
    start, by_card = skip_opening(pieces, tokens)
    trimmed = start > 0 or field != plain
    if start:
        pieces, tokens = pieces[start:], tokens[start:]
    if not tokens:
        # Only the processor is left when the line names no shop behind it.
        if field.endswith("PAYPAL"):
            return Reading(("paypal",), "PAYPAL", True, True)
        return Reading((), text.strip(), True, True)
    if tokens[0][1] == ("atm",) and len(tokens) > 1 and field.isupper():
        return _cash_machine(pieces)
    return _read_name(pieces, tokens, trimmed or field.isupper(), trimmed, by_card)


def _cash_machine(pieces: list[str]) -> Reading:
    """The rest of such a line is the machine's address."""
    uses = [piece for piece in pieces if piece in ("DEPOSIT", "WITHDRAWAL", "FEE")]
    shown = " ".join(["ATM", *uses[-1:]])
    return Reading(tuple(shown.lower().split()), shown, True, True)


def _read_name(
    pieces: list[str], tokens: list[Token], from_bank: bool, trimmed: bool, by_card: bool
) -> Reading:
    end = _name_end(pieces, tokens, from_bank)
    town: Words = ()
    town_is_guess = False
    if end < len(tokens):
        rest = [words[0] for kind, words in tokens[end:] if kind is Kind.WORD]
        if tokens[end][0] is not Kind.WORD or len(tokens) > end + 1:
            from_bank = trimmed = True
        if tokens[end][0] is not Kind.WORD and "".join(rest).isalpha():
            town = tuple(word for word in rest if word not in _REGIONS)
            by_card = by_card or bool(rest and rest[-1] in _REGIONS)
        if end > 1 and "".join(tokens[end - 1][1]) in bank.OUTLETS_BEFORE_NUMBER:
            if tokens[end][0] is not Kind.WORD:
                end, by_card = end - 1, True
    if end > 2 and (located := _town_start(pieces, tokens, end, from_bank, by_card or trimmed)):
        town = tuple(word for _, words in tokens[located[0] : located[1]] for word in words)
        town_is_guess = located[0] == 1 and bool(town) and not (by_card or trimmed)
        end, from_bank, trimmed, by_card = located[0], True, True, True
    kept = _without_last_words(tokens, end, from_bank)
    if kept < end and not trimmed:
        trimmed = any(words and words[0] not in _LEGAL for _, words in tokens[kept:end])

    name: list[str] = []
    before_star = before_break = 0
    for kind, words in tokens[:kept]:
        if kind is Kind.STAR:
            before_star, from_bank, by_card = len(name), True, True
        elif kind is Kind.BREAK:
            before_break = before_break or len(name)
        elif words and (name or kept == 1 or words[0] not in _ARTICLES):
            name += words
    if "and" in name and len(name) > 1:
        name = [word for word in name if word != "and"]
    shown = " ".join(pieces[:kept])
    if before_break:
        shown = shown.replace(" ,", ",").replace("( ", "(").replace(" )", ")")
    if tokens[kept - 1][0] is Kind.NUMBERED_WORD:
        shown, trimmed = shown.rstrip("0123456789-_/:."), True
    return Reading(
        tuple(name),
        shown,
        from_bank,
        trimmed,
        by_card,
        town,
        town_is_guess,
        before_star,
        before_break,
    )


def _name_end(pieces: list[str], tokens: list[Token], from_bank: bool) -> int:
    """The position of the first token that is a reference or a banking word."""
    for at in range(1, len(tokens)):
        kind, words = tokens[at]
        previous_kind, previous = tokens[at - 1]
        if previous_kind is Kind.NUMBERED_WORD or (previous_kind is Kind.DOMAIN and from_bank):
            if kind is not Kind.WORD or words[0] not in _BUSINESS_WORDS:
                return at
        if kind is Kind.WORD:
            if words[0] in _STOPS and (from_bank or pieces[0].isupper()):
                if words[0] in bank.ENDINGS or not _has_business_word(tokens[at + 1 : at + 2]):
                    return at
        elif kind is Kind.STAR:
            # A processor's mark is one word. After a longer name comes the order's code.
            if at > 1 or previous_kind is Kind.DOMAIN:
                return at
        elif kind is Kind.DOMAIN:
            if previous_kind is not Kind.STAR and previous != ("the",):
                if from_bank or at + 1 < len(tokens) or words == tokens[0][1]:
                    return at
        elif kind is not Kind.BREAK and not _is_part_of_name(tokens, at, from_bank):
            return at
    return len(tokens)


def _has_business_word(tokens: list[Token]) -> bool:
    return any(not _BUSINESS_WORDS.isdisjoint(words) for _, words in tokens)


def _is_part_of_name(tokens: list[Token], at: int, from_bank: bool) -> bool:
    """Whether this number tells two parties apart, as in "Studio 54", and not two tills."""
    kind, words = tokens[at]
    previous = "".join(tokens[at - 1][1])
    if previous in NUMBERED and len(words) == 1 and (at == 1 or previous != "shop"):
        return True
    if kind is not Kind.NUMBER or previous in bank.OUTLETS_BEFORE_NUMBER:
        return False
    if at + 1 < len(tokens) and "".join(tokens[at + 1][1]) in bank.MONTHS:
        return False
    return len(words[0]) <= 2 or not (from_bank or tokens[-1][1][-1:] in _REGION_WORDS)


_REGION_WORDS = frozenset((region,) for region in bank.REGIONS)


def _town_start(
    pieces: list[str], tokens: list[Token], end: int, from_bank: bool, is_bank_line: bool
) -> tuple[int, int] | None:
    """Where the town starts and ends, if the name is followed by a town and a region's code."""
    region = end - 1
    if not pieces[region].isupper():
        return None
    if pieces[region].lower() in bank.COUNTRIES and pieces[region - 1].lower() in _REGIONS:
        region, is_bank_line = region - 1, True
    code = pieces[region].lower()
    if code not in bank.REGIONS and not (is_bank_line and code in bank.DOUBTFUL_REGIONS):
        return None
    if region < 2 or not (from_bank or pieces[0].isupper()):
        return None
    words = ["".join(words) for _, words in tokens[:region]]
    if words[-1] in _NO_TOWNS or words[-2] == "of" or tokens[region - 2][0] is Kind.STAR:
        return None if code in bank.DOUBTFUL_REGIONS or words[-1] == "of" else (region, region)
    if code == "co" and end == len(tokens):
        return None
    start = region - 1
    if start > 1 and words[start] in bank.TOWN_ENDS and words[start - 1] not in _NO_TOWNS:
        start -= 1
    if start > 1 and words[start - 1] in bank.TOWN_STARTS:
        start -= 1
    if start == 1 and (words[0] in _ARTICLES or words[0] in _BUSINESS_WORDS or len(words[0]) < 2):
        return region, region
    return start, region


def _without_last_words(tokens: list[Token], end: int, from_bank: bool) -> int:
    dropped = _DROPPED_FROM_BANK_TEXT if from_bank else _LEGAL
    while end > 1:
        kind, words = tokens[end - 1]
        if words and (kind is not Kind.WORD or "".join(words) not in dropped):
            if not (words == ("and",) or (from_bank and words == ("web",) and end < len(tokens))):
                break
        # "The Paint Company" is not "Paint Ltd": without its last word it is no name.
        remainder = [word for _, more in tokens[: end - 1] for word in more if word != "the"]
        if words and not (remainder[1:] or (remainder and remainder[0] not in TRADES)):
            break
        end -= 1
    return end
