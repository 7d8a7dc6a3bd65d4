"""One BQL query, in parts that steps can add to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from beanchain.audit.bql_words import bare, in_bql
from beanchain.store.expressions import Call, Node, walk

_RESERVED = frozenset(
    "and as asc at balances between by create desc distinct false from group having in insert into"
    " is journal limit not null or order pivot print select table true using where".split()
)


@dataclass(frozen=True)
class Query:
    columns: Mapping[str, Node]  # those of the step's table that BQL has
    source: str = ""
    where: tuple[Node, ...] = ()
    groups: tuple[Node, ...] | None = None
    having: tuple[Node, ...] = ()
    order: tuple[tuple[Node, bool], ...] = ()
    limit: int | None = None
    distinct: bool = False
    filled: bool = False  # the step's table has rows of zeros that the query's has not

    def text(self, roots: Mapping[str, str]) -> str:
        def bql(node: Node) -> str:
            return bare(in_bql(node, roots))

        def named(name: str, node: Node) -> str:
            return name if (text := bql(node)) == name else f"{text} AS {name}"

        def place(node: Node) -> str:
            nodes = list(self.columns.values())
            return str(nodes.index(node) + 1) if node in nodes else bql(node)

        aliases = self.aliases()
        targets = ", ".join(named(aliases[name], node) for name, node in self.columns.items())
        clauses = {
            "SELECT DISTINCT" if self.distinct else "SELECT": targets,
            "FROM": self.source and f"({self.source})",
            "WHERE": bql(Call("and", self.where)) if self.where else "",
            "GROUP BY": self._groups(roots),
            "HAVING": bql(Call("and", self.having)) if self.having else "",
            "ORDER BY": ", ".join(place(key) + " DESC" * down for key, down in self.order),
            "LIMIT": "" if self.limit is None else str(self.limit),
        }
        return " ".join(f"{word} {rest}" for word, rest in clauses.items() if rest)

    def _groups(self, roots: Mapping[str, str]) -> str:
        """By number, as a name may be both a column and a target. BQL wants every target here."""
        if self.groups is None:
            return ""
        nodes = list(self.columns.values())
        keys = [str(place) for place, node in enumerate(nodes, 1) if not aggregated(node)]
        hidden = [bare(in_bql(key, roots)) for key in self.groups if key not in nodes]
        return ", ".join([*keys, *hidden])

    def aliases(self) -> dict[str, str]:
        def plain(name: str) -> bool:
            return bool(re.fullmatch("[a-z][a-z0-9_]*", name)) and name not in _RESERVED

        return {n: n if plain(n) else f"_{place}" for place, n in enumerate(self.columns, 1)}


def aggregated(node: Node) -> bool:
    functions = (part.function for part in walk(node) if isinstance(part, Call))
    return any(function in ("sum", "count", "min", "max") for function in functions)
