import csv
import io

import pytest
from beancount.core.data import Transaction

from beanchain.errors import Problem
from beanchain.ledger.loading import load_entries
from beanchain.reconcile import pairing, reconcile
from beanchain.reconcile.entries import propose
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from tests.conftest import TODAY
from tests.tables.test_ofx import bank_line, ofx

OPENS = """option "name_expenses" "Ausgaben"
2025-01-01 open Assets:Bank USD
2025-01-01 open Ausgaben:Food
2025-01-01 open Ausgaben:Home
2025-01-01 open Liabilities:Card
"""
HEAD = "Period,2025-03-01 to 2025-03-31\nDate,Description,Amount\n"


@pytest.fixture
def proposal(tmp_path, write_statement):
    def run(ledger, statement):
        path = tmp_path / "books.beancount"
        path.write_text(OPENS + ledger, encoding="utf-8")
        workspace = Workspace.open(path, Settings(cache=False), TODAY)
        paired = pairing(workspace, write_statement(statement), "Assets:Bank")
        return propose(workspace, reconcile(workspace, paired))

    return run


@pytest.fixture
def food(spend):
    return lambda *payments, **accounts: spend(*payments, **{"other": "Ausgaben:Food", **accounts})


def test_an_entry_has_what_history_teaches_and_the_balance_that_then_holds(proposal, food):
    ledger = food("2025-02-04 -5.00 Alder Books").rstrip()
    statement = "Closing balance,-12.50\n" + HEAD + "2025-03-05,POS ALDER BOOKS #12,-7.50"
    text = proposal(ledger, statement).text
    assert text == (
        '\n2025-03-05 ! "Alder Books" "POS ALDER BOOKS #12"\n'
        '  statement: "bank.csv:4"\n'
        '  statement_text: "POS ALDER BOOKS #12"\n'
        "  Assets:Bank                                      -7.50 USD\n"
        "  Ausgaben:Food                                     7.50 USD\n"
        "\n2025-04-01 balance Assets:Bank  -12.50 USD\n"
    )
    assert proposal(ledger + text, statement).text == ""


def test_a_shop_that_was_paid_by_card_before_is_known_too(proposal, food):
    ledger = food("2025-02-04 -5.00 Alder Books", account="Liabilities:Card")
    assert "  Ausgaben:Food " in proposal(ledger, HEAD + "2025-03-05,ALDER BOOKS,-7.50").text


def test_a_wording_that_was_booked_before_is_known_whatever_the_payee(proposal):
    ledger = """2025-02-04 * "Landlady" ""
  statement_text: "SO REF FLAT 0225"
  Assets:Bank  -900.00 USD
  Ausgaben:Home
"""
    text = proposal(ledger, HEAD + "2025-03-04,SO REF FLAT 0325,-900.00").text
    assert '! "Landlady"' in text
    assert "  Ausgaben:Home " in text


def test_a_divided_history_or_a_closed_account_gives_a_marked_placeholder(proposal, food):
    once = food("2025-02-04 -5.00 Alder")
    for ledger, seen in (
        (once + food("2025-02-05 -6.00 Alder", other="Ausgaben:Home"), "Home, Ausgaben:Food"),
        (once + "2025-02-28 close Ausgaben:Food\n", "Food"),
    ):
        text = proposal(ledger, HEAD + "2025-03-05,ALDER,-7.50").text
        assert text.startswith("\n2025-02-04 open Ausgaben:Uncategorized\n")
        assert "  ! Ausgaben:Uncategorized " in text
        assert f"; placeholder: choose the account (used before: Ausgaben:{seen})" in text


@pytest.mark.parametrize(
    "words",
    ['say "hi"', "back\\slash\\", "a; b #c ^d", "two\nlines\x1b[31m", 'x"\n2025-03-05 open A:B',
     "日本 🍵"],
)  # fmt: skip
def test_any_characters_of_the_banks_stay_text(proposal, food, tmp_path, words):
    row = io.StringIO()
    csv.writer(row).writerow(["2025-03-05", words, "-7.50"])
    text = proposal(food("2025-02-04 -5.00 Alder"), HEAD + row.getvalue()).text
    loaded = load_entries(tmp_path / "books.beancount", text)
    added = [entry for entry in loaded.entries if isinstance(entry, Transaction)][-1]
    assert loaded.errors == []
    assert added.narration == " ".join(words.replace("\x1b[31m", "").split())


def test_no_balance_is_asserted_that_would_fail(proposal, food):
    statement = "Closing balance,-7.50\n" + HEAD + "2025-03-05,BIRCH,-7.50"
    found = proposal(food("2025-03-20 -5.00 Alder"), statement)
    assert " balance " not in found.text
    assert "5.00 USD off" in found.remarks[0]


def test_a_typo_and_a_split_get_no_entry(proposal, food):
    ledger = food("2025-03-04 -68.35 Alder", "2025-03-14 -2.00 Birch", "2025-03-14 -3.00 Birch")
    assert proposal(ledger, HEAD + "2025-03-05,ALDER,-86.35\n2025-03-15,BIRCH,-5.00").text == ""


def test_an_assertion_that_the_entries_would_break_is_named(proposal, food):
    ledger = food("2025-02-04 -5.00 Alder") + "2025-05-01 balance Assets:Bank -5.00 USD\n"
    [remark] = proposal(ledger, HEAD + "2025-03-05,ALDER,-7.50").remarks
    assert remark.startswith("Once they are added: books.beancount:9: Balance failed")


def test_entries_that_would_not_load_are_not_given(proposal, food):
    ledger = food("2025-02-04 -5.00 Alder") + "2025-02-28 close Assets:Bank\n"
    with pytest.raises(Problem, match="would not load: Invalid reference to inactive account"):
        proposal(ledger, HEAD + "2025-03-05,ALDER,-7.50")


@pytest.mark.parametrize(
    ("booked", "text", "why"),
    [
        ("2025-03-04 -7.50 Alder", "ALDER", "--window 8 pairs them"),
        ("2025-03-04 -7.50 Alder", "CHECK 1062", "--window 8 pairs them"),
        ("2025-03-12 7.50 Birch", "ALDER", "booked with the wrong sign"),
    ],
)
def test_a_suspected_duplicate_is_commented_out(proposal, food, booked, text, why):
    found = proposal(food(booked), f"{HEAD}2025-03-12,{text},-7.50")
    assert (found.count, found.suspected) == (0, 1)
    assert all(row.startswith("; ") for row in found.text.splitlines() if row)
    assert why in found.text
    assert "; 2025-03-12 ! " in found.text


def test_another_shops_payment_of_the_same_amount_is_not(proposal, food):
    found = proposal(food("2025-03-04 -7.50 Alder"), HEAD + "2025-03-12,BIRCH,-7.50")
    assert (found.count, found.suspected) == (1, 0)


def test_only_the_suspect_is_commented_out_when_a_whole_file_is_one_line(proposal, food):
    text = ofx(bank_line("POS", "-7.50", 12), bank_line("POS", "-1", 13)).replace("\n", "")
    found = proposal(food("2025-03-04 -7.50 Shop"), text)
    assert "\n; 2025-03-12 ! " in found.text
    assert "\n2025-03-13 ! " in found.text


def test_characters_that_change_the_direction_of_text_are_spelled_out(proposal, food):
    statement = HEAD + "2025-03-05,ELM\u202eKAO\u200fX\u2067Y,-7.50"
    ledger = food("2025-02-04 -5.00 Alder")
    text = proposal(ledger, statement).text
    assert text.isascii()
    assert r"ELM\\u202eKAO\\u200fX\\u2067Y" in text
    booked = text.replace('! "', '* "Oak" "').replace("! Ausgaben:Uncategorized", "Ausgaben:Home")
    again = proposal(ledger + booked, statement.replace("03-05", "03-25").replace("7.50", "9"))
    assert '! "Oak"' in again.text


def test_the_payee_is_found_among_many_that_start_alike(proposal, food):
    names = [
        f"City {a}{b}ton" for a in ("Al", "Bur", "Cas", "Dun", "El") for b in "abcdefghiklmnop"
    ]
    ledger = food(*(f"2025-02-04 -5.00 {name}" for name in names))
    assert '! "City Dunmton"' in proposal(ledger, HEAD + "2025-03-05,CITY DUNMTON 12,-7.50").text


def test_lines_that_are_only_assumed_to_be_income_are_commented_out(books, write_statement):
    workspace = books(OPENS)
    path = write_statement(HEAD + "2025-03-14,ALDER,3.50\n2025-03-15,BIRCH,9\n2025-03-16,ELM,2\n")
    proposal = propose(workspace, reconcile(workspace, pairing(workspace, path, "Assets:Bank")))
    assert (proposal.count, proposal.suspected) == (0, 3)
    assert proposal.text.count("; Only assumed to be money in.") == 3
    assert all(row.startswith(";") for row in proposal.text.splitlines() if row)
