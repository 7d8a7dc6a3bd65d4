"""The standard reports say what a question says, and name what they leave out."""

from decimal import Decimal

import pytest

from beanchain import saved_chains
from beanchain.planners.choice import ask
from beanchain.query.as_json import from_json
from beanchain.query.text import read_canonical
from tests.sampling import sampled

ABROAD = """
option "operating_currency" "USD"
2025-01-01 price EUR 1.00 USD
2025-01-02 * "Client"
  Assets:Bank:Euro  1000.00 EUR
  Income:Fees
2025-01-03 * "Employer"
  Assets:Bank:Checking  2000.00 USD
  Income:Salary
2025-02-01 * "Exchange"
  Assets:Bank:Euro  100.00 EUR @ 1.10 USD
  Assets:Bank:Checking
2025-03-01 * "Broker"
  Assets:Broker:FUND  10 FUND {50.00 USD}
  Assets:Bank:Checking
2025-04-01 * "Hotel"
  Expenses:Travel  200.00 EUR
  Liabilities:Card
2025-11-01 price EUR 1.20 USD
2025-11-01 price FUND 60.00 USD
"""


def rows(trail):
    return [" ".join(str(cell) for cell in row if cell is not None) for row in trail.answer.rows]


@pytest.mark.parametrize("name", sampled(saved_chains.ready_made(), every=5))
def test_the_first_line_asks_the_same_report(books, report, name):
    workspace = books(
        ABROAD + '2025-10-02 * "Tea"\n  Expenses:Travel  2.00 EUR\n  Liabilities:Card\n'
    )
    trail = report(workspace, name)
    asked = ask(workspace, trail.reading)
    assert (asked.query, asked.answer) == (trail.query, trail.answer)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("cash-flow", {"accounts": r'Bank$|"\d', "depth": 3, "currency": "EUR"}),
        ("balance-sheet", {"period": "now", "depth": 1}),
        ("open-items", {"accounts": "card", "period": "Q1"}),
        ("unpaired-transfers", {"accounts": "euro"}),
        ("duplicates", {"days": 4}),
    ],
)
def test_the_first_line_states_every_parameter(books, report, name, given):
    workspace = books(ABROAD)
    trail = report(workspace, name, **given)
    assert read_canonical(trail.reading, workspace.calendar) == from_json(trail.query)
    assert trail.reading != report(workspace, name).reading


@pytest.mark.parametrize(
    ("name", "given", "said"),
    [
        ("income-statement", {"depth": 0}, '"depth" is a number from 1'),
        ("recurring", {"times": -1}, '"times" is a number from 1'),
        ("duplicates", {"days": -1}, "A number of days is from 0"),
        ("cash-flow", {"accounts": "("}, "is not a regular expression"),
        ("holdings", {"currency": "USS"}, 'no currency "USS"'),
        ("spending-change", {"period": "all dates"}, "has no period before it"),
        ("balance-sheet", {"depth": Decimal("1.5")}, '"query: depth": expected a whole number'),
    ],
)
def test_a_parameter_that_makes_no_sense_stops_the_report(books, name, given, said):
    trail = saved_chains.run_saved(books(ABROAD), saved_chains.find_chain(name), given)
    assert trail.status == "failed"
    assert said in trail.reason


def test_the_balance_sheet_revalues_what_is_held_and_not_what_was_earned(books, report):
    workspace = books(ABROAD)
    assert rows(report(workspace, "balance-sheet", depth=1)) == [
        "assets Assets 3310.00 USD",
        "liabilities Liabilities 240.00 USD",
        "equity Earnings to date 2800.00 USD",
        "equity Unrealised gains 310.00 USD",  # 100 on the fund, and 210 on the euros
        "equity Conversions and rounding -40.00 USD",  # the debt in euros has grown
    ]
    assert ask(workspace, "Unrealised gain, now").answer.text == "310.00 USD"


def test_the_balance_sheet_balances_where_a_price_is_missing(books, report):
    trail = report(books(ABROAD.replace("2025-01-01 price EUR 1.00 USD", "")), "balance-sheet")
    for currency in ("USD", "EUR"):
        lines = [row for row in trail.answer.rows if row[3] == currency]
        assert sum(row[2] if row[0] == "assets" else -row[2] for row in lines) == 0
    assert "equity Unrealised gains 100.00 USD" in rows(trail)
    assert "unrealised gains leave out what lacks a price: EUR" in trail.assumptions


def test_the_balance_sheet_answers_where_a_cost_cannot_be_converted(books, report):
    ledger = ABROAD.replace("{50.00 USD}", "{50.00 CHF}")
    assert "equity Unrealised gains 210.00 USD" in rows(report(books(ledger), "balance-sheet"))


def test_months_outside_the_ledger_have_no_net_worth_of_zero(books, report):
    workspace = books(ABROAD)
    assert rows(report(workspace, "net-worth", period="1999")) == []
    assert rows(report(workspace, "net-worth", period="2026-01")) == ["2026-01 3070.00 USD"]


def test_a_balance_sheet_of_a_day_to_come_has_the_entries_up_to_it(books, report):
    workspace = books('2025-12-20 * "Bonus"\n  Assets:Bank  5.00 USD\n  Income:Pay\n')
    trail = report(workspace, "balance-sheet", period="2025-12-31")
    assert rows(trail)[0] == "assets Assets:Bank 5.00 USD"
    assert ask(workspace, trail.reading).answer == trail.answer


def test_a_year_that_was_closed_keeps_its_balances_and_its_flows(books, report):
    workspace = books("""
        2024-03-01 * "Client"
          Assets:Bank  500.00 USD
          Income:Fees
        2024-04-01 * "Shop"
          Assets:Cash  80.00 USD
          Income:Sales
        2024-12-31 * "Close the year"
          Income:Fees  500.00 USD
          Income:Sales  80.00 USD
          Equity:Retained
        2024-12-31 * "Close the accounts"
          Assets:Bank  -500.00 USD
          Assets:Cash  -80.00 USD
          Equity:Carried
        2025-01-01 * "Open the accounts"
          Assets:Bank  500.00 USD
          Assets:Cash  80.00 USD
          Equity:Carried
    """)
    assert rows(report(workspace, "balance-sheet", period="2024", depth=1)) == [
        "assets Assets 580.00 USD",
        "equity Equity 580.00 USD",
    ]
    flows = report(workspace, "cash-flow", period="2024", depth=1)
    assert rows(flows) == ["Income 580.00 0.00 580.00 USD"]
    assert "left out as bookkeeping: 1 entry that carries balances over" in flows.assumptions
    income = report(workspace, "income-statement", period="2024")
    assert "left out as bookkeeping: 1 closing entry" in income.assumptions


def test_the_cash_flow_adds_up_to_the_net_cash_flow(books, report):
    workspace = books(
        ABROAD.replace("100.00 EUR @ 1.10 USD", "100.00 EUR").replace(
            "EUR\n  Assets:Bank:Checking", "EUR\n  Assets:Bank:Checking  -110.00 USD @@ 100.00 EUR"
        )
    )
    trail = report(workspace, "cash-flow")
    assert "Conversions and rounding 0.00 10.00 -10.00 USD" in rows(trail)
    assert sum(row[3] for row in trail.answer.rows) == 2490
    assert ask(workspace, "Net cash flow, this year, in USD").answer.text == "2,490.00 USD"


def test_the_cash_flow_names_what_it_counts_and_what_may_be_missing(books, report):
    workspace = books(f"""{ABROAD}
2025-05-01 * "Put aside"
  Assets:Zork  5.00 USD
  Assets:Bank:Checking
""")
    assert {
        "the cash accounts are Assets:Bank:Checking, Assets:Bank:Euro",
        "not counted as cash, as they have no role: Assets:Zork",
    } <= set(report(workspace, "cash-flow").assumptions)
    assert rows(report(workspace, "cash-flow", accounts="zORK")) == [
        "Assets:Bank 5.00 0.00 5.00 USD"
    ]


@pytest.mark.parametrize("name", ["cash-flow", "open-items", "unpaired-transfers"])
def test_an_empty_report_says_that_no_account_has_the_role(books, report, name):
    trail = report(books('2025-05-01 * ""\n  Assets:Zork  5.00 USD\n  Equity:Start\n'), name)
    assert not trail.answer.rows
    assert "No account has the role" in trail.warnings[0]


def test_a_payment_settles_its_invoice_however_the_bank_spells_the_payer(books, report):
    workspace = books("""
        2025-09-01 * "Harrow Finch" "Design"
          Assets:Receivable  900.00 USD
          Income:Fees
        2025-10-01 * "HARROW FINCH 20251001" "Payment"
          Assets:Receivable  -600.00 USD
          Assets:Bank
    """)
    assert rows(report(workspace, "open-items")) == [
        "receivable Harrow Finch Harrow Finch 2025-09-01 74 61-90 300.00 USD"
    ]


def test_duplicates_go_by_merchant_as_the_question_does(books, report):
    entries = [
        '"Tolliver Hardware" ""',
        '"TOLLIVER HARDWARE #0412" ""',
        '"Buy shares of GLD"',
        '"Buy shares of VHT"',
    ]
    legs = "  Expenses:Other  8.95 USD\n  Assets:Bank\n"
    workspace = books("".join(f"2025-08-16 * {entry}\n{legs}" for entry in entries))
    assert [row[1] for row in report(workspace, "duplicates").answer.rows] == ["Tolliver Hardware"]
    asked = ask(workspace, "Net expenses entered more than once, to date")
    assert asked.answer.text == "17.90 USD"


def test_a_transfer_pairs_across_the_edge_of_the_period(books, report):
    workspace = books(
        "".join(
            f'2025-{day} * "Move"\n  Assets:Clearing  {number} USD\n  Assets:Bank\n'
            for day, number in [("10-02", 7), ("10-31", 50), ("11-02", -50)]
        )
    )
    trail = report(workspace, "unpaired-transfers", period="October")
    assert [row[4] for row in trail.answer.rows] == [7]
    asked = (
        "Postings with no opposite within 7 days, among net movement in Assets:Clearing, October"
    )
    assert [row[3] for row in ask(workspace, asked).answer.rows] == [7]


def test_a_fund_that_was_sold_out_leaves_no_cost(books, report):
    workspace = books("""
        2025-01-01 open Assets:Broker:FUND "NONE"
        2025-01-02 * "Buy"
          Assets:Broker:FUND  10 FUND {10.00 USD}
          Assets:Bank
        2025-02-02 * "Sell"
          Assets:Broker:FUND  -10 FUND {15.00 USD}
          Assets:Bank
        2025-03-02 * "Buy again"
          Assets:Broker:FUND  1 FUND {20.00 USD}
          Assets:Bank
        2025-03-03 price FUND 22.00 USD
    """)
    assert rows(report(workspace, "holdings", period="February")) == []
    [row] = report(workspace, "holdings").answer.rows
    assert row[1:7] == (1, "FUND", 20, "USD", 22, 2)
