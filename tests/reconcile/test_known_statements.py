import json
from decimal import Decimal

import pytest

from beanchain.reconcile import COLUMNS, pairing, reconcile
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from tests.conftest import FIXTURES, TODAY

KEYS = json.loads((FIXTURES / "statements.json").read_text(encoding="utf-8"))


def path_of(name):
    return FIXTURES / name.removeprefix("ledgers/")


def line_of(row):
    return {
        "line": row["statement_line"],
        "date": str(row["statement_date"]),
        "description": row["description"],
        "amount": str(row["statement_amount"]),
    }


def is_posting(row, key):
    found = (str(row["ledger_date"]), row["payee"], str(row["ledger_amount"]))
    return found == (key["date"], key["payee"], key["amount"])


@pytest.mark.parametrize("key", KEYS, ids=lambda key: key["account"])
def test_it_finds_exactly_what_the_key_lists(key):
    workspace = Workspace.open(path_of(key["ledger"]), Settings(), TODAY)
    result = reconcile(workspace, pairing(workspace, path_of(key["statement"]), key["account"]))
    assert tuple(column.name for column in result.trail.answer.columns) == COLUMNS
    rows = {"matched": [], "amount_differs": [], "only_in_statement": [], "only_in_ledger": []}
    for row in result.trail.answer.rows:
        rows[row[0]].append(dict(zip(COLUMNS, row, strict=True)))

    assert len(rows["matched"]) == key["matched_rows"]
    assert list(map(line_of, rows["only_in_statement"])) == key["only_in_statement"]
    for row, posting in zip(rows["only_in_ledger"], key["only_in_ledger"], strict=True):
        assert is_posting(row, posting)
    for row, pair in zip(rows["amount_differs"], key["amount_mismatches"], strict=True):
        assert line_of(row) == pair["statement"]
        assert is_posting(row, pair["ledger"])
    for pair in key["same_amount_matches"]:
        [row] = (row for row in rows["matched"] if line_of(row) == pair["statement"])
        assert is_posting(row, pair["ledger"])

    proof = result.proof
    assert proof.statement.opening == proof.ledger.opening == Decimal(key["opening_balance"])
    assert proof.statement.closing == Decimal(key["statement_closing_balance"])
    assert proof.ledger.closing == Decimal(key["ledger_closing_balance"])
    assert (proof.unexplained, result.trail.attention, result.trail.warnings) == (0, True, ())


def test_the_trap_has_three_matches_and_a_missing_fee():
    workspace = Workspace.open(FIXTURES / "traps/bank-csv.beancount", Settings(), TODAY)
    paired = pairing(workspace, FIXTURES / "traps/bank-csv.csv", "Assets:Giro")
    result = reconcile(workspace, paired)
    assert [(row[0], str(row[4])) for row in result.trail.answer.rows] == [
        ("only_in_statement", "-3.50"),
        ("matched", "-1250.00"),
        ("matched", "-4.40"),
        ("matched", "-4.40"),
    ]
    assert result.proof.statement.movements == Decimal("-1262.30")
    assert result.proof.ledger.movements == Decimal("-1258.80")


def test_the_wrong_account_is_suspected(household):
    paired = pairing(household, FIXTURES / "household/checking-2025-10.csv", "Savings")
    assert "are in Assets:Bank:Checking" in reconcile(household, paired).trail.warnings[-1]


def test_the_account_can_be_told_from_the_amounts(household):
    paired = pairing(household, FIXTURES / "household/checking-2025-10.csv", None)
    assert paired.account == "Assets:Bank:Checking"
