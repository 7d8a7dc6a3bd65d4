import duckdb
import pytest

from beanchain import saved_chains
from beanchain.audit.exporting import export
from beanchain.cli.app import run
from beanchain.errors import Problem
from beanchain.ledger.schema import TABLES
from tests.sampling import sampled

LEDGER = """
2024-01-01 price USD 3 EUR
2024-01-05 * "O'Brien \\"Ltd\\"" "日本" #a ^b
  key: "a, b=c}"
  Assets:Coin  12345678901234.000000000000000001 GLIM
  Equity:Opening  -12345678901234.000000000000000001 GLIM
"""


def test_every_table_is_copied_to_the_last_digit(books, tmp_path):
    workspace = books(LEDGER)
    export(workspace, tmp_path / "books.duckdb")
    with duckdb.connect(tmp_path / "books.duckdb", read_only=True) as plain:
        for table in TABLES:
            for sql in (f"FROM {table}", f"DESCRIBE {table}"):
                assert plain.sql(sql).fetchall() == workspace.database.query(sql)


def test_it_replaces_an_earlier_export_and_no_other_file(books, tmp_path):
    workspace = books(LEDGER)
    for _ in range(2):
        assert export(workspace, tmp_path / "books.duckdb")["postings"] == 2
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(Problem, match="no DuckDB file"):
        export(workspace, tmp_path / "notes.txt")
    with pytest.raises(Problem, match="Cannot write"):
        export(workspace, tmp_path / "missing/books.duckdb")
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert {path.name for path in tmp_path.iterdir()} == {"books.duckdb", "notes.txt"}


@pytest.mark.parametrize(
    "chain", sampled(["net-worth", "income-statement", "unpaired-transfers"], every=3)
)
def test_the_script_gives_the_same_answer_in_plain_duckdb(
    fixtures, tmp_path, capsys, household, chain
):
    ledger, file = str(fixtures / "household/main.beancount"), tmp_path / "books.duckdb"
    assert run(["export", ledger, "-o", str(file)]) == 0
    assert run(["run", ledger, chain, "--today", "2025-11-14", "-f", "sql"]) == 0
    with duckdb.connect(file, read_only=True) as plain:
        rows = plain.execute(capsys.readouterr().out).fetchall()
    assert (
        tuple(rows) == saved_chains.run_saved(household, saved_chains.find_chain(chain)).answer.rows
    )
