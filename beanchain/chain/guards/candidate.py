"""What a guard is given, and what it raises."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from beanchain.chain.trail import Check, Step
from beanchain.errors import Problem
from beanchain.ops import Operation, Scope
from beanchain.ops.lineage import Term
from beanchain.store import Table
from beanchain.store.expressions import Node


class Tripped(Problem):
    """The step ran, and its table would mislead."""

    def __init__(self, guard: str, reason: str, hint: str) -> None:
        super().__init__(reason, hint)
        self.guard = guard


@dataclass(frozen=True)
class Candidate:
    """A step that has run and is not yet accepted."""

    operation: Operation
    source: Table
    result: Table
    scope: Scope
    earlier: tuple[Step, ...]
    origins: dict[tuple[str, str], tuple[str, Node] | None] = field(default_factory=dict)  # a memo

    def maker(self, table: str) -> Step | None:
        """The step that made a table; None for a base table or a file."""
        return next((step for step in self.earlier if step.name == table), None)

    def terms(self, step: Step, column: str) -> list[Term]:
        return step.operation.terms(column, step.source, self.scope)

    def upstream(self) -> list[Step]:
        """The earlier steps that lead to the source."""
        wanted, found = {self.source.name}, []
        for step in reversed(self.earlier):
            if step.name in wanted:
                found.append(step)
                wanted |= {step.source.name, *step.operation.others()}
        return found

    def first(self, sql: str) -> tuple[Any, ...] | None:
        return next(iter(self.scope.database.query(f"{sql} LIMIT 1")), None)


Guard = Callable[[Candidate], Iterable[Check]]
