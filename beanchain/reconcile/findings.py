"""What to do about the leftovers: a figure to change, a split, a payment that was merely late."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal, NamedTuple

from beanchain.matching import REFERENCE_DAYS
from beanchain.reconcile.duplicates import suspected_duplicates
from beanchain.reconcile.leftovers import Leftover
from beanchain.reconcile.pairing import Pairing
from beanchain.reconcile.period import DAY
from beanchain.reconcile.proof import Proof
from beanchain.store import literal, quote

Money = Callable[[Decimal], str]


class Finding(NamedTuple):
    """`duplicate` is the line that the ledger may have already, if the finding is about one."""

    kind: Literal["change", "split", "late", "duplicate", "edge"]
    lines: tuple[int, ...]
    sources: tuple[str, ...]
    text: str
    duplicate: Leftover | None = None


def find(
    pairing: Pairing, table: str, leftovers: list[Leftover], proof: Proof, money: Money
) -> list[Finding]:
    return [
        *_changes(leftovers, money),
        *_splits(leftovers, money),
        *_duplicates(pairing, leftovers, money),
        *_outstanding(pairing, leftovers, proof.opening_difference, money),
        *_edges(pairing, table, leftovers),
    ]


def _changes(leftovers: list[Leftover], money: Money) -> Iterator[Finding]:
    for row in leftovers:
        if row.status == "amount_differs":
            text = (
                f"{row.source}: change {money(row.ledger_amount)} to {money(row.statement_amount)}"
                f" ({row.payee}, {row.ledger_date}; line {row.line} of the statement)."
            )
            yield Finding("change", (row.line,), (row.source,), text)


def _splits(leftovers: list[Leftover], money: Money) -> Iterator[Finding]:
    groups: defaultdict[int, list[Leftover]] = defaultdict(list)
    for row in leftovers:
        if row.sum_group:
            groups[row.sum_group].append(row)
    for rows in groups.values():
        lines = [row for row in rows if row.status == "only_in_statement"]
        postings = [row for row in rows if row.status == "only_in_ledger"]
        ours = [f"line {row.line} ({money(row.statement_amount)})" for row in lines]
        theirs = [f"{row.source} ({money(row.ledger_amount)})" for row in postings]
        [whole], parts = sorted((ours, theirs), key=len)
        text = f"The amount of {whole} is the sum of {_joined_by_and(parts)}."
        sources = tuple(row.source for row in postings)
        yield Finding("split", tuple(row.line for row in lines), sources, text)


def _duplicates(pairing: Pairing, leftovers: list[Leftover], money: Money) -> Iterator[Finding]:
    for row, posting in suspected_duplicates(leftovers, pairing.window):
        late = posting.ledger_amount == row.statement_amount
        if late:
            why = _too_far_apart(row, posting.ledger_date)
        elif posting.ledger_amount == -row.statement_amount:
            why = "booked with the wrong sign"
        else:
            why = "but for a tip"
        what = f"{posting.source} ({posting.payee}, {money(posting.ledger_amount)})"
        text = f"Line {row.line} may be {what}, {why}."
        yield Finding("late" if late else "duplicate", (row.line,), (posting.source,), text, row)


def _outstanding(
    pairing: Pairing, leftovers: list[Leftover], difference: Decimal, money: Money
) -> Iterator[Finding]:
    """An earlier posting that is just the opening difference had perhaps not reached the bank."""
    start = pairing.period.start
    earlier = (
        pairing.book.postings(start - timedelta(REFERENCE_DAYS), start - DAY) if difference else []
    )
    posting = next((each for each in reversed(earlier) if each.amount == -difference), None)
    if posting is None:
        return
    what = f"{posting.source} ({money(posting.amount)}, {posting.date})"
    for row in leftovers:
        if row.status == "only_in_statement" and row.statement_amount == posting.amount:
            text = f"Line {row.line} may be {what}, {_too_far_apart(row, posting.date)}."
            yield Finding("late", (row.line,), (posting.source,), text, row)
            return
    text = f"{what} is just the opening difference: it may never have reached the bank."
    yield Finding("edge", (), (posting.source,), text)


def _edges(pairing: Pairing, table: str, leftovers: list[Leftover]) -> Iterator[Finding]:
    period, statement = pairing.period, pairing.statement
    recent = period.end - timedelta(pairing.window)
    for row in leftovers:
        if row.status == "only_in_ledger" and not row.sum_group and row.ledger_date > recent:
            text = f"{row.source} ({row.payee}, {row.ledger_date}) may be on the next statement."
            yield Finding("edge", (), (row.source,), text)
    outside = pairing.book.database.query(
        f"SELECT statement_line, source, ledger_date FROM {quote(table)} WHERE status = 'matched'"
        f" AND ledger_date NOT BETWEEN {literal(period.start)} AND {literal(period.end)}"
    )
    for line, source, day in outside:
        side = "before" if day < period.start else "after"
        text = f"Line {line} is paired with {source}, of {day}, {side} the period."
        yield Finding("edge", (line,), (source,), text)
    if statement.end is None:
        yield from _rest_of_month(pairing, {source for _, source, _ in outside})


def _rest_of_month(pairing: Pairing, paired: set[str]) -> Iterator[Finding]:
    """A file that names no period may well be the whole month's."""
    end = pairing.period.end
    month_end = (end.replace(day=28) + 4 * DAY).replace(day=1) - DAY
    later = [p for p in pairing.book.postings(end + DAY, month_end) if p.source not in paired]
    if later and (month_end - end).days <= 10:
        count = f"{len(later):,} later postings" if len(later) > 1 else "One later posting"
        text = f"{count} in that month went unchecked. If the statement covers it all, give "
        yield Finding("edge", (), tuple(p.source for p in later), f"{text}--to {month_end}.")


def _too_far_apart(row: Leftover, booked: date) -> str:
    gap = abs((row.statement_date - booked).days)
    return f"{gap} days apart: --window {gap} pairs them"


def _joined_by_and(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}"
