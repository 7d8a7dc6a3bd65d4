import json
from decimal import Decimal

import pytest

from beanchain import saved_chains
from beanchain.audit import explained
from beanchain.cli.app import run
from beanchain.ops import (
    AddColumn,
    Aggregate,
    Bql,
    Convert,
    FillPeriods,
    GroupBy,
    Join,
    Match,
    Pivot,
    SelectRow,
    SortBy,
    SortKey,
    Union,
    Window,
)
from tests.sampling import sampled

# write_ledger adds a line, and the text begins with an empty one.
LEDGER = """
option "operating_currency" "USD"
2024-01-01 price USD 3 EUR
2024-01-05 * "Grocer" ""
  Expenses:Food  60.00 USD
  Assets:Bank
2024-01-20 * "Cafe" ""
  Expenses:Food  10.00 EUR
  Assets:Cash
2024-03-02 * "Grocer" ""
  Expenses:Food  -20.00 USD
  Assets:Bank
2024-03-09 * "Hotel" ""
  Expenses:Travel  10.00 EUR
  Assets:Cash
2024-03-25 * "Employer" ""
  Income:Pay  -500.00 USD
  Assets:Bank
"""
EXPENSES = SelectRow("kind = 'expenses'")
DOLLARS = SelectRow("kind = 'expenses' AND currency = 'USD'")
MONTH = AddColumn("month", "period(date, 'month')")


def total(*by, of="number", function="sum", **more):
    return GroupBy(list(by), [Aggregate("amount", function, of)], **more)


@pytest.fixture
def why(books, run_steps):
    workspace = books(LEDGER)

    def ask(*steps, row=1):
        trail = run_steps(workspace, *steps)
        assert trail.answer, trail.reason
        return explained(workspace, trail, row).why

    ask.workspace = workspace
    return ask


def cells(why, *names):
    places = [[column.name for column in why.columns].index(name) for name in names]
    return [" ".join(str(row[place]) for place in places) for row in why.rows]


def test_the_postings_of_a_sum_with_their_lines(why):
    found = why(DOLLARS, total())
    assert cells(found, "amount", "source") == [
        "60.00 main.beancount:6",
        "-20.00 main.beancount:12",
    ]
    assert found.text == "2 postings behind row 1, adding up to 40.00 USD"


def test_income_is_listed_as_it_counts(why):
    found = why(
        SelectRow("kind IN ('income', 'expenses') AND currency = 'USD'"), total(of="-number")
    )
    assert cells(found, "amount") == ["-60.00", "20.00", "500.00"]


@pytest.mark.parametrize("first", [True, False], ids=["each posting", "the sum"])
def test_a_conversion_shows_its_rate_and_adds_up_to_the_last_digit(why, first):
    steps = [Convert("USD")] if first else [total("currency"), Convert("USD", "today()")]
    found = why(EXPENSES, *steps, total(of="number" if first else "amount"))
    assert cells(found, "units", "commodity", "rate")[1] == "10.00 EUR 0.333333333333333333"
    shown = why.workspace.database.rows(why.workspace.database.table(f"t{len(steps) + 2}"))[0][0]
    assert sum(map(Decimal, cells(found, "amount"))) == shown


def test_a_rounding_is_said(why):
    found = why(
        EXPENSES, Convert("USD"), total(), AddColumn("amount", "round_money(amount, currency)")
    )
    assert "46.67 USD (46.666666666666666666 before rounding)" in found.text


def test_through_a_pivot(why):
    found = why(DOLLARS, MONTH, Pivot(["account"], "month", "number"))
    assert cells(found, "figure", "amount") == ["2024-01 60.00", "2024-03 -20.00"]


def test_a_table_that_only_chose_the_rows_is_not_listed(why):
    dearest = DOLLARS, MONTH, total("month"), SortBy([SortKey("amount", True)], 1)
    bank = SelectRow("account = 'Assets:Bank'", source="postings"), MONTH
    found = why(*dearest, *bank, Join("t4", on=["month"]), total())
    assert cells(found, "account", "amount") == ["Assets:Bank -60.00"]


def test_through_empty_periods_a_running_sum_and_a_union(why):
    running = AddColumn("amount", window=Window("running_sum", "amount"))
    steps = DOLLARS, MONTH, total("month"), FillPeriods("month", "month")
    assert why(*steps, row=2).text == "Nothing is behind row 2"
    assert cells(why(*steps, running, row=2), "amount") == ["60.00"]
    assert cells(why(*steps, running, Union(["t3"], source="t5"), row=5), "amount") == ["-20.00"]


def test_an_average_a_maximum_a_count_and_a_ratio(why):
    assert cells(why(DOLLARS, total(function="average")), "units", "amount") == [
        "60.00 30.00",
        "-20.00 -10.00",
    ]
    assert cells(why(DOLLARS, total(function="max")), "amount") == ["60.00"]
    counted = why(EXPENSES, GroupBy(["payee"], [Aggregate("count", "count")]), row=2)
    assert (cells(counted, "number"), counted.text) == (
        ["60.00", "-20.00"],
        "2 postings behind row 2",
    )


def test_twins_that_were_grouped_by_their_amount_are_both_listed(why):
    twins = GroupBy(["number", "currency"], [Aggregate("count", "count")]), SelectRow("count > 1")
    assert cells(why(EXPENSES, *twins), "payee") == ["Cafe", "Hotel"]


def test_rows_of_other_tables(why):
    assert len(why(SelectRow("payee = 'Cafe'", source="transactions")).rows) == 2
    assert cells(why(SelectRow("TRUE", source="prices")), "number", "source") == [
        "3.00 main.beancount:4"
    ]


def test_through_a_match_with_a_statement(why, tmp_path):
    (tmp_path / "bank.csv").write_text("date,description,amount\n2024-01-06,GROCER,-60.00\n")
    why.workspace.add_table("bank", tmp_path / "bank.csv")
    found = why(
        SelectRow("account = 'Assets:Bank'"), Match("bank"), SelectRow("status = 'matched'")
    )
    assert cells(found, "source") == ["main.beancount:7", "bank, row 1"]


def test_a_gap_is_said_and_not_guessed(why):
    found = why(Bql("SELECT account, sum(position) AS amount WHERE account ~ 'Travel'"))
    assert (found.rows, found.text) == ((), "Row 1 cannot be traced")
    assert "Step 1 (bql) does not say which postings" in found.notes[0]


@pytest.mark.parametrize("name", sampled(saved_chains.ready_made(), every=6))
def test_every_ready_made_chain_can_be_explained(household, studio, name):
    workspace = studio if name in ("open-items", "ageing") else household
    trail = saved_chains.run_saved(workspace, saved_chains.find_chain(name))
    for row in {1, len(trail.answer.rows)}:
        found = explained(workspace, trail, row).why
        assert "adding up to" in found.text
        assert not found.notes


def test_each_source_is_the_line_of_its_posting(fixtures, capsys):
    ledger = fixtures / "household/main.beancount"
    run(
        ["run", str(ledger), "spending-change", "--today", "2025-11-14", "--why", "1", "-f", "json"]
    )
    why = json.loads(capsys.readouterr().out)["why"]
    assert why["rows"]
    for row in (
        dict(zip([c["name"] for c in why["columns"]], r, strict=True)) for r in why["rows"]
    ):
        file, line = row["source"].split(":")
        assert row["account"] in (ledger.parent / file).read_text().splitlines()[int(line) - 1]
