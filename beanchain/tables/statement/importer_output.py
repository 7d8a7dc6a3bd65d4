"""A statement from a Beancount file, as an importer makes one of a bank's export.

The file is only parsed. Its plugins are not run, its includes not followed, and its transactions
need not balance.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from typing import Any

from beancount.core import data
from beancount.parser import booking, parser

from beanchain.errors import Problem
from beanchain.tables.statement.descriptions import CHECK_KEYS, check_number, joined, tidy
from beanchain.tables.statement.model import Line, Signs, Statement, oldest_first
from beanchain.tables.statement.source import Source
from beanchain.tables.words import left_out, listed

_DAY = timedelta(days=1)
_COMMENTED_ENTRY = re.compile(r"; ?(?=[0-9]{4}-[0-9]{2}-[0-9]{2} +(?:[*!] |txn |balance ))")
# Beancount's parser takes the whole process down on one.
_DIVISION_BY_ZERO = re.compile(r'(?m)^[ \t0-9][^";\n]*[0-9) ]/[ (+-]*0+\.?0*(?![0-9.,])')
_EXTRACTED = re.compile(r"^(;; -\*- mode: .*beancount|\*{4} |; duplicate of )", re.MULTILINE)


def read(text: str, source: Source) -> Statement:
    rows = text.split("\n")
    commented = [number for number, row in enumerate(rows, 1) if _COMMENTED_ENTRY.match(row)]
    restored = bool(_EXTRACTED.search(text))
    entries, options = _parse("\n".join(_uncommented(rows)) if restored else text, source)
    account = _choose_account(entries, source)
    transactions = [each for each in entries if isinstance(each, data.Transaction)]
    moves = [(each, _moves(each, account, options, source)) for each in transactions]
    balances = [e for e in entries if isinstance(e, data.Balance) and e.account == account]
    currency = source.choose_currency(
        {unit for _, moved in moves for _, unit in moved} or {b.amount.currency for b in balances}
    )
    lines = [_line(e, number) for e, moved in moves for number, unit in moved if unit == currency]
    repeats = _repeats(lines, set(commented), rows)
    lines = [line for line in lines if line.line not in repeats]
    notes = [f"It is Beancount text, read for {account}."]
    if restored and (duplicates := set(commented) - repeats):
        notes.append(f"Read, though commented out as duplicates: {listed(duplicates)}.")
    idle = {each.meta["lineno"] for each in transactions} - {line.line for line in lines} - repeats
    notes += left_out(
        {
            "commented out": repeats if restored else commented,
            "moving nothing in that account and currency": idle,
            "padding": [each.meta["lineno"] for each in entries if isinstance(each, data.Pad)],
        }
    )
    unread = [word for word in ("include", "plugin") if options[word]]
    return _with_balances(
        Statement(
            source.name,
            oldest_first(lines),
            currency,
            signs=Signs.FINAL,
            notes=tuple(notes),
            warnings=tuple(f"The {word} lines of {source.name} are ignored." for word in unread),
        ),
        [balance for balance in balances if balance.amount.currency == currency],
    )


def _uncommented(rows: list[str]) -> Iterator[str]:
    """An importer comments out what the ledger has already. That is on the statement too."""
    prefix = ""
    for row in rows:
        if found := _COMMENTED_ENTRY.match(row):
            prefix = found[0]
        elif not row.startswith((f"{prefix} ", f"{prefix}\t")):
            prefix = ""
        yield row.removeprefix(prefix)


def _repeats(lines: list[Line], commented: set[int], rows: list[str]) -> set[int]:
    """The commented-out lines that an earlier download in the same file has too."""
    starts = {number for number, row in enumerate(rows, 1) if row.startswith("**** ")}
    by_number = {line.line: line._replace(line=0) for line in lines}
    earlier: Counter[Line] = Counter()
    current: Counter[Line] = Counter()
    repeats = set()
    for number in sorted(starts | by_number.keys()):
        if number in starts:
            earlier, current = earlier | current, Counter()
            continue
        current[line := by_number[number]] += 1
        if number in commented and current[line] <= earlier[line]:
            repeats.add(number)
    return repeats


def _parse(text: str, source: Source) -> tuple[list[data.Directive], dict[str, Any]]:
    if found := _DIVISION_BY_ZERO.search(text):
        raise source.unreadable(text.count("\n", 0, found.end()) + 1, "divides by zero")
    entries, errors, options = parser.parse_string(text, source.name)
    for error in errors:
        if str(error.message).startswith("KeyboardInterrupt"):  # the parser swallows Ctrl-C
            raise KeyboardInterrupt
        said = tidy(str(error.message))[:200]
        raise source.unreadable(error.source["lineno"], f"is not valid Beancount ({said})")
    return entries, options


def _choose_account(entries: Sequence[data.Directive], source: Source) -> str:
    """The ledger's own account; or the one that --bank-account names, if the importer's differs."""
    counts = Counter(
        account
        for each in entries
        if isinstance(each, data.Transaction)
        for account in {posting.account for posting in each.postings}
    )
    counts.update(each.account for each in entries if isinstance(each, data.Balance))
    if not counts:
        raise Problem(f"{source.name} has no transactions.", "Run the importer again.")
    ours, told = source.account.name, source.options.bank_account
    if ours and any(_is_under(account, ours) for account in counts):
        return ours
    if told:
        return source.choose_account(counts)
    if ours is None:
        return counts.most_common(1)[0][0]
    names = ", ".join(account for account, _ in counts.most_common(5))
    raise Problem(
        f"{source.name} has nothing for {ours}. Its accounts are {names}.",
        "Check --account. If the importer has another name for it, give that as --bank-account.",
    )


def _moves(
    transaction: data.Transaction, account: str, options: dict[str, Any], source: Source
) -> list[tuple[Decimal, str]]:
    """What each posting to the account moves. A transfer within it moves nothing."""

    def ours(entry: data.Transaction) -> list[data.Posting]:
        return [posting for posting in entry.postings if _is_under(posting.account, account)]

    postings = ours(transaction)
    if not all(map(_units, postings)):
        booked, errors = booking.book([transaction], options)  # type: ignore[no-untyped-call]
        postings = ours(booked[0]) if booked and not errors else []
        if not postings or not all(map(_units, postings)):
            what = f"leaves out the amount for {account}, and the other postings do not give it"
            raise source.unreadable(transaction.meta["lineno"], what)
    moved = list(filter(None, map(_units, postings)))
    if len({posting.account for posting in postings}) == 1:
        return moved
    totals = {unit: sum(number for number, each in moved if each == unit) for _, unit in moved}
    return [(number, unit) for number, unit in moved if totals[unit]]


def _units(posting: data.Posting) -> tuple[Decimal, str] | None:
    number, currency = (getattr(posting.units, part, None) for part in ("number", "currency"))
    return (number, currency) if isinstance(number, Decimal) and isinstance(currency, str) else None


def _line(transaction: data.Transaction, amount: Decimal) -> Line:
    party = tidy(transaction.payee or "")
    text = joined(party, tidy(transaction.narration or ""))
    metas = [transaction.meta, *(posting.meta or {} for posting in transaction.postings)]
    written = next((str(meta[key]) for meta in metas for key in CHECK_KEYS if key in meta), "")
    day, line = transaction.date, transaction.meta["lineno"]
    return Line(line, day, day, text, amount, party, check_number(written, text))


def _with_balances(statement: Statement, balances: list[data.Balance]) -> Statement:
    """An assertion holds at the start of its day. The outermost ones are the statement's ends."""
    if not balances:
        return statement
    lines = statement.lines
    first, last = balances[0], balances[-1]
    closes = not lines or last.date > lines[-1].posted
    opens = first.date <= lines[0].posted if lines else first.date < last.date
    # Each assertion, less the lines before it, gives the opening balance.
    implied = [
        (each.amount.number or 0) - sum(line.amount for line in lines if line.posted < each.date)
        for each in balances
    ]
    faults = [
        f"The balance on line {balance.meta['lineno']} of {statement.name} does not follow from "
        "the balance and the lines before it."
        for balance, before, after in zip(balances[1:], implied, implied[1:], strict=False)
        if before != after
    ]
    return replace(
        statement,
        start=first.date if opens else None,
        end=last.date - _DAY if closes else None,
        opening=Decimal(implied[0]),
        closing=implied[-1] + statement.movements,
        faults=tuple(faults),
    )


def _is_under(account: str, parent: str) -> bool:
    return f"{account}:".startswith(f"{parent}:")
