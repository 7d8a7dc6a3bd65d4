"""A statement from an MT940 or MT942 file.

The library reads each field. The file is cut into fields here, to keep their line numbers, and
because the library merges a transaction that has no type code into the next.
"""

import logging
import re
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from mt940 import Options, models, tags

from beanchain.errors import Problem
from beanchain.tables.statement.balances import Stated
from beanchain.tables.statement.descriptions import check_number, joined, tidy
from beanchain.tables.statement.model import Line, Statement
from beanchain.tables.statement.parts import Part, join_parts
from beanchain.tables.statement.source import Source
from beanchain.tables.words import quoted

_TAG = re.compile(r"[ \t]*:(2[0158][CP]?|13D?|34F|6[02][FM]?|6[145]|86|90[CD]|NS):", re.IGNORECASE)
_ENVELOPE = re.compile(r"\s*(-\s*$|-\}|-XXX|\{[1-5S]:|\$\s*$)", re.IGNORECASE)
_BALANCE = re.compile(r"([CD][0-9]{6})([A-Z]{3})?([0-9]+(?:[.,][0-9]*)?)")
# The library stops at the first odd character of an amount, and would read 21.40 as 21.
_TRANSACTION = re.compile(
    r"([0-9]{6}(?:[0-9 ]{4})?(?:R?[CD])[A-Z]?)\s?([0-9]+(?:[.,][0-9]*)?)(?![0-9.,']| [0-9])",
    re.IGNORECASE,
)
_NAMED = re.compile(r"/(NAME|REMI|CNTP)/(.*?)(?=/[A-Z]{4}/(?<!/USTD/)(?<!/STRD/)|$)", re.I)
_OPTIONS = Options.all()
_TAGS: dict[int | str, tags.Tag] = {61: tags.StatementGLS()}  # takes references of any length

# It logs what it cannot parse before it raises, which would reach the terminal.
logging.getLogger("mt940").addHandler(logging.NullHandler())


class _Field(NamedTuple):
    line: int
    tag: str
    rows: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.rows).strip()


def read(text: str, source: Source) -> Statement:
    parts: list[Part] = []
    for field, details in _with_details(list(_fields(text))):
        if not parts or _starts_a_statement(field, parts[-1]):
            parts.append(Part(field.line, parts[-1].account if parts else ""))
        try:
            _take(parts[-1], field, details)
        except (RuntimeError, ValueError, ArithmeticError) as error:
            what = f"has {quoted(field.text)} as its field {field.tag}, which is not MT940"
            raise source.unreadable(field.line, what) from error
    parts = [part for part in parts if part.lines or part.opening or part.closing]
    if not parts:
        raise Problem(f"{source.name} holds no statement.", "Download it again.")
    if parts[-1].opening and not parts[-1].closing:
        reason = f"{source.name} is cut off: its last statement has no closing balance."
        raise Problem(reason, "Download it again.")
    return join_parts(parts, "MT940", source)


def _fields(text: str) -> Iterator[_Field]:
    rows: list[str] = []
    for number, row in enumerate(text.split("\n"), 1):
        row = re.sub(r"^.*\{4:|[\x01\x03]", "", row)
        if found := _TAG.match(row):
            rows = [row[found.end() :]]
            yield _Field(number, found[1].upper(), rows)
        elif _ENVELOPE.match(row):
            rows = []
        elif row.strip():
            rows.append(row)


def _with_details(fields: list[_Field]) -> list[tuple[_Field, list[str]]]:
    """Each field, with the texts that follow it."""
    grouped: list[tuple[_Field, list[str]]] = []
    for field in fields:
        if field.tag not in ("86", "NS"):
            grouped.append((field, []))
        elif grouped:
            grouped[-1][1].append(field.text)
    return grouped


def _starts_a_statement(field: _Field, part: Part) -> bool:
    opens = field.tag[:2] in ("20", "25", "60")
    return opens and bool(part.lines or part.closing or (part.opening and field.tag != "25"))


def _take(part: Part, field: _Field, details: list[str]) -> None:
    if field.tag.startswith("25"):
        account = tidy(field.rows[0]).upper()
        part.account = re.sub(r"(?<=[0-9])[ /]?[A-Z]{3}$", "", account)  # without its currency
    elif field.tag == "34F":
        part.currency = part.currency or field.text[:3].upper()
    elif field.tag == "61":
        part.lines.append(_line(field, details))
    elif field.tag.startswith("60"):
        part.opening, part.currency = _balance(field)
    elif field.tag.startswith("62"):
        closing, currency = _balance(field)
        part.closing, part.currency = closing, part.currency or currency


def _balance(field: _Field) -> tuple[Stated, str | None]:
    found = _BALANCE.fullmatch(field.rows[0].replace(" ", "").strip().upper())
    if found is None:
        raise ValueError(field.text)
    regular = f":60:{found[1]}{found[2] or 'XXX'}{found[3].replace('.', ',')}"
    balance = _parsed(regular).data["opening_balance"]
    return Stated("balance", balance.amount.amount, _plain(balance.date), field.line), found[2]


def _line(field: _Field, details: list[str]) -> Line:
    found = _TRANSACTION.match(field.text)
    if found is None:
        raise ValueError(field.text)
    reference, *more = field.text[found.end() :].split("\n")
    regular = f":61:{found[1]}{found[2].replace('.', ',')}{reference}"
    written = _unwrapped("\n".join(details))
    [transaction] = _parsed(f"{regular}\n:86:{written}")
    data = transaction.data
    party, purpose = _party_and_purpose(data, written)
    reference = re.sub("(?i)NONREF", "", tidy(data["customer_reference"] or ""))
    text = joined(party, purpose) or tidy(" ".join(more)) or reference
    is_check = (data["id"] or "").upper().endswith("CHK")
    day = _plain(data.get("entry_date") or data["date"])
    number = check_number(reference if is_check else "", text)
    return Line(field.line, day, day, text, data["amount"].amount, party, number)


def _unwrapped(details: str) -> str:
    """A full row is broken in the middle of a word, and so is any row of coded subfields."""
    rows = [row if len(row.rstrip()) >= 60 else row.rstrip() for row in details.split("\n")]
    if re.match(r"[0-9]{3}[?>~<][0-9]{2}", details):
        text = "".join(rows).replace(details[3], "?")
        return re.sub(r"(?<=\?2[0-9])[a-z]{4}\+", lambda code: code[0].upper(), text)
    coded = bool(re.match(r"/[A-Za-z]{4}/", details))
    return "".join(row if coded or len(row) >= 65 else f"{row} " for row in rows)


def _party_and_purpose(data: dict[str, Any], written: str) -> tuple[str, str]:
    """From numbered subfields as in Germany, named ones as in the Netherlands, or plain text."""
    if "transaction_details" not in data:
        purpose = data.get("purpose") or data.get("posting_text")
        return tidy(data.get("applicant_name") or ""), tidy(purpose or "")
    named = {key.upper(): value for key, value in _NAMED.findall(written)}
    party = named.get("NAME") or [*named.get("CNTP", "").split("/"), "", ""][2]
    if not party:
        return "", tidy(written)
    purpose = re.sub(r"(?i)^/?(USTD|STRD)/+", "", named.get("REMI", ""))
    return tidy(party.strip("/ ")), tidy(purpose.strip("/ "))


def _parsed(fields: str) -> models.Transactions:
    transactions = models.Transactions(tags=_TAGS, options=_OPTIONS)
    transactions.parse(fields)
    return transactions


def _plain(day: date) -> date:
    """The library has a date class of its own."""
    return date(day.year, day.month, day.day)
