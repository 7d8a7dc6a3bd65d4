"""Joins the statements that one file holds, often one a day, for one account and currency."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from beanchain.tables.statement.balances import Stated
from beanchain.tables.statement.model import Line, Signs, Statement, oldest_first, sound_period
from beanchain.tables.statement.source import Source
from beanchain.tables.words import left_out


@dataclass(eq=False)
class Part:
    """One of the file's statements. `line` is where it starts."""

    line: int
    account: str = ""
    currency: str | None = None
    lines: list[Line] = field(default_factory=list)
    opening: Stated | None = None
    closing: Stated | None = None
    start: date | None = None
    end: date | None = None
    not_booked: list[int] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @property
    def movements(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal())

    @property
    def last_day(self) -> date | None:
        closed = self.closing.day if self.closing else None
        return closed or self.end or max((line.posted for line in self.lines), default=None)


def join_parts(parts: Sequence[Part], kind: str, source: Source) -> Statement:
    account = source.choose_account({part.account for part in parts})
    ours = [part for part in parts if part.account == account]
    currencies = {part.currency for part in ours if part.currency}
    currency = source.choose_currency(currencies) if currencies else None
    ours = [part for part in ours if part.currency in (currency, None)]
    chosen = sorted(_without_repeats(ours), key=lambda part: part.last_day or date.min)
    lines = oldest_first([line for part in chosen for line in part.lines])
    first, last = chosen[0], chosen[-1]
    last_day = last.last_day if last.closing else last.end
    notes = [f"It is {kind}" + (f", for the account ending in {account[-4:]}." if account else ".")]
    notes += left_out(
        {
            "other accounts' or currencies' statements": _starts(parts, without=ours),
            "statements that are repeated": _starts(ours, without=chosen),
            "not booked": [number for part in chosen for number in part.not_booked],
            "zero": [line.line for part in chosen for line in part.lines if not line.amount],
        }
    )
    return Statement(
        source.name,
        lines,
        currency,
        *sound_period(_first_day(first, lines), last_day, lines),
        first.opening.amount if first.opening else None,
        last.closing.amount if last.closing else None,
        Signs.FINAL,
        notes=tuple(notes),
        faults=tuple(_faults(chosen, source.name)),
    )


def _starts(parts: Sequence[Part], without: Sequence[Part]) -> set[int]:
    kept = set(without)
    return {part.line for part in parts if part not in kept}


def _without_repeats(parts: Sequence[Part]) -> Iterator[Part]:
    """Downloads that overlap bring a statement twice, with the same lines between the same ends."""
    seen = set()
    for part in parts:
        ends = [(end.amount, end.day) for end in (part.opening, part.closing) if end]
        content = (*ends, *(line._replace(line=0) for line in part.lines))
        if content not in seen or len(ends) < 2:
            yield part
        seen.add(content)


def _first_day(part: Part, lines: Sequence[Line]) -> date | None:
    """An opening balance is dated the period's first day, or the last day of the one before."""
    if part.start or not (part.opening and part.opening.day):
        return part.start
    later = [lines[0].posted] if lines else [part.last_day or date.max]
    return min(part.opening.day + timedelta(days=1), *later)


def _faults(parts: Sequence[Part], name: str) -> Iterator[str]:
    for part in parts:
        yield from part.faults
        # The proof checks a lone statement; among several, errors could cancel out.
        if len(parts) > 1 and part.opening and part.closing:
            if gap := part.closing.amount - part.opening.amount - part.movements:
                yield (
                    f"The balance on line {part.closing.line} of {name} is {gap:,} from what the "
                    "lines before it come to."
                )
    for before, after in pairwise(parts):
        if before.closing and after.opening and before.closing.amount != after.opening.amount:
            yield (
                f"The opening balance on line {after.opening.line} of {name} is not the closing "
                f"balance on line {before.closing.line}: a statement is missing between them."
            )
