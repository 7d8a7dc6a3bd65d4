"""A slip in a sum's sign or period gives a warning, and a right chain gives none."""

import pytest

from beanchain.ops import Aggregate, GroupBy, SelectRow

LEDGER = """
2025-01-05 * "Pay"
  Income:Salary  -500.00 USD
  Assets:Bank
2025-02-05 * "Lunch"
  Expenses:Food  20.00 USD
  Assets:Bank
2025-03-05 * "Refund"
  Expenses:Food  -5.00 USD
  Assets:Bank
2026-01-01 * "Scheduled"
  Expenses:Rent  700.00 USD
  Assets:Bank
"""
SO_FAR = "during(date, 'through today')"


@pytest.mark.parametrize(
    ("condition", "summed", "warning"),
    [
        (f"kind = 'income' AND {SO_FAR}", "number", "Income is shown as negative"),
        (f"kind = 'expenses' AND {SO_FAR}", "-number", "Spending is shown as negative"),
        ("kind = 'expenses'", "number", "takes in 1 posting after 2025-11-14"),
        (f"kind = 'income' AND {SO_FAR}", "-number", None),
        ("kind = 'expenses' AND during(date, 'March 2025')", "number", None),  # a net refund
        ("kind = 'expenses' AND during(date, 'March 2025')", "-number", None),  # as a refund
        ("kind IN ('income', 'expenses') AND during(date, 'February 2025')", "-number", None),
        ("kind = 'expenses' AND date > DATE '2025-12-01'", "number", None),
        ("account = 'Expenses:Food'", "number", None),
    ],
)
def test_a_sum_of_postings(books, run_steps, condition, summed, warning):
    total = GroupBy(["currency"], [Aggregate("amount", "sum", summed)])
    trail = run_steps(books(LEDGER), SelectRow(condition), total)
    assert trail.status == "answered"
    assert [warning in text for text in trail.warnings] == [True] * bool(warning)
