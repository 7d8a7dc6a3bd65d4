"""A whole sentence of small talk is set aside, and the answer quotes it. One in doubt is kept."""

import re
from itertools import pairwise
from typing import NamedTuple

from beanchain.books.vocabulary import names
from beanchain.books.words import Words, stems
from beanchain.language.cuts import Cut
from beanchain.language.en import wordings
from beanchain.language.en.periods import THE_PRESENT
from beanchain.language.en.spelling import CLAUSE_BOUNDARY, CONTRACTED_REMARK, DEFINITE
from beanchain.language.linking.link import Fit
from beanchain.language.senses import (
    Ask,
    Back,
    Beyond,
    Cue,
    Extreme,
    Hint,
    Noun,
    Prep,
    Since,
    Stat,
    State,
    Verb,
)
from beanchain.language.terms import NOUNS, Kind, Term, among

_SUBSTANCE: tuple[Kind, ...] = (Verb, Cue.NAME, Stat, Extreme, Cue.PERIOD)
_ASKS: tuple[Kind, ...] = (Ask.AMOUNT, Ask.WHICH, Stat.COUNT, Cue.CLAIM)
_BINDING = {
    "not", "without", "plain_not", "denial", "no", "left_out", "number", "period", "currency",
    "bound", "tagged", "including", "leave",
}  # fmt: skip
_STANDS_ALONE: tuple[Kind, ...] = (
    Cue.PERIOD, Extreme, *NOUNS, State, Verb.NET_WORTH, Verb.OWED, Verb.RECEIVABLE,
)  # fmt: skip
_POINTING = (Back.THERE, Back.ELSEWHERE, Back.REST)


class Stretch(NamedTuple):
    """A clause, by its longest spans."""

    text: str
    terms: list[Term]
    categories: list[str]
    unknown: int  # how many of its words nothing explains


class Aside(NamedTuple):
    text: str
    names: list[Term]  # what "there" or "it" in the question may point at


def set_aside(cut: Cut) -> tuple[str, list[Aside]]:
    """The text without its small talk."""
    text, clauses = cut.text, _clauses(cut)
    if len(clauses) < 2:
        return text, []
    remarks = [clause for clause in clauses if _is_remark(clause)]
    question = [term for clause in clauses if clause not in remarks for term in clause.terms]
    if not among(question, *_SUBSTANCE):
        return text, []
    spare = [clause for clause in remarks if _can_go(clause, question)]
    kept = "".join(clause.text for clause in clauses if clause not in spare).strip(" ,:;-")
    return kept, [Aside(c.text.strip(" ,:;-()"), _antecedents(c, question)) for c in spare]


def _clauses(cut: Cut) -> list[Stretch]:
    text, longest = cut.text, cut.longest()
    cuts = {0, len(text), *(match.end() for match in re.finditer(CLAUSE_BOUNDARY, text))}
    cuts -= {at for at in cuts for first, last, _ in longest if first < at < last}
    clauses = []
    for start, end in pairwise(sorted(cuts)):
        own = [span for first, _, span in longest if start <= first < end]
        terms = [term for span in own if span for term in span.terms]
        categories = [span.category for span in own if span]
        clauses.append(Stretch(text[start:end], terms, categories, own.count(None)))
    return clauses


def _words(text: str) -> Words:
    words = stems(text)
    while words and names().listed("conjunctions", words[0]):
        words = words[1:]
    return words


def _is_only_mentioned(term: Term) -> bool:
    return term.is_a(Cue.NAME) and all(link.fit <= Fit.FRAGMENT for link in term.links)


def _names(terms: list[Term]) -> list[Term]:
    return [term for term in among(terms, Cue.NAME) if not _is_only_mentioned(term)]


def _antecedents(clause: Stretch, question: list[Term]) -> list[Term]:
    """A thing that only narrations know is one too, after "the", if the question names nothing."""
    if (named := _names(clause.terms)) or among(question, Cue.NAME):
        return named
    things = among(clause.terms, Cue.NAME) if among(question, Back.THING) else []
    return [thing for thing in things if re.search(DEFINITE + re.escape(thing.text), clause.text)]


def _is_remark(clause: Stretch) -> bool:
    """Whether a clause is a statement of its own, and no part of the question."""
    known, words, terms, text = names(), _words(clause.text), clause.terms, clause.text.rstrip()
    if "hearsay" in clause.categories and clause.unknown > 1:
        return True
    asks = among(terms, *_ASKS) or (among(terms, Ask.WHAT) and among(terms, Verb))
    content = clause.unknown or [t for t in terms if t.is_a(*_SUBSTANCE, Beyond, *NOUNS)]
    if len(words) < 2 or not content or asks:
        return False
    stated = bool(among(terms[:1], Cue.INVERTED)) and text.endswith(".")  # "Had a long day."
    if (
        among(terms[:1], Ask, Cue.INVERTED, Stat, Prep)
        and not stated
        and stems(text)[:1] == terms[0].words[:1]
    ):
        return False
    subject = any(known.listed("subjects", word) for word in words[:4])
    finite = any(known.listed("finite", word) for word in words[1:])
    foreign = clause.unknown or among(terms, Beyond) or any(map(_is_only_mentioned, terms))
    told = (
        text.endswith((".", "!", ",") if "whole" in clause.categories else (".", "!"))
        and (subject or finite)
        and "request" not in clause.categories
    )
    if not foreign and not told and among(terms, Verb, Stat, Extreme, Ask, *NOUNS):
        return False
    doing = words[0].endswith("ing") and len(words) > 2
    sentence = len(words) > 2 and text.endswith((".", "!", ":")) and clause.unknown > 1
    opens = known.listed("openers", words[0]) and text.endswith((".", "!"))
    contracted = re.match(CONTRACTED_REMARK, text) is not None
    return contracted or subject or finite or doing or sentence or opens or stated


def _can_go(clause: Stretch, question: list[Term]) -> bool:
    """Whether nothing in a remark could change the question, unless the question points at it."""
    known, words, terms = names(), _words(clause.text), clause.terms
    now = all(re.match(THE_PRESENT, term.value, re.I) for term in among(terms, Cue.PERIOD))
    binding = _BINDING - {"period"} if now and among(question, Cue.PERIOD) else _BINDING
    families = {category.partition(".")[0] for category in clause.categories}
    if (
        binding & families
        or among(terms, Back.ELSEWHERE, Back.REST)
        or "n't" in clause.text.lower()
    ):
        return False
    if (
        among(terms[:1], Since)
        or among(terms, Stat.LIST, Stat.BREAKDOWN, Stat.SHARE)
        or among(terms[1:], Cue.ONLY)
    ):
        return False
    if len(among(terms, Extreme, *NOUNS, Verb, Stat)) > 2:  # more of a question than a remark
        return False
    if any(known.listed("narrowing", word) for word in words):
        return False
    adds = words[0] in ("it", "they", "that", "those")
    adds = adds or any(known.listed("wanting", word) for word in words)
    follows = bool(terms) and terms[0].start > question[0].start
    if follows and adds:
        return False
    named, asked = _antecedents(clause, question), among(question, Cue.NAME)
    points = among(question, *_POINTING) or (not asked and among(question, Back.THING))
    if named and points and not follows:
        return True
    if any(_is_proper(name, clause) for name in named) or (
        among(terms, Extreme) and among(terms, *NOUNS)
    ):
        return False
    objects = [b for a, b in pairwise(question) if a.is_a(Cue.NAME, Prep) and b.says(wordings.IT)]
    if objects and (clause.unknown or among(terms, Cue.NAME)):
        return False  # "That van is dear. What went on fixing it?"
    # The question must stand without it: "The boat is dear. What did it cost?" does not.
    refers = [
        t
        for t in among(question, Back.THING)
        if not t.says(wordings.THIS) or Hint.PERSON in t.hints
    ]
    return bool(asked or (not named and not refers and among(question, *_STANDS_ALONE)))


def _is_proper(name: Term, clause: Stretch) -> bool:
    """A name that only this ledger has, as against an everyday word such as "bank"."""
    marked = name.text[0].isupper() and not clause.text.lstrip().startswith(name.text)
    fits = any(link.fit >= Fit.SYNONYM for link in name.links)
    return not name.concepts and (marked or fits)


def doubtful_remark(cut: Cut) -> str | None:
    """A statement before the question that names something. It may narrow the question, or not."""
    clauses = _clauses(cut)
    if any(t.value == "limit" for clause in clauses for t in among(clause.terms, Cue.TOPIC)):
        return None  # the remark states it
    leans = any(among(clause.terms, Cue.CLAIM, Cue.INVERTED, Back) for clause in clauses)
    for clause, later in pairwise(clauses):
        ended = clause.text.rstrip().endswith(".")
        stated = ended and not leans and _is_remark(clause)
        whole = among(later.terms, Cue.INVERTED, *_ASKS) and among(later.terms, Verb)
        if ended and whole and among(clause.terms, Cue.TOPIC) and _names(later.terms):
            return clause.text.strip()  # "We cancelled it. Has Acme charged us since?"
        if stated and among(later.terms, *_ASKS, Ask.WHAT) and among(later.terms, Verb):
            if among(clause.terms, Cue.NAME, Noun) and not among(clause.terms, Ask, Extreme):
                return clause.text.strip()
    return None
