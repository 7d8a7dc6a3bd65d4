"""A question as typed values: all the nodes in one place. In JSON, each has its `type`."""

from collections.abc import Callable
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from beanchain.query.insights import Insight
from beanchain.query.node import Node
from beanchain.query.specials import *
from beanchain.query.statements import Statement
from beanchain.query.sums import *

Quantifier = Literal["any", "all", "none", "not all"]
Tree = TypeVar("Tree")

Figure = (
    Query | Comparison | Share | Register | Unpaired | AgainstStatement | DaysToSettle | Price
    | DaysOpen | Directives | Budget | Remainder | Investing | Upkeep | Statement | Insight
)  # fmt: skip


class Verdict(Node, frozen=True, tag="verdict"):
    """A yes-or-no question: whether any, all or none of a figure's rows pass the tests.

    Figures are tested as they are shown. With no tests, a sum or a count of zero is no row.
    """

    figure: Figure
    rows: Quantifier
    tests: tuple[Threshold, ...] = ()
    is_one_of: Filter | None = None  # or: the row is this account, payee or month

    @property
    def in_one_currency(self) -> bool:
        """Only whether there is an amount at all can be told in any currency."""
        return any(test.operator != "<>" or test.value != 0 for test in self.tests)


Question = Figure | Verdict


def rebuilt(tree: Tree, change: Callable[[Struct], Struct]) -> Tree:
    """The tree with each of its nodes and parts changed, innermost first."""
    result: object = tree
    if isinstance(tree, tuple):
        result = tuple(rebuilt(item, change) for item in tree)
    elif isinstance(tree, Struct):
        result = change(type(tree)(*rebuilt(astuple(tree), change)))
    return result  # type: ignore[return-value]
