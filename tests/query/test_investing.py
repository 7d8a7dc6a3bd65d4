"""Lots, sales and returns."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
import pyxirr

BROKER = """
option "operating_currency" "EUR"
option "booking_method" "FIFO"
2023-01-01 commodity ACME
  class: "shares"
2023-01-01 * "paid in"
  Assets:Broker:Cash  2000.00 EUR
  Assets:Bank
2023-01-01 * "buy"
  Assets:Broker:Shares  10 ACME {100.00 EUR}
  Expenses:Commissions  5.00 EUR
  Assets:Broker:Cash
2024-01-01 * "buy"
  Assets:Broker:Shares  5 ACME {140.00 EUR}
  Assets:Broker:Cash
2024-03-01 * "ACME pays"
  Assets:Broker:Cash  30.00 EUR
  Income:Dividends
2024-06-01 * "sell"
  Assets:Broker:Shares  -12 ACME {} @ 130.00 EUR
  Assets:Broker:Cash  1560.00 EUR
  Income:Oddly-Named
2024-07-01 * "taken out"
  Assets:Bank  500.00 EUR
  Assets:Broker:Cash
2023-01-01 price ACME 100.00 EUR
2023-12-31 price ACME 140.00 EUR
2024-06-01 price ACME 130.00 EUR
2025-01-01 price ACME 120.00 EUR
"""
TODAY = date(2025, 11, 14)


def xirr(*flows):
    days, amounts = zip(*flows, strict=True)
    return pytest.approx(pyxirr.xirr(days, amounts) * 100, abs=0.0051)


def percent(trail):
    assert trail.answer, trail.reason
    return float(trail.answer.rows[0][-1])


def test_the_lots_that_are_left(books, cells):
    question = "cost and value of each lot, now, in EUR, only those at a loss"
    assert cells(books(BROKER), question, audited=True) == [
        "Assets:Broker:Shares 2024-01-01 3 ACME 140 420 360 -60 EUR EUR"
    ]


def test_the_average_cost_of_a_holding(books, ask):
    answer = ask(books(BROKER), "cost and value of each holding, 2024-05, in EUR").answer
    row = dict(zip((column.name for column in answer.columns), answer.rows[0], strict=True))
    assert (row["units"], row["cost_each"], row["gain"]) == (15, Decimal("113.3333"), 400)


def test_each_lot_of_a_sale_has_its_gain_and_term(books, cells):
    workspace = books(BROKER)
    assert cells(workspace, "each lot sold, 2024", audited=True) == [
        "2024-06-01 10 ACME 130 1300 1000 300 2023-01-01 long term EUR EUR",
        "2024-06-01 2 ACME 130 260 280 -20 2024-01-01 short term EUR EUR",
    ]
    assert cells(workspace, "gain on lots sold by term, 2024") == [
        "long term 300 EUR",
        "short term -20 EUR",
    ]
    assert cells(workspace, "proceeds of sales, 2024") == ["1560 EUR"]


MOVE = """2025-02-01 * "to another broker"
  Assets:Broker:Shares  -3 ACME {140.00 EUR, 2024-01-01}
  Assets:Depot:Shares  3 ACME {140.00 EUR, 2024-01-01}
"""


def test_units_that_are_moved_are_not_sold(books, cells):
    assert cells(books(BROKER + MOVE), "proceeds of sales, to date") == ["1560 EUR"]


def test_a_sale_with_no_price_is_not_left_out_in_silence(books, ask):
    text = BROKER.replace(" @ 130.00 EUR", "").replace("Oddly-Named", "Gains")
    assert "state no price" in ask(books(text), "proceeds of sales, 2024").reason


def test_allocation_by_the_commodity_s_metadata(books, cells):
    question = "market value by commodity metadata class, now"
    assert cells(books(BROKER), question) == ["shares 360 EUR"]


@pytest.mark.parametrize("priced", [True, False])
def test_only_money_that_crosses_the_boundary_is_a_cash_flow(books, ask, cells, priced):
    unpriced = BROKER.replace(" @ 130.00 EUR", "").replace("Oddly-Named", "Gains")
    workspace = books(BROKER if priced else unpriced)
    trail = ask(workspace, "annual money-weighted return in Assets:Broker, to date, in EUR", True)
    value = 2000 - 1005 - 700 + 30 + 1560 - 500 + 3 * 120
    assert percent(trail) == xirr(
        (date(2023, 1, 1), -2000), (date(2024, 7, 1), 500), (TODAY, value)
    )
    question = "contributions and withdrawals in Assets:Broker, to date, in EUR"
    assert cells(workspace, question) == ["2000 500 1500 EUR"]


def test_a_period_starts_from_the_value_then(books, ask):
    trail = ask(books(BROKER), "annual money-weighted return in Assets:Broker, 2024, in EUR")
    assert percent(trail) == xirr(
        (date(2023, 12, 31), -(995 + 1400)),
        (date(2024, 7, 1), 500),
        (date(2024, 12, 31), 1385 + 390),
    )


def test_a_holding_s_return_has_its_dividends_and_an_account_s_says_that_it_has_not(books, ask):
    workspace = books(BROKER)
    trades = [(date(2023, 1, 1), -1000), (date(2024, 1, 1), -700), (date(2024, 6, 1), 1560)]
    trail = ask(workspace, "annual money-weighted return of the holding ACME, to date, in EUR")
    assert percent(trail) == xirr(*trades, (date(2024, 3, 1), 30), (TODAY, 360))
    trail = ask(workspace, "annual money-weighted return in Assets:Broker:Shares, to date, in EUR")
    assert percent(trail) == xirr(*trades, (TODAY, 360))
    assert "ACME that went to other accounts" in trail.warnings[0]


def test_units_that_are_moved_in_count_at_that_day_s_price(books, cells):
    question = "contributions and withdrawals in Assets:Depot, to date, in EUR"
    assert cells(books(BROKER + MOVE), question) == ["360 0 360 EUR"]


def test_shares_that_are_earned_by_work_are_paid_in(books, cells):
    text = BROKER + '2025-03-01 * "vest"\n  Assets:Depot  2 ACME {120.00 EUR}\n  Income:RSU:ACME\n'
    question = "contributions and withdrawals in Assets:Depot, to date, in EUR"
    assert cells(books(text), question) == ["240 0 240 EUR"]


def test_a_time_weighted_return_does_not_depend_on_when_money_came(books, ask):
    workspace = books(BROKER.replace("Income:Dividends", "Assets:Bank"))
    question = "annual time-weighted return in Assets:Broker:Shares, to date, in EUR"
    years = (TODAY - date(2023, 1, 1)).days / 365
    expected = (1.2 ** (1 / years) - 1) * 100  # the price went from 100 to 120
    assert percent(ask(workspace, question, audited=True)) == pytest.approx(expected, abs=0.0051)


def test_a_time_weighted_return_needs_the_price_of_each_trade_s_day(books, ask):
    workspace = books(BROKER.replace("2024-06-01 price ACME 130.00 EUR", ""))
    trail = ask(workspace, "annual time-weighted return in Assets:Broker, to date, in EUR")
    assert "price of ACME on 2024-06-01" in trail.reason


def pot(*flows):
    """A ledger whose pot has these cash flows; its interest leaves it empty."""
    text = "".join(
        f'{day} * "x"\n  Assets:Pot  {-amount} EUR\n  Assets:Bank\n' for day, amount in flows
    )
    interest = sum(amount for _, amount in flows)
    return text + f'{flows[-1][0]} * "x"\n  Assets:Pot  {interest} EUR\n  Income:Interest\n'


@pytest.mark.parametrize("seed", range(4))
def test_the_rate_is_that_of_an_independent_library(books, ask, seed):
    rng = random.Random(seed)
    days = sorted(date(2015, 1, 1) + timedelta(n) for n in rng.sample(range(3000), 30))
    flows = [(day, -rng.randrange(10, 900)) for day in days]
    flows.append((date(2024, 1, 1), round(-sum(a for _, a in flows) * rng.uniform(0.2, 3))))
    question = "annual money-weighted return in Assets:Pot, to date, in EUR"
    assert percent(ask(books(pot(*flows)), question)) == xirr(*flows)


def test_cash_flows_with_two_rates_have_none(books, ask):
    flows = (date(2021, 1, 1), -100), (date(2022, 1, 1), 230), (date(2023, 1, 1), -132)
    trail = ask(books(pot(*flows)), "annual money-weighted return in Assets:Pot, to date, in EUR")
    assert "no single rate" in trail.reason


def test_a_holding_with_no_price_has_no_return(books, ask):
    text = "".join(line for line in BROKER.splitlines(True) if " price " not in line)
    trail = ask(books(text), "annual money-weighted return in Assets:Broker, to date, in EUR")
    assert "ACME has no price in EUR" in trail.reason


@pytest.mark.parametrize(("period", "change"), [("2024", "-7.14"), ("to date", "20")])
def test_the_change_in_a_price(books, cells, period, change):
    [row] = cells(books(BROKER), f"change in the price of ACME in EUR, {period}")
    assert row.split()[-1] == change
