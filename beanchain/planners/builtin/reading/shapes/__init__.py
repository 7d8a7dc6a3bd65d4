"""The shape of one query: its groups, counting, averaging, ranking, limits and listing."""

from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.shapes import grouping, limits, listing, ranking, summaries
from beanchain.planners.builtin.reading.shapes.shape import Shape
from beanchain.planners.builtin.terms import Clause

__all__ = ["Shape", "read_shape"]

# In this order, each takes the nouns that it has the better claim to.
_READERS = (
    grouping.axes,
    grouping.groupings,
    summaries.average,
    grouping.focus,
    summaries.count,
    ranking.rank,
    grouping.plural_nouns,
    limits.limits,
    listing.listing,
)


def read_shape(clause: Clause, context: Context) -> Shape:
    shape = Shape(clause, context)
    for reader in _READERS:
        reader(shape)
    return shape
