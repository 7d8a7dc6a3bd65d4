"""The tables made so far, and the making of one more: check, compile, run, guard."""

import re
from collections.abc import Sequence

from beanchain import limits
from beanchain.chain.guards import GUARDS, Candidate, Guard, Tripped
from beanchain.chain.number_text import shown_rows
from beanchain.chain.trail import Rejection, Step, Usage
from beanchain.errors import Problem
from beanchain.ops import Operation, Scope, SelectRow
from beanchain.store import Table

PREVIEW_ROWS = 5


class Chain:
    """One run's steps. Its tables stay in the database until the next chain begins."""

    def __init__(
        self,
        scope: Scope,
        guards: Sequence[Guard] = GUARDS,
        preview_rows: int | None = PREVIEW_ROWS,
    ) -> None:
        self.scope = scope
        self.guards = guards
        self.preview_rows = preview_rows
        self.steps: list[Step] = []
        self.rejections: list[Rejection] = []
        self.assumptions: list[str] = []
        self.warnings: list[str] = []
        self.usage: Usage | None = None
        for name in scope.database.made_tables():
            if re.fullmatch(r"t\d+", name):
                scope.database.drop(name)

    @property
    def latest(self) -> Table:
        """The table that the next step reads, unless it names another."""
        return self.steps[-1].table if self.steps else self.scope.database.table(self.scope.start)

    def apply(self, operation: Operation) -> Step:
        """Run one step. A rejected one is recorded, leaves no table and raises its Problem."""
        name = f"t{len(self.steps) + 1}"
        try:
            step = self._run(name, operation)
        except Problem as problem:
            self.scope.database.drop(name)
            self.reject(operation, problem)
            raise
        self.steps.append(step)
        return step

    def reject(self, operation: Operation | None, problem: Problem) -> None:
        guard = problem.guard if isinstance(problem, Tripped) else ""
        after = len(self.steps)
        self.rejections.append(Rejection(after, operation, problem.reason, problem.hint, guard))

    def vet(self, condition: str) -> None:
        """Guard a condition on the last table, as a claim or an alert has, like any filter."""
        table = self.latest
        candidate = Candidate(SelectRow(condition), table, table, self.scope, tuple(self.steps))
        self.scope.condition(condition, table)
        checks = [check for guard in self.guards for check in guard(candidate)]
        self.warnings += [check.text for check in checks if check.level == "warning"]

    def undo(self) -> None:
        self.scope.database.drop(self.steps.pop().name)

    def _run(self, name: str, operation: Operation) -> Step:
        if len(self.steps) >= limits.CHAIN_STEPS:
            raise Problem(f"A chain has at most {limits.CHAIN_STEPS} steps.", "Split it in two.")
        database = self.scope.database
        source = database.table(operation.source) if operation.source else self.latest
        select = operation.select(source, self.scope)
        table, sql = database.create_as(name, select.sql, select.units)
        candidate = Candidate(operation, source, table, self.scope, tuple(self.steps))
        checks = tuple(dict.fromkeys(check for guard in self.guards for check in guard(candidate)))
        preview = shown_rows(table, self.scope, self.preview_rows)
        return Step(table, operation, source, operation.describe(self.scope), sql, preview, checks)
