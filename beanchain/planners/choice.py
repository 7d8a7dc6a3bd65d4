"""Which planner answers a question."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from beanchain import limits
from beanchain.chain import Trail
from beanchain.errors import Declined
from beanchain.workspace import Workspace

PlannerName = Literal["auto", "builtin", "model"]
# Given some words and what they may mean, returns the index of the meaning that is picked, if any.
Chooser = Callable[[str, Sequence[str]], int | None]
PromptSink = Callable[[str], None]
_MOST_OFFERED = 3


def ask(
    workspace: Workspace,
    question: str,
    planner: PlannerName = "auto",
    choose: Chooser | None = None,
    show_prompt: PromptSink | None = None,
) -> Trail:
    """Answer a question. No request leaves the process unless the settings name a model.

    `choose` lets a person at a terminal settle an ambiguous name, and `show_prompt` is given
    each request to a model just before it is sent.
    """
    if len(question) > limits.QUESTION_CHARACTERS:
        reason = f"The question is over {limits.QUESTION_CHARACTERS:,} characters long."
        raise Declined(reason, "Ask it in fewer words.")
    may_use_model = planner == "auto" and bool(workspace.settings.model)
    if planner == "model" or (may_use_model and workspace.ledger is None):
        return _ask_model(workspace, question, show_prompt)
    if workspace.ledger is None:
        hint = "Name one with --model PROVIDER:NAME, and leave --planner at auto."
        raise Declined("The built-in planner reads ledgers; a plain table needs a model.", hint)

    from beanchain.planners.builtin import BuiltinPlanner

    builtin = BuiltinPlanner(question, workspace, choose)
    trail = workspace.run(question, builtin)
    if trail.answer:
        return trail
    trail = replace(trail, suggestions=builtin.suggestions())
    if not may_use_model or trail.status != "declined" or builtin.final:
        return trail
    trail = _ask_model(workspace, question, show_prompt, trail.suggestions)
    note = f"The built-in planner could not read this, so {workspace.settings.model} planned it"
    return replace(trail, assumptions=(note, *trail.assumptions))


def _ask_model(
    workspace: Workspace,
    question: str,
    show_prompt: PromptSink | None,
    readings: tuple[str, ...] = (),
) -> Trail:
    from beanchain.models import open_model
    from beanchain.planners.builtin.offers import offers
    from beanchain.planners.model import ModelPlanner

    if not question.strip():
        raise Declined("The question is empty.", "Put it in quotes after the file's name.")
    model = open_model(workspace.settings, show_prompt)
    planner = ModelPlanner(question, workspace, model, readings)
    trail = workspace.run(question, planner)
    if trail.status != "declined":
        return trail
    offered = dict.fromkeys([*offers(planner.guesses, workspace), *readings])
    return replace(trail, suggestions=tuple(offered)[:_MOST_OFFERED])
