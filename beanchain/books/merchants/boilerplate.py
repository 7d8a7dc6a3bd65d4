"""A bank's own openings, which no list has, found by how many unrelated names follow them."""

import re
from collections import defaultdict
from collections.abc import Mapping

from beanchain.books.merchants.names import NOTHING, telling
from beanchain.books.merchants.reading import Reading, read
from beanchain.books.merchants.tokens import Words

_FEWEST_NAMES = 3


def reread_after_openings(
    readings: Mapping[str, Reading], accounts: Mapping[str, frozenset[str]]
) -> dict[str, Reading]:
    """New readings for lines like "KAUF 12.03 ACME", whose first word was taken for the name."""
    lines_by_start: dict[Words, list[str]] = defaultdict(list)
    for text, reading in readings.items():
        # A short number or one after "#" is a shop's, and what follows it is a town.
        if reading.rest and not re.match(r"#|\d{1,5} |\* ", reading.rest):
            lines_by_start[reading.words].append(text)
    if not lines_by_start:
        return {}
    known = {each.words for each in readings.values() if not each.rest}
    reread = {}
    for start, lines in lines_by_start.items():
        if len(lines) > 1 and start not in known:
            after = {
                line: read(readings[line].rest)
                for line in lines
                if _has_more_than_town(readings[line])
            }
            after = {line: each for line, each in after.items() if each.words}
            dated = all(re.match(r"\d\d?[-./]\d\d\b", readings[line].rest) for line in lines)
            if _are_unrelated(after, accounts, known, dated):
                for line, each in after.items():
                    reread[line] = each._replace(from_bank=True, trimmed=True)
    return reread


def _has_more_than_town(reading: Reading) -> bool:
    return len(reading.town) > 1 or not reading.by_card


def _are_unrelated(
    after: Mapping[str, Reading],
    accounts: Mapping[str, frozenset[str]],
    known: set[Words],
    dated: bool,
) -> bool:
    used: dict[Words, frozenset[str]] = defaultdict(frozenset)
    for line, reading in after.items():
        used[reading.words] |= telling(accounts.get(line, NOTHING))
    if len(known.intersection(used)) > 1:
        return True
    if len(used) > 1 and dated:
        # The branches of one chain would all be in one account.
        return not frozenset.intersection(*used.values())
    own_accounts = {each for each in used.values() if len(each) == 1}
    return len(own_accounts) >= _FEWEST_NAMES
