"""What a filter took away. Nothing here is an error: zero can be right."""

from collections.abc import Iterator

from beanchain.chain.guards.candidate import Candidate
from beanchain.chain.number_text import amounts_in_words
from beanchain.chain.trail import Check
from beanchain.ops import Join, SelectRow
from beanchain.store import quote

NAME = "emptied"
_MOST_CURRENCIES = 3


def emptied(candidate: Candidate) -> Iterator[Check]:
    operation, source = candidate.operation, candidate.source
    if source.row_count and not candidate.result.row_count and candidate.result.columns:
        yield Check(NAME, "no rows are left after this step", "note")
    elif isinstance(operation, SelectRow) and candidate.result.row_count < source.row_count:
        condition = candidate.scope.condition(operation.where, source)
        yield from _dropped(f"{condition} IS NOT TRUE", candidate)
    elif isinstance(operation, Join) and operation.how in ("inner", "semi", "anti"):
        kept = operation.links(source, candidate.scope)[0].pairs
        yield from _dropped(f"rowid NOT IN (SELECT parent FROM ({kept}))", candidate)


def _dropped(gone: str, candidate: Candidate) -> Iterator[Check]:
    """Said only where the sum means something: not of a whole ledger, nor of both legs."""
    source = candidate.source
    name = "amount" if "amount" in source.units else next(iter(source.units), None)
    if name is None or candidate.maker(source.name) is None:
        return
    kinds = "list(DISTINCT kind)" if "kind" in source.names else "[]"
    found = candidate.scope.database.query(
        f"SELECT {quote(source.units[name])}, coalesce(sum({quote(name)}), 0), count(*), {kinds}"
        f" FROM {quote(source.name)} WHERE {gone} GROUP BY 1 ORDER BY 3 DESC, 1"
    )
    if 0 < len(found) <= _MOST_CURRENCIES and len({k for *_, seen in found for k in seen}) <= 1:
        amounts = amounts_in_words([row[:2] for row in found], candidate.scope)
        yield Check(NAME, f"{sum(row[2] for row in found):,} dropped ({amounts})", "note")
