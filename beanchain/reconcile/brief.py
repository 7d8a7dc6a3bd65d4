"""The reconciliation as people read it: a small table for each thing to do, and then the proof."""

from collections.abc import Iterator
from dataclasses import replace

from beanchain.chain import Answer
from beanchain.chain.trail import Exhibit

# Each status has a title, and the answer's columns that it shows under shorter headings.
_LINE = {"statement_line": "line", "statement_date": "date", "description": "description"}
_TABLES = {
    "amount_differs": (
        "With another amount",
        _LINE | {"statement_amount": "statement", "ledger_amount": "ledger", "source": "source"},
    ),
    "only_in_statement": ("Only in the statement", _LINE | {"statement_amount": "amount"}),
    "only_in_ledger": (
        "Only in the ledger",
        {"ledger_date": "date", "payee": "payee", "ledger_amount": "amount", "source": "source"},
    ),
    "matched": ("Matched", _LINE | {"statement_amount": "amount", "source": "source"}),
}


def brief_of(
    answer: Answer, findings: Exhibit, proof: Exhibit, with_matched: bool
) -> tuple[Exhibit, ...]:
    *leftovers, matched = _by_status(answer)
    texts = replace(
        findings, columns=findings.columns[1:], rows=tuple(row[1:] for row in findings.rows)
    )
    return (*leftovers, texts, proof, *([matched] if with_matched else []))


def _by_status(answer: Answer) -> Iterator[Exhibit]:
    position = {column.name: at for at, column in enumerate(answer.columns)}
    for status, (title, headings) in _TABLES.items():
        shown = {position[old]: new for old, new in (headings | {"currency": "currency"}).items()}
        columns = tuple(replace(answer.columns[at], name=name) for at, name in shown.items())
        rows = (row for row in answer.rows if row[position["status"]] == status)
        yield Exhibit(status, title, columns, tuple(tuple(row[at] for at in shown) for row in rows))
