"""Whichever way an edited ledger is opened, the result is that of Beancount's full load."""

import random
import shutil
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pytest

from beanchain.errors import Problem
from beanchain.ledger import open_ledger
from beanchain.ledger.schema import TABLES
from beanchain.settings import Settings
from benchmarks.ledgers import generate

FIXTURES = Path(__file__).parents[2] / "fixtures"
BOOKS = """\
option "operating_currency" "USD"
option "inferred_tolerance_default" "EUR:0.01"
include "other.bean"
2020-01-01 open Assets:Bank
2020-01-01 open Assets:Bank:A
2020-01-01 open Assets:Bank:B
2020-01-01 open Assets:Cash USD
2020-01-01 open Assets:Fifo "FIFO"
2020-01-01 open Assets:Strict
2020-01-01 open Assets:Old
2020-01-01 open Expenses:Food
2020-01-01 open Equity:Rest
2020-03-01 close Assets:Old
2020-01-02 price EUR 1.1 USD
2020-01-05 * "Buy"
  Assets:Fifo  2 ABC {10.00 USD}
  Assets:Fifo  2.0 ABC {11.00 USD}
  Assets:Strict  3 ABC {{10 USD}}
  Equity:Rest
2020-02-01 * "Sell"
  Assets:Fifo  -1 ABC {} @ 12 USD
  Equity:Rest
2020-02-02 pad Assets:Bank Equity:Rest
2020-02-10 balance Assets:Bank:A  0 USD
2020-02-20 balance Assets:Cash  0 USD
2020-03-05 * "Shop"
  Expenses:Food  1.00 USD
  Assets:Cash
"""
OTHER = '2020-01-20 * "Pay"\n  Assets:Bank:B  50.00 USD\n  Equity:Rest\n'


def contents(path, **settings):
    try:
        ledger = open_ledger(path, Settings(**settings))
    except Problem as problem:
        return {"errors": str(problem)}
    tables = {table: ledger.database.query(f"FROM {table}") for table in TABLES}
    return {**vars(ledger), "database": None, **tables}


@pytest.fixture
def edit(full_loads):
    """Append to a file, compare with a full load, and say whether the short way was taken."""

    def append(main, path, text):
        with path.open("ab") as file:
            file.write(text.encode())
        full_loads.clear()
        found = contents(main)
        was_short = not full_loads
        assert found == contents(main, cache=False)
        return was_short

    return append


@pytest.fixture
def small(tmp_path):
    (tmp_path / "other.bean").write_text(OTHER)
    (tmp_path / "main.bean").write_text(BOOKS)
    assert open_ledger(tmp_path / "main.bean", Settings()).errors == ()
    return tmp_path / "main.bean"


def moved(day, leg, other="Equity:Rest"):
    return f'2020-{day} * "Shop" "New" #tag\n  key: 1\n  {leg}\n  {other}\n'


SHORT = {
    "a purchase": moved("04-01", "Expenses:Food  2.5 USD"),
    "a back-dated one": moved("01-03", "Expenses:Food  2.500 EUR"),
    "a sale of two lots": moved("04-01", "Assets:Fifo  -2 ABC {} @ 13 USD"),
    "a lot with an endless cost": moved(
        "04-01", "Assets:Strict  -3 ABC {}", "Equity:Rest 10.0 USD"
    ),
    "prices both ways": "2020-01-02 price USD 0.7 EUR\n2020-01-01 price ABC 3 EUR\n",
    "a new account": "2020-04-01 open Assets:New\n" + moved("04-01", "Assets:New  1 GBP"),
    "an assertion that holds": "2020-04-01 balance Assets:Cash  -1.00 USD\n",
    "one after a used pad": "2020-04-01 balance Assets:Bank  0.00 USD\n",
    "remarks": '; hm\n\n2020-01-09 note Assets:Cash "a\nb"\n2020-01-09 event "at" "home"',
}
FULL = {
    "a purchase before an assertion": moved("02-15", "Assets:Cash  1 USD"),
    "one that a parent's pad counts": moved("02-05", "Assets:Bank:B  1 USD"),
    "a lot before a sale": moved("01-04", "Assets:Fifo  1 ABC {5 USD}"),
    "an assertion that fails": "2020-04-01 balance Assets:Cash  7 USD\n",
    "one that a pad may serve": "2020-04-01 balance Assets:Bank  0 EUR\n",
    "one of a barred currency": "2020-04-01 balance Assets:Cash  0 EUR\n",
    "a closed account": moved("04-01", "Assets:Old  1 USD"),
    "a second opening": "2020-04-01 open Assets:Cash\n",
    "no balance": moved("04-01", "Expenses:Food  2 USD", "Assets:Cash  -1 USD"),
    "a number to round": moved("04-01", "Expenses:Food  0.1234567890123456789 USD"),
    "more of the last transaction": '    key: "value"\n',
    "an option": 'option "title" "Beancount"\noption "booking_method" "STRICT"\n',
    "a plugin": 'plugin "beancount.plugins.implicit_prices"\n',
    "an open tag": "pushtag #trip\n",
    "a place of its own": moved("03-05", "lineno: 1\n  Expenses:Food  2 USD"),
}


@pytest.mark.parametrize("case", [*SHORT, *FULL])
def test_each_kind_of_addition(small, edit, case):
    assert edit(small, small, (SHORT | FULL)[case]) == (case in SHORT)


@pytest.mark.parametrize(
    "path",
    sorted([*FIXTURES.glob("*/main.beancount"), *FIXTURES.glob("traps/*.beancount")]),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_transaction_appended_to_a_fixture(path, tmp_path, edit):
    main = shutil.copytree(path.parent, tmp_path / "copy") / path.name
    ledger = open_ledger(main, Settings())
    query = "SELECT account FROM accounts WHERE close_date ISNULL AND currencies = [] LIMIT 1"
    account = ledger.database.value(query)
    text = f'\n2030-01-01 * "New"\n  {account}  1.25 USD\n  {account}\n'
    assert edit(main, main, text) == (not ledger.errors and b"\nplugin" not in main.read_bytes())


def test_a_transaction_appended_to_a_generated_ledger(tmp_path, edit):
    generated = generate(2000, tmp_path)
    open_ledger(generated.main, Settings())
    text = '2016-05-05 * "Late"\n  Expenses:Tax  1.25 USD\n  Liabilities:Card\n'
    assert edit(generated.main, generated.last_file, text)


def random_directive(pick, day, main):
    account = pick.choice(["Assets:Bank", "Assets:Bank:A", "Assets:Bank:B", "Assets:Cash"])
    currency = "USD" if account == "Assets:Cash" else pick.choice(["USD", "USD", "EUR"])
    number = Decimal(pick.randint(1, 400)).scaleb(-pick.randint(0, 3))
    held = open_ledger(main, Settings()).database.value(f"""
        SELECT coalesce(sum(number), 0)::DECIMAL(18, 3) FROM postings WHERE date < '{day}'
        AND starts_with(account, '{account}') AND currency = '{currency}'""")
    later = day + timedelta(3)
    broker = pick.choice(["Assets:Fifo", "Assets:Fifo", "Assets:Strict"])
    leg = pick.choice([
        f"{account}  {number} {currency}",
        f"{account}  {-number} {currency}",
        f"{account}  {number}",
        f"Expenses:Food  {number} EUR @ 1.07 USD",
        f"{broker}  {pick.randint(1, 3)} ABC {{{number} USD}}",
        f"{broker}  -1 ABC {{}} @ {number} USD",
    ])  # fmt: skip
    return pick.choice([
        *[f'{day} * "Line\nbreak"\n  {leg}\n  Equity:Rest'] * 3,
        *[f"{day} txn\n  {leg}\n  Assets:Bank:B"] * 3,
        *[f"{day} balance {account}  {held} {currency}"] * 3,
        f"{day} pad {account} Equity:Rest\n{later} balance {account} {number} {currency}",
        f"{day} price {pick.choice(['EUR {} USD', 'USD {} EUR']).format(number)}",
        f'pushtag #t\n{day} note {account} "Hi"\npoptag #t\n; the end',
    ])  # fmt: skip


@pytest.mark.parametrize("seed", range(2))
def test_a_ledger_that_grows_at_random(small, edit, seed):
    pick, today, short = random.Random(seed), date(2020, 3, 5), 0
    for _ in range(14):
        today += timedelta(pick.choice([0, 0, 1, 2]))
        days = [
            today - timedelta(pick.choice([0, 0, 0, 1, 4, 30])) for _ in range(pick.randint(1, 2))
        ]
        text = "".join(f"\n{random_directive(pick, day, small)}" for day in days)
        path = pick.choice([small, small.with_name("other.bean")])
        before = path.read_bytes()
        short += edit(small, path, text + pick.choice(["", "\n"]))
        if contents(small)["errors"]:
            path.write_bytes(before)
    assert short
