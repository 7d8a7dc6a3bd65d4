from typing import Annotated

from msgspec import Meta

from beanchain.errors import Problem, nearest
from beanchain.ops.base import Operation, Scope, Select
from beanchain.store import Table
from beanchain.store.database import select_of


class Bql(Operation, frozen=True, tag="bql"):
    """Start from a beanquery query, or from one of the ledger's named queries.

    An inventory becomes one row for each currency. No guard sees inside the query.
    """

    query: Annotated[str | None, Meta(description="A SELECT, BALANCES or JOURNAL in BQL.")] = None
    name: Annotated[str | None, Meta(description="The name of a `query` in the ledger.")] = None

    def select(self, source: Table, scope: Scope) -> Select:
        from beanchain.ops.beanquery import run_bql

        if scope.entries is None:
            raise Problem("bql needs a ledger, and this is a plain table.", "Use select_row.")
        match self.query, self.name:
            case str(query), None:
                columns, rows = run_bql(query, scope)
            case None, str(name):
                named = scope.database.query("SELECT name, query, date FROM queries ORDER BY rowid")
                found = [(query, day) for known, query, day in named if known == name]
                if not found:
                    near = ", ".join(nearest(name, [known for known, _, _ in named]))
                    hint = f"Nearest: {near}." if near else "It has none at all."
                    raise Problem(f'The ledger has no query named "{name}".', hint)
                columns, rows = run_bql(found[0][0], scope, close=found[0][1])
            case _:
                raise Problem("bql needs exactly one of query and name.", "Give one.")
        return Select(select_of(columns, rows), {c.name: c.unit for c in columns if c.unit})

    def describe(self, scope: Scope) -> str:
        return " ".join(self.query.split()) if self.query else f'the ledger\'s query "{self.name}"'
