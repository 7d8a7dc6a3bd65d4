"""What a guard is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from beanchain.chain.trail import Check, Step
from beanchain.ops import Operation, Scope
from beanchain.store import Table


@dataclass(frozen=True)
class Candidate:
    """A step that has run and is not yet accepted."""

    operation: Operation
    source: Table
    result: Table
    scope: Scope
    earlier: tuple[Step, ...]


Guard = Callable[[Candidate], Iterable[Check]]
