"""Pairs two lists of dated amounts one to one. It knows nothing of tables or ledgers."""

from beanchain.matching.item import Item, Matching, Pair, Sum
from beanchain.matching.leftovers import explain_leftovers
from beanchain.matching.pairs import REFERENCE_DAYS, pair_equal_amounts

__all__ = [
    "REFERENCE_DAYS",
    "Item",
    "Matching",
    "Pair",
    "Sum",
    "explain_leftovers",
    "pair_equal_amounts",
]
