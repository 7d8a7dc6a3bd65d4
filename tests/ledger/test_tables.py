import textwrap
from datetime import date
from decimal import Decimal

import pytest
from beancount.core import prices

from beanchain.errors import Problem
from beanchain.ledger import open_ledger
from beanchain.ledger.loading import load_entries
from beanchain.settings import Settings


@pytest.fixture
def opened(write_ledger):
    return lambda text: open_ledger(write_ledger(text), Settings(cache=False))


def test_a_sale_has_a_row_for_each_lot_with_cost_price_and_weight(opened):
    ledger = opened("""
        option "booking_method" "FIFO"
        2020-01-01 * "Buy"
          Assets:Fund  2 ABC {10 USD, "first"}
          Assets:Fund  2 ABC {11.5 USD}
          Assets:Bank
        2020-02-01 * "Sell"
          ! Assets:Fund  -3 ABC {} @ 12 USD
          Assets:Bank  36.00 USD
          Income:Gains
    """)
    bought = date(2020, 1, 1)
    assert ledger.database.query("""
        SELECT posting_id, number, cost_number, cost_date, cost_label, price_number,
            weight_number, weight_currency, posting_flag, line
        FROM postings WHERE txn_id = 2""") == [
        (4, -2, 10, bought, "first", 12, -20, "USD", "!", 9),
        (5, -1, Decimal("11.5"), bought, None, 12, Decimal("-11.5"), "USD", "!", 9),
        (6, 36, None, None, None, None, 36, "USD", None, 10),
        (7, Decimal("-4.5"), None, None, None, None, Decimal("-4.5"), "USD", None, 11),
    ]


def test_metadata_is_plain_text_and_a_postings_own_comes_first(opened):
    ledger = opened("""
        2020-01-01 * "" "It's \\"x\\"; DROP" #b #a ^z
          trip: "Oslo"
          due: 2020-02-03
          Expenses:Food  1 USD
            trip: "Rome"
            paid: TRUE
            tip: 0.00000001 USD
            blank:
          Assets:Bank
    """)
    assert ledger.database.query("SELECT meta FROM postings") == [
        ({"trip": "Rome", "due": "2020-02-03", "paid": "TRUE", "tip": "0.00000001 USD"},),
        ({"trip": "Oslo", "due": "2020-02-03"},),
    ]
    assert ledger.database.query("SELECT payee, narration, tags, links FROM transactions") == [
        (None, 'It\'s "x"; DROP', ["a", "b"], ["z"])
    ]


def test_every_other_directive_has_its_table(tmp_path):
    (tmp_path / "scan.pdf").touch()
    path = tmp_path / "main.beancount"
    path.write_text(
        textwrap.dedent("""\
        option "name_assets" "Aktiva"
        2020-01-01 open Aktiva:Bank EUR,USD
          iban: "X1"
        2020-01-01 commodity EUR
          name: "Euro"
        2020-01-02 balance Aktiva:Bank 5 ~ 0.1 EUR
        2020-01-03 event "home" "Graz"
        2020-01-04 note Aktiva:Unopened "Called" #phone
        2020-01-05 document Aktiva:Bank "scan.pdf" ^bill
        2020-01-06 query "all" "SELECT 1"
        2020-01-07 price EUR 1.25 USD
        2020-01-08 close Aktiva:Bank
        """)
    )
    database = open_ledger(path, Settings(cache=False)).database
    day = [None, *(date(2020, 1, n) for n in range(1, 9))]
    for table, rows in {
        "accounts": [
            ("Aktiva:Bank", "assets", day[1], day[8], ["EUR", "USD"], {"iban": "X1"}, 2, "cash"),
            ("Aktiva:Unopened", "assets", None, None, [], {}, 8, None),
        ],
        "commodities": [("EUR", day[1], "Euro", {"name": "Euro"}, 4)],
        "balances": [(day[2], "Aktiva:Bank", 5, "EUR", Decimal("0.1"), -5, {}, 6)],
        "events": [(day[3], "home", "Graz", {}, 7)],
        "notes": [(day[4], "Aktiva:Unopened", "Called", ["phone"], [], {}, 8)],
        "documents": [(day[5], "Aktiva:Bank", "scan.pdf", [], ["bill"], {}, 9)],
        "queries": [(day[6], "all", "SELECT 1", 10)],
        "prices": [(day[7], "EUR", Decimal("1.25"), "USD", {}, 11)],
    }.items():
        query = f"SELECT * EXCLUDE (file) FROM {table} WHERE file = 'main.beancount'"
        assert database.query(query) == rows


def test_rates_are_the_ones_that_beancount_picks_to_every_digit(opened):
    ledger = opened("""
        2020-01-01 price USD 3 XYZ
        2020-01-01 price USD 7 XYZ
        2020-01-02 price XYZ 0.3 USD
        2020-01-03 price USD 23456.789 XYZ
    """)
    price_map = prices.build_price_map(load_entries(ledger.path).entries)
    rates = ledger.database.query("FROM rates")
    assert len(rates) == 6
    for base, quote, day, rate, tail in rates:
        assert rate + tail.scaleb(-18) == prices.get_price(price_map, (base, quote), day)[1]


def test_a_number_with_over_18_decimals_is_rounded_half_to_even_with_a_warning(opened):
    ledger = opened("""
        2020-01-01 * "Dust"
          Assets:A  0.0000000000000000025 X
          Assets:B  0.000000000000000001 X
          Assets:C  -0.0000000000000000035 X
    """)
    numbers = [
        number.scaleb(18) for (number,) in ledger.database.query("SELECT number FROM postings")
    ]
    assert numbers == [2, 1, -4]
    assert ledger.warnings == (
        "main.beancount:4: 0.0000000000000000025 was rounded to 18 decimals (and 1 more like it)",
    )


def test_a_total_price_that_does_not_divide_needs_no_warning(opened):
    ledger = opened('2020-01-01 * "Swap"\n  Assets:A  3 EUR @@ 10.00 USD\n  Assets:B -10.00 USD\n')
    assert ledger.warnings == ()
    assert ledger.database.query("SELECT weight_number FROM postings") == [(10,), (-10,)]


def test_a_number_too_large_for_a_column_is_refused_with_its_line(opened):
    with pytest.raises(Problem, match=r"main.beancount:3: 10{20} has over 20 digits"):
        opened(f'2020-01-01 * "Vast"\n  Assets:A  {10**20} X\n  Assets:B\n')


def test_an_account_under_no_root_is_pointed_out_and_still_cached(main, full_loads):
    with main.open("a") as file:
        file.write('2020-02-01 * "Typo"\n  Expnses:Rent  1 USD\n  Assets:Bank\n')
    for _ in range(2):
        assert open_ledger(main, Settings()).warnings[0].startswith("Expnses:Rent is under none")
    assert len(full_loads) == 1


@pytest.mark.parametrize(
    "legs",
    [
        "Assets:A  ABC {0 # 10 USD}\n  Assets:B  -10 USD",
        "Assets:A  2 ABC {5 USD} @ USD\n  Assets:B  -10 USD",
        "Assets:A\n  Assets:B",
        "Assets:A  -2 ABC {}\n  Assets:B",
    ],
)
def test_a_transaction_that_cannot_be_booked_is_never_passed_over_in_silence(opened, legs):
    try:
        complaint = opened(f'2019-01-01 open Assets:A\n2020-01-01 * "Odd"\n  {legs}\n').errors[0]
    except Problem as problem:  # Beancount's own checks crash on some of these
        complaint = problem.reason
    assert "main.beancount" in complaint
