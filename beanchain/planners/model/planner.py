"""A model's turn: a whole query where one can say it, and else single operations."""

from collections.abc import Sequence

from beanchain.chain import Chain, Finish
from beanchain.errors import Problem
from beanchain.models import Model
from beanchain.ops import Operation
from beanchain.planners.model.calls import Calls
from beanchain.planners.model.privacy import Privacy
from beanchain.planners.model.queries.planner import Asking, NeedsSteps
from beanchain.planners.model.session import Session
from beanchain.planners.model.stepping import Stepping
from beanchain.query.tree import Question
from beanchain.store import Cell
from beanchain.workspace import Workspace

_LESS_CHECKED = "The model planned single steps, which are checked less than a query: read them."


class ModelPlanner:
    """`readings` are canonical texts that the built-in planner considered for the question."""

    name = "model"

    def __init__(
        self, question: str, workspace: Workspace, model: Model, readings: Sequence[str] = ()
    ) -> None:
        self._question, self._workspace, self._readings = question, workspace, readings
        self._calls = Calls(model, workspace.settings.max_calls)
        self._privacy = Privacy(workspace)
        self._asking: Asking | None = None
        self._stepping: Stepping | None = None

    @property
    def cited(self) -> tuple[Cell, ...]:
        """After a run of single steps, the cells that the worded answer names."""
        return self._stepping.cited if self._stepping else ()

    @property
    def guesses(self) -> list[Question]:
        """After a refusal, the query that the checks did not trust."""
        return [self._asking.guess] if self._asking and self._asking.guess else []

    def next_move(self, chain: Chain) -> Operation | Finish:
        try:
            return self._stepping.next_move(chain) if self._stepping else self._begin(chain)
        finally:
            chain.usage = self._calls.usage

    def recover(self, problem: Problem) -> None:
        assert self._stepping
        self._stepping.recover(problem)

    def _begin(self, chain: Chain) -> Operation | Finish:
        question, workspace, english = self._question, self._workspace, ""
        if workspace.ledger and not workspace.settings.one_step:
            self._asking = Asking(question, workspace, self._calls, self._privacy, self._readings)
            try:
                return self._asking.finish(chain)
            except NeedsSteps as steps:
                english = steps.english
                chain.warnings.append(_LESS_CHECKED)
        session = Session(question, english, workspace, self._calls, self._privacy, chain)
        self._stepping = Stepping(session)
        return self._stepping.next_move(chain)
