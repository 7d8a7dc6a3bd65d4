"""Accounts, assertions, notes and events."""

import pytest

LEDGER = """
2024-01-01 open Assets:Bank
2024-01-01 open Assets:Old
2024-01-01 open Expenses:Food
2024-01-01 open Expenses:Food:Shop
2024-01-01 open Expenses:Foo
2024-02-01 * "x"
  Expenses:Food:Shop  5.00 EUR
  Assets:Bank
2024-06-30 close Assets:Old
2024-01-15 balance Assets:Old  0.00 EUR
2024-01-15 balance Assets:Bank  0.00 EUR
2024-03-01 balance Assets:Bank  -5.00 EUR
2024-04-01 note Assets:Bank "New card"
2024-04-02 note Assets:Old "To be closed"
2024-12-28 event "location" "Graz"
2024-12-30 event "job" "None"
2025-01-04 event "location" "Home"
2025-11-10 event "location" "Graz"
"""
GRAZ = 'the event "location": "Graz"'


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("accounts that were closed, 2024", ["Assets:Old 2024-01-01 2024-06-30"]),
        ("accounts that were closed, 2025", []),
        ("accounts that are open in Assets, now", ["Assets:Bank 2024-01-01"]),
        ("accounts that are open and never used, now", ["Expenses:Foo 2024-01-01"]),
        ("open accounts with no postings in Assets, 2025", ["Assets:Bank 2024-01-01"]),
        ("open accounts with no postings in Assets, 2024", []),
        (
            "list of the latest balance assertions, to date",
            ["2024-03-01 Assets:Bank -5 EUR", "2024-01-15 Assets:Old 0 EUR"],
        ),
        ("list of notes in Assets:Bank, to date", ["2024-04-01 Assets:Bank New card"]),
        (f"list of events of {GRAZ}, 2024", ["2024-12-28 location Graz"]),
        (f"days under {GRAZ}, 2024", ["4"]),
        (f"days under {GRAZ}, 2025", ["8"]),
        (f"days under {GRAZ}, 2023", ["0"]),
    ],
)
def test_what_the_ledger_holds_besides_transactions(books, cells, question, rows):
    assert cells(books(LEDGER), question) == rows


def test_an_event_has_no_account(books, ask):
    assert "no account" in ask(books(LEDGER), "list of events in Assets:Bank, to date").reason
