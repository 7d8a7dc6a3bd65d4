"""Whichever way an edited ledger is opened, the result is that of Beancount's full load."""

import random
import re
import shutil
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from beancount.parser import booking

from beanchain.errors import Problem
from beanchain.ledger import open_ledger
from beanchain.ledger.inputs import Inputs
from beanchain.ledger.parsing import parse_ledger
from beanchain.ledger.schema import TABLES
from beanchain.ledger.snapshots import Recorder, Snapshot
from beanchain.settings import Settings
from benchmarks.ledgers import generate
from tests.sampling import sampled

FIXTURES = Path(__file__).parents[2] / "fixtures"
BOOKS = """\
option "operating_currency" "USD"
option "inferred_tolerance_default" "EUR:0.01"
include "*.part"
2018-01-01 commodity ABC
2018-01-01 open Assets:Bank
2018-01-01 open Assets:Bank:A
2018-01-01 open Assets:Bank:B
2018-01-01 open Assets:Cash USD
2018-01-01 open Assets:Purse
2018-01-01 open Assets:Fifo "FIFO"
2018-01-01 open Assets:Strict
2018-01-01 open Assets:Old
2018-01-01 open Expenses:Food
2018-01-01 open Equity:Rest
2018-03-01 close Assets:Old
2018-01-02 price EUR 1.1 USD
2018-01-05 * "Buy"
  Assets:Fifo  2 ABC {10.00 USD}
  Assets:Fifo  2.0 ABC {11.00 USD}
  Assets:Strict  3 ABC {{10 USD}}
  Equity:Rest
2018-02-02 pad Assets:Bank Equity:Rest
2018-02-10 balance Assets:Bank:A  0 USD
2018-02-11 pad Assets:Purse Equity:Rest
2018-02-12 balance Assets:Purse  5.000 USD
2020-02-01 * "Sell"
  Assets:Fifo  -1 ABC {} @ 12 USD
  Equity:Rest
2020-02-20 balance Assets:Cash  0 USD
2020-02-27 pad Assets:Purse Assets:Bank:B
2020-03-02 balance Assets:Purse  20 USD
2020-03-03 price EUR 1.2 USD
2020-03-05 * "Shop"
  Expenses:Food  1.00 USD
  Assets:Cash
"""
OTHER = """\
2018-01-20 * "Pay"
  Assets:Bank:B  50.00 USD
  Equity:Rest
2018-01-21 * "Exchange"
  Assets:Bank:A  3 EUR @@ 10 USD
  Equity:Rest
"""
AUTO = 'plugin "beancount.plugins.auto_accounts"\nplugin "beancount.plugins.implicit_prices"\n'
UNOPENED = '2018-06-01 * "Tea"\n  Expenses:Tea  1 USD\n  Equity:Rest\n'


def contents(path, **settings):
    try:
        ledger = open_ledger(path, Settings(**settings))
    except Problem as problem:
        return {"errors": str(problem)}
    tables = {table: ledger.database.query(f"FROM {table}") for table in TABLES}
    return {**vars(ledger), "database": None, **tables}


@pytest.fixture
def edit(full_loads):
    """Append or replace text, compare with a full load, and say whether it was replayed."""

    def change(main, path, new, old=None):
        text = path.read_bytes() if path.exists() else b""
        assert old is None or old.encode() in text
        path.write_bytes(
            text.replace(old.encode(), new.encode(), 1) if old else text + new.encode()
        )
        full_loads.clear()
        found = contents(main)
        was_replayed = not full_loads
        assert found == contents(main, cache=False)
        return was_replayed

    return change


def written(folder, text):
    (folder / "other.part").write_text(OTHER)
    (folder / "main.bean").write_text(text)
    assert open_ledger(folder / "main.bean", Settings()).errors == ()
    return folder / "main.bean"


def moved(day, leg, other="Equity:Rest"):
    return f'2020-{day} * "Shop" "New" #tag\n  key: 1\n  {leg}\n  {other}\n'


SHOP = BOOKS[BOOKS.index('2020-03-05 * "Shop"') :]
# Each edit is a text to append, or a new text and the old one that it replaces.
REPLAYED = {
    "a back-dated purchase": [moved("01-03", "Expenses:Food  2.500 EUR")],
    "a sale of two lots": [moved("04-01", "Assets:Fifo  -2 ABC {} @ 13 USD")],
    "a lot with an endless cost": [
        moved("04-01", "Assets:Strict  -3 ABC {}", "Equity:Rest 10.0 USD")
    ],
    "a lot before a sale": [moved("01-04", "Assets:Fifo  1 ABC {5 USD, 2017-01-01}")],
    "prices both ways": ["2020-01-02 price USD 0.7 EUR\n2020-01-01 price ABC 3 EUR\n"],
    "an old-dated new account": [
        "2000-01-01 open Assets:New\n" + moved("04-01", "Assets:New  1 GBP")
    ],
    "an account that is closed": ["2020-04-01 close Assets:Strict\n"],
    "an account that was never opened": [moved("04-01", "Assets:Aaa  1 USD")],
    "assertions that hold": [
        "2020-04-01 balance Assets:Cash  -1.00 USD\n2020-04-01 balance Assets:Bank  -15.00 USD\n"
    ],
    "a posting that a pad makes up for": [moved("03-01", "Assets:Purse  -5 USD")],
    "remarks and a budget": [
        '* Heading\n2020-01-09 note Assets:Cash "a ;\n2018-01-01 b"\n2020-01-09 event "at" "home"\n'
        '2020-01-01 custom "budget" Expenses:Food "monthly" 9 USD'
    ],
    "more of the last transaction": ['    key: "value"\n'],
    "pushed tags": [f"pushtag #trip\n{moved('03-05', 'Expenses:Food  2 USD')}poptag #trip\n"],
    "a number to round": [moved("04-01", "Expenses:Food  0.1234567890123456789 USD")],
    "a corrected amount": ["Food  1.5 USD", "Food  1.00 USD"],
    "a corrected date": ['2020-01-15 * "Sell"', '2020-02-01 * "Sell"'],
    "a corrected assertion after a pad": ["Purse  21 USD", "Purse  20 USD"],
    "a removed transaction": ["", SHOP],
    "a removed price": ["", "2020-03-03 price EUR 1.2 USD\n"],
    "lines above old entries": [f"\n{SHOP}2018-01-02 price", "2018-01-02 price"],
}
LOADED = {
    "an old correction": ["{10.50 USD}", "{10.00 USD}"],
    "a date moved far back": ['2018-03-05 * "Sell"', '2020-02-01 * "Sell"'],
    "a changed booking method": ['"LIFO"', '"FIFO"'],
    "an opening of a used account": ["2018-01-01 open Expenses:Tea EUR\n"],
    "a tag pushed over old entries": [f"pushtag #all\n{BOOKS}poptag #all\n", BOOKS],
    "a quotation mark left open": ['2020-03-05 * "Open\n2018-01-05 *', "2018-01-05 *"],
    "a purchase before an assertion": [moved("02-15", "Assets:Cash  1 USD")],
    "an assertion that an old pad serves": ["2020-04-01 balance Assets:Bank:B  0 EUR\n"],
    "a pad on a parent": [
        "2020-04-01 pad Assets:Bank Equity:Rest\n2020-04-02 balance Assets:Bank  7 USD\n"
    ],
    "a closed account": [moved("04-01", "Assets:Old  1 USD")],
    "a second commodity": ["2020-04-01 commodity ABC\n"],
    "no balance": [moved("04-01", "Expenses:Food  2 USD", "Assets:Cash  -1 USD")],
    "an option": ['option "booking_method" "FIFO"\n'],
    "a plugin": ['plugin "beancount.plugins.sellgains"\n'],
    "a place of its own": [moved("03-05", "lineno: 1\n  Expenses:Food  2 USD")],
}


@pytest.mark.parametrize("case", sampled([*REPLAYED, *LOADED], every=4))
def test_each_kind_of_edit(tmp_path, edit, case):
    main = written(tmp_path, AUTO + UNOPENED + BOOKS)
    assert edit(main, main, *(REPLAYED | LOADED)[case]) == (case in REPLAYED)


def test_a_file_that_comes_and_goes(tmp_path, edit):
    main, new = written(tmp_path, BOOKS), tmp_path / "april.part"
    assert edit(main, new, moved("04-01", "Expenses:Food  2.5 GBP"))
    new.unlink()
    assert edit(main, main, "")
    (tmp_path / "other.part").unlink()
    assert not edit(main, main, "")


def test_moved_lines_that_reorder_an_old_day_across_files(tmp_path, edit):
    main = written(tmp_path, BOOKS + UNOPENED.replace("06-01", "01-20").replace(":Tea", ":Food"))
    other = tmp_path / "other.part"
    assert edit(main, other, "\n2018-01-20", "2018-01-20")
    assert not edit(main, other, "\n" * 99 + "2018-01-20", "2018-01-20")


def test_a_split_that_is_taken_back_takes_its_price_along(tmp_path, edit):
    split = moved("03-04", "Assets:Fifo  -1 ABC {10.00 USD}", "Assets:Fifo  2 ABC {5 USD}")
    main = written(tmp_path, f"{BOOKS}2020-01-01 price ABC 8 USD\n{split}")
    assert edit(main, main, "", split)


def test_documents_of_an_account_that_comes_and_goes(tmp_path, edit):
    (tmp_path / "papers/Assets/New").mkdir(parents=True)
    (tmp_path / "papers/Assets/New/2018-03-01.scan.pdf").touch()
    main = written(tmp_path, f'option "documents" "papers"\n{AUTO}{BOOKS}')
    use = moved("04-01", "Assets:New  1 GBP")
    assert edit(main, main, use)
    assert edit(main, main, "", use)


@pytest.mark.parametrize(
    ("plugin", "fault"),
    [
        ("check_commodity", moved("04-01", "Expenses:Food  1 GBP")),
        ("noduplicates", SHOP),
        ("sellgains", moved("04-01", "Assets:Fifo  -1 ABC {} @ 99 USD")),
        ("unique_prices", "2020-03-03 price EUR 1.3 USD\n"),
    ],
)
def test_a_plugin_that_checks_still_finds_its_fault(tmp_path, edit, plugin, fault):
    plugins = f'plugin "beancount.plugins.auto"\nplugin "beancount.plugins.{plugin}"\n'
    sound = BOOKS.replace("@ 12 USD", "@ 10.00 USD").replace("2.0 ABC {11.00", "2.0 ABC {10.00")
    sound = sound.replace("3 ABC {{10 USD}}", "3 ABC {10.00 USD}")
    currencies = "2018-01-01 commodity USD\n2018-01-01 commodity EUR\n"
    main = written(tmp_path, plugins + currencies + sound)
    assert edit(main, main, moved("04-01", "Expenses:Food  1 USD"))
    assert not edit(main, main, fault)
    assert len(open_ledger(main, Settings()).errors) == 1


def test_any_other_plugin_gets_a_full_load(tmp_path, edit):
    main = written(tmp_path, f'plugin "beancount.plugins.check_closing"\n{BOOKS}')
    assert not edit(main, main, moved("04-01", "Expenses:Food  1 USD"))


@pytest.mark.parametrize(
    "path",
    sampled(sorted([*FIXTURES.glob("*/main.beancount"), *FIXTURES.glob("traps/*.beancount")]), 6),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_transaction_appended_to_a_fixture(path, tmp_path, edit):
    main = shutil.copytree(path.parent, tmp_path / "copy") / path.name
    ledger = open_ledger(main, Settings())
    query = "SELECT account FROM accounts WHERE close_date ISNULL AND currencies = [] LIMIT 1"
    account = ledger.database.value(query)
    text = f'\n{ledger.catalog.last_date} * "New"\n  {account}  1.25 USD\n  {account}\n'
    assert edit(main, main, text) == (not ledger.errors)


def test_a_late_transaction_in_a_generated_ledger(tmp_path, edit):
    generated = generate(2000, tmp_path)
    open_ledger(generated.main, Settings())
    text = '2024-06-05 * "Late"\n  Expenses:Tax  1.25 USD\n  Liabilities:Card\n'
    assert edit(generated.main, generated.last_file, text)


@pytest.mark.parametrize("name", ["household/main.beancount", "traps/load-error.beancount"])
def test_booking_with_pauses_for_snapshots_is_beancounts_own(name):
    def booked(book):
        parsed = parse_ledger(FIXTURES / name, Inputs())
        return book(parsed.entries, parsed.options())

    assert booked(Recorder(Snapshot()).book) == booked(booking.book)


def random_directive(pick, day, main):
    account = pick.choice(["Assets:Bank", "Assets:Bank:A", "Assets:Purse", "Assets:Cash"])
    currency = "USD" if account == "Assets:Cash" else pick.choice(["USD", "USD", "EUR"])
    number = Decimal(pick.randint(1, 400)).scaleb(-pick.randint(0, 3))
    held = open_ledger(main, Settings()).database.value(f"""
        SELECT coalesce(sum(number), 0)::DECIMAL(18, 3) FROM postings WHERE date < '{day}'
        AND starts_with(account, '{account}') AND currency = '{currency}'""")
    later, source = day + timedelta(3), pick.choice(["Equity:Rest", "Assets:Bank:A"])
    broker = pick.choice(["Assets:Fifo", "Assets:Fifo", "Assets:Strict"])
    leg = pick.choice([
        f"{account}  {number} {currency}",
        f"{account}  {-number} {currency}",
        f"{account}  {number}",
        f"Expenses:Food  {number} EUR @ 1.07 USD",
        f"{broker}  {pick.randint(1, 3)} ABC {{{number} USD}}",
        f"{broker}  -1 ABC {{}} @ {number} USD",
        f"{broker}  -1 ABC {{}}",
        f"Expenses:New{pick.randint(1, 3)}  3 EUR @@ {number} USD",
    ])  # fmt: skip
    return pick.choice([
        *[f'{day} * "Line\nbreak"\n  {leg}\n  Equity:Rest'] * 3,
        *[f"{day} txn\n  {leg}\n  Assets:Bank:B"] * 3,
        *[f"{day} balance {account}  {held} {currency}"] * 3,
        f"{day} pad {account} {source}\n{later} balance {account} {number} {currency}",
        f"{day} price {pick.choice(['EUR {} USD', 'USD {} EUR']).format(number)}",
        f'pushtag #t\n{day} note {account} "Hi"\npoptag #t\n; the end',
    ])  # fmt: skip


def random_edit(pick, today, main, added):
    """Append, insert, correct or remove. `added` has each file and text that is still there."""
    day = today - timedelta(pick.choice([0, 0, 0, 1, 4, 30, 90]))
    text = f"\n{random_directive(pick, day, main)}\n"
    kind = pick.choice(["append", "insert", "correct", "remove"][: 4 if added else 2])
    if kind in ("correct", "remove"):
        path, old = added.pop(pick.randrange(len(added)))
        if kind == "remove":
            return path, "", old
        added.append((path, text))
        return path, text, old
    path = pick.choice([main, main.with_name("other.part")])
    added.append((path, text))
    if kind == "append":
        return path, text, None
    below = pick.choice(re.findall(r"(?m)^2018.*", path.read_text()))
    return path, text + below, below


@pytest.mark.parametrize("seed", sampled([1, 0], every=2))
def test_a_ledger_that_is_edited_at_random(tmp_path, edit, seed):
    main = written(tmp_path, AUTO + UNOPENED + BOOKS if seed % 2 else BOOKS)
    pick, today, added, replays = random.Random(seed), date(2020, 3, 5), [], 0
    for _ in range(14):
        today += timedelta(pick.choice([0, 1, 2, 20, 35]))
        sound = list(added)
        path, new, old = random_edit(pick, today, main, added)
        before = path.read_bytes()
        replays += edit(main, path, new, old)
        if open_ledger(main, Settings()).errors:
            path.write_bytes(before)
            added = sound
    assert replays
