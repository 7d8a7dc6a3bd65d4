import json

import pytest

LEDGER = """\
option "operating_currency" "USD"
2024-01-01 open Assets:Checking
2024-01-01 open Expenses:Groceries
2024-01-01 open Expenses:Books
2024-01-01 open Income:Salary

2024-01-31 * "Orchard Mill" "Pay"
  Income:Salary  -900.00 USD
  Assets:Checking
2024-02-03 * "Pantry Lane" "Food" #picnic
  Expenses:Groceries  40.25 USD
  Assets:Checking
2024-03-09 * "Pantry Lane" "Food"
  Expenses:Groceries  10.00 USD
  Assets:Checking
2024-03-15 * "Quill" "Atlas"
  Expenses:Books  25.00 USD
  Assets:Checking
"""


@pytest.fixture
def write_cases(tmp_path):
    """Write cases on a small ledger. Each is a question, and an amount or an `accept` entry."""
    (tmp_path / "main.beancount").write_text(LEDGER)

    def write(*cases):
        lines = [
            {
                "id": f"q{number}",
                "ledger": "main.beancount",
                "today": "2024-04-10",
                "family": "total",
                "question": question,
                "accept": [{"rows": [[{"n": key}, "USD"]]} if isinstance(key, str) else key],
            }
            for number, (question, key) in enumerate(cases, 1)
        ]
        path = tmp_path / "cases.jsonl"
        path.write_text("".join(json.dumps(line) + "\n" for line in lines))
        return path

    return write
