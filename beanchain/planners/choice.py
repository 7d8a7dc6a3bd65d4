"""Which planner answers a question."""

from collections.abc import Callable, Sequence
from typing import Literal

from beanchain import limits
from beanchain.chain import Trail
from beanchain.errors import Declined
from beanchain.workspace import Workspace

PlannerName = Literal["auto", "builtin", "model"]
# Given a question and its options, returns the index of the one that the user picks, if any.
Chooser = Callable[[str, Sequence[str]], int | None]


def ask(
    workspace: Workspace,
    question: str,
    planner: PlannerName = "auto",
    choose: Chooser | None = None,
) -> Trail:
    """Answer a question. `choose` lets a person at a terminal settle an ambiguous name."""
    from beanchain.planners.builtin import BuiltinPlanner

    if len(question) > limits.QUESTION_CHARACTERS:
        reason = f"The question is over {limits.QUESTION_CHARACTERS:,} characters long."
        raise Declined(reason, "Ask it in fewer words.")
    return workspace.run(question, BuiltinPlanner(question, workspace, choose))
