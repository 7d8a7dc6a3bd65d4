"""What a run of words says, and the proof that a reading used all of it."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import replace

from beanchain.books.vocabulary import names
from beanchain.books.words import Words
from beanchain.errors import Declined
from beanchain.language.en.spelling import POSSESSIVE
from beanchain.language.linking.link import Link
from beanchain.language.senses import Cue, Hint, Noun, Prep, Role, Row, Sense, Unit
from beanchain.query.tree import Filter

Kind = Sense | type[Sense]  # a sense, or a whole family of them
NOUNS: tuple[Kind, ...] = (Noun, Row, Unit)
HEADS: tuple[Kind, ...] = (*NOUNS, Cue.NAME)


class Unread(Declined):
    """The wording is beyond this reader. A model might still read it."""


class Unfit(Unread):
    """One way to read the words makes no sense. Another may."""


class Term(Struct, frozen=True):
    """One sense, with the words that said it and the place that the grammar gave it."""

    sense: Sense
    text: str = ""
    start: int = 0
    words: Words = ()
    value: str = ""  # a period's words, a currency's code, a key of metadata or an operator
    number: Decimal | None = None
    currency: str | None = None  # of a number
    links: tuple[Link, ...] = ()
    hints: tuple[Hint, ...] = ()
    plural: bool = False
    verbal: bool = False  # a verb, and no noun
    definite: bool = False  # it follows "the" or "our"
    prep: Prep | None = None  # the preposition that governs it
    role: Role | None = None
    phrase: int = 0  # the same for all the terms of one phrase
    inner: tuple["Term", ...] = ()
    filter: Filter | None = None

    def __hash__(self) -> int:
        return hash((self.sense, self.start, self.text, self.prep, self.role))

    def is_a(self, *kinds: Kind) -> bool:
        return self.sense in kinds or type(self.sense) in kinds

    def says(self, wording: str) -> bool:
        """`wording` is a pattern of en/wordings.py."""
        return re.fullmatch(wording, " ".join(self.words)) is not None

    @property
    def concepts(self) -> frozenset[str]:
        """What its words are about, as books/names.toml has it."""
        return names().concepts(self.words)

    def is_about(self, concept: str) -> bool:
        return f"={concept}" in self.concepts

    @property
    def is_possessive(self) -> bool:
        return self.text.lower().endswith(POSSESSIVE)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def touches(self, later: "Term") -> bool:
        """Whether no word stands between the two."""
        return 0 <= later.start - self.end <= 1

    def linked(self, links: Iterable[Link]) -> "Term":
        return replace(self, links=tuple(links))

    def meaning(self, sense: Sense, value: str = "") -> "Term":
        """The same words in another sense."""
        return Term(sense, self.text, self.start, self.words, value, phrase=self.phrase)


Terms = tuple[Term, ...]


def among(terms: Iterable[Term], *kinds: Kind) -> list[Term]:
    return [term for term in terms if term.sense in kinds or type(term.sense) in kinds]


def without(terms: Iterable[Term], gone: Iterable[Term | None]) -> list[Term]:
    gone = set(gone)
    return [term for term in terms if term not in gone]


def unfit(*terms: Term) -> NoReturn:
    quoted = " or ".join(f'"{text}"' for text in dict.fromkeys(t.text for t in terms if t.text))
    raise Unfit(
        f"I cannot tell how {quoted or 'one part'} fits the rest of the question.",
        'Ask for one figure at a time. For examples, ask "help".',
    )


class Clause:
    """Terms in order. Each part of a reading takes the ones that it gives a meaning to."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = list(terms)
        self._taken: set[Term] = set()

    def __iter__(self) -> Iterator[Term]:
        """The terms not yet taken."""
        return (term for term in list(self.terms) if term not in self._taken)

    def free(self, *kinds: Kind) -> list[Term]:
        return [term for term in among(self.terms, *kinds) if term not in self._taken]

    def first(self, *kinds: Kind) -> Term | None:
        return next(iter(self.free(*kinds)), None)

    def had(self, *kinds: Kind) -> list[Term]:
        """Such terms, taken or not."""
        return among(self.terms, *kinds)

    def hinted(self, *hints: Hint) -> list[Term]:
        return [term for term in self.terms if any(hint in hints for hint in term.hints)]

    def playing(self, *roles: Role) -> list[Term]:
        return [term for term in self.terms if term.role in roles]

    def use(self, *terms: Term | None) -> None:
        self._taken.update(term for term in terms if term)

    def take(self, *kinds: Kind) -> list[Term]:
        found = self.free(*kinds)
        self.use(*found)
        return found

    def is_free(self, term: Term) -> bool:
        return term not in self._taken

    def earlier(self, term: Term) -> list[Term]:
        return self.terms[: self.terms.index(term)]

    def later(self, term: Term) -> list[Term]:
        return self.terms[self.terms.index(term) + 1 :]

    def follows(self, term: Term, *kinds: Kind) -> Term | None:
        """The term just before this one, if it is of such a kind."""
        return next(iter(among(self.earlier(term)[-1:], *kinds)), None)

    def precedes(self, term: Term, *kinds: Kind) -> Term | None:
        return next(iter(among(self.later(term)[:1], *kinds)), None)

    def beside(self, term: Term, *kinds: Kind) -> list[Term]:
        """Such terms in the same phrase."""
        return [t for t in among(self.terms, *kinds) if t.phrase == term.phrase and t is not term]

    def swap(self, term: Term, *others: Term) -> None:
        index = self.terms.index(term)
        self.terms[index : index + 1] = others

    def remove(self, term: Term) -> None:
        self.terms.remove(term)
