"""What single steps must know of a ledger, made from the definitions in `query/`."""

from collections.abc import Iterator

from beanchain.query.dimensions import By
from beanchain.query.lowering.conditions import SIDES, is_among
from beanchain.query.measures import Measure
from beanchain.store.expressions import written

_POSTINGS = """\
THE LEDGER
The first step reads `postings`: one row for each leg of a transaction, in date order. The rows \
of a txn_id add up to zero, so select accounts before you sum. `number` is the signed amount, in \
`currency`: put currency in `by`, or convert. `merchant` is the payee under all its spellings.
Write under(account, 'A:B') for an account and its sub-accounts, 'trip' IN tags, meta['key'], \
mentions(narration, 'word'), and during(date, 'last month') in the question's own words; with no \
period, during(date, 'all dates'). A sum over a period keeps only `bookkeeping IS NULL`.
To use a value that a step found, join its table. End with only the rows and columns that were \
asked for. Decline for advice, the future, or a name that the ledger lacks."""


def ledger_rules() -> str:
    groups = (
        f"{by.noun}: {by.expression.format(depth=2, key=written('key'))}"
        for by in (By.MONTH, By.WEEKDAY, By.CATEGORY, By.PAYEE, By.TAG, By.TRANSACTION)
    )
    lines = (f"- {measure.words}: {'; '.join(_recipe(measure))}" for measure in Measure)
    return "\n".join([_POSTINGS, f"Group by {', '.join(groups)}.", "MEASURES", *lines])


def _recipe(measure: Measure) -> Iterator[str]:
    yield measure.meaning
    among = {"kind": measure.kinds, "role": measure.roles}
    tests = [is_among(column, values) for column, values in among.items() if values]
    tests += [SIDES[measure.side]] if measure.side else []
    is_a_sum = not (measure.valuation or measure.whole_transactions or measure.open_items)
    if is_a_sum and not (measure.tax_sides or measure.taken_from):
        yield f"sum {measure.signed}{' where ' if tests else ''}{' AND '.join(tests)}"
    if measure.level:
        yield "through the day"
