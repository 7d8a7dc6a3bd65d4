from dataclasses import replace

import pytest

from beanchain.chain.trail import Exhibit, Usage
from beanchain.ops import AddColumn, Aggregate, GroupBy, Join, SelectRow, SortBy, SortKey
from beanchain.store import Column

LEDGER = """
2025-01-02 * "Grocer" "Weekly shop" #home
  Expenses:Food:Groceries  1084.12 USD
  Assets:Bank
2025-01-09 * "Baker" "Bread"
  Expenses:Food:Bread  4.50 USD
  Assets:Bank
2025-02-01 * "Landlord" "Rent"
  Expenses:Rent  900.00 USD
  Assets:Bank
"""
EXPENSES = SelectRow("kind = 'expenses'")
BY_ACCOUNT = GroupBy(by=["account", "currency"], aggregates=[Aggregate("amount", "sum", "number")])


@pytest.fixture
def trail_of(books, run_steps):
    def run(*operations):
        workspace = books(LEDGER)
        workspace.guards, workspace.preview_rows = (), 2
        return replace(run_steps(workspace, *operations), reading="The reading")

    return run


def test_a_trail_reads_from_the_question_down_to_the_answer(trail_of, shown):
    assert shown(trail_of(EXPENSES, BY_ACCOUNT)).splitlines() == [
        "The reading",
        "",
        "1   select_row     expenses                                           6 → 3 rows",
        "    date        payee   account                    number",
        "    2025-01-02  Grocer  Expenses:Food:Groceries  1,084.12 USD",
        "    2025-01-09  Baker   Expenses:Food:Bread          4.50 USD",
        "    … 1 more",
        "",
        "2   group_by       sum of number by account, currency                     3 rows",
        "",
        "Answer " + "─" * 73,
        "",
        "account                    amount",
        "Expenses:Food:Bread          4.50 USD",
        "Expenses:Food:Groceries  1,084.12 USD",
        "Expenses:Rent              900.00 USD",
    ]


def test_a_column_is_shown_while_a_later_step_needs_it(trail_of, shown):
    text = shown(trail_of(EXPENSES, SelectRow("contains(tags, 'home')"), EXPENSES, BY_ACCOUNT))
    assert ["tags" in line for line in text.splitlines() if " date " in line] == [True, True, False]


def test_a_wide_screen_has_room_for_the_narration(trail_of, shown):
    trail = trail_of(EXPENSES, BY_ACCOUNT)
    assert "Weekly shop" in shown(trail, width=160)
    assert "Weekly shop" not in shown(trail, width=64)


def test_a_step_says_which_tables_it_reads(trail_of, shown):
    bank = SelectRow("kind = 'assets'", source="postings")
    text = shown(trail_of(EXPENSES, bank, Join("t2", "semi", ["txn_id"], source="t1"), BY_ACCOUNT))
    assert "from postings: assets" in text
    assert "from step 1: rows that have a match in step 2" in text


def test_endless_digits_are_marked_as_cut_on_a_terminal_and_whole_in_a_pipe(trail_of, shown):
    trail = trail_of(EXPENSES, AddColumn("third", "number / 3"), BY_ACCOUNT)
    assert "361.3733… USD" in shown(trail, width=100)
    assert "361.373333333333333333 USD" in shown(trail)


@pytest.mark.parametrize("width", [40, 60, 80, 160])
def test_no_line_is_wider_than_the_terminal(trail_of, shown, width):
    trail = trail_of(EXPENSES, BY_ACCOUNT, SortBy([SortKey("amount", True)]))
    text = shown(trail, width=width, sql=True)
    assert [line for line in text.splitlines() if len(line) > width] == []
    assert text.count("1,084.12 USD") == 3


@pytest.mark.parametrize("format", ["text", "markdown", "html", "json"])
def test_a_failed_trail_keeps_its_steps_and_shows_what_was_rejected(trail_of, shown, format):
    text = shown(trail_of(EXPENSES, SelectRow("colour = 'red'")), format)
    assert "Grocer" in text
    assert "has no column" in text
    assert "colour = " in text


def test_a_file_holds_what_would_have_gone_to_standard_error(trail_of, shown):
    trail = replace(trail_of(SelectRow("colour = 1")), warnings=("a.bean:3: Unbalanced",))
    assert "Unbalanced" not in shown(trail)
    assert "Warning: a.bean:3: Unbalanced" in shown(trail, alone=True)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_quiet_keeps_the_answer_and_what_it_rests_on(trail_of, shown, format):
    trail = replace(trail_of(EXPENSES, BY_ACCOUNT), assumptions=("Q1 = the first quarter",))
    text = shown(trail, format, quiet=True)
    assert "select_row" not in text
    assert all(part in text for part in ("The reading", "900.00", "Q1 = the first quarter"))


@pytest.mark.parametrize("format", ["text", "markdown", "html", "json"])
def test_alerts_exhibits_bql_and_usage_are_shown(answered, shown, format):
    proof = Exhibit("proof", "The proof", (Column("item", "text"),), (("Opening",),))
    extras = {"alert": "Overspent", "exhibits": (proof,), "usage": Usage("local:tiny", 2)}
    text = shown(answered("name", ["a"], ["b"], **extras, bql="SELECT 1"), format)
    assert all(part in text for part in ("Overspent", "Opening", "SELECT 1", "local:tiny"))


def test_colour_is_only_added_on_request(trail_of, shown):
    trail = trail_of(EXPENSES, BY_ACCOUNT)
    assert "\x1b[1m" in shown(trail, width=80, colour=True)
    assert "\x1b" not in shown(trail, width=80)
