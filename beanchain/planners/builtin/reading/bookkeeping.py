"""Whether a question asks for closing entries and their like, which otherwise do not count."""

from msgspec.structs import replace

from beanchain.books import Bookkeeping
from beanchain.language.linking.evidence import footprint
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.terms import Clause
from beanchain.query.measures import Measure
from beanchain.query.tree import Not, OneOf, Query, is_plain

_KINDS = {
    "closing": (Bookkeeping.CLOSING.value, Bookkeeping.CARRY_OVER.value),
    "split": (Bookkeeping.SPLIT.value,),
    "all": (),
}


def with_bookkeeping(query: Query, clause: Clause, context: Context) -> Query:
    for term in clause.take("bookkeeping"):
        such = OneOf("bookkeeping", _KINDS[term.value])
        if cue := negated(clause, term):
            clause.use(cue)  # a flow leaves them out anyway
            without = (*query.filters, Not(such))
            return replace(query, filters=without) if query.measure.level else query
        if cue := clause.follows(term, "including") or clause.precedes(term, "including.after"):
            clause.use(cue)
            return replace(query, bookkeeping=True)
        return replace(query, filters=(*query.filters, such), bookkeeping=True)
    if context.catalog.books.bookkeeping and _counts_entries(query, context):
        return replace(query, bookkeeping=True)
    return query


def _counts_entries(query: Query, context: Context) -> bool:
    """A list or a count of the ledger's entries has them all. So has a name that has no others."""
    if query.measure is Measure.ACTIVITY and not query.rank:
        return True
    named = [found for found in query.filters if is_plain(found)]
    kinds, linker = query.measure.kinds, context.linker
    if not named or footprint([*named, Not(OneOf("bookkeeping"))], kinds, linker).postings:
        return False
    return footprint(named, kinds, linker).postings > 0
