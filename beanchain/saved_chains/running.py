"""Running a saved chain: its parameters, its reading for today, and its alert."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from msgspec import structs

from beanchain.chain import Chain, Claim, Finish, Trail
from beanchain.chain.answer import holds
from beanchain.errors import Declined, Misuse, Problem
from beanchain.ops import Operation, Scope
from beanchain.planners.querying import StepwisePlanner, bench_for, planned
from beanchain.query.check import check
from beanchain.query.lowering import Steps
from beanchain.query.statements import Layout
from beanchain.query.text import canonical
from beanchain.saved_chains.namesakes import uncounted_namesakes
from beanchain.saved_chains.period_names import UNSAID
from beanchain.saved_chains.saved import Alert, SavedChain, Value, is_value, with_layout
from beanchain.saved_chains.templates import question_of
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


def on_its_calendar(workspace: Workspace, saved: SavedChain) -> Workspace:
    """What the file says of dates comes before the settings."""
    settings = structs.replace(
        workspace.settings,
        fiscal_year_start=saved.fiscal_year_start or workspace.settings.fiscal_year_start,
        date_order=saved.date_order or workspace.settings.date_order,
    )
    return workspace if settings == workspace.settings else replace(workspace, settings=settings)


def run_saved(
    workspace: Workspace,
    saved: SavedChain,
    given: Mapping[str, Value] | None = None,
    for_people: bool = False,
) -> Trail:
    workspace = on_its_calendar(workspace, saved)
    values = {**saved.parameters, **(given or {})}
    planner: _Saved
    if saved.query is None:
        values = _with_home(values, workspace.catalog.home_currency or "")
        planner = _SavedSteps(saved)
    else:
        values = _with_home(values, _home_of_a_query(workspace))
        values = with_layout(values, _layout(saved, given or {}, for_people))
        planner = _SavedQuery(saved, values, workspace)
        values = {name: UNSAID.get(str(value), value) for name, value in values.items()}
    # With other parameters, the question that was saved is no longer the one that is answered.
    question = saved.question if saved.question and not given else saved.name
    trail = workspace.run(question, planner, values)
    return replace(trail, alert=planner.alert, attention=trail.attention or bool(planner.alert))


def _layout(saved: SavedChain, given: Mapping[str, Value], for_people: bool) -> Layout:
    """A script or an alert keeps the bare lines that it was written for, unless it sets columns."""
    has_other_columns = "by" in given or "against" in given
    return "tree" if has_other_columns or (for_people and not saved.alert) else "list"


def _with_home(values: Mapping[str, Value], home: str) -> dict[str, Value]:
    return {name: home if value == HOME_CURRENCY else value for name, value in values.items()}


def _home_of_a_query(workspace: Workspace) -> str:
    """The currency that a question converts to."""
    if not workspace.catalog.home_currency:
        return ""
    return bench_for(workspace, workspace.chain()).home


class _Saved(StepwisePlanner):
    """What a file adds to its answer: assumptions and an alert."""

    name = "saved"
    alert = ""

    def __init__(self, saved: SavedChain) -> None:
        self._saved = saved

    def _ended(self, finish: Finish, chain: Chain) -> Finish:
        chain.assumptions += self._saved.assumptions
        if (alert := self._saved.alert) and self._fires(alert, finish, chain):
            condition = f": {chain.scope.english(alert.where)}" if alert.where else ""
            self.alert = worded(alert.message, chain.scope) or finish.reading + condition
        return finish

    def _fires(self, alert: Alert, finish: Finish, chain: Chain) -> bool:
        try:
            if alert.where:
                chain.vet(alert.where)
            claim = Claim(alert.rows, alert.where)
            return holds(claim, chain.latest, chain.scope, finish.zero_if_empty)
        except Problem as problem:
            raise self._failure("alert", problem) from problem

    def _failure(self, place: str, problem: Problem) -> Problem:
        return Problem(f"{self._saved.name}, {place}: {problem.reason}", problem.hint)


class _SavedSteps(_Saved):
    _taken = 0

    def next_move(self, chain: Chain) -> Operation | Finish:
        saved = self._saved
        if self._taken < len(saved.steps):
            self._taken += 1
            return saved.steps[self._taken - 1]
        reading = worded(saved.reading, chain.scope) or saved.name
        return self._ended(Finish(reading, None, saved.claim, saved.zero_if_empty), chain)

    def recover(self, problem: Problem) -> None:
        step = f"step {self._taken} ({self._saved.steps[self._taken - 1].op_name()})"
        raise self._failure(step, problem) from problem


class _SavedQuery(_Saved):
    """Lowers the query anew, so that the spellings, accounts and currencies of today count."""

    def __init__(
        self, saved: SavedChain, values: Mapping[str, Value], workspace: Workspace
    ) -> None:
        super().__init__(saved)
        self._values, self._workspace = values, workspace

    def plan(self, chain: Chain) -> Steps[Finish]:
        saved, workspace = self._saved, self._workspace
        if workspace.ledger is None:
            raise Problem(f"{saved.name} asks a ledger, and not a plain table.", "Name a ledger.")
        question = question_of(saved.query or {}, self._values, saved.name)
        try:  # a name that is gone is a failure of the file, which a script has to hear of
            question = check(question, workspace)
            canonical(question, workspace.calendar)
        except Problem as problem:
            raise self._failure("query", problem) from problem
        finish = yield from planned(question, bench_for(workspace, chain))
        chain.assumptions += uncounted_namesakes(question, workspace.catalog.books.merchants)
        if title := worded(saved.reading, chain.scope):
            chain.assumptions.insert(0, finish.reading)
            finish = replace(finish, reading=title)
        return self._ended(finish, chain)

    def recover(self, problem: Problem) -> None:
        raise self._failure("query", problem) from problem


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
