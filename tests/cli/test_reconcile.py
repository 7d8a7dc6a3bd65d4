import csv
import io
import json

import duckdb
import pytest

from tests.tables.workbooks import xlsx

STATEMENT = """Date,Description,Amount,Balance
2025-01-03,CAFE GROESSE,-12.50,-12.50
2025-02-01,LANDLORD,-1900.00,-1912.50
"""
FEE = "2025-02-02,<b>FEE</b>,-3.00,-1915.50\n"


@pytest.fixture
def statement(tmp_path):
    path = tmp_path / "bank.csv"
    path.write_text(STATEMENT + FEE, encoding="utf-8")
    return path


@pytest.fixture
def reconcile(beanchain, ledger, statement):
    return lambda *more: beanchain("reconcile", ledger, statement, "--account", "Bank", *more)


def test_it_exits_with_0_when_all_agrees_and_4_when_not(reconcile, statement):
    assert reconcile().code == 4
    statement.write_text(STATEMENT, encoding="utf-8")
    result = reconcile()
    assert (result.code, result.err) == (0, "")
    assert "Reconciled: 2 of 2 lines matched. Both close at -1,912.50 USD." in result.out


def test_the_first_step_shows_how_the_file_was_read(reconcile):
    first_step = reconcile().out.partition("\n2 ")[0]
    assert "separated by commas" in first_step
    assert 'Amounts: "Amount", with a decimal point.' in first_step


def test_the_report_leads_with_what_needs_action_within_a_page(reconcile, statement):
    statement.write_text(STATEMENT + FEE.replace("<b>", "A LONG TEXT " * 20), encoding="utf-8")
    out = reconcile().out
    parts = ["2 of 3 lines matched", "Only in the statement\n", "A LONG TEXT", "Proof", "Steps"]
    assert sorted(parts, key=out.index) == parts
    assert max(map(len, out.splitlines())) <= 100
    assert "LANDLORD" not in out


@pytest.mark.parametrize("flags", [("-q", "--rows", "all"), ("-f", "csv"), ("-f", "json")])
def test_the_matched_lines_can_be_had(reconcile, flags):
    assert "LANDLORD" in reconcile(*flags).out


def test_an_importers_output_is_a_statement(beanchain, ledger, tmp_path, monkeypatch):
    path = tmp_path / "extracted.beancount"
    path.write_text('2025-02-01 * "LANDLORD"\n  Assets:Bank -1900.00 USD\n', encoding="utf-8")
    assert beanchain("reconcile", ledger, path, "--account", "Bank").code == 0
    monkeypatch.setenv("BEANCOUNT_FILE", str(ledger))
    assert beanchain("reconcile", path, "--account", "Bank").code == 0
    assert beanchain("reconcile", ledger, "--account", "Bank").code == 2
    assert beanchain("reconcile", ledger, ledger, "--account", "Bank").code == 2


def test_a_spreadsheet_can_stand_in_place_of_a_ledger(beanchain, tmp_path):
    (tmp_path / "teams.xlsx").write_bytes(xlsx({"S": [["Team", "Wins"], ["Oaks", 3]]}))
    result = beanchain("schema", tmp_path / "teams.xlsx")
    assert result.code == 0
    assert "wins" in result.out


def test_json_has_the_rows_and_the_proof(reconcile):
    document = json.loads(reconcile("-f", "json").out)
    fee = ["only_in_statement", 4, "2025-02-02", "<b>FEE</b>", "-3.00", *[None] * 4, "USD"]
    assert document["answer"]["rows"][0] == fee
    assert document["answer"]["rows"][1][-2] == "main.beancount:5"
    assert ["Closing balance", "-1915.50", "-1912.50", "-3.00", "USD"] in document["proof"]["rows"]


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_the_proof_is_shown(reconcile, form):
    out = reconcile("-f", form, "-q").out
    assert "Only in the statement" in out
    assert form == "text" or "<b>FEE" not in out


def test_the_sql_gives_the_same_rows_in_plain_duckdb(reconcile, beanchain, ledger, tmp_path):
    assert beanchain("export", ledger, "-o", tmp_path / "books.duckdb").code == 0
    rows = duckdb.connect(tmp_path / "books.duckdb").execute(reconcile("-f", "sql").out).fetchall()
    shown = list(csv.reader(io.StringIO(reconcile("-f", "csv").out)))[1:]
    assert [(row[0], str(row[1]), row[8] or "") for row in rows] == [
        (row[0], row[1], row[8]) for row in shown
    ]


def test_entries_are_all_that_is_printed_and_a_second_run_prints_none(reconcile, ledger):
    before = ledger.read_bytes()
    first = reconcile("--entries")
    assert (first.code, first.err, ledger.read_bytes()) == (4, "Proposed 1 entry.\n", before)
    ledger.write_bytes(before + first.out.encode())
    assert reconcile("--entries") == (0, "", "The ledger lacks no line.\n")


def test_a_differing_amount_is_shown_with_its_place_and_change(reconcile, statement):
    statement.write_text("Date,Payee,Amount\n2025-02-01,LANDLORD,-1090.00", encoding="utf-8")
    result = reconcile("--entries")
    assert result.out == ""
    assert "main.beancount:8: change -1,900.00 USD to -1,090.00 USD" in result.err


def test_no_input_is_written_over(reconcile, ledger, statement, tmp_path):
    (tmp_path / "link.txt").symlink_to(ledger)
    for path in (ledger, statement, tmp_path / "link.txt"):
        before = path.read_bytes()
        assert reconcile("--entries", "-o", path).code == 2
        assert path.read_bytes() == before
    assert reconcile("--entries", "-o", tmp_path / "new.beancount").out == ""
    assert "FEE" in (tmp_path / "new.beancount").read_text(encoding="utf-8")


def test_two_readings_stop_it_and_the_named_flag_settles_them(reconcile, statement):
    statement.write_text("Date,Payee,Amount\n01/02/2025,LANDLORD,-1900.00", encoding="utf-8")
    result = reconcile()
    assert (result.code, result.out) == (1, "")
    assert "--date-order dmy" in result.err
    assert reconcile("--date-order", "dmy").code == 0


@pytest.mark.parametrize(
    "flags",
    [
        ("--to", "March"),
        ("--direction", "K=up"),
        ("--signs", "up"),
        ("--entries", "-f", "json"),
        ("--separator", "ab"),
    ],
)
def test_a_wrong_flag_is_wrong_usage(reconcile, flags):
    result = reconcile(*flags)
    assert result.code == 2
    assert flags[0] in result.err
