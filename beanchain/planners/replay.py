"""A planner whose steps are already known."""

from collections.abc import Iterable

from beanchain.chain import Chain, Finish
from beanchain.errors import Problem
from beanchain.ops import Operation


class Replay:
    """Gives the operations in turn, and stops at the first that is rejected."""

    def __init__(
        self, operations: Iterable[Operation], finish: Finish, name: str = "replay"
    ) -> None:
        self.name = name
        self._operations = iter(operations)
        self._finish = finish

    def next_move(self, chain: Chain) -> Operation | Finish:
        return next(self._operations, self._finish)

    def recover(self, problem: Problem) -> None:
        raise problem
