"""Replaying a saved chain: its parameters, its reading for today, and its alert."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from beanchain.chain import Chain, Claim, Finish, Trail
from beanchain.chain.answer import holds
from beanchain.errors import Declined, Misuse, Problem
from beanchain.ops import Operation, Scope
from beanchain.reports.saved import Alert, SavedChain, Value, is_value
from beanchain.workspace import Workspace

HOME_CURRENCY = "$home_currency"  # as a parameter's value: the ledger's first operating currency


def settle_parameters(
    chains: Sequence[SavedChain], given: Mapping[str, str]
) -> list[dict[str, Value]]:
    """For each chain, those of the --set values that it takes, typed like its own."""
    known = list(dict.fromkeys(name for chain in chains for name in chain.parameters))
    for name in given:
        if name not in known:
            hint = f"The parameters are: {', '.join(known)}." if known else "There are none."
            raise Misuse(f'No chain here has a parameter "{name}".', hint)
    return [
        {
            n: _typed(n, text, chain.parameters[n])
            for n, text in given.items()
            if n in chain.parameters
        }
        for chain in chains
    ]


def _typed(name: str, text: str, like: Value) -> Value:
    if isinstance(like, str):
        return text
    wanted = {bool: "true or false", date: "a date like 2025-03-31"}.get(type(like), "a number")
    try:
        if isinstance(like, bool):
            return {"true": True, "false": False}[text.lower()]
        if isinstance(like, date):
            return date.fromisoformat(text)
        if is_value(number := Decimal(text)):
            return int(number) if type(like) is int and number == int(number) else number
    except (KeyError, ValueError, ArithmeticError):
        pass
    raise Misuse(f'--set {name}: "{text}" is not {wanted}.', f"The chain's own value is {like}.")


def run_saved(
    workspace: Workspace, saved: SavedChain, given: Mapping[str, Value] | None = None
) -> Trail:
    values = {**saved.parameters, **(given or {})}
    home = workspace.catalog.home_currency or ""
    values = {name: home if value == HOME_CURRENCY else value for name, value in values.items()}
    replay = _Replay(saved)
    # With other parameters, the question that was saved is no longer the one that is answered.
    question = saved.question if saved.question and not given else saved.name
    trail = workspace.run(question, replay, values)
    return replace(trail, alert=replay.alert, attention=trail.attention or bool(replay.alert))


class _Replay:
    name = "saved"

    def __init__(self, saved: SavedChain) -> None:
        self._saved = saved
        self._taken = 0
        self.alert = ""

    def next_move(self, chain: Chain) -> Operation | Finish:
        saved = self._saved
        if self._taken < len(saved.steps):
            self._taken += 1
            return saved.steps[self._taken - 1]
        chain.assumptions += saved.assumptions
        reading = worded(saved.reading, chain.scope) or saved.name
        if saved.alert and self._fires(saved.alert, chain):
            where = saved.alert.where
            said = f"{reading}: {chain.scope.english(where)}" if where else reading
            self.alert = worded(saved.alert.message, chain.scope) or said
        return Finish(reading, claim=saved.claim, zero_if_empty=saved.zero_if_empty)

    def _fires(self, alert: Alert, chain: Chain) -> bool:
        try:
            if alert.where:
                chain.vet(alert.where)
            claim = Claim(alert.rows, alert.where)
            return holds(claim, chain.latest, chain.scope, self._saved.zero_if_empty)
        except Problem as problem:
            raise Problem(f"{self._saved.name}, alert: {problem.reason}", problem.hint) from problem

    def recover(self, problem: Problem) -> None:
        step = f"step {self._taken} ({self._saved.steps[self._taken - 1].op_name()})"
        raise Problem(f"{self._saved.name}, {step}: {problem.reason}", problem.hint) from problem


def worded(template: str, scope: Scope) -> str:
    """{$limit} becomes a parameter's value, and {days: $period} the days that a phrase means."""

    def filled(found: re.Match[str]) -> str:
        what, words = found["what"], found["words"]
        if not what:
            return scope.filled(words)
        try:
            period = scope.days(words).period
        except Declined:
            return found[0]
        days = {"days": period, "first day": period.start, "last day": period.end}
        return str(days[what] or period)

    pattern = r"\{(?:(?P<what>days|first day|last day): |(?=\$\w+\}))(?P<words>[^{}]+)\}"
    return re.sub(pattern, filled, template)
