"""What the postings themselves say about a reading."""

from datetime import date
from typing import Literal, NamedTuple

from beanchain.periods import Calendar
from beanchain.planners.builtin.conditions import condition
from beanchain.planners.builtin.intent import Filter
from beanchain.planners.builtin.linking.linker import Linker
from beanchain.store import literal
from beanchain.store.expressions import Context, compile_expression, parse


class Footprint(NamedTuple):
    """Equal for two readings that select the same postings."""

    postings: int
    digest: int


def footprint(filters: list[Filter], kinds: tuple[str, ...], linker: Linker) -> Footprint:
    """Of the postings that meet all the filters, in accounts of these kinds if any are given."""
    of_kind = f" AND kind IN ({', '.join(map(literal, kinds))})" if kinds else ""
    [(count, digest)] = linker.database.query(
        "SELECT count(*), coalesce(bit_xor(hash(posting_id)), 0) FROM postings"
        f" WHERE {_sql(filters, linker)}{of_kind}"
    )
    return Footprint(count, digest)


def touched(column: Literal["account", "kind"], found: Filter, linker: Linker) -> dict[str, int]:
    """How many of the selected postings each account, or each kind of account, has."""
    sql = f"SELECT {column}, count(*) FROM postings WHERE {_sql([found], linker)} GROUP BY 1"
    return dict(linker.database.query(sql))


def _sql(filters: list[Filter], linker: Linker) -> str:
    context = Context(linker.database, Calendar(date.max))
    tree = parse(" AND ".join(map(condition, filters)), context)
    return compile_expression(tree, context, linker.database.table("postings")).sql
