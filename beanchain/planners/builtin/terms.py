"""A question as a row of terms, and the bookkeeping that proves each one was used.

Wherever kinds of term are asked for, they are one string: "name period measure.spent".
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache

from beanchain.books.words import Words
from beanchain.errors import Declined
from beanchain.periods import Period
from beanchain.language.linking.link import Link


class Unread(Declined):
    """The wording is beyond this planner. A model might still read it."""


@cache
def _kinds(kinds: str) -> frozenset[str]:
    return frozenset(kinds.split())


@dataclass(eq=False)
class Term:
    """A run of words with one meaning.

    Its kind is a key of vocabulary/grammar.toml, or one that is found in the text: period, number,
    limit, name, key (of metadata), currency, break, unknown, found (an inner question's result).
    """

    kind: str
    text: str
    start: int
    end: int
    words: Words = ()
    phrase: str = ""  # a period's words, a metadata key, or the code of a currency
    period: Period | None = None
    number: Decimal | None = None
    links: tuple[Link, ...] = field(default=(), repr=False)
    opens: bool = False  # it is the first word of a sentence or clause, but for a "so" or "ok"
    owned: bool = False  # it follows "the", "my" or the like, and so is a noun
    otherwise: tuple[str, ...] | None = None  # of a name that is also a word of the grammar

    def is_a(self, kinds: str) -> bool:
        """The kind "measure" takes in "measure.spent"."""
        wanted = _kinds(kinds)
        return self.kind in wanted or self.kind.partition(".")[0] in wanted

    def says(self, words: str) -> bool:
        """Whether it begins with one of these words, as stems."""
        return bool(self.words) and self.words[0] in _kinds(words)

    def touches(self, later: "Term") -> bool:
        """Whether no word, not even a filler, stands between the two."""
        return 0 <= later.start - self.end <= 1

    def as_a(self, kind: str) -> "Term":
        return replace(self, kind=kind, links=(), phrase="")

    @property
    def value(self) -> str:
        return self.kind.partition(".")[2]

    @property
    def plural(self) -> bool:
        word = self.text.lower()
        return word.endswith("s") and not word.endswith(("'s", "ss"))


def among(terms: Iterable[Term], kinds: str) -> list[Term]:
    return [term for term in terms if term.is_a(kinds)]


class Clause:
    """Terms in order. A reader takes the ones that it gives a meaning to."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = list(terms)
        self._taken: set[Term] = set()

    def __iter__(self) -> Iterator[Term]:
        """The terms not yet taken."""
        return (term for term in list(self.terms) if term not in self._taken)

    def all(self, kinds: str) -> list[Term]:
        return among(self, kinds)

    def find(self, kinds: str) -> Term | None:
        return next(iter(self.all(kinds)), None)

    def had(self, kinds: str) -> list[Term]:
        """Such terms, taken or not."""
        return among(self.terms, kinds)

    def use(self, *terms: Term | None) -> None:
        self._taken.update(term for term in terms if term)

    def take(self, kinds: str) -> list[Term]:
        found = self.all(kinds)
        self.use(*found)
        return found

    def is_free(self, term: Term) -> bool:
        return term not in self._taken

    def before(self, term: Term, past: str = "") -> Term | None:
        earlier = reversed(self.terms[: self.terms.index(term)])
        return next((other for other in earlier if not other.is_a(past)), None)

    def after(self, term: Term, past: str = "") -> Term | None:
        return next((other for other in self.later(term) if not other.is_a(past)), None)

    def follows(self, term: Term, kinds: str, past: str = "") -> Term | None:
        """The term before this one, looking past some kinds, if it is of such a kind."""
        other = self.before(term, past)
        return other if other and other.is_a(kinds) else None

    def precedes(self, term: Term, kinds: str, past: str = "") -> Term | None:
        other = self.after(term, past)
        return other if other and other.is_a(kinds) else None

    def later(self, term: Term, until: str = "") -> list[Term]:
        """The terms after one, up to the first of some kinds."""
        terms = self.terms[self.terms.index(term) + 1 :]
        return terms[: next((i for i, t in enumerate(terms) if t.is_a(until)), None)]

    def between(self, first: Term, last: Term) -> list[Term]:
        return self.terms[self.terms.index(first) + 1 : self.terms.index(last)]

    def replace(self, term: Term, *others: Term) -> None:
        index = self.terms.index(term)
        self.terms[index : index + 1] = others

    def merge(self, main: Term, *others: Term | None) -> Term:
        """Let one term take in others, and return it."""
        parts = sorted({main, *filter(None, others)}, key=self.terms.index)
        text = " ".join(dict.fromkeys(term.text for term in parts))
        merged = replace(main, text=text, start=parts[0].start, end=parts[-1].end)
        merged.opens, merged.otherwise = parts[0].opens, None
        if self.terms.index(parts[-1]) - self.terms.index(parts[0]) >= len(parts):
            merged.end = parts[0].end  # others stand between them, and it keeps the first's place
        self.replace(parts[0], merged)
        for term in parts[1:]:
            self.replace(term)
        return merged

    def without(self, terms: Iterable[Term | None] = ()) -> "Clause":
        """A fresh clause of the terms that are still free, less these."""
        gone = set(terms)
        return Clause(term for term in self if term not in gone)

    def copy(self) -> "Clause":
        """The same, with terms of its own, for a reading that must not disturb another."""
        return Clause(term if term.is_a("found") else replace(term) for term in self)
