"""A question as a row of terms, and the bookkeeping that proves each one was used."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from beanchain.errors import Declined
from beanchain.periods import Period
from beanchain.planners.builtin.linking.link import Link
from beanchain.planners.builtin.words import Words


class Unread(Declined):
    """The wording is beyond this planner. A model might still read it."""


@dataclass(eq=False)
class Term:
    """A run of words with one meaning.

    Its kind is a key of vocabulary/grammar.toml, or one that the scanner finds: period, number,
    name, key (of metadata), currency, break, unknown.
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
    otherwise: tuple[str, ...] | None = None  # of a name that is also a word of the grammar

    def is_a(self, *kinds: str) -> bool:
        """ "measure" takes in "measure.spent"."""
        return self.kind in kinds or self.kind.partition(".")[0] in kinds

    @property
    def value(self) -> str:
        return self.kind.partition(".")[2]

    @property
    def plural(self) -> bool:
        word = self.text.lower()
        return word.endswith("s") and not word.endswith(("'s", "ss"))


class Clause:
    """Terms in order. A reader takes the ones that it gives a meaning to."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = list(terms)
        self._taken: set[Term] = set()

    def __iter__(self) -> Iterator[Term]:
        """The terms not yet taken, as they are when each is reached."""
        return (term for term in list(self.terms) if term not in self._taken)

    def all(self, *kinds: str) -> list[Term]:
        return [term for term in self if term.is_a(*kinds)]

    def find(self, *kinds: str) -> Term | None:
        return next(iter(self.all(*kinds)), None)

    def had(self, *kinds: str) -> bool:
        """Whether there is such a term, taken or not."""
        return any(term.is_a(*kinds) for term in self.terms)

    def use(self, *terms: Term | None) -> None:
        self._taken.update(term for term in terms if term)

    def take(self, *kinds: str) -> list[Term]:
        found = self.all(*kinds)
        self.use(*found)
        return found

    def free(self, term: Term | None, *kinds: str) -> Term | None:
        """The term, if it is of such a kind and not yet taken."""
        return term if term and term not in self._taken and term.is_a(*kinds) else None

    def before(self, term: Term, *skipping: str) -> Term | None:
        earlier = reversed(self.terms[: self.terms.index(term)])
        return next((other for other in earlier if not other.is_a(*skipping)), None)

    def after(self, term: Term, *skipping: str) -> Term | None:
        later = self.terms[self.terms.index(term) + 1 :]
        return next((other for other in later if not other.is_a(*skipping)), None)

    def follows(self, term: Term, *kinds: str, skipping: tuple[str, ...] = ()) -> Term | None:
        """The term before this one, if it is of such a kind."""
        other = self.before(term, *skipping)
        return other if other and other.is_a(*kinds) else None

    def precedes(self, term: Term, *kinds: str, skipping: tuple[str, ...] = ()) -> Term | None:
        other = self.after(term, *skipping)
        return other if other and other.is_a(*kinds) else None

    def replace(self, term: Term, *others: Term) -> None:
        index = self.terms.index(term)
        self.terms[index : index + 1] = others

    def without(self, terms: Iterable[Term]) -> "Clause":
        """A fresh clause of the terms that are still free, less these."""
        gone = set(terms)
        return Clause(term for term in self if term not in gone)
