"""One account's statement out of an OFX file: its lines, its period and its balance."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from xml.etree.ElementTree import Element

from beanchain.errors import Problem
from beanchain.tables.statement.balances import Stated, with_stated
from beanchain.tables.statement.elements import amount_at, day_at, line_of, text_at
from beanchain.tables.statement.model import Line, Signs, Statement, oldest_first, sound_period
from beanchain.tables.statement.ofx.signs import as_told, sign_doubt
from beanchain.tables.statement.ofx.tags import STATEMENTS, TRANSACTIONS, parse_ofx
from beanchain.tables.statement.ofx.transactions import Transactions
from beanchain.tables.statement.source import Source
from beanchain.tables.words import left_out, quoted

_DAY = timedelta(days=1)
_UNREAD = {
    "INVPOSLIST": "the positions",
    "INVOOLIST": "the open orders",
    "INVBAL": "the available cash (which may include a money market fund)",
    "AVAILBAL": "the available balance",
}


def read(text: str, source: Source) -> Statement:
    root = parse_ofx(text, source.name)
    account, parts, others = _choose_account(root, source)
    transactions = Transactions(parts, root, source)
    notes = [f"It is OFX, for the account ending in {account[-4:]}." if account else "It is OFX."]
    notes += left_out({"other accounts' statements": [line_of(each) for each in others]})
    if unread := [words for tag, words in _UNREAD.items() if any(_has(p, tag) for p in parts)]:
        notes.append(f"Not used: {', '.join(unread)}.")

    def build(lines: Sequence[Line]) -> Statement:
        start, end, ends_early = _period(parts, lines)
        exclusive = [f"OFX leaves out the day of DTEND, so it ends on {end}."] if ends_early else []
        statement = Statement(
            source.name,
            oldest_first(lines),
            transactions.currency,
            start,
            end,
            signs=Signs.DIRECTED,
            notes=(*notes, *exclusive, *transactions.notes),
            warnings=tuple(transactions.warnings),
            faults=tuple(transactions.faults),
        )
        if transactions.currency != transactions.default_currency:
            return statement
        return with_stated(statement, list(_balances(parts, end if ends_early else None, source)))

    doubt = sign_doubt(transactions.typed, build, source)
    return replace(build(as_told(transactions.typed, source)), doubt=doubt)


def _choose_account(root: Element, source: Source) -> tuple[str, list[Element], list[Element]]:
    """Its number, its statements, and those of other accounts."""
    found = [element for element in root if element.tag in STATEMENTS]
    if not found:
        said = text_at(root, "MESSAGE")
        reason = f"{source.name} holds no statement."
        reason += f" The bank says {quoted(said)}." if said else ""
        raise Problem(reason, "Download the account's transactions again.")
    for stray in (each for top in root if top not in found for each in top.iter()):
        if stray.tag in TRANSACTIONS:
            raise source.unreadable(line_of(stray), "has a transaction outside any statement")
    names = _account_names(found)
    fitting = source.fitting(found, _is_for_a_debt)
    kinds = {names[each]: text_at(each, "ACCTTYPE") for each in fitting}
    account = source.choose_account(kinds.keys(), kinds)
    parts = [each for each in found if names[each] == account]
    currency = source.choose_currency({text_at(each, "CURDEF").upper() for each in parts})
    parts = [each for each in parts if text_at(each, "CURDEF").upper() == currency]
    return _number(parts[0]), parts, [each for each in found if each not in parts]


def _number(statement: Element) -> str:
    return text_at(statement, "ACCTID", "LOANACCTID")


def _account_names(statements: list[Element]) -> dict[Element, str]:
    """A member's checking and savings accounts may share a number, and differ in their type."""
    kinds = {each: text_at(each, "ACCTTYPE").upper() or each.tag for each in statements}
    kinds_of = Counter(number for number, _ in {(_number(e), kinds[e]) for e in statements})
    return {
        each: f"{_number(each)} {kind}" if kinds_of[_number(each)] > 1 else _number(each)
        for each, kind in kinds.items()
    }


def _is_for_a_debt(statement: Element) -> bool:
    is_credit_line = text_at(statement, "ACCTTYPE").upper() == "CREDITLINE"
    return is_credit_line or statement.tag in ("CCSTMTRS", "LOANSTMTRS")


def _has(part: Element, tag: str) -> bool:
    return part.find(f"{tag}/*") is not None


def _period(parts: list[Element], lines: Sequence[Line]) -> tuple[date | None, date | None, bool]:
    """The first and last day, and whether the last is the day before DTEND.

    By the standard, DTEND is the moment at which the next statement begins. Many banks give the
    last day instead, which shows in a line or a balance from that day, or in a month's last day.
    """
    start = min(filter(None, (day_at(part, "*/DTSTART") for part in parts)), default=None)
    last = max(parts, key=lambda part: day_at(part, "*/DTEND") or date.min)
    start, end = sound_period(start, day_at(last, "*/DTEND"), lines)
    if end is None or not date.min < end < date.max or not _is_midnight(text_at(last, "*/DTEND")):
        return start, end, False
    balances = last.findall("LEDGERBAL")
    during = any(
        day_at(b, "DTASOF") == end and not _is_midnight(text_at(b, "DTASOF")) for b in balances
    )
    if during or end == start or (end + _DAY).day == 1 or any(n.posted >= end for n in lines):
        return start, end, False
    return start, end - _DAY, True


def _is_midnight(moment: str) -> bool:
    """A date with no time means its start."""
    return not re.sub(r"\D", "", re.split(r"[.\[+]", moment)[0])[8:14].strip("0")


def _balances(parts: list[Element], early_end: date | None, source: Source) -> Iterator[Stated]:
    for balance in (each for part in parts for each in part.findall("LEDGERBAL")):
        amount, day = amount_at(balance, "BALAMT"), day_at(balance, "DTASOF")
        if amount is None and (written := text_at(balance, "BALAMT")):
            raise source.unreadable(line_of(balance), f"has {quoted(written)} as its BALAMT")
        if early_end and day == early_end + _DAY and _is_midnight(text_at(balance, "DTASOF")):
            day = early_end
        if amount is not None:
            yield Stated("balance", amount, day, line_of(balance))
