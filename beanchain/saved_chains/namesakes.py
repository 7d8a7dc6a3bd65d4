"""Payees that a saved question does not count, though they may be one that it names."""

from collections.abc import Sequence

from msgspec import Struct

from beanchain.books import Merchant
from beanchain.query import tree as q

_MOST_NAMED = 3


def uncounted_namesakes(question: q.Question, merchants: Sequence[Merchant]) -> list[str]:
    """A line for each named merchant whose words begin the names of others."""
    named = _merchants_in(question)
    if not named:
        return []
    from beanchain.books.merchants import name_words

    lines = []
    for name in named:
        words = name_words(name)
        first = name.split()[0].casefold() if words else None
        alike = (m.name for m in merchants if first and first in m.name.casefold())
        others = [n for n in alike if n not in named and name_words(n)[: len(words)] == words]
        if others:
            more = f" and {len(others) - _MOST_NAMED:,} more" if others[_MOST_NAMED:] else ""
            lines.append(f"not counted as {name}: {', '.join(others[:_MOST_NAMED])}{more}")
    return lines


def _merchants_in(question: q.Question) -> list[str]:
    names: list[str] = []

    def noted(node: Struct) -> Struct:
        if isinstance(node, q.OneOf) and node.field == "merchant":
            names.extend(node.values)
        return node

    q.rebuilt(question, noted)
    return list(dict.fromkeys(names))
