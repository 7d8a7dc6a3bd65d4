"""Every answered case of the open set can be explained, saved, verified and run as plain SQL.

The full run explains all. The rest is slow, so it takes every eighth case, unless AUDIT_EVERY=1.
"""

import json
import os
import re
from datetime import date
from fractions import Fraction
from functools import cache
from pathlib import Path

import duckdb
import pytest

from beanchain import saved_chains
from beanchain.audit import explained, fingerprinted
from beanchain.audit.exporting import export
from beanchain.audit.stored import read_results
from beanchain.audit.verifying import verify
from beanchain.planners.choice import ask
from beanchain.render import View, render
from beanchain.render.lines import Screen
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from tests.sampling import sampled

FIXTURES = Path(__file__).parents[2] / "fixtures"
CASES = [json.loads(line) for line in (FIXTURES / "cases.jsonl").read_text("utf-8").splitlines()]
ANSWERABLE = [case for case in CASES if case["family"] != "decline"]
AUDITED = ANSWERABLE[:: int(os.environ.get("AUDIT_EVERY", "8"))]
SUMS = ("total", "balance", "breakdown", "pivot", "conditional", "valuation")


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """A workspace for a ledger and its tables, and plain DuckDB on its export."""

    @cache
    def open_both(ledger, tables):
        files = {name: FIXTURES / path for name, path in tables}
        workspace = Workspace.open(FIXTURES / ledger, Settings(), date.today(), files)
        workspace.scope().entries()
        file = tmp_path_factory.mktemp("export") / "books.duckdb"
        export(workspace, file)
        return workspace, duckdb.connect(file, read_only=True)

    return open_both


@pytest.mark.parametrize("case", sampled(ANSWERABLE, every=25), ids=lambda case: case["id"])
def test_an_answer_stands_up_to_an_audit(opened, case, tmp_path):
    workspace, plain = opened(case["ledger"], tuple(case.get("tables", {}).items()))
    workspace.today = date.fromisoformat(case["today"])
    trail = ask(workspace, case["question"], "builtin")
    if trail.status == "declined":
        pytest.skip("declined")
    assert trail.answer, trail.reason
    if trail.answer.rows:
        check_why(workspace, trail, len(trail.answer.rows), case["family"] in SUMS)
    if case in AUDITED or "tables" in case:
        trail = fingerprinted(workspace, trail)
        with plain.cursor() as cursor:
            check_script(cursor, trail)
        if not trail.given:
            check_saved(workspace, trail)
        (tmp_path / "result.json").write_text(render([trail], "json", View(Screen())), "utf-8")
        verified = verify(workspace, *read_results(tmp_path / "result.json"))
        assert verified.answer.verdict, (verified.answer.rows, verified.bql)


def check_why(workspace, trail, row, is_sum):
    why = explained(workspace, trail, row).why
    assert not why.notes
    cells = dict(zip(trail.answer.columns, trail.answer.rows[row - 1], strict=True))
    figures = {column.name: cell for column, cell in cells.items() if column.unit and cell}
    assert "adding up" in why.text or not (is_sum and figures), why.text
    listed = [dict(zip((c.name for c in why.columns), each, strict=True)) for each in why.rows]
    unrounded = re.findall(r"\((\S+) before rounding\)", why.text)
    for name, figure in figures.items() if "adding up" in why.text else ():
        if "figure" in listed[0]:
            parts = [each["amount"] for each in listed if each["figure"] == name]
        else:
            column = next(c for c in (f"{name}_part", name, "amount") if c in listed[0])
            parts = [each[column] or 0 for each in listed]
        total = sum(map(Fraction, parts))
        if total != Fraction(figure):
            assert total in [Fraction(text.replace(",", "")) for text in unrounded], why.text
            assert abs(total - Fraction(figure)) <= Fraction(1, 200), why.text


def check_script(cursor, trail):
    rows = cursor.execute(render([trail], "sql", View(Screen()))).fetchall()
    if trail.steps[-1].table.row_count:
        assert tuple(rows) == trail.answer.rows


def check_saved(workspace, trail):
    chain = saved_chains.read_chain(saved_chains.chain_text(trail), "saved.toml")
    again = saved_chains.run_saved(workspace, chain)
    assert (again.answer.rows, again.answer.verdict) == (trail.answer.rows, trail.answer.verdict)
    assert again.reading == trail.reading
