"""Which measure a query asks for: from its verbs and nouns, else from what it names."""

from beanchain.language.context import Context
from beanchain.language.meaning.measures.cues import Cues, Measured
from beanchain.language.meaning.measures.implied import implied
from beanchain.language.meaning.measures.invoices import of_invoices
from beanchain.language.meaning.measures.movements import moved
from beanchain.language.meaning.measures.named import named, of_pay
from beanchain.language.meaning.measures.parties import paid_to_a_creditor, with_its_party
from beanchain.language.meaning.measures.sales_tax import of_sales_tax
from beanchain.language.meaning.names import SHEET
from beanchain.language.senses import Cue, Verb
from beanchain.language.terms import Clause
from beanchain.query.measures import Measure

__all__ = ["Measured", "read_measure"]


def read_measure(clause: Clause, context: Context, default: Measure | None = None) -> Measured:
    """`default` is the measure of a neighbouring query, for a clause that has none."""
    for given in clause.take(Cue.MEASURE):
        if not [
            verb for verb in clause.free(Verb) if verb.prep
        ]:  # "as a share of income" has its own
            clause.take(Verb)
            measure = Measure(given.value)
            return Measured(measure, roots=SHEET if measure is Measure.BALANCE else ())
    cues = Cues(clause, context, default)
    readers = (of_pay, of_sales_tax, of_invoices, paid_to_a_creditor, moved, named)
    read = (reader(cues) for reader in readers)
    return with_its_party(next(filter(None, read), None) or implied(cues), cues)
