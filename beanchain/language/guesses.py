"""Readings that skip a word, or take a far-fetched parse. They are offered, and never answered."""

from collections.abc import Iterator
from itertools import islice

from beanchain.errors import Declined
from beanchain.language.chart import PHRASE, SPAN_COST, Cover, Item
from beanchain.language.context import Ambiguous, Choices
from beanchain.language.cuts import Cut
from beanchain.language.reader import Reader
from beanchain.query.tree import Question, Verdict

_SKIPPING = 3 * SPAN_COST
_MOST_SKIPPED = 2
_MOST_PARSES = 12
_MOST_MEANINGS = 6
# Without one of these, the question is another one, and an offer would only be noise.
_NEVER_SKIPPED = {"name", "period", "not", "plain_not", "denial", "no", "without", "left_out"}


def guesses(reader: Reader) -> Iterator[Question]:
    """Best first."""
    try:
        parses = reader.parses(_skips(reader.cut))
    except Declined:
        return
    limit = len(reader.cut.longest()) * (SPAN_COST + 2) + _MOST_SKIPPED * _SKIPPING
    for parse in islice((parse for parse in parses if parse.cost <= limit), _MOST_PARSES):
        found = islice(_in_each_meaning(reader, parse, {}), _MOST_MEANINGS)
        # With a word skipped, any yes-or-no question would become "is there any?".
        yield from (q for q in found if not isinstance(q, Verdict) or q.tests or q.is_one_of)


def meanings(reader: Reader, ambiguity: Ambiguous) -> Iterator[Question]:
    """The question in each meaning of an ambiguous name."""
    for index in range(min(len(ambiguity.options), _MOST_MEANINGS)):
        chosen = {ambiguity.key: index}
        try:
            yield from (reading.question for reading in reader.readings(chosen))
        except Ambiguous:
            yield from islice(_in_each_meaning(reader, reader.parses()[0], chosen), 1)
        except Declined:
            continue


def _skips(cut: Cut) -> list[Item]:
    kept = {
        index
        for span in cut.spans
        if span.category in _NEVER_SKIPPED and span.cost <= SPAN_COST + 1
        for index in range(span.start, span.end)
    }
    skipped = [index for index in range(len(cut.tokens)) if index not in kept]
    return [
        Item(category, index, index + 1, (), _SKIPPING)
        for index in skipped
        for category in (PHRASE, "Modifier")
    ]


def _in_each_meaning(reader: Reader, parse: Cover, chosen: Choices) -> Iterator[Question]:
    try:
        yield reader.read(parse, chosen).question
    except Ambiguous as ambiguity:
        for index in range(min(len(ambiguity.options), _MOST_MEANINGS)):
            yield from _in_each_meaning(reader, parse, chosen | {ambiguity.key: index})
    except Declined:
        return
