"""What a reading is given, and where it notes what it assumed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from beanchain.errors import Declined
from beanchain.language.linking.linker import Linker
from beanchain.ledger.catalog import Catalog
from beanchain.periods import Calendar, Period, read_period
from beanchain.query.check import check
from beanchain.query.tree import Question
from beanchain.workspace import Workspace

# Given some words and what they may mean, returns the index of the meaning that is picked, if any.
Chooser = Callable[[str, Sequence[str]], int | None]
Choices = dict[tuple[str, ...], int]  # for some words and their meanings, the one that is taken
_MOST_SHOWN = 8


class Ambiguous(Declined):
    def __init__(self, words: str, options: Sequence[str]) -> None:
        shown = ", ".join(options[:_MOST_SHOWN]) + (", …" if len(options) > _MOST_SHOWN else "")
        super().__init__(f'"{words}" could mean any of: {shown}.', "Name the one you mean.")
        self.words, self.options = words, options

    @property
    def key(self) -> tuple[str, ...]:
        return (self.words, *self.options)


@dataclass
class Context:
    workspace: Workspace
    linker: Linker
    calendar: Calendar
    chosen: Choices = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    claim: bool = False  # a yes or a no is asked for, so finding nothing is an answer
    guessed: bool = False  # some name was linked to something that it does not spell
    concepts: frozenset[str] = frozenset()  # of all the names in the question

    @property
    def catalog(self) -> Catalog:
        return self.linker.catalog

    def fresh(self, chosen: Choices | None = None) -> "Context":
        """For another reading of the same words."""
        return Context(self.workspace, self.linker, self.calendar, self.chosen | (chosen or {}))

    def check(self, question: Question) -> None:
        """Raises `Declined` for a question that makes no sense for this ledger."""
        check(question, self.workspace)

    @property
    def has_budgets(self) -> bool:
        return self.workspace.database.table("budgets").row_count > 0

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def days(self, phrase: str) -> Period:
        return read_period(phrase, self.calendar)

    def settle(self, words: str, options: Sequence[str]) -> int:
        """Which of several meanings is taken. It is never guessed."""
        if len(options) == 1:
            return 0
        if (words, *options) not in self.chosen:
            raise Ambiguous(words, options)
        return self.chosen[words, *options]


def context_for(workspace: Workspace) -> Context:
    return Context(workspace, Linker(workspace), workspace.calendar)
