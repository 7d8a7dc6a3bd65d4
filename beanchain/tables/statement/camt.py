"""A statement from ISO 20022 XML: camt.053, or its siblings camt.052 and camt.054."""

from datetime import timedelta
from decimal import Decimal
from functools import reduce
from xml.etree.ElementTree import Element

from beanchain.errors import Problem
from beanchain.tables.statement.balances import Stated
from beanchain.tables.statement.descriptions import check_number, joined, tidy
from beanchain.tables.statement.elements import amount_at, day_at, line_of, parse_xml, text_at
from beanchain.tables.statement.model import Line, Statement
from beanchain.tables.statement.parts import Part, join_parts
from beanchain.tables.statement.source import Source
from beanchain.tables.words import quoted

_KINDS = {"STMT": "camt.053", "RPT": "camt.052", "NTFCTN": "camt.054"}
_SIGNS = {"CRDT": 1, "DBIT": -1}
_MOST_PURPOSES = 3
_NOT_BOOKED = ("PDNG", "INFO", "FUTR")


def read(text: str, source: Source) -> Statement:
    found = [each for each in parse_xml(text, source.name).iter() if each.tag in _KINDS]
    if not found:
        raise Problem(f"{source.name} holds no statement.", "Download it again.")
    return join_parts([_part(each, source) for each in found], _KINDS[found[0].tag], source)


def _part(statement: Element, source: Source) -> Part:
    part = Part(line_of(statement), text_at(statement, "ACCT/ID/IBAN", "ACCT/ID/*/ID").upper())
    entries = statement.findall("NTRY")
    part.currency = next(filter(None, map(_currency, [*statement.findall("BAL"), *entries])), None)
    if (held := text_at(statement, "ACCT/CCY").upper()) not in ("", "XXX"):
        part.currency = part.currency or held
    for entry in entries:
        if text_at(entry, "STS/CD", "STS").upper() in _NOT_BOOKED:
            part.not_booked.append(line_of(entry))
        elif _currency(entry) in (part.currency, None):
            part.lines.append(_line(entry, source))
        else:
            what = f"has an entry in {_currency(entry)}, on a statement in {part.currency}"
            raise source.unreadable(line_of(entry), what)
    _take_balances(part, statement, source)
    _take_period(part, statement)
    stated = text_at(statement, "TXSSUMMRY/TTLNTRIES/NBOFNTRIES")
    if stated.isdecimal() and int(stated[:9]) > len(entries):
        part.faults.append(
            f"The statement on line {part.line} of {source.name} counts {stated} entries, "
            f"but has {len(entries)}."
        )
    return part


def _take_balances(part: Part, statement: Element, source: Source) -> None:
    """Only booked balances count. A report made during the day has interim ones at its ends."""
    by_code: dict[str, list[Stated]] = {}
    for balance in statement.findall("BAL"):
        code = text_at(balance, "TP/CDORPRTRY/CD", "TP/CD").upper()
        if code in ("OPBD", "PRCD", "CLBD", "ITBD") and _currency(balance) in (part.currency, None):
            day = day_at(balance, "DT/DT", "DT/DTTM")
            stated = Stated("balance", _signed(balance, source), day, line_of(balance))
            by_code.setdefault(code, []).append(stated)
    interim = by_code.get("ITBD", [])
    openings = by_code.get("OPBD") or by_code.get("PRCD") or interim[:-1]
    closings = by_code.get("CLBD") or interim
    part.opening = openings[0] if openings else None
    part.closing = closings[-1] if closings else None


def _take_period(part: Part, statement: Element) -> None:
    part.start = day_at(statement, "FRTODT/FRDTTM")
    part.end = day_at(statement, "FRTODT/TODTTM")
    # Midnight is the end of the day before, unless the bank has booked something after it.
    if part.end and "T00:00:00" in text_at(statement, "FRTODT/TODTTM").upper():
        if part.end != part.start and all(line.posted < part.end for line in part.lines):
            part.end -= timedelta(days=1)


def _line(entry: Element, source: Source) -> Line:
    """A batch is one line, as it is one movement on the account."""
    day = day_at(entry, "BOOKGDT/DT", "BOOKGDT/DTTM", "VALDT/DT", "VALDT/DTTM")
    if day is None:
        raise source.unreadable(line_of(entry), "has an entry without a valid date")
    amount = _signed(entry, source)
    details = entry.findall(".//TXDTLS")
    # A reversal goes back to where the payment came from, but keeps the parties' roles.
    is_reversal = text_at(entry, "RVSLIND").lower() in ("true", "1")
    side = "CDTR" if (amount < 0) != is_reversal else "DBTR"
    names = (text_at(each, f"RLTDPTIES/{side}/NM", f"RLTDPTIES/{side}/PTY/NM") for each in details)
    parties = list(dict.fromkeys(filter(None, names)))
    purposes = list(dict.fromkeys(filter(None, map(_purpose, details))))[:_MOST_PURPOSES]
    if not (purposes and parties):
        purposes.append(text_at(entry, "ADDTLNTRYINF"))
    text = reduce(joined, purposes, ", ".join(parties)) or text_at(entry, "BKTXCD/PRTRY/CD")
    party = parties[0] if len(parties) == 1 else ""
    number = check_number(text_at(entry, ".//CHQNB"), text)
    return Line(line_of(entry), day, day, text, amount, party, number)


def _purpose(details: Element) -> str:
    written = tidy(" ".join(each.text or "" for each in details.findall("RMTINF/USTRD")))
    return written or text_at(details, "ADDTLTXINF", "RMTINF/STRD/CDTRREFINF/REF")


def _signed(element: Element, source: Source) -> Decimal:
    """The indicator gives the way that the money went, for a reversal too."""
    amount, mark = amount_at(element, "AMT"), text_at(element, "CDTDBTIND")
    sign = _SIGNS.get(mark.upper())
    if amount is None or (amount < 0 and sign != -1):
        what = f"has {quoted(text_at(element, 'AMT'))} as its amount"
        raise source.unreadable(line_of(element), what)
    if sign is None:
        raise source.unreadable(line_of(element), f"has {quoted(mark)} in place of CRDT or DBIT")
    return abs(amount) * sign


def _currency(element: Element) -> str | None:
    amount = element.find("AMT")
    code = "" if amount is None else amount.get("CCY", "").strip().upper()
    return None if code in ("", "XXX") else code  # XXX is the code for no currency
