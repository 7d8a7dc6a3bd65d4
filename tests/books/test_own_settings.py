"""What a ledger says about itself: its fiscal year, its precision and its custom lines."""

import json

import pytest

from beanchain.cli.app import run
from beanchain.planners import choice

DAYS = ("2023-04-05", "2023-04-06", "2023-07-05", "2023-07-06", "2024-04-05", "2024-04-06")
SALES = "".join(
    f'{day} * "x"\n  Assets:Bank  {2**i} EUR\n  Income:Sales\n' for i, day in enumerate(DAYS)
)
FAVA = '2020-01-01 custom "fava-option" "fiscal-year-end" "{}"\n'


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("income in FY2024", "30 EUR"),
        ("income in the 2023/24 tax year", "30 EUR"),
        ("income in Q1 of FY2024", "6 EUR"),
        ("income in the last quarter of FY2024", "16 EUR"),
        ("income last financial year", "32 EUR"),
    ],
)
def test_a_year_may_start_on_6_april(books, said, question, answer):
    assert said(books(FAVA.format("04-05") + SALES), question) == answer


def test_a_grouping_has_the_same_fiscal_years(books):
    rows = choice.ask(books(FAVA.format("04-05") + SALES), "income by fiscal year").answer.rows
    assert [row[:2] for row in rows] == [("FY2023", 1), ("FY2024", 30), ("FY2025", 32)]


def test_a_setting_comes_before_the_ledger_and_the_answer_says_which(books):
    trail = choice.ask(
        books(FAVA.format("04-05") + SALES, fiscal_year_start="07-06"), "income in FY2024"
    )
    assert trail.answer.text == "56 EUR"
    assert any("starts on 6 July, by your setting" in line for line in trail.assumptions)


@pytest.mark.parametrize(
    ("end", "start"), [("12-31", (1, 1)), ("02-28", (3, 1)), ("15-31", (4, 1)), ("soon", None)]
)
def test_favas_year_end_gives_the_first_day(books, end, start):
    assert books(FAVA.format(end) + SALES).catalog.books.fiscal_year_start == start


def test_display_precision_rounds_text_and_not_json(write_ledger, capsys):
    entry = '2024-01-01 * "x"\n  Expenses:Fees  1.23456 EUR\n  Assets:Bank\n'
    ask = [
        "ask",
        str(write_ledger('option "display_precision" "EUR:0.01"\n' + entry)),
        "fees",
        "-q",
    ]
    assert run(ask) == 0
    assert "\n1.23 EUR\n" in capsys.readouterr().out
    assert run([*ask, "-f", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["answer"]["rows"] == [["1.23456", "EUR"]]


def test_custom_lines_have_a_table(books):
    workspace = books('2024-01-01 custom "budget" Expenses:Food "monthly" 300.00 EUR\n' + SALES)
    assert workspace.database.query("SELECT type, arguments FROM custom_directives") == [
        ("budget", ["Expenses:Food", "monthly", "300.00 EUR"])
    ]


def test_schema_shows_what_was_found(write_ledger, capsys):
    closing = '2024-12-31 * "Close"\n  Income:Sales  63 EUR\n  Equity:Kept\n'
    spelt = "".join(
        f'2024-05-01 * "{p}" ""\n  Assets:Bank  1 EUR\n  Assets:Chk\n'
        for p in ("Quill", "QUILL #12")
    )
    assert (
        run(
            [
                "schema",
                str(write_ledger(FAVA.format("04-05") + SALES + closing + spelt)),
                "-f",
                "json",
            ]
        )
        == 0
    )
    found = json.loads(capsys.readouterr().out)
    assert found["fiscal_year_start"] == "04-06"
    assert found["merchants"][0]["spellings"] == ["QUILL #12", "Quill"]
    assert [(entry["name"], entry["date"]) for entry in found["bookkeeping"]] == [
        ("closing", "2024-12-31")
    ]
    assert {"role": "cash", "read_as": ["chk: checking"]}.items() <= found["accounts"][1].items()
