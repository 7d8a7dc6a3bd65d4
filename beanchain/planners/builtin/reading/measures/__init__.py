"""Which measure a query asks for: from its verbs and nouns, else from what it names."""

from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.measures.cues import Cues, Measured
from beanchain.planners.builtin.reading.measures.implied import implied
from beanchain.planners.builtin.reading.measures.invoices import of_invoices, of_sales_tax
from beanchain.planners.builtin.reading.measures.movements import moved
from beanchain.planners.builtin.reading.measures.named import named
from beanchain.planners.builtin.terms import Clause
from beanchain.query.measures import Measure

__all__ = ["Measured", "read_measure"]


def read_measure(clause: Clause, context: Context, default: Measure | None = None) -> Measured:
    """`default` is the measure of a neighbouring query, for a clause that has none."""
    cues = Cues(clause, context, default)
    return of_sales_tax(cues) or of_invoices(cues) or moved(cues) or named(cues) or implied(cues)
