"""What a conversion or a labelling could not reach stays in the table, and is said."""

from collections.abc import Iterator

from beanchain.chain.guards.candidate import Candidate
from beanchain.chain.number_text import amounts_in_words, counted
from beanchain.chain.trail import Check
from beanchain.ops import AddColumn, Convert
from beanchain.store import quote

NAME = "no price"


def no_price(candidate: Candidate) -> Iterator[Check]:
    operation, scope = candidate.operation, candidate.scope
    if not isinstance(operation, Convert):
        return
    name, unit = map(quote, operation.money(candidate.source))
    left = scope.database.query(
        f"SELECT {unit}, sum({name}), count(*) FROM {quote(candidate.result.name)}"
        f' WHERE "rate" IS NULL AND {name} <> 0 GROUP BY 1 ORDER BY 1'
    )
    if not left:
        yield Check(NAME, "all priced")
        return
    held = [(currency, total) for currency, total, _ in left if total]
    amounts = amounts_in_words(held or [(currency, total) for currency, total, _ in left], scope)
    rows = counted(sum(count for _, total, count in left if total or not held), "row")
    text = f"No price in {operation.target(scope)} for {amounts} ({rows}): left unconverted"
    yield Check(NAME, text, "warning" if held else "note")


def no_label(candidate: Candidate) -> Iterator[Check]:
    """A saved chain's labels know nothing of the values that came after them."""
    operation = candidate.operation
    if isinstance(operation, AddColumn) and operation.labels:
        of = operation.labels.of
        count, first = candidate.scope.database.query(
            f"SELECT count(DISTINCT {quote(of)}), min({quote(of)})"
            f" FROM {quote(candidate.source.name)}"
            f" WHERE {operation.labels.sql(candidate.source)} IS NULL"
        )[0]
        if count:
            text = f'No {operation.name} for {counted(count, "value")} of {of}, such as "{first}"'
            yield Check("no label", text, "warning")
