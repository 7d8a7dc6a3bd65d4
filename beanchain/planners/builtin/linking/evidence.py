"""What the postings themselves say about a reading."""

from dataclasses import dataclass
from datetime import date

from beanchain.periods import Calendar
from beanchain.planners.builtin.conditions import condition
from beanchain.planners.builtin.intent import Filter
from beanchain.planners.builtin.linking.linker import Linker
from beanchain.store import literal
from beanchain.store.expressions import Context, compile_expression, parse


@dataclass(frozen=True)
class Footprint:
    """Equal for two filters that select the same postings."""

    postings: int
    digest: int


def footprint(selection: Filter | list[Filter], kinds: tuple[str, ...], linker: Linker) -> Footprint:
    of_kind = f" AND kind IN ({', '.join(map(literal, kinds))})" if kinds else ""
    [(count, digest)] = linker.database.query(
        "SELECT count(*), coalesce(bit_xor(hash(posting_id)), 0) FROM postings"
        f" WHERE {_sql(selection, linker)}{of_kind}"
    )
    return Footprint(count, digest)


def accounts_touched(selection: Filter, linker: Linker) -> dict[str, int]:
    """Each account that the selected postings are in, with how many."""
    sql = f"SELECT account, count(*) FROM postings WHERE {_sql(selection, linker)} GROUP BY 1"
    return dict(linker.database.query(sql))


def kinds_touched(selection: Filter, linker: Linker) -> dict[str, int]:
    sql = f"SELECT kind, count(*) FROM postings WHERE {_sql(selection, linker)} GROUP BY 1"
    return dict(linker.database.query(sql))


def _sql(selection: Filter | list[Filter], linker: Linker) -> str:
    context = Context(linker.database, Calendar(date.max))
    every = selection if isinstance(selection, list) else [selection]
    tree = parse(" AND ".join(map(condition, every)), context)
    return compile_expression(tree, context, linker.database.table("postings")).sql
