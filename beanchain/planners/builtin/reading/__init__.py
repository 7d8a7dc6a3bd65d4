"""From terms to a query. Each reader takes the terms that it understands; none may be left.

Outermost first: claims, one question inside another (nesting), the kinds of figure (special,
comparisons, shares), and one query (measures/, shapes/, filters, times), which doubts then checks.
"""

from beanchain.errors import Declined
from beanchain.planners.builtin.reading.claims import read_claim
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.figures import read_figure
from beanchain.planners.builtin.reading.neighbours import settle_neighbours
from beanchain.planners.builtin.reading.refusals import refuse_unknown
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.planners.builtin.vocabulary import vocabulary
from beanchain.query.tree import Question

__all__ = ["Context", "read_question"]


def read_question(terms: list[Term], context: Context) -> Question:
    clause = Clause(terms)
    settle_neighbours(clause, context)
    refuse_unknown(clause, context)
    named = (vocabulary().concepts(term.words) for term in clause.had("name"))
    context.concepts = frozenset().union(*named)
    if all(term.is_a("break") for term in clause):
        raise Declined("There is no question here.", "For examples, run: beanchain schema")
    return read_claim(clause.without(), context) or read_figure(clause.without(), context)
