"""A statement from an OFX or QFX file, of version 1 (SGML) or 2 (XML).

Only ofxtools' parser is used, not its models: they refuse a whole file for a name that is too long
or a code that the standard doesn't list, and real banks send both.
"""

import html
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from xml.etree.ElementTree import Element

from ofxtools.Parser import TreeBuilder

from beanchain.errors import Problem
from beanchain.tables.dates import read_bare_day
from beanchain.tables.numbers import read_number
from beanchain.tables.statement.balances import Stated, with_stated
from beanchain.tables.statement.descriptions import check_number, joined, tidy
from beanchain.tables.statement.model import Line, Statement, StatementOptions, sound_period
from beanchain.tables.statement.selecting import choose_account
from beanchain.tables.words import quoted

_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9._]*)\s*(/?)>|<!--.*?-->|<", re.DOTALL)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)\]\]>", re.DOTALL)
_STATEMENTS = ("STMTRS", "CCSTMTRS", "INVSTMTRS")
_OUTGOING = ("DEBIT", "CHECK", "FEE", "SRVCHG", "DIRECTDEBIT")


def read_ofx(text: str, name: str, options: StatementOptions) -> Statement:
    root = _parse(text, name)
    numbered = dict(zip(root.iter("STMTTRN"), _lines_of("<STMTTRN>", text), strict=False))
    accounts: dict[str, list[Element]] = {}
    for element in root.iter():
        if element.tag in _STATEMENTS:
            accounts.setdefault(_text(element, "*/ACCTID"), []).append(element)
    if not accounts:
        said = _text(root, ".//MESSAGE")
        reason = f"{name} holds no statement." + (f" The bank says {quoted(said)}." if said else "")
        raise Problem(reason, "Download the account's transactions again.")
    account = choose_account(accounts, options.bank_account if len(accounts) > 1 else None, name)
    parts = accounts[account]
    found = [element for part in parts for element in part.iter("STMTTRN")]
    lines = [_line(element, numbered.get(element, 0), name) for element in found]
    lines, directed = _signed(lines, [_text(element, "TRNTYPE").upper() for element in found])
    statement = Statement(
        name,
        tuple(sorted((line for line in lines if line.amount), key=lambda line: line.posted)),
        _text(parts[0], "CURDEF").upper() or None,
        *_period(parts, lines),
        directed=directed,
        notes=(f"It is OFX, for the account ending in {account[-4:]}.",),
    )
    balance_line = next(_lines_of("<LEDGERBAL>", text), 0)
    return with_stated(statement, list(_balances(parts, balance_line)))


def _parse(text: str, name: str) -> Element:
    if not re.search("</OFX>", text, re.IGNORECASE):
        raise Problem(f"{name} is cut off: it has no </OFX>.", "Download it again.")
    builder = TreeBuilder()
    try:
        builder.feed(_regular(text))
        root: Element = builder.close()
    except (SyntaxError, IndexError) as error:
        raise Problem(f"{name} is not well-formed OFX.", "Download it again.") from error
    return root


def _regular(text: str) -> str:
    """The body without what misleads the parser: empty fields, small letters and a stray "<"."""
    start = re.search(r"<OFX\b[^>]*>", text, re.IGNORECASE)
    body = "<OFX>" + text[start.end() :] if start else ""
    body = _CDATA.sub(lambda found: html.escape(found[1]), body)

    def tag(found: re.Match[str]) -> str:
        if found[2] is None:
            return "&lt;" if found[0] == "<" else ""
        return "" if found[3] else f"<{found[1]}{found[2].upper()}>"

    body = _TAG.sub(tag, body).partition("</OFX>")[0] + "</OFX>"
    body = re.sub(r"<([A-Z0-9._]+)>\s*</\1>", "", body)
    closed = set(re.findall(r"</([A-Z0-9._]+)>", body))
    return re.sub(r"<([A-Z0-9._]+)>(?=\s*<)", lambda at: at[0] if at[1] in closed else "", body)


def _lines_of(tag: str, text: str) -> Iterator[int]:
    line, position = 1, 0
    for found in re.finditer(tag, text, re.IGNORECASE):
        line += len(re.findall(r"\r\n?|\n", text[position : found.start()]))
        position = found.start()
        yield line


def _line(element: Element, line: int, name: str) -> Line:
    posted, amount = _day(element, "DTPOSTED"), _amount(element, "TRNAMT")
    if posted is None or amount is None:
        field = "DTPOSTED" if posted is None else "TRNAMT"
        raise Problem(
            f"The transaction on line {line} of {name} has {quoted(_text(element, field))} "
            f"as its {field}.",
            "Mend it, or download the file again.",
        )
    party, memo = _text(element, ".//NAME"), _text(element, "MEMO")
    # NAME stops at 32 characters, so many banks repeat it in full in MEMO.
    text = memo if party and memo.startswith(party) else joined(party, memo)
    check = check_number(_text(element, "CHECKNUM"), text)
    text = text or _text(element, "TRNTYPE")
    return Line(line, posted, _day(element, "DTUSER") or posted, text, amount, party, check)


def _signed(lines: list[Line], kinds: list[str]) -> tuple[list[Line], bool]:
    """The standard signs every amount from the customer's side. Not every bank keeps to it."""
    outgoing = [line.amount for line, kind in zip(lines, kinds, strict=True) if kind in _OUTGOING]
    if not outgoing or min(outgoing) < 0 or not max(outgoing):
        return lines, True
    reversed_signs = any(line.amount < 0 for line in lines)
    return [
        line._replace(amount=-line.amount) if reversed_signs or kind in _OUTGOING else line
        for line, kind in zip(lines, kinds, strict=True)
    ], False


def _period(parts: list[Element], lines: list[Line]) -> tuple[date | None, date | None]:
    start = min(filter(None, (_day(part, "*/DTSTART") for part in parts)), default=None)
    end = max(filter(None, (_day(part, "*/DTEND") for part in parts)), default=None)
    return sound_period(start, end, lines)


def _balances(parts: list[Element], line: int) -> Iterator[Stated]:
    for part in parts:
        if (amount := _amount(part, "LEDGERBAL/BALAMT")) is not None:
            yield Stated("balance", amount, _day(part, "LEDGERBAL/DTASOF"), line)


def _text(element: Element, path: str) -> str:
    text = element.findtext(path) or ""
    # Only whole entities: html.unescape alone would also rewrite "B&notes".
    return tidy(re.sub(r"&#?\w{1,8};", lambda found: html.unescape(found[0]), text))


def _day(element: Element, path: str) -> date | None:
    """The day as the bank wrote it. Moving it to UTC would shift evening purchases."""
    digits = _text(element, path).replace("-", "")[:8]
    day = read_bare_day(digits) if len(digits) == 8 else None
    return day.ymd if day else None


def _amount(element: Element, path: str) -> Decimal | None:
    """The standard has no thousands marks, so a lone point or comma is the decimal mark."""
    number = read_number(text := _text(element, path))
    if number is None:
        return None
    if number.ambiguous:
        return number.with_comma if "," in text else number.with_point
    return number.with_comma if number.with_point is None else number.with_point
