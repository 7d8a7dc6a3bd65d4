"""Chain-of-Table's loop: ask for an operation, run it, and let the planner see the result."""

from dataclasses import replace

from beanchain.chain.answer import make_answer
from beanchain.chain.planner import Finish, Planner
from beanchain.chain.steps import Chain
from beanchain.chain.trail import Trail
from beanchain.errors import Declined, Problem
from beanchain.store.expressions import Days, walk

# The phrases that stand for a period which the question did not name.
_UNSAID = {"all dates": "no period", "through today": "now"}


def run_chain(question: str, planner: Planner, chain: Chain) -> Trail:
    """Run to the end. A refusal or a failure is a trail too, with the steps so far."""
    try:
        while not isinstance(move := planner.next_move(chain), Finish):
            try:
                chain.apply(move)
            except Problem as problem:
                planner.recover(problem)
        if move.claim and move.claim.where:
            chain.vet(move.claim.where)
        answer = make_answer(chain.latest, move, chain.scope)
    except Problem as problem:
        trail = _trail(question, planner, chain)
        status = "declined" if isinstance(problem, Declined) else trail.status
        return replace(trail, status=status, reason=problem.reason, hint=problem.hint)
    trail = _trail(question, planner, chain)
    return replace(
        trail,
        status="answered",
        reading=move.reading,
        answer=answer,
        query=move.query,
        claim=move.claim,
        zero_if_empty=move.zero_if_empty,
    )


def _trail(question: str, planner: Planner, chain: Chain) -> Trail:
    cautions = [c.text for step in chain.steps for c in step.checks if c.level == "warning"]
    return Trail(
        status="failed",
        question=question,
        planner=planner.name,
        today=chain.scope.calendar.today,
        assumptions=tuple(dict.fromkeys([*_periods(chain), *chain.assumptions])),
        warnings=tuple(dict.fromkeys([*chain.warnings, *cautions])),
        steps=tuple(chain.steps),
        rejections=tuple(chain.rejections),
        usage=chain.usage,
        parameters=chain.scope.parameters,
        calendar=chain.scope.calendar,
    )


def _periods(chain: Chain) -> list[str]:
    """How each period that a step used was read, whoever planned the step."""
    used = [
        node
        for step in chain.steps
        for tree in step.operation.trees(step.source, chain.scope)
        for node in walk(tree)
        if isinstance(node, Days)
    ]
    periods = {days.phrase: days.period for days in used}
    return [
        f"{_UNSAID.get(phrase, phrase)} = {period}{f' ({period.note})' if period.note else ''}"
        for phrase, period in periods.items()
        if (period.note or phrase != str(period))
        # Of "today" and "through today", one is enough.
        and not (period.start == period.end and f"through {phrase}" in periods)
    ]
