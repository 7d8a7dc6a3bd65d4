"""The financial statements as trees. Each figure can be worked out from its ledger."""

import csv
from collections import Counter
from dataclasses import replace
from decimal import Decimal

import pytest
from beancount import loader
from beancount.core.data import Transaction

from beanchain import saved_chains
from beanchain.audit.why import explained
from beanchain.cli.app import run
from beanchain.planners.choice import ask
from beanchain.query.as_json import from_json
from beanchain.query.text import read_canonical
from beanchain.saved_chains.saved import Alert
from tests.sampling import sampled

CLUB = """
option "operating_currency" "USD"
2024-01-01 price EUR 1.00 USD
2024-02-01 * "Members"
  Assets:Bank:Checking  1000.00 USD
  Income:Dues
2024-12-01 * "Grocer"
  Expenses:Food:Groceries  100.00 USD
  Assets:Bank:Checking
2025-01-05 * "Members"
  Assets:Bank:Euro  500.00 EUR
  Income:Dues
2025-02-01 * "Grocer"
  Expenses:Food:Groceries  40.00 USD
  Expenses:Food  5.00 USD
  Expenses:Food-Bank  7.00 USD
  Assets:Bank:Checking
2025-07-01 * "Lender"
  Assets:Bank:Checking  300.00 USD
  Liabilities:Loan
2025-08-01 * "Broker"
  Assets:Broker:FUND  10 FUND {20.00 USD}
  Assets:Bank:Checking
2025-10-01 price EUR 1.10 USD
2025-10-01 price FUND 25.00 USD
"""
QUESTIONS = [
    "Income statement by quarter against the year before, this year, in USD, to depth 3",
    "Income statement by fiscal year, to date, in USD",
    "Balance sheet against the period before, now, in USD",
    "Balance sheet by month, 2024, in USD, to depth 1",
    "Cash flow statement against the period before, last quarter, in USD",
    "Cash flow statement by year, to date, in USD",
    "Trial balance, 2024, in USD, to depth 2",
]


def table(workspace, question):
    trail = ask(workspace, question)
    assert trail.answer, trail.reason
    heading = [column.name for column in trail.answer.columns[3:-1]]
    rows = [[row[1], *(f"{cell.normalize():f}" for cell in row[3:-1])] for row in trail.answer.rows]
    return [" ".join(row) for row in [heading, *rows]]


def test_an_income_statement_has_subtotals_totals_and_the_year_before(books):
    assert table(books(CLUB), QUESTIONS[0]) == [
        "2025-Q1 2025-Q2 2025-Q3 2025-Q4 total 2024-01-01 to 2024-11-14 change",
        "Income 500 0 0 0 500 1000 -500",
        "Income:Dues 500 0 0 0 500 1000 -500",
        "Expenses 52 0 0 0 52 0 52",
        "Expenses:Food 45 0 0 0 45 0 45",
        "Expenses:Food:(other) 5 0 0 0 5 0 5",
        "Expenses:Food:Groceries 40 0 0 0 40 0 40",
        "Expenses:Food-Bank 7 0 0 0 7 0 7",
        "Net income 448 0 0 0 448 1000 -552",
    ]


def test_fiscal_years_start_with_the_first_posting(books):
    rows = table(books(CLUB, fiscal_year_start=7), QUESTIONS[1])
    assert (rows[0], rows[-1]) == ("FY2024 FY2025 FY2026 total", "Net income 1000 348 0 1348")


def test_a_balance_sheet_stands_beside_the_last_year_end(books):
    assert table(books(CLUB), QUESTIONS[2]) == [
        "2025-11-14 2024-12-31 change",
        "Assets 1748 900 848",
        "Assets:Bank 1498 900 598",
        "Assets:Bank:Checking 948 900 48",
        "Assets:Bank:Euro 550 0 550",
        "Assets:Broker:FUND 250 0 250",
        "Liabilities 300 0 300",
        "Liabilities:Loan 300 0 300",
        "Equity 1448 900 548",
        "Conversions and rounding 50 0 50",  # on the euros, which were earned and not bought
        "Earnings to date 1348 900 448",
        "Unrealised gains 50 0 50",
        "Liabilities and equity 1748 900 848",
    ]


def test_a_balance_sheet_by_quarter_takes_each_quarters_prices(books):
    assert table(books(CLUB), "Balance sheet by quarter, this year, in USD, to depth 1") == [
        "2025-Q1 2025-Q2 2025-Q3 2025-Q4",
        "Assets 1348 1348 1448 1748",  # in Q3 the fund has no price yet, and rows of its own
        "Liabilities 0 0 300 300",
        "Equity 1348 1348 1148 1448",
        "Earnings to date 1348 1348 1348 1348",
        "Unrealised gains and conversions 0 0 -200 100",
        "Liabilities and equity 1348 1348 1448 1748",
        "Assets 0 0 10 0",
        "Equity 0 0 10 0",
        "Unrealised gains and conversions 0 0 10 0",
        "Liabilities and equity 0 0 10 0",
    ]


def test_a_cash_flow_leads_from_the_opening_cash_to_the_closing(books):
    assert table(books(CLUB), "Cash flow statement, this year, in USD, to depth 1")[1:] == [
        "Operating activities 448",
        "Expenses -52",
        "Income 500",
        "Investing activities -200",
        "Assets -200",
        "Financing activities 300",
        "Liabilities 300",
        "Net cash flow 548",
        "Cash at the start 900",
        "Revaluation of cash 50",
        "Cash at the end 1498",
    ]


@pytest.mark.parametrize(
    ("period", "opening", "closing"),
    [("this year", "900 0 900", "1498 1000 498"), ("2025-Q3", "1348 1348 0", "1448 1348 100")],
)
def test_the_period_before_has_its_own_cash(books, period, opening, closing):
    rows = table(books(CLUB), f"Cash flow statement against the period before, {period}, in USD")
    assert {f"Cash at the start {opening}", f"Cash at the end {closing}"} <= set(rows)


def test_a_trial_balance_is_at_cost_and_before_the_closing_entry(books):
    closing = """
2025-11-14 * "Close the year"
  Income:Dues  1000.00 USD
  Income:Dues  500.00 EUR
  Expenses:Food:Groceries  -140.00 USD
  Expenses:Food  -5.00 USD
  Expenses:Food-Bank  -7.00 USD
  Equity:Retained
"""
    assert table(books(CLUB + closing), "Trial balance, now, in USD, to depth 1") == [
        "debit credit",
        "Assets 1648 0",
        "Liabilities 0 300",
        "Income 0 1500",
        "Expenses 152 0",
        "Total 1800 1800",
    ]


def owed(*entries):
    return "".join(
        f'{day} * "{payee}" "" {link}\n{meta}  Assets:Receivable  {amount} USD\n'
        f"  {'Income:Fees' if amount > 0 else 'Assets:Bank'}\n"
        for day, payee, amount, link, meta in ((*entry, "", "")[:5] for entry in entries)
    )


def test_ageing_changes_column_after_30_60_and_90_days(books):
    days = ["10-15", "10-14", "09-15", "09-14", "08-16", "08-15"]  # 30, 31, 60, 61, 90 and 91
    ledger = owed(*((f"2025-{day}", "Re: Oak", 2**n, f"^i{n}") for n, day in enumerate(days)))
    assert table(books(ledger), "Ageing of receivables, now") == [
        "0-30 31-60 61-90 over 90 total",
        "Receivables 1 6 24 32 63",
        "Re: Oak 1 6 24 32 63",
    ]


def test_a_payment_without_a_link_settles_the_oldest_charges(books):
    workspace = books(
        owed(
            ("2025-01-01", "Oak", 100),
            ("2025-09-01", "Oak", 200),
            ("2025-11-01", "Oak", 400),
            ("2025-11-02", "Oak", -150),
            ("2025-05-01", "Elm", 50),
            ("2025-10-01", "Elm", -80),
        )
    )
    assert table(workspace, "Ageing of receivables, now")[1:] == [
        "Receivables 400 -30 150 0 520",
        "Elm 0 -30 0 0 -30",
        "Oak 400 0 150 0 550",
    ]
    why = explained(workspace, ask(workspace, "Ageing of receivables, now"), 3).why
    assert "total 550" in why.text


def test_ageing_counts_from_the_due_date_when_asked(books):
    ledger = owed(
        ("2025-08-01", "Oak", 1, "^a", "  due: 2025-11-15\n"),
        ("2025-08-01", "Oak", 2, "^b", "  due: 2025-10-01\n"),
        ("2025-08-01", "Oak", 4, "^c"),
        ("2025-08-01", "Oak", 8, "", "  due: 2025-11-01\n"),
    )
    rows = table(books(ledger), "Ageing of receivables from the due date, now")
    assert rows[:2] == ["not due 0-30 31-60 61-90 over 90 total", "Receivables 1 8 2 0 4 15"]


@pytest.mark.parametrize("question", sampled(QUESTIONS, every=4))
def test_on_a_whole_ledger_the_lines_add_up_and_the_text_reads_back(household, question):
    trail = ask(household, question)
    assert read_canonical(trail.reading, household.calendar) == from_json(trail.query)
    rows = trail.answer.rows
    for section, _, _, *figures, currency in (row for row in rows if row[2] == "total"):
        lines = [r[3:-1] for r in rows if (r[0], r[2], r[-1]) == (section, "line", currency)]
        for figure, column in zip(figures, zip(*lines, strict=True), strict=False):
            assert abs(figure - sum(column)) <= Decimal("0.01") * len(lines)


@pytest.mark.parametrize(
    ("statement", "line", "question"),
    [
        ("Income statement, 2024, in USD", "Net income", "Net income, 2024, in USD"),
        ("Balance sheet, 2024, in USD", "Equity", "Net worth, 2024, in USD"),
        ("Cash flow statement, 2024, in USD", "Net cash flow", "Net cash flow, 2024, in USD"),
    ],
)
def test_a_total_is_the_answer_to_its_own_question(household, statement, line, question):
    totals = [row[3:] for row in ask(household, statement).answer.rows if row[1] == line]
    assert totals[0] in ask(household, question).answer.rows


def test_a_trial_balance_has_the_ledgers_own_sums(fixtures, household):
    entries, _, _ = loader.load_file(str(fixtures / "household/main.beancount"))
    sums, foreign = Counter(), set()
    for entry in (e for e in entries if isinstance(e, Transaction) and e.date.year <= 2024):
        for posting in entry.postings:
            sums[posting.account] += posting.units.number
            if posting.units.currency != "USD":
                foreign.add(posting.account)
    rows = ask(household, "Trial balance, 2024, in USD").answer.rows
    found = {row[1].removesuffix(":(other)"): row[3] - row[4] for row in rows if row[2] == "line"}
    expected = {name: total for name, total in sums.items() if total and name not in foreign}
    assert len(expected) > 30
    assert {name: found[name] for name in expected} == expected
    assert all(row[3] == row[4] for row in rows if row[1] == "Total")


def test_why_lists_each_posting_of_a_subtotal_once(books):
    workspace = books(CLUB)
    trail = ask(workspace, "Income statement by month, this year, in USD, to depth 3")
    why = explained(workspace, trail, 4).why
    amounts = [column.name for column in why.columns].index("amount")
    assert sorted(row[amounts] for row in why.rows) == [5, 40]


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Income statement against the period before, to date, in USD", "no period before"),
        ("Income statement against the year before, 2023 to 2024, in USD", "overlaps"),
        ("Balance sheet by month against the year before, 2024, in USD", "beside the one before"),
        ("Cash flow statement by month, 2024, in USD, as a list", "columns of its own"),
        ("Income statement by month, 1950 to 2024, in USD", "900 columns"),
    ],
)
def test_columns_that_make_no_sense_are_declined(books, question, said):
    trail = ask(books(CLUB), question)
    assert trail.status == "declined"
    assert said in trail.reason


@pytest.mark.parametrize("question", [*QUESTIONS, "Ageing of receivables and payables, now"])
def test_a_ledger_with_nothing_in_the_period_still_answers(books, question):
    workspace = books('2026-01-01 * ""\n  Assets:Bank  5.00 USD\n  Income:Pay\n')
    trail = ask(workspace, question)
    assert trail.answer, trail.reason
    assert not any(cell for row in trail.answer.rows for cell in row[3:-1])


def test_a_script_gets_the_list_unless_it_asks_for_more(write_ledger, capsys):
    def output(*flags):
        run(["run", str(write_ledger(CLUB)), "balance-sheet", "--today", "2025-11-14", *flags])
        return capsys.readouterr().out.splitlines()

    assert output("-f", "csv")[0] == "section,line,amount,currency"
    for setting in ("layout=tree", "against=year before"):
        rows = list(csv.reader(output("-f", "csv", "--set", setting)))
        assert rows[1][:4] == ["Assets", "Assets", "total", "1748.00"]
    assert ["Assets", "1,748.00"] in map(str.split, output("-q"))


def test_an_alert_tests_the_list_in_every_format(books):
    chain = replace(saved_chains.find_chain("balance-sheet"), alert=Alert("amount > 1500"))
    assert not saved_chains.run_saved(books(CLUB), chain, for_people=True).alert


def test_a_saved_statement_moves_with_its_period(write_ledger, tmp_path, capsys):
    ledger, saved, day = str(write_ledger(CLUB)), str(tmp_path / "s.toml"), "--today=2025-11-14"
    run(["ask", ledger, "Income statement against the year before, 2024, in USD", "--save", saved])
    run(["run", ledger, saved, day, "--set", "period=February 2025", "-f", "csv"])
    assert capsys.readouterr().out.endswith("total,-52.00,1000.00,-1052.00,USD\n")
