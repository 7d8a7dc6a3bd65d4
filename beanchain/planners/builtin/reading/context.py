"""What every reader is given, and where it notes what it assumed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from beanchain.errors import Declined
from beanchain.ledger.catalog import Catalog
from beanchain.periods import Calendar, Period, read_period
from beanchain.language.linking.linker import Linker
from beanchain.planners.builtin.terms import Term
from beanchain.query.tree import Filter

# Given some words and what they may mean, returns the index of the meaning that is picked, if any.
Chooser = Callable[[str, Sequence[str]], int | None]
_MOST_SHOWN = 8


class Ambiguous(Declined):
    def __init__(self, words: str, options: Sequence[str]) -> None:
        shown = ", ".join(options[:_MOST_SHOWN]) + (", …" if len(options) > _MOST_SHOWN else "")
        super().__init__(f'"{words}" could mean any of: {shown}.', "Name the one you mean.")
        self.words, self.options = words, options


@dataclass
class Context:
    linker: Linker
    calendar: Calendar
    tables: Sequence[str] = ()  # those given with --table
    choose: Chooser | None = None
    notes: list[str] = field(default_factory=list)
    found: dict[Term, Filter] = field(default_factory=dict)  # for each term of kind "found"
    claim: bool = False  # a yes or a no is asked for, so finding nothing is an answer
    guessed: bool = False  # some name was linked to something that it does not spell
    concepts: frozenset[str] = frozenset()  # of all the names in the question
    chosen: dict[tuple[str, ...], int] = field(default_factory=dict)

    @property
    def catalog(self) -> Catalog:
        return self.linker.catalog

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def days(self, phrase: str) -> Period:
        return read_period(phrase, self.calendar)

    def settle(self, words: str, options: Sequence[str]) -> int:
        """Which of several readings is meant: a person at a terminal says, or nobody does."""
        if len(options) == 1:
            return 0
        key = (words, *options)
        if key not in self.chosen:
            picked = self.choose(words, options) if self.choose else None
            if picked is None:
                raise Ambiguous(words, options)
            self.chosen[key] = picked
        return self.chosen[key]
