"""Budgets are Fava's, and only what has a budget is set against one."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
from beancount import loader
from beancount.core.data import Custom
from fava.core.budgets import calculate_budget, parse_budgets

HOME = """
option "operating_currency" "EUR"
2025-01-01 custom "budget" Expenses:Food "monthly" 300.00 EUR
2025-11-01 custom "budget" Expenses:Food "monthly" 330.00 EUR
2025-10-01 custom "budget" Expenses:Food:Cafe "weekly" 7.00 EUR
2025-10-01 custom "budget" Income:Fees "monthly" -1000.00 EUR
2025-01-01 price CHF 1.10 EUR
"""
for day, account, amount in (
    ("2024-12-20", "Expenses:Food:Shop", "999.00 EUR"),
    ("2025-09-05", "Expenses:Food:Cafe", "4.00 EUR"),
    ("2025-10-05", "Expenses:Food:Shop", "290.00 EUR"),
    ("2025-10-06", "Expenses:Food:Shop", "10.00 CHF"),
    ("2025-10-07", "Expenses:Food:Cafe", "12.00 EUR"),
    ("2025-10-08", "Expenses:Rent", "800.00 EUR"),
    ("2025-10-09", "Income:Fees", "-900.00 EUR"),
    ("2025-11-03", "Expenses:Food:Shop", "100.00 EUR"),
):
    HOME += f'{day} * "x"\n  {account}  {amount}\n  Assets:Bank\n'


@pytest.mark.parametrize("seed", range(3))
def test_a_budget_is_spread_as_fava_spreads_it(books, ask, seed):
    rng = random.Random(seed)

    def day():
        return date(2023, 1, 1) + timedelta(rng.randrange(1000))

    text = '2020-01-01 * "x"\n  Expenses:A  1.00 EUR\n  Assets:Bank\n'
    for account in ("A", "A", "A", "B", "B"):
        every = rng.choice(["daily", "weekly", "Monthly", "quarter", "yearly"])
        amount = f"{rng.randrange(1, 900)}.50 {rng.choice(['EUR', 'EUR', 'CHF'])}"
        text += f'{day()} custom "budget" Expenses:{account} "{every}" {amount}\n'
    entries = loader.load_string(text)[0]
    budgets, _ = parse_budgets([entry for entry in entries if isinstance(entry, Custom)])
    first, last = min(day(), day()), date(2025, 10, 17)
    expected = {
        (account, currency): amount.quantize(Decimal("0.01"))
        for account in budgets
        for currency, amount in calculate_budget(
            budgets, account, first, last + timedelta(1)
        ).items()
    }
    trail = ask(books(text), f"budget for net expenses by account, {first} to {last}")
    assert {(account, unit): amount for account, amount, unit in trail.answer.rows} == expected


def test_each_posting_goes_against_the_nearest_budget(books, cells):
    question = "net expenses by account, 2025-10; against the budget"
    assert cells(books(HOME), question, audited=True) == [
        "Expenses:Food 300 301 EUR -1",
        "Expenses:Food:Cafe 31 12 EUR 19",
    ]


def test_a_sub_account_is_its_parent_s_until_its_own_budget_begins(books, cells):
    question = "net expenses by account, 2025-09; against the budget"
    assert cells(books(HOME), question) == ["Expenses:Food 300 4 EUR 296"]


def test_what_is_left_of_a_month_under_way_uses_all_of_its_budget(books, cells):
    question = "net expenses in Expenses:Food, this month; against the budget"
    assert cells(books(HOME), question) == ["360 100 EUR 260"]


def test_spending_from_before_the_budget_is_left_out_and_named(books, ask):
    trail = ask(books(HOME), "net expenses, 2024-12 to 2025-01; against the budget")
    assert trail.answer.rows[0][:2] == (300, 0)
    assert "postings from before their budget began are left out" in trail.assumptions


def test_only_what_ran_over(books, cells, ask):
    workspace, question = books(HOME), "net expenses by account, 2025-10; against the budget"
    assert cells(workspace, f"{question}; only those over it") == ["Expenses:Food 300 301 EUR -1"]
    assert ask(workspace, f"{question}; yes if any row is under 0").answer.verdict is True


def test_a_budget_for_income_is_shown_positive(books, cells):
    assert cells(books(HOME), "income, 2025-10; against the budget") == ["1000 900 EUR 100"]


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("net expenses in Expenses:Rent, 2025; against the budget", "no budget for that"),
        ("net expenses in Expenses:Food:Shop, 2025; against the budget", "no budget for that"),
        ("net expenses, 2024; against the budget", "no budget for that"),
        ("net expenses by payee, 2025; against the budget", "has no payee"),
        ("net expenses with a tag, 2025; against the budget", "by account alone"),
    ],
)
def test_what_has_no_budget_is_declined(books, ask, question, reason):
    assert reason in ask(books(HOME), question).reason


def test_a_line_that_cannot_be_read_is_warned_of(books, ask):
    text = HOME + '2025-01-01 custom "budget" Expenses:Rent "fortnightly" 400.00 EUR\n'
    trail = ask(books(text), "budget for net expenses, 2025-10")
    assert "could not be read: 1" in trail.warnings[0]


def test_an_income_statement_stands_beside_its_budget(books, cells):
    rows = cells(books(HOME), "income statement against the budget, 2025-10, in EUR", audited=True)
    figures = {row.split()[1]: row.split()[-4:-1] for row in rows}
    assert figures["Income:Fees"] == ["900", "1000", "-100"]
    assert figures["Expenses:Food"] == ["313", "331", "-18"]
