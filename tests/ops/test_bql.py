import sys

import pytest

from beanchain.ops import Aggregate, Bql, GroupBy


def test_an_inventory_becomes_a_row_for_each_currency(spending):
    query = "SELECT account, sum(position) WHERE account ~ 'Travel|Food' ORDER BY account"
    assert spending(Bql(query), show="account sum_position currency") == [
        "Expenses:Food 50.00 USD",
        "Expenses:Travel 80.00 EUR",
        "Expenses:Travel 10.00 USD",
    ]


def test_an_amount_beside_an_inventory_is_not_repeated(spending):
    query = "SELECT sum(position) AS held, sum(number) AS plain WHERE account ~ 'Travel'"
    assert spending(Bql(query), show="plain") == ["90", "None"]


def test_positions_dates_and_tags_keep_their_types(spending):
    query = "SELECT date, tags, position WHERE number = 60"
    assert spending(Bql(query)) == ["2024-01-05 ['home', 'shared'] 60.00 USD"]


def test_balances_and_journal(spending):
    assert "Assets:Cash -80.00 EUR" in spending(Bql("BALANCES"))
    assert len(spending(Bql("JOURNAL 'Food'"))) == 3


def test_a_named_query_stops_at_its_own_date_as_in_bean_query(spending):
    assert spending(Bql(name="early")) == ["Expenses:Food 70.00 USD"]


@pytest.mark.parametrize("money", ["position AS paid", "number AS paid, currency"])
def test_later_steps_are_guarded(refusal, money):
    summed = GroupBy([], [Aggregate("amount", "sum", "paid")])
    assert "EUR and USD" in refusal(Bql(f"SELECT {money} WHERE account ~ 'Travel'"), summed)


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (Bql("SELECT nonsense"), "nonsense"),
        (Bql("SELEKT"), "syntax error"),
        (Bql("SELECT date WHERE account ~ '('"), "cannot run"),
        (Bql("CREATE TABLE t USING 'csv:rows.csv'"), "Only SELECT"),
        (Bql("PRINT"), "Only SELECT"),
        (Bql(name="erly"), "Nearest: early"),
        (Bql(), "exactly one"),
    ],
)
def test_a_refusal_names_the_cause(refusal, step, said):
    assert said in refusal(step)


def test_a_query_that_takes_too_long_is_stopped(books, run_steps):
    ledger = f'2024-01-01 * "{"a" * 60}"\n  Assets:A  1 USD\n  Assets:B\n'
    slow = Bql("SELECT date WHERE narration ~ '(a+)+b'")
    assert "stopped after 1 s" in run_steps(books(ledger, step_seconds=1), slow).reason


def test_a_query_leaves_the_standard_streams_alone(spending):
    before = sys.stdout, sys.stderr
    spending(Bql("BALANCES"))
    assert (sys.stdout, sys.stderr) == before
