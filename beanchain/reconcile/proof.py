"""Shows that both sides add up, and that the leftovers are the whole of their difference."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from beanchain.errors import Problem
from beanchain.reconcile.pairing import Pairing
from beanchain.reconcile.period import DAY
from beanchain.store import literal, quote

ProofRow = tuple[str, Decimal | None, Decimal | None, Decimal | None]


@dataclass(frozen=True)
class Side:
    opening: Decimal | None
    movements: Decimal
    closing: Decimal | None

    @property
    def gap(self) -> Decimal:
        """How far its own figures are from adding up."""
        if self.opening is None or self.closing is None:
            return Decimal()
        return self.closing - self.opening - self.movements


@dataclass(frozen=True)
class Proof:
    """Every difference is the statement less the ledger.

    `earlier` and `later` are the postings outside the period that were compared all the same.
    """

    statement: Side
    ledger: Side
    only_in_statement: Decimal
    only_in_ledger: Decimal
    amounts_differ: Decimal
    earlier: Decimal
    later: Decimal

    @property
    def opening_difference(self) -> Decimal:
        """What was already wrong, or under way and still is, when the period began."""
        if self.statement.opening is None or self.ledger.opening is None:
            return Decimal()
        return self.statement.opening - self.ledger.opening + self.earlier

    @property
    def difference(self) -> Decimal:
        """Of the closing balances; of the movements, where the statement has no balance."""
        if self.statement.closing is None or self.ledger.closing is None:
            return self.statement.movements - self.ledger.movements
        return self.statement.closing - self.ledger.closing

    @property
    def causes(self) -> dict[str, Decimal]:
        return {
            "Only in the statement": self.only_in_statement,
            "Only in the ledger": -self.only_in_ledger,
            "Amounts that differ": self.amounts_differ,
            "Booked after the period": self.later,
            "Differing before the period": self.opening_difference,
            "Missing from the statement's own lines": self.statement.gap,
        }

    @property
    def unexplained(self) -> Decimal:
        return self.difference - sum(self.causes.values())

    def rows(self) -> Iterator[ProofRow]:
        for item, ours, theirs in (
            ("Opening balance", self.statement.opening, self.ledger.opening),
            ("Movements", self.statement.movements, self.ledger.movements),
            ("Closing balance", self.statement.closing, self.ledger.closing),
        ):
            yield item, ours, theirs, None if ours is None or theirs is None else ours - theirs
        yield from ((cause, None, None, amount) for cause, amount in self.causes.items() if amount)
        yield "Unexplained", None, None, self.unexplained


def prove(pairing: Pairing, table: str) -> Proof:
    """The ledger's side is summed afresh from its postings, so that it checks the paired table."""
    book, period, statement = pairing.book, pairing.period, pairing.statement
    [sums] = book.database.query(
        f"""SELECT sum(statement_amount),
        sum(statement_amount) FILTER (status = 'only_in_statement'),
        sum(ledger_amount) FILTER (status = 'only_in_ledger'),
        sum(statement_amount - ledger_amount),
        sum(ledger_amount) FILTER (ledger_date < {literal(period.start)}),
        sum(ledger_amount) FILTER (ledger_date > {literal(period.end)})
        FROM {quote(table)}"""
    )
    movements, ours, theirs, differing, earlier, later = (total or Decimal() for total in sums)
    opening, closing = statement.opening, statement.closing
    if opening is None and closing is not None:
        opening = closing - movements
    if closing is None and opening is not None:
        closing = opening + movements
    before, after = book.balance(period.start - DAY), book.balance(period.end)
    if closing is None:  # no balance ties the ledger to a day, so it takes what was paired
        before, after, earlier, later = before - earlier, after + later, Decimal(), Decimal()
    sides = Side(opening, movements, closing), Side(before, after - before, after)
    proof = Proof(*sides, ours, theirs, differing, earlier, later)
    if proof.unexplained:
        raise Problem(
            f"The leftovers miss the difference by {proof.unexplained.normalize():f}.",
            "This is a bug in Beanchain, so no result is shown.",
        )
    return proof
