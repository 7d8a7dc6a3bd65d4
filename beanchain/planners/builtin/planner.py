"""The built-in planner: text to terms, terms to an intent, and the intent to operations."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from beanchain.chain import Chain, Finish
from beanchain.errors import Declined, Problem
from beanchain.ops import Operation
from beanchain.planners.builtin.describe import describe
from beanchain.planners.builtin.intent import Intent
from beanchain.planners.builtin.linking.linker import Linker
from beanchain.planners.builtin.reading import Context, read_intent
from beanchain.planners.builtin.scanning import scan
from beanchain.planners.builtin.steps import Bench, Steps, answer_steps
from beanchain.planners.builtin.terms import Unread
from beanchain.workspace import Workspace

Chooser = Callable[[str, Sequence[str]], int | None]


def context_for(workspace: Workspace, choose: Chooser | None = None) -> Context:
    linker = Linker(workspace.catalog, workspace.database, workspace.settings.aliases)
    return Context(linker, workspace.calendar, list(workspace.tables), choose)


def understand(question: str, context: Context) -> Intent:
    return read_intent(scan(question, context.linker, context.calendar, context.notes), context)


class BuiltinPlanner:
    """Needs no model. Every word that could change the answer is used, or it declines."""

    name = "builtin"

    def __init__(self, question: str, workspace: Workspace, choose: Chooser | None = None) -> None:
        self.unread = False  # it declined because of the wording, and not because of the ledger
        self._question, self._workspace, self._choose = question, workspace, choose
        self._steps: Steps[Finish] | None = None

    def next_move(self, chain: Chain) -> Operation | Finish:
        try:
            if self._steps is None:
                self._steps = self._plan(chain)
                operation = next(self._steps)
            else:
                operation = self._steps.send(chain.latest)
        except StopIteration as end:
            finish: Finish = end.value
            return finish
        except Unread:
            self.unread = True
            raise
        return (
            replace(operation, source=None) if operation.source == chain.latest.name else operation
        )

    def recover(self, problem: Problem) -> None:
        """It has no second plan: a step that a guard stops declines the question."""
        self.unread = True
        raise Declined(problem.reason, problem.hint) from problem

    def _plan(self, chain: Chain) -> Steps[Finish]:
        workspace = self._workspace
        if workspace.ledger is None:
            raise Unread(
                "The built-in planner reads ledgers, not plain tables.",
                "Name a model with --model.",
            )
        context = context_for(workspace, self._choose)
        try:
            asked = understand(self._question, context)
            ending = yield from answer_steps(asked, Bench(workspace, context, chain.warnings))
        finally:
            chain.assumptions += context.notes
        reading = describe(asked, workspace.calendar)
        return Finish(reading, claim=ending.claim, zero_if_empty=ending.zero_if_empty)
