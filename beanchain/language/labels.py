"""Names that only their neighbours reveal: a key's value, a reference, words in narrations."""

from collections.abc import Iterator
from dataclasses import replace as changed
from typing import TYPE_CHECKING

from msgspec.structs import replace

from beanchain.books.vocabulary import names
from beanchain.books.words import is_unspaced
from beanchain.language.chart import Item
from beanchain.language.linking.evidence import footprint
from beanchain.language.linking.link import Fit, Link
from beanchain.language.senses import (
    Ask,
    Back,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Prep,
    Row,
    Since,
    Stat,
    Verb,
)
from beanchain.language.terms import NOUNS, Kind
from beanchain.query.tree import OneOf

if TYPE_CHECKING:
    from beanchain.language.spans import Spans

_OFTEN = 3
_NARRATION_COST = 4
_NARRATION_BESIDE_A_WORD = 7
_LONGEST = 3
_IN_MANY_NAMES = (Verb.REFUNDS, Verb.OUTFLOW, Verb.INFLOW)
_NEVER_IN_A_NAME: tuple[Kind, ...] = (
    Prep, Join, Ask, *NOUNS, Extreme, Stat, Verb.PAID, Verb.SPENT, Verb.EARNED, Back, Since,
    Cue.DENIAL,
)  # fmt: skip
_BETWEEN_KEY_AND_VALUE = ("series", "numero", "mark.pause", "bound.=", "aux")


def in_narrations(found: list[Item], spans: "Spans") -> Iterator[Item]:
    """The last resort for words that name nothing well: the transactions' own narrations."""
    best = {(s.start, s.end): s for s in found if s.category == "name"}
    settled = {
        index
        for span in found
        if span.category not in ("name", "label", "key") or _fit(span) > Fit.PART
        if span.category != "alone"
        for index in range(span.start, span.end)
    }
    for first, token in enumerate(spans.tokens):
        soft = _may_name_a_purchase(first, found)
        if (first in settled and not soft) or token.kind not in ("word", "picture"):
            continue
        named = best.get((first, first + 1))
        if not named and not soft and len(token.words) == 1:
            if shortened := spans.linker.accounts.cut_short(token.words[0]):
                yield spans.name(first, first + 1, shortened, _NARRATION_COST)
                continue
        if not (link := _in_text(first, spans)):
            continue
        links = (*(named.terms[0].links if named else ()), link, *_pets(first, spans))
        if soft:
            yield spans.name(first, first + 1, links, _NARRATION_BESIDE_A_WORD)
            continue
        span = spans.name(first, first + 1, links, _NARRATION_COST)
        if named:
            found[found.index(named)] = span._replace(cost=named.cost)
        else:
            yield span
        yield from _widened(first, link, spans)


def _fit(span: Item) -> Fit:
    return max((link.fit for link in span.terms[0].links), default=Fit.MENTION)


def _may_name_a_purchase(index: int, found: list[Item]) -> bool:
    """ "Tickets" are transactions of a name, or else the name themselves."""
    here = (span.terms[0] for span in found if span[:3] == ("row", index, index + 1))
    return any(Hint.SPECIFIC in term.hints or term.is_a(Row.OCCASION) for term in here)


def _in_text(index: int, spans: "Spans") -> Link | None:
    token, linker = spans.tokens[index], spans.linker
    if is_unspaced(token.text):
        return linker.narration(token.text, "payee or narration")
    link = linker.narration(token.text) if len(token.text) > 2 or token.text.istitle() else None
    owned = index > 0 and names().listed("openers", *spans.tokens[index - 1].words)
    if link and owned and names().listed("possessions", *token.words):  # "the boat" is no boat trip
        return link if footprint([link.filter], ("expenses",), linker).postings >= _OFTEN else None
    return link


def _widened(index: int, alone: Link, spans: "Spans") -> Iterator[Item]:
    """With each neighbour that narrations have beside the word: "boat hire", not "boat"."""
    for first in range(max(index - _LONGEST + 1, 0), index + 1):
        for last in spans.ends(first)[1:_LONGEST]:
            edges = [e for i in (first, last - 1) for e in spans.entries(i, i + 1) if not e.soft]
            if last <= index or any(t.kind != "word" for t in spans.tokens[first:last]):
                continue
            if any(not entry.terms or entry.terms[0].is_a(*_NEVER_IN_A_NAME) for entry in edges):
                continue
            link = spans.linker.narration(spans.term(Cue.NAME, first, last).text)
            moves = all(entry.terms[0].is_a(*_IN_MANY_NAMES) for entry in edges)
            moves = moves and not _is_an_account(index, spans)
            if link and (moves or _always_together(alone, link, spans)):
                yield spans.name(first, last, [link], _NARRATION_COST + 1)


def _is_an_account(index: int, spans: "Spans") -> bool:
    """Then "pension contribution" is what went into that account."""
    return any(link.kind == "assets" for link in spans.linker.find(spans.words(index, index + 1)))


def _always_together(alone: Link, wider: Link, spans: "Spans") -> bool:
    """Whether a word of the grammar is a part of the thing's name here: "tyre change"."""
    return footprint([alone.filter], (), spans.linker) == footprint(
        [wider.filter], (), spans.linker
    )


def _pets(index: int, spans: "Spans") -> list[Link]:
    """A dog that narrations know of is not in every one of them: the pets' account is wider."""
    accounts = spans.linker.accounts
    animal = names().concepts(spans.tokens[index].words) & {"=dog", "=cat"}
    pets = accounts.of_concept("pets", "expenses") if animal else []
    return [accounts.link(name, Fit.MENTION) for name in pets]


def beside_their_sort(found: list[Item], spans: "Spans") -> Iterator[Item]:
    """ "Project Oak", "invoice 1042", and any words after "mentioning"."""
    for span in found:
        if span.category == "key":
            yield from _values(span, found, spans)
            follows = any(s.category == "tagged" and s.end == span.start for s in found)
            if follows and (marked := spans.linker.marked(span.terms[0].value, None)):
                yield spans.name(span.start, span.end, [marked])._replace(category="label")
        elif span.category in ("row.invoice", "row.bill", "noun.link"):
            yield from _references(span, found, spans)
        elif span.category.startswith("text.") and span.end < len(spans.tokens):
            yield from (_text(span.end, last, spans) for last in _text_ends(span.end, spans))
        elif span.category == "mark" and span.terms[0].is_a(Mark.BRACKET):
            yield from _glossed(span, found, spans)
        elif span.category == "in_text" and span.start:
            yield _text(span.start - 1, span.start, spans)
        elif span.category == "name" and span.terms[0].links[0].fit == Fit.SPELLED_OUT:
            if span.terms[0].links[0].sort == "tag":
                yield span._replace(category="label")
        elif span.category == "name" and spans.tokens[span.start].kind == "quoted":
            if tags := [link for link in span.terms[0].links if link.sort == "tag"]:
                yield spans.name(span.start, span.end, tags)._replace(category="label")


def _text_ends(first: int, spans: "Spans") -> list[int]:
    two = first + 2 in spans.ends(first) and not spans.entries(first + 1, first + 2)
    if two and spans.linker.narration(spans.term(Cue.TEXT, first, first + 2).text):
        return [first + 1, first + 2]
    return [first + 1]


def _text(first: int, last: int, spans: "Spans") -> Item:
    term = spans.term(Cue.TEXT, first, last)
    return spans.span("text", first, last, replace(term, text=term.text.strip("\"'")))


def _after(span: Item, found: list[Item]) -> list[int]:
    """Where a value may begin: just after its key, or after a word such as "number"."""
    between = (s for s in found if s.start == span.end and s.category in _BETWEEN_KEY_AND_VALUE)
    return list({span.end, *(s.end for s in between)})


def _values(key: Item, found: list[Item], spans: "Spans") -> Iterator[Item]:
    name, count = key.terms[0].value, len(spans.tokens)
    later = [(a, b) for a in _after(key, found) for b in range(a + 1, min(a + _LONGEST, count) + 1)]
    earlier = [(a, key.start) for a in range(max(key.start - _LONGEST, 0), key.start)]
    for first, last in (*later, *earlier):
        if spans.tokens[first].kind in ("stop", "pause") or spans.is_firm(first, first + 1):
            continue
        if spans.tokens[last - 1].kind in ("stop", "pause") or spans.is_firm(last - 1, last):
            continue
        if not spans.words(first, last):
            continue
        own = [
            changed(link, fit=Fit.SPELLED_OUT, exact=link.fit >= Fit.WHOLE)
            for link in spans.linker.find(spans.words(first, last))
            if isinstance(link.filter, OneOf) and link.filter.key == name
        ]
        text = spans.term(Noun.KEY, first, last).text.strip("\"'")
        if link := own[0] if len(own) == 1 else spans.linker.marked(name, text):
            yield spans.name(min(first, key.start), max(last, key.end), [link])


def _references(noun: Item, found: list[Item], spans: "Spans") -> Iterator[Item]:
    starts = _after(noun, found)
    for number in (s for s in found if s.category == "number" and s.start in starts):
        digits = number.terms[0].text
        if digits.isdecimal() and (link := spans.linker.link_named(digits, loosely=True)):
            yield spans.name(noun.end, number.end, [link], -1)


def _glossed(bracket: Item, found: list[Item], spans: "Spans") -> Iterator[Item]:
    """A word that the question itself spells out: "staff costs (wages plus pensions)"."""
    if not any(span.category == "name" and span.start == bracket.end for span in found):
        return
    measures = [s.start for s in found if s.category == "measure" and s.end == bracket.start]
    end = min([bracket.start, *measures])
    if end and not any(span.start < end <= span.end for span in found):
        term = spans.term(Cue.GLOSSED, end - 1, end)
        yield spans.span("Head", end - 1, end, term, cost=_NARRATION_COST)
