"""The standard signs every amount from the customer's side, and lets the sign decide over the type.

Not every bank keeps to it. Where the types speak against the signs, the ledger is asked.
"""

from collections.abc import Callable, Collection, Sequence

from beanchain.errors import Problem
from beanchain.tables.statement.model import Line, SignDoubt, Statement
from beanchain.tables.statement.ofx.tags import COSTS, PURCHASES
from beanchain.tables.statement.ofx.transactions import Typed
from beanchain.tables.statement.source import Source
from beanchain.tables.words import listed

_SPENDING = ("DEBIT", "CHECK", "DIRECTDEBIT", "CASH", "POS", *PURCHASES, *COSTS)
_FEES = ("FEE", "SRVCHG")


def as_told(typed: Sequence[Typed], source: Source) -> list[Line]:
    """The lines, with the direction that the user gives for their types, if any."""
    told = {mark.upper(): sign for mark, sign in source.options.directions.items()}
    return [
        line._replace(amount=abs(line.amount) * told[kind]) if kind in told else line
        for line, kind in typed
    ]


def sign_doubt(
    typed: Sequence[Typed], build: Callable[[Sequence[Line]], Statement], source: Source
) -> SignDoubt | None:
    """A refund is a positive line of a type for spending. It is odd only if all of those are."""
    outgoing = [each for each in typed if each.kind in _SPENDING + _FEES]
    told = {mark.upper() for mark in source.options.directions}
    if not outgoing or any(line.amount < 0 or kind in told for line, kind in outgoing):
        return None
    # With negative amounts elsewhere, all signs would be reversed; with none, they were left off.
    unsigned = all(line.amount > 0 for line, _ in typed)
    group = tuple(line for line, _ in (outgoing if unsigned else typed))
    doubted = set(group)

    def settle(turned: Collection[int]) -> Statement:
        lines = [
            Typed(_turned(line) if turned and line in doubted else line, kind)
            for line, kind in typed
        ]
        return build(as_told(lines, source))

    spending = [each for each in outgoing if each.kind in _SPENDING]
    kinds = sorted({kind for _, kind in outgoing})
    reason = (
        f"In {source.name}, every {' or '.join(kinds)} is positive, which OFX takes for money in "
        f"({listed({line.line for line, _ in outgoing})})."
    )
    flags = (
        " ".join(f"--direction {kind}=out" for kind in kinds) if unsigned else "--signs reversed"
    )
    hint = f"If that is money out, give {flags}; if it is money in, --signs normal."
    if len(spending) > 1:
        return SignDoubt((group,), settle, Problem(reason, hint), answered_by_signs=True)
    warning = f"{reason} {hint}" if spending else ""
    return SignDoubt((group,), settle, warning=warning, answered_by_signs=True)


def _turned(line: Line) -> Line:
    return line._replace(amount=-line.amount)
