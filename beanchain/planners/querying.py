"""A planner whose question is already a tree."""

from msgspec.structs import replace

from beanchain.chain import Chain, Finish
from beanchain.errors import Declined, Problem
from beanchain.ops import Operation
from beanchain.query.as_json import to_json
from beanchain.query.check import check
from beanchain.query.lowering import Bench, Steps, answer_steps, inner_steps
from beanchain.query.text import canonical
from beanchain.query.tree import Question
from beanchain.workspace import Workspace


def planned(question: Question, bench: Bench) -> Steps[Finish]:
    """Check the question, and then give its steps."""
    question = check(question, bench.workspace)
    reading = canonical(question, bench.workspace.calendar)
    ending = yield from answer_steps(question, bench)
    return Finish(reading, None, ending.claim, ending.zero_if_empty, to_json(question))


def bench_for(workspace: Workspace, chain: Chain) -> Bench:
    return Bench(workspace, inner_steps, chain.assumptions, chain.warnings)


class StepwisePlanner:
    """Hands on the operations of a generator, and sends it the table that each made."""

    name: str
    _steps: Steps[Finish] | None = None

    def plan(self, chain: Chain) -> Steps[Finish]:
        raise NotImplementedError

    def next_move(self, chain: Chain) -> Operation | Finish:
        try:
            if self._steps is None:
                self._steps = self.plan(chain)
                operation = next(self._steps)
            else:
                operation = self._steps.send(chain.latest)
        except StopIteration as end:
            finish: Finish = end.value
            return finish
        follows_on = operation.source == chain.latest.name
        return replace(operation, source=None) if follows_on else operation

    def recover(self, problem: Problem) -> None:
        """It has no second plan: a step that a guard stops declines the question."""
        raise Declined(problem.reason, problem.hint) from problem


class QueryPlanner(StepwisePlanner):
    def __init__(self, question: Question, workspace: Workspace, name: str = "query") -> None:
        self.name, self._question, self._workspace = name, question, workspace

    def plan(self, chain: Chain) -> Steps[Finish]:
        return planned(self._question, bench_for(self._workspace, chain))
