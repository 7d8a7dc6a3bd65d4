import json

import duckdb
import pytest

TODAY = ("--today", "2025-11-14")


@pytest.mark.parametrize("format", ["text", "markdown", "html", "csv", "json"])
def test_every_format_has_the_names(beanchain, ledger, format):
    code, out, _ = beanchain("schema", ledger, "-f", format)
    assert code == 0
    assert all(name in out for name in ("postings", "Expenses:Rent", "Landlord", "trip", "USD"))


def test_the_dates_are_given(beanchain, ledger):
    assert "2 transactions, 2025-01-02 to 2025-02-01" in beanchain("schema", ledger).out


@pytest.mark.parametrize("name", ["household", "studio"])
def test_the_examples_use_the_ledgers_names_and_are_answered(beanchain, fixtures, name):
    ledger = fixtures / name / "main.beancount"
    schema = json.loads(beanchain("schema", ledger, *TODAY, "-f", "json").out)
    examples = schema["examples"]
    assert len(examples) >= 7
    assert any(payee["name"] in text for payee in schema["payees"] for text in examples)
    assert {beanchain("ask", ledger, text, *TODAY, "-q").code for text in examples} == {0}


def test_sql_defines_the_tables(beanchain, ledger):
    database = duckdb.connect().execute(beanchain("schema", ledger, "-f", "sql").out)
    assert database.execute("SELECT sum(number), max(meta['a']) FROM postings").fetchall() == [
        (None, None)
    ]


def test_a_plain_table_has_its_columns_listed(beanchain, tmp_path):
    (tmp_path / "towns.csv").write_text("Town,People\nAlby,120\n")
    assert "town, people" in beanchain("schema", tmp_path / "towns.csv").out
