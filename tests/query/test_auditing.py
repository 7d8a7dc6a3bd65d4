"""`--why`, `verify` and `-f sql` work for whatever can be asked."""

import re
from decimal import Decimal

import duckdb
import pytest

from beanchain.audit import explained, fingerprinted
from beanchain.audit.exporting import export
from beanchain.audit.stored import read_results
from beanchain.audit.verifying import verify
from beanchain.render import View, render
from tests.query.generating import Generator, seeds

ROUNDED = re.compile(r"(-?[\d,.]+)(?: [A-Z]+)? \((-?[\d,.]+) before rounding\)")


@pytest.fixture(scope="module")
def exported(untidy, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "books.duckdb"
    export(untidy, path)
    return path


def answered(judge, generator):
    while not ((trail := judge.ask(judge.sensible(generator))).answer and trail.answer.rows):
        pass
    return trail


@pytest.mark.parametrize("seed", seeds(2))
def test_an_answer_can_be_traced_run_as_sql_and_verified(judge, untidy, exported, tmp_path, seed):
    generator = Generator(f"audit {seed}")
    trail = fingerprinted(untidy, answered(judge, generator))

    why = explained(untidy, trail, generator.rng.randint(1, len(trail.answer.rows))).why
    assert not why.notes, trail.reading
    for figures in ROUNDED.findall(why.text):  # the postings add up to the figure
        shown, total = (Decimal(figure.replace(",", "")) for figure in figures)
        assert abs(shown - total) <= Decimal("0.005"), trail.reading

    with duckdb.connect(exported, read_only=True) as plain:
        rows = plain.execute(render([trail], "sql", View())).fetchall()
    assert rows == list(untidy.database.rows(trail.steps[-1].table)), trail.reading

    (tmp_path / "result.json").write_text(render([trail], "json", View()), encoding="utf-8")
    [stored] = read_results(tmp_path / "result.json")
    verified = verify(untidy, stored).answer
    assert verified.verdict, (trail.reading, verified.text)
