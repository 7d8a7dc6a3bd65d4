from datetime import date

import pytest

from beanchain.ops import SelectRow
from beanchain.settings import Settings
from beanchain.workspace import Workspace

LEDGER = """
plugin "beancount.plugins.auto_accounts"
option "operating_currency" "USD"
2024-01-01 price EUR 1.25 USD
2024-01-05 * "Grocer" "" #home #shared
  Expenses:Food  60.00 USD
  Assets:Bank
2024-01-20 * "Cafe" ""
  Expenses:Food  10.00 USD
  Assets:Bank
2024-01-21 * "Fare"
  Expenses:Travel  10.00 USD
  Assets:Bank
2024-03-02 * "Grocer" "Refund"
  Expenses:Food  -20.00 USD
  Assets:Bank
2024-04-09 * "Hotel" ""
  Expenses:Travel  80.00 EUR
  Assets:Cash
2024-02-01 query "early" "SELECT account, sum(position) FROM year = 2024 WHERE account ~ 'Food'"
"""


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    path = tmp_path_factory.mktemp("tiny") / "main.beancount"
    path.write_text(LEDGER)
    return Workspace.open(path, Settings(cache=False), date(2024, 6, 1))


@pytest.fixture
def spending(tiny, run_steps):
    """The rows of some steps on the expenses, each as one line."""

    def run(*steps, show=None):
        trail = run_steps(tiny, SelectRow("kind = 'expenses'"), *steps)
        assert trail.answer, trail.reason
        names = [column.name for column in trail.answer.columns]
        places = [names.index(name) for name in (show.split() if show else names)]
        return [" ".join(str(row[place]) for place in places) for row in trail.answer.rows]

    return run


@pytest.fixture
def refusal(tiny, run_steps):
    def run(*steps):
        trail = run_steps(tiny, SelectRow("kind = 'expenses'"), *steps)
        assert trail.answer is None
        return f"{trail.reason} {trail.hint}"

    return run
