import pytest

from beanchain.chain import guards

LEDGER = """
option "operating_currency" "USD"
2024-01-01 open Expenses:6500-Dormant
2024-01-01 price EUR 1.10 USD
2024-01-05 * "Grocer" "Weekly shop" #home #shared ^r-1
  project: "attic"
  Expenses:Food:Groceries  60.00 USD
  Expenses:Home            40.00 USD
  Liabilities:Card
2024-01-20 * "Bistro" "Lunch" #trip
  Expenses:Food:Dining  20.00 EUR
  Assets:Cash
2024-02-02 * "Grocer" "Top-up"
  Expenses:Food:Groceries  30.00 USD
  Assets:Bank
2024-02-10 * "Noodles" "Dinner" #trip
  Expenses:Food:Dining  900 JPY
  Assets:Cash
2024-02-25 * "Employer" "Pay"
  Income:Salary  -500.00 USD
  Assets:Bank
2024-03-01 * "Savings"
  Assets:Savings  100.00 USD
  Assets:Bank
2024-03-02 * "Kiosk" "Free sample"
  Expenses:Home  0.00 EUR
  Assets:Cash    0.00 EUR
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    from datetime import date

    from beanchain.settings import Settings
    from beanchain.workspace import Workspace

    path = tmp_path_factory.mktemp("small") / "main.beancount"
    path.write_text('plugin "beancount.plugins.auto_accounts"\n' + LEDGER)
    return Workspace.open(path, Settings(cache=False), date(2024, 6, 1))


@pytest.fixture
def passes(small, run_steps):
    def run(*steps, **parameters):
        trail = run_steps(small, *steps, **parameters)
        assert trail.status == "answered", trail.reason
        return trail

    return run


@pytest.fixture
def caught(small, run_steps):
    """The guard stops the chain. Returns its words, and the rows that come out with no guards."""

    def run(guard, *steps, **parameters):
        stopped = run_steps(small, *steps, **parameters)
        assert [rejection.guard for rejection in stopped.rejections] == [guard], stopped.reason
        small.guards = ()
        try:
            unguarded = run_steps(small, *steps, **parameters)
        finally:
            small.guards = guards.GUARDS
        rows = [" ".join(map(str, row)) for row in unguarded.answer.rows]
        return f"{stopped.reason} {stopped.hint}", rows

    return run
