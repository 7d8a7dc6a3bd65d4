"""What holds of any answer: it can be traced, run as plain SQL, and verified."""

import re
from decimal import Decimal

import duckdb

from beanchain.audit import explained, fingerprinted
from beanchain.audit.stored import read_results
from beanchain.audit.verifying import verify
from beanchain.render import View, render

ROUNDED = re.compile(r"(-?[\d,.]+)(?: [A-Z]+)? \((-?[\d,.]+) before rounding\)")


def audit(workspace, trail, row, exported, folder):
    """`exported` is the ledger as a database. Returns the explanation of the row."""
    trail = fingerprinted(workspace, trail)
    why = explained(workspace, trail, row).why
    for figures in ROUNDED.findall(why.text):  # the postings add up to the figure
        shown, total = (Decimal(figure.replace(",", "")) for figure in figures)
        assert abs(shown - total) <= Decimal("0.005"), trail.reading

    with duckdb.connect(exported, read_only=True) as plain:
        rows = plain.execute(render([trail], "sql", View())).fetchall()
    assert rows == list(workspace.database.rows(trail.steps[-1].table)), trail.reading

    (folder / "result.json").write_text(render([trail], "json", View()), encoding="utf-8")
    [stored] = read_results(folder / "result.json")
    verified = verify(workspace, stored).answer
    assert verified.verdict, (trail.reading, verified.text)
    return why
