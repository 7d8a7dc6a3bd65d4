"""The register of checks. Each returns the terms that are in doubt."""

from collections.abc import Callable

from beanchain.language.terms import Clause, Term
from beanchain.query.tree import Query

Check = Callable[[Query, Clause], list[Term]]
CHECKS: list[Check] = []


def check(function: Check) -> Check:
    CHECKS.append(function)
    return function


def is_level(query: Query) -> bool:
    return query.measure.level and not query.measure.open_items
