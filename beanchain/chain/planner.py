"""What the loop asks of a planner."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from beanchain.chain.steps import Chain
from beanchain.chain.trail import Claim
from beanchain.errors import Problem
from beanchain.ops import Operation


@dataclass(frozen=True)
class Finish:
    """The last table is the answer."""

    reading: str
    text: str | None = None  # the answer in words; by default it is made from the table
    claim: Claim | None = None
    zero_if_empty: bool = False  # an empty table of sums is one row of zeros
    query: Mapping[str, Any] | None = None  # the tree that the steps came from, as JSON values


class Planner(Protocol):
    """Chooses operations, and never computes. It declines by raising `Declined`."""

    name: str

    def next_move(self, chain: Chain) -> Operation | Finish:
        """The next step, having seen the tables so far. It may add to the chain's assumptions."""

    def recover(self, problem: Problem) -> None:
        """The last move was rejected. Return to be asked again, or raise to end the run."""
