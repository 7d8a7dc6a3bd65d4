"""Words whose job depends on where in the sentence they stand."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from beanchain.language.chart import SPAN_COST, Item
from beanchain.language.lexicon import english
from beanchain.language.senses import Back, Beyond, Cue, Verb

if TYPE_CHECKING:
    from beanchain.language.spans import Spans

_BEFORE_A_CLAUSE = {"mark", "courtesy", "request", "stance", "join", "likewise", "claim"}
_AFTER_A_CLAUSE = {"mark", "courtesy", "stance"}
_BEFORE_A_RELATIVE = {"name", "noun", "row", "unit", "key", "measure", "period", "blank", "any",
                      "all", "everything"}  # fmt: skip
_AFTER_A_COMMAND = {"the", "a", "we", "ask", "all", "claim"}
_BEFORE_MONEY = {"ask.amount", "extreme", "compare", "name", "the"}
_BEFORE_A_CHANGE = {
    "name",
    "measure",
    "noun",
    "row",
    "period",
    "aux",
    "we",
    "back",
    "stance",
    "mark",
}
_MARKING = {"aux", "denial", "verb", "bank", "state"}
_LONGEST_SPEAKER = 2


def placed(found: list[Item], spans: "Spans") -> list[Item]:
    """Without the spans that cannot stand where they do, and with those that their place makes."""
    opens = _openings(found, _BEFORE_A_CLAUSE, also_after="we")
    closes = {len(spans.tokens)}
    for span in sorted(found, key=lambda span: -span.start):
        if span.category == "mark" or (span.category in _AFTER_A_CLAUSE and span.end in closes):
            closes.add(span.start)
    after_a_noun = {span.end for span in found if span.category in _BEFORE_A_RELATIVE} - opens
    after_a_noun |= {s.end for s in found if s.category == "prep" and s.start in after_a_noun}
    things = {span.start for span in found if span.category in ("measure", "name", "ly")}
    objects = {span.start for span in found if span.category in _AFTER_A_COMMAND}
    objects |= {s.start for s in found if s.category == "stat.total" and s.end in things}

    modified = {span.end for span in found if span.category in _BEFORE_MONEY}
    subjects = {span.end for span in found if span.category in _BEFORE_A_CHANGE}
    blanks = {span.start for span in found if span.category == "blank"}
    after_a_thing = {s.end for s in found if s.category in ("name", "noun", "row", "key")} - opens
    that_as_a_relative = {span[1:3] for span in found if span.category == "relative"}
    joints = {span.start for span in found if span.category in ("join", "versus")}
    years = {span[1:3] for span in found if span.category == "period"}
    bounded = {s.end for s in found if s.category in ("bound", "than", "exactly", "currency")}
    currencies = {span.start for span in found if span.category in ("currency", "series")}
    orders = _openings(
        [s for s in found if s.category != "join"], {"courtesy", "stance", "request"}
    )
    relatives = {span[1:3] for span in found if span.category == "relative_word"}
    # Before "the total", "state" is a command and no name.
    commands = {
        span[1:3]
        for span in found
        if span.category == "request" and span.start in opens and span.end in objects
    }

    def may_stand(span: Item) -> bool:
        family = span.category.partition(".")[0]
        sense = span.terms[0].sense if span.terms else None
        if family in ("courtesy", "request", "likewise"):
            return span.start in opens or span.end in closes
        if sense is Beyond.EDIT:
            return span.start in orders
        if family == "number" and span[1:3] in years:  # unless it is plainly an amount
            return span.start in bounded or span.end in currencies
        if family == "relative_word":
            return span.start in after_a_noun
        if family == "relative":
            return span.start not in opens
        if sense is Back.THING and span.start in after_a_thing:  # "the shop that …"
            return span[1:3] not in that_as_a_relative
        if family == "ask" and span.start in after_a_noun:
            return span[1:3] not in relatives
        if sense is Verb.INFLOW and span.start in modified:  # "the most money in May"
            return span.start not in blanks or span.end in joints
        if family == "change" and spans.has(span.start, span.end, "particle"):
            return span.start in subjects  # "is fuel up", and not "what did we put up"
        return not (family in ("name", "key") and span[1:3] in commands)

    kept = [
        span._replace(cost=SPAN_COST)
        if span.category == "request" and span[1:3] in commands
        else span
        for span in found
        if may_stand(span)
    ]
    made = list(_made(kept, spans))
    inverted = {span[1:3] for span in made if span.category == "inverted"}
    return [*(s for s in kept if s[1:3] not in inverted or s.category not in _MARKING), *made]


def _openings(found: list[Item], categories: set[str], also_after: str = "") -> set[int]:
    """Where a clause can begin: first, after a mark, or after words that only lead up to it."""
    opens = {0}
    for span in sorted(found, key=lambda span: span.start):
        leads = span.category in categories or span.category == also_after
        if leads and (span.start in opens or span.category in ("mark", "join")):
            opens.add(span.end)
    return opens


def _made(found: list[Item], spans: "Spans") -> Iterator[Item]:
    opens = _openings([s for s in found if s.category != "join"], {"mark", "courtesy", "stance"})
    opens |= {span.end for span in found if span.category == "join" and span.start in opens}
    names = {span.start for span in found if span.category == "name" and span.cost < 14}
    subjects = {span.start for span in found if span.category in ("we", "the")}
    for index, token in enumerate(spans.tokens):
        word = "".join(token.words) if "'" in token.text else token.text.lower()
        if index in opens and english().listed("inverting", word):
            yield from _marked(found, index, Cue.INVERTED, spans)
        elif english().listed("habitual", word) and index + 1 in subjects:
            yield from _marked(found, index, Cue.HABIT, spans)
    for span in found:
        if span.category == "prep" and span.end not in names:
            yield span._replace(category="stranded")
        elif span.category == "hearsay":
            for first in range(max(span.start - _LONGEST_SPEAKER, 0), span.start):
                if all(token.kind == "word" for token in spans.tokens[first : span.start]):
                    yield spans.span(
                        "speaker", first, span.start, cost=9 * (span.start - first - 1)
                    )


def _marked(found: list[Item], index: int, cue: Cue, spans: "Spans") -> Iterator[Item]:
    """The auxiliary that stands here tells the mood of its clause, whatever phrase it begins."""
    term = spans.term(cue, index, index + 1)
    for span in found:
        if span.start == index and span.category in _MARKING:
            yield Item(cue.name.lower(), index, span.end, (term, *span.terms), span.cost - 6)
