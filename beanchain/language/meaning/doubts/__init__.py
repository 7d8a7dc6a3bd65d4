"""A second look at a query: does it fit the way in which it was asked?

Every word may have found a place and the reading still be wrong. These checks reject it then.
"""

from beanchain.language.meaning.doubts import measures, scopes, shapes
from beanchain.language.meaning.doubts.register import CHECKS
from beanchain.language.terms import Clause, unfit
from beanchain.query.tree import Query

__all__ = ["doubt", "measures", "scopes", "shapes"]


def doubt(query: Query, clause: Clause) -> None:
    for check in CHECKS:
        if terms := check(query, clause):
            unfit(*terms)
