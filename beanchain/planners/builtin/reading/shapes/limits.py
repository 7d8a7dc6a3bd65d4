"""Whether "over 100" tests each transaction, or each group's sum."""

from decimal import Decimal
from typing import cast

from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.shapes.shape import ROWS, Shape
from beanchain.planners.builtin.terms import Term
from beanchain.query.dimensions import (
    TRANSACTION,
)
from beanchain.query.tree import Operator, Threshold

_OPPOSITE: dict[Operator, Operator] = {">": "<=", "<": ">=", ">=": "<", "<=": ">"}
_SIGNS = {"positive": ">", "negative": "<", "zero": "="}


def threshold(term: Term) -> Threshold:
    """Of a limit, of a bare number (which must be equalled), or of a word such as "overdrawn"."""
    if term.is_a("test"):
        return Threshold(cast(Operator, _SIGNS[term.value]), Decimal(0))
    return Threshold(
        cast(Operator, term.value or "="), term.number or Decimal(0), term.phrase or None
    )


def limits(shape: Shape) -> None:
    clause = shape.clause
    amounts = [t for t in clause.all("number") if t.phrase or (t.number and t.number % 1)]
    for term in (*clause.all("limit"), *amounts):
        cue, test = negated(clause, term), threshold(term)
        if cue and test.operator not in _OPPOSITE:
            cannot_place(clause, cue, term)
        test = Threshold(_OPPOSITE[test.operator], test.value, test.currency) if cue else test
        each = clause.precedes(term, "by.each")
        clause.use(term, cue, each, clause.follows(term, "always"))
        rows = clause.follows(term, ROWS, past="prep.of relative aux measure.paid")
        of_groups = shape.focus not in (None, TRANSACTION) and not shape.rank
        (
            shape.having if of_groups and not (each or (rows and rows.plural)) else shape.sized
        ).append(test)
    shape.having += map(threshold, clause.take("test"))
