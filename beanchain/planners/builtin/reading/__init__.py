"""From terms to an intent. Each reader takes the terms that it understands; none may be left.

The readers nest, outermost first: claims, then one question inside another (nesting), then the
kinds of figure (special, shares, comparisons), then one query (measures, filters, shapes).
"""

from beanchain.errors import Declined
from beanchain.planners.builtin.intent import Intent
from beanchain.planners.builtin.reading.claims import read_claim
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.figures import read_figure
from beanchain.planners.builtin.reading.refusals import refuse_unknown
from beanchain.planners.builtin.reading.tidying import tidy_terms
from beanchain.planners.builtin.terms import Clause, Term

__all__ = ["Context", "read_intent"]


def read_intent(terms: list[Term], context: Context) -> Intent:
    if not terms:
        raise Declined("There is no question here.", "For examples, run: beanchain schema")
    clause = tidy_terms(Clause(terms), context)
    refuse_unknown(clause, context)
    return read_claim(clause, context) or read_figure(clause, context)
