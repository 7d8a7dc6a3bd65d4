"""The town and region that card terminals write after a shop's name."""

from beanchain.books.merchants import bank_words as bank
from beanchain.books.merchants.common_words import DIVISIONS, OUTLETS, TRADES
from beanchain.books.merchants.tokens import STAR, Token

ALL_REGIONS = bank.REGIONS | bank.DOUBTFUL_REGIONS
_NO_TOWNS = (
    TRADES | DIVISIONS | (OUTLETS - bank.TOWN_ENDS) | bank.LEGAL_FORMS | bank.SHORT_LEGAL_FORMS
)
_NO_NAMES = TRADES | bank.TITLES | bank.TOWN_STARTS | {"the"}


def town_span(
    pieces: list[str], tokens: list[Token], end: int, is_bank_line: bool
) -> tuple[int, int] | None:
    """Where the town starts and ends, if a region's code stands just before `end`."""
    region = end - 1
    if pieces[region].lower() in bank.COUNTRIES and pieces[region - 1].lower() in ALL_REGIONS:
        region, is_bank_line = region - 1, True
    code = pieces[region].lower()
    if region == end - 1 and _is_no_region(code, is_last=end == len(tokens)):
        return None
    if code not in bank.REGIONS and not (is_bank_line and code in bank.DOUBTFUL_REGIONS):
        return None
    if region < 2 or not pieces[region].isupper() or not (is_bank_line or pieces[0].isupper()):
        return None
    words = ["".join(words) for _, words in tokens[:region]]
    if words[-1] == "of":
        return None
    if words[-1] in _NO_TOWNS or words[-2] in ("of", "and") or tokens[region - 2][0] is STAR:
        return None if code in bank.DOUBTFUL_REGIONS else (region, region)
    start = region - 1
    if start > 1 and words[start] in bank.TOWN_ENDS and words[start - 1] not in _NO_TOWNS:
        start -= 1
    if start > 1 and words[start - 1] in bank.TOWN_STARTS:
        start -= 1
    if start == 1 and (words[0] in _NO_NAMES or len(words[0]) < 2):
        return region, region
    return start, region


def _is_no_region(code: str, is_last: bool) -> bool:
    """Whether it is more likely a legal form, or the "ON" before a date."""
    return code in ("sa", "ab") or code == ("co" if is_last else "on")


def without_own_town(name: list[str], town: tuple[str, ...]) -> list[str]:
    """Chains name a branch after its town, which the bank then writes once more."""
    if len(name) > 1 and name[-1] in town and name[-1] not in _NO_TOWNS:
        kept = name[:-1]
        if kept[-1] != "of" and not _NO_NAMES.issuperset(kept):
            return kept
    return name
