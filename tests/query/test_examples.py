"""How queries compose: each example asks a canonical text of a tiny ledger."""

from datetime import date

import pytest

from beanchain.planners.querying import QueryPlanner
from beanchain.query.text import read_canonical
from beanchain.settings import Settings
from beanchain.workspace import Workspace

LEDGER = """
plugin "beancount.plugins.auto_accounts"
option "operating_currency" "USD"
2025-01-02 * "Employer" "pay"
  Assets:Bank  1000.00 USD
  Income:Salary
2025-01-10 * "Grocer" "" #work
  Expenses:Food  60.00 USD
  Assets:Bank
2025-01-20 * "Cafe" ""
  Expenses:Food  10.00 USD
  Liabilities:Card
2025-03-05 * "Grocer" ""
  Expenses:Food  30.00 USD
  Assets:Bank
2025-03-15 * "Garage" ""
  Expenses:Car  200.00 USD
  Assets:Bank
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    path = tmp_path_factory.mktemp("examples") / "main.beancount"
    path.write_text(LEDGER)
    workspace = Workspace.open(path, Settings(cache=False), date(2025, 11, 14))

    def answer(text):
        trail = workspace.run(
            text, QueryPlanner(read_canonical(text, workspace.calendar), workspace)
        )
        if trail.answer.verdict is not None:
            return trail.answer.verdict
        return [" ".join(str(cell) for cell in row if cell != "") for row in trail.answer.rows]

    return answer


def test_filters_are_negated_and_joined(ask):
    assert ask('Net expenses not (either tagged #work, or for payee "Garage"), to date') == [
        "40.00 USD"
    ]


def test_in_one_period_but_not_in_another(ask):
    in_march = "for each payee found by (net expenses by payee, March 2025)"
    assert ask(f"Net expenses not {in_march}, by payee, January 2025") == ["Cafe 10.00 USD"]


def test_periods_with_none(ask):
    assert ask("Net expenses by month, Q1 2025, only those exactly 0") == ["2025-02 0.00 USD"]


def test_all(ask):
    assert ask("Net expenses by transaction, to date; yes if every row is at least 10")
    assert not ask("Net expenses by month, Q1 2025; yes if every row is at least 10")


def test_only(ask):
    otherwise = "not with a credit in Assets:Bank, by transaction, to date; yes if there is no row"
    assert ask(f'Net expenses for payee "Grocer", {otherwise}')
    assert not ask(f"Net expenses in Expenses:Food, {otherwise}")


def test_never(ask):
    assert ask("Net expenses in Expenses:Car, tagged #work, to date; yes if there is no row")


def test_a_threshold_on_a_count(ask):
    assert ask("Number of transactions by payee, to date, only those over 1") == ["Grocer 2"]


def test_a_total_and_an_average_in_one_answer(ask):
    text = "Net expenses, Q1 2025; and net expenses, Q1 2025, averaged per month; side by side"
    assert ask(text) == ["300.00 100.00 USD"]


def test_in_and_out_in_one_answer(ask):
    text = "Debits in Assets:Bank, to date; and credits in Assets:Bank, to date; side by side"
    assert ask(text) == ["1000.00 290.00 USD"]


def test_arithmetic_between_figures(ask):
    text = "Income, to date; and net expenses, to date; the first minus the second"
    assert ask(text) == ["1000.00 300.00 USD 700.00"]


def test_a_date_from_another_query(ask):
    day = 'the day of (net expenses for payee "Cafe", by transaction, to date)'
    assert ask(f"Net expenses after {day}, to date") == ["230.00 USD"]


def test_a_number_from_another_query(ask):
    text = (
        "Net expenses by payee, to date, only those over (net expenses in Expenses:Food, to date)"
    )
    assert ask(text) == ["Garage 200.00 USD 100.00"]


def test_a_register_has_signs_and_a_running_balance(ask):
    assert ask("Register of postings in Assets:Bank, March 2025") == [
        "2025-03-05 Grocer -30.00 USD 910.00",
        "2025-03-15 Garage -200.00 USD 710.00",
    ]
