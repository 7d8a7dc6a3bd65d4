from datetime import date
from decimal import Decimal

import duckdb
import pytest

from beanchain.ops import Match, SelectColumn, SelectRow

LEDGER = """
    2025-03-01 * "Out to savings"
      Assets:Checking  -100.00 USD
      Equity:Transit
    2025-03-03 * "In from checking"
      Assets:Savings  100.00 USD
      Equity:Transit
    2025-03-10 * "Never arrived"
      Assets:Checking  -40.00 USD
      Equity:Transit
    2025-03-11 * "Another currency"
      Assets:Savings  40.00 EUR
      Equity:Transit
    2025-03-20 * "Bought"
      Assets:Checking  -9.00 USD
      Expenses:Food
    2025-03-21 * "Returned"
      Assets:Checking  9.00 USD
      Expenses:Food
"""
ASSETS = SelectRow(where="kind = 'assets'")
CHECKING = SelectRow(source="postings", where="account = 'Assets:Checking'")
SAVINGS = SelectRow(source="postings", where="account = 'Assets:Savings'")


def shown(*columns):
    return SelectColumn(columns=list(columns))


def test_against_itself_outflows_pair_with_inflows_of_their_currency(books, run_steps):
    columns = shown("status", "narration", "other_narration")
    trail = run_steps(books(LEDGER), ASSETS, Match(), columns)
    assert trail.answer.rows == (
        ("unmatched", "Never arrived", None),
        ("unmatched", "Another currency", None),
        ("matched", "Out to savings", "In from checking"),
        ("matched", "Bought", "Returned"),
    )


def test_a_pair_can_be_made_to_differ_in_its_account(books, run_steps):
    steps = (ASSETS, Match(differing="account"), SelectRow(where="status = 'matched'"))
    trail = run_steps(books(LEDGER), *steps, shown("narration"))
    assert trail.answer.rows == (("Out to savings",),)


def test_two_tables_keep_the_leftovers_of_both(books, run_steps):
    match = Match(other="t1", opposite=True, days=2)
    trail = run_steps(books(LEDGER), SAVINGS, CHECKING, match, shown("status", "other_number"))
    assert trail.answer.rows[:2] == (
        ("unmatched", None, "USD"),
        ("other_unmatched", Decimal("40.00"), "EUR"),
    )
    assert trail.answer.rows[-1] == ("matched", Decimal("100.00"), "USD")


def test_the_window_is_kept_to(books, run_steps):
    match = Match(other="t1", opposite=True, days=1)
    trail = run_steps(books(LEDGER), SAVINGS, CHECKING, match, shown("status"))
    assert ("matched",) not in trail.answer.rows


def test_an_optional_row_is_no_leftover(books, run_steps):
    match = Match(other="t1", opposite=True, optional="currency = 'EUR'")
    trail = run_steps(books(LEDGER), SAVINGS, CHECKING, match, shown("status"))
    assert ("other_unmatched",) not in trail.answer.rows


def test_its_statement_gives_the_same_table_in_plain_duckdb(books, run_steps):
    narrow = shown("date", "number")
    trail = run_steps(books(LEDGER), ASSETS, narrow, Match())
    plain = duckdb.connect()
    plain.execute("CREATE TABLE t2 (date DATE, number DECIMAL(38,18), currency TEXT)")
    rows = run_steps(books(LEDGER), ASSETS, narrow).answer.rows
    plain.executemany("INSERT INTO t2 VALUES (?, ?, ?)", rows)
    plain.execute(trail.steps[-1].sql)
    assert tuple(plain.execute("FROM t3").fetchall()) == trail.answer.rows


def test_each_row_links_back_to_the_rows_that_it_pairs(books, run_steps):
    workspace = books(LEDGER)
    step = run_steps(workspace, ASSETS, Match()).steps[-1]
    this, other = step.operation.links(step.source, workspace.scope())
    for link, column in ((this, "date"), (other, "other_date")):
        pairs = workspace.database.query(
            f"SELECT t2.{column}, t1.date FROM ({link.pairs})"
            " JOIN t2 ON t2.rowid = child JOIN t1 ON t1.rowid = parent"
        )
        assert all(ours == theirs for ours, theirs in pairs)
        assert (date(2025, 3, 3 if link is other else 1),) * 2 in pairs


@pytest.mark.parametrize(
    ("match", "reason"),
    [
        (Match(amount="payee"), '"payee" is text'),
        (Match(date="number"), '"number" is decimal'),
        (Match(other="t1"), "pair with itself"),
        (Match(other="accounts"), "which column of accounts"),
        (Match(text=["nothing"]), 'no column "nothing"'),
    ],
)
def test_wrong_arguments_are_named(books, run_steps, match, reason):
    assert reason in run_steps(books(LEDGER), ASSETS, match).reason
