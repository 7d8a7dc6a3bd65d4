"""A question as a row of phrases, each with all that the vocabulary says it can mean."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from itertools import takewhile
from pathlib import Path

from beanchain.language.asides import set_aside
from beanchain.language.chart import Item
from beanchain.language.context import Context
from beanchain.language.cuts import Cut
from beanchain.language.linking.link import Fit
from beanchain.language.mentions import NEGATIONS
from beanchain.language.senses import Cue, Mark, Noun
from beanchain.language.terms import Term
from beanchain.language.tokens import tidy

_BEFORE_THE_NOUN = ("number", "verb", "the", "distinct", "prep.of")


@dataclass(frozen=True, eq=False)
class Phrase:
    text: str
    start: int
    end: int
    meanings: tuple[Item, ...]  # the likeliest first; none for an unknown word

    @property
    def category(self) -> str:
        return self.meanings[0].category if self.meanings else ""

    @property
    def terms(self) -> list[Term]:
        return [term for meaning in self.meanings for term in meaning.terms]

    @property
    def negates(self) -> bool:
        return self.category.partition(".")[0] in NEGATIONS

    @property
    def ends_a_clause(self) -> bool:
        return any(term.is_a(Mark) for term in self.terms)

    @property
    def ends_a_sentence(self) -> bool:
        return any(term.is_a(Mark.STOP, Mark.QUESTION) for term in self.terms)

    @property
    def is_a_name(self) -> bool:
        return self.category in ("name", "label")

    @property
    def is_a_sure_name(self) -> bool:
        """As against a word that some narration or long name happens to hold."""
        links = (link for term in self.terms for link in term.links)
        return self.is_a_name and any(k.fit >= Fit.PART for k in links)

    def can_be(self, *categories: str) -> bool:
        return any(meaning.category in categories for meaning in self.meanings)


class Phrases(list[Phrase]):
    """It needs no parse. Raises `Declined` for a spelled-out name that the ledger lacks."""

    def __init__(self, question: str, context: Context) -> None:
        self.whole = tidy(question)
        cut = Cut(self.whole, context)
        self.is_english = _is_english(cut)
        if self.is_english:
            cut = _without_asides(cut, context)
        self.text = cut.text  # without small talk
        for start, end, best in cut.longest():
            same = [s for s in cut.spans if best and (s.start, s.end) == (best.start, best.end)]
            same.sort(key=lambda span: (span is not best, span.cost))
            meanings = tuple(span for span in same if span.category != "speaker")
            self.append(Phrase(cut.text[start:end], start, end, meanings))

    def having(self, *categories: str) -> list[Phrase]:
        return [phrase for phrase in self if phrase.can_be(*categories)]

    def before(self, phrase: Phrase) -> Iterator[Phrase]:
        """The nearest first."""
        return reversed(self[: self.index(phrase)])

    def after(self, phrase: Phrase) -> Iterator[Phrase]:
        return iter(self[self.index(phrase) + 1 :])

    def sentence_of(self, phrase: Phrase) -> list[Phrase]:
        earlier = takewhile(lambda p: not p.ends_a_sentence, self.before(phrase))
        later = takewhile(lambda p: not p.ends_a_sentence, self.after(phrase))
        return [*reversed(list(earlier)), phrase, *later]

    def beside(self, phrase: Phrase) -> tuple[Phrase | None, Phrase | None]:
        return next(self.before(phrase), None), next(self.after(phrase), None)

    def is_grouped(self, noun: Phrase, *after: str) -> bool:
        """Whether it follows a word of these categories: "by account", not "the bank account"."""
        if noun.category == "ly":
            return True
        between = [*_BEFORE_THE_NOUN, *(["name"] if any(t.plural for t in noun.terms) else [])]
        before = (p for p in self.before(noun) if p.can_be(*after) or not p.can_be(*between))
        nearest = next(before, None)
        return nearest is not None and nearest.can_be(*after)


def _is_english(cut: Cut) -> bool:
    """Whether the vocabulary has most of the words that are no names or numbers."""
    known = unknown = 0
    for start, end, span in cut.longest():
        words = re.findall(r"[^\W\d]{2,}|\bI\b", cut.text[start:end])
        if span is None:
            unknown += len(words)
        elif span.category not in ("name", "label", "key", "currency"):
            known += len(words)
    return known > unknown or not unknown


def _without_asides(cut: Cut, context: Context) -> Cut:
    """A remark with a name stays, since "it" may mean that."""
    text, asides = set_aside(cut)
    if asides and not any(aside.names for aside in asides):
        context.notes += (f'Set aside as small talk: "{aside.text}"' for aside in asides)
        return Cut(text, context)
    return cut


def needed_by(term: Term) -> list[str] | None:
    """Labels of parts, of which the query must have one. None if the table lacks the sense."""
    if term.is_a(Noun.KEY):
        return [f"by key {term.value}", f"per key {term.value}", f"any {term.value}"]
    if (needs := _looked_up("needs", term)) is not None:
        return needs
    if term.is_a(Cue.DAYS):
        return [f"weekday {term.value}"]
    return None if _looked_up("allows", term) is None else []


def allowed_by(term: Term) -> list[str]:
    """Labels of further parts that the word is a reason for."""
    return _looked_up("allows", term) or []


def is_among(label: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(label, pattern) for pattern in patterns)


def _looked_up(table: str, term: Term) -> list[str] | None:
    name = term.sense.name.lower()
    family = type(term.sense).__name__.lower()
    keys = (f"{name}.{term.value}", name) if term.is_a(Cue) else (f"{family}.{name}", family)
    found = next((_senses()[table][key] for key in keys if key in _senses()[table]), None)
    return None if found is None else [label for label in found.split(", ") if label]


@cache
def _senses() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("senses.toml").read_text("utf-8"))
