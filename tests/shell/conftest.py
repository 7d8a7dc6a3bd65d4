import pytest

LEDGER = """
2024-03-01 * "Corner Grocer" "Last year"
  Expenses:Food  7.00 USD
  Assets:Bank
2025-01-02 * "Corner Grocer" "Small" #picnic
  Expenses:Food  12.50 USD
  Assets:Bank
2025-02-02 * "Corner Grocer" "Large"
  Expenses:Food  80.00 USD
  Assets:Bank
2025-02-03 * "Landlord" "February"
  Expenses:Rent  900.00 USD
  Assets:Bank
"""


@pytest.fixture
def ledger(write_ledger):
    return write_ledger(LEDGER)
