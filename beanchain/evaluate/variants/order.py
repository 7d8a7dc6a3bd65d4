"""The same things in another order."""

import re
from dataclasses import replace
from itertools import groupby
from random import Random

from beanchain.evaluate.variants.books import ACCOUNT, Books
from beanchain.evaluate.variants.change import Change, of_question
from beanchain.evaluate.variants.sheet import Sheet
from beanchain.evaluate.variants.words import MONTH

_STATEFUL = re.compile(r"^((?:push|pop)(?:tag|meta)|option|plugin|include)\b.*\n", re.MULTILINE)
_POSTING = re.compile(rf"(?=^[ \t]+(?:[*!][ \t]+)?{ACCOUNT})", re.MULTILINE)
_TRANSACTION = re.compile(r"^\d\S+[ \t]+(?:txn|\S)[ \t].*\n(?:[ \t]+\S.*\n)+", re.MULTILINE)
_INCLUDE = re.compile(r"^include\b.*", re.MULTILINE)

_NAMED = rf"(?:(?:{MONTH}|Q[1-4]|H[12])(?: \d{{4}})?|(?:19|20)\d\d)"
_TIME = (
    rf"(?:(?:in|during|for|since) {_NAMED}|(?:so far )?this (?:month|quarter|year)|year to date"
    r"|(?:(?:in|for|over) the )?(?:last|past) (?:\w+ )?(?:day|week|month|quarter|year)s?)"
)
_EXCLUSION = r"(?:excluding|excl\.|not counting|leaving out|other than|w/o) [^,.?]+"
_ANY_TIME = re.compile(rf"\b(?:{_NAMED}|today|now|(?:last|this|past) \w+)\b", re.IGNORECASE)
# In a sentence with a clause inside it, a phrase that moves could attach to the other verb.
_NESTED = re.compile(
    r"\b(?:that|than|when|whichever|vs|against|with the|the \w+ (?:we|I))\b|[.?!:;] \w",
    re.IGNORECASE,
)


def entries(books: Books, chance: Random) -> Change:
    """Whole days are shuffled, since the order within a day decides lots and `the last one`."""

    def shuffled(text: str) -> str:
        start, pieces = 0, []
        for line in _STATEFUL.finditer(text):
            pieces += [_days_shuffled(text[start : line.start()], chance), line[0]]
            start = line.end()
        return "".join([*pieces, _days_shuffled(text[start:], chance)])

    return Change(books.edited(lambda text: shuffled(_ended(text))), may_unbalance=True)


def _days_shuffled(text: str, chance: Random) -> str:
    lead, *found = re.split(r"(?m)^(?=\d{4}[-/])", text)
    found.sort(key=_day)
    days = ["".join(day) for _, day in groupby(found, _day)]
    return lead + "".join(chance.sample(days, len(days)))


def _day(entry: str) -> str:
    return entry[:10]


def postings(books: Books, chance: Random) -> Change:
    def rotated(transaction: re.Match[str]) -> str:
        head, *legs = _POSTING.split(transaction[0])
        cut = chance.randrange(1, len(legs)) if len(legs) > 1 else 0
        return "".join([head, *legs[cut:], *legs[:cut]])

    texts = books.edited(lambda text: _TRANSACTION.sub(rotated, _ended(text)))
    return Change(texts, may_unbalance=True)


def includes(books: Books, chance: Random) -> Change:
    def backwards(text: str) -> str:
        lines = _INCLUDE.findall(text)
        return _INCLUDE.sub(lambda _: lines.pop(), text)

    return Change(books.edited(backwards))


def columns(books: Books, chance: Random) -> Change:
    def sheet(old: Sheet, chance: Random) -> Sheet:
        order = chance.sample(range(len(old.heading)), len(old.heading))
        heading, *lines = (tuple(row[i] for i in order) for row in (old.heading, *old.lines))
        return replace(old, heading=heading, lines=tuple(lines))

    return Change(sheet=sheet)


def rows(books: Books, chance: Random) -> Change:
    def sheet(old: Sheet, chance: Random) -> Sheet:
        shuffled = tuple(chance.sample(old.lines, len(old.lines)))
        return replace(old, lines=chance.choice([old.lines[::-1], shuffled]))

    return Change(sheet=sheet)


def clauses(books: Books, chance: Random) -> Change:
    return of_question(_clause_moved)


def _clause_moved(question: str, chance: Random) -> str | None:
    """A closing period or exclusion goes to the front, and an opening period to the end."""
    if _NESTED.search(question) or len(_ANY_TIME.findall(question)) > 1:
        return None
    if found := re.fullmatch(rf"({_TIME}),? (.+?)([.?]?)", question, re.IGNORECASE):
        return f"{found[2]} {found[1][0].lower()}{found[1][1:]}{found[3]}"
    closing = rf"(.+?),? ({_TIME}|{_EXCLUSION})([.?]?)"
    found = re.fullmatch(closing, question, re.IGNORECASE)
    if not found or re.search(r"\b(?:of|the|for|in|over|to|from|at|since)$", found[1]):
        return None
    return f"{found[2]}, {found[1]}{found[3]}"


def _ended(text: str) -> str:
    return text if text.endswith("\n") else text + "\n"
