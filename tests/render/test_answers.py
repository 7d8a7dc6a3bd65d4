import json
from datetime import date

import pytest

from beanchain.render.grid import Figure

MONEY = "name amount:money currency"


def test_figures_line_up_on_the_point_beside_their_currencies(answered, shown):
    rows = ["a", "-1234.50", "USD"], ["b", "7000", "JPY"], ["c", "0.125", "VACHR"], ["d", None, ""]
    assert shown(answered(MONEY, *rows), quiet=True).splitlines() == [
        "name      amount",
        "a     -1,234.50  USD",
        "b      7,000     JPY",
        "c          0.125 VACHR",
        "d",
    ]


def test_a_total_is_just_its_figure(answered, shown):
    trail = answered("amount:money currency", ["5.00", "USD"], text="5.00 USD")
    assert shown(trail, quiet=True) == "5.00 USD\n"


def test_a_verdict_comes_before_its_evidence(answered, shown):
    trail = answered(MONEY, ["Rent", "9.00", "USD"], text="No: Rent, 9.00 USD", verdict=False)
    assert shown(trail, quiet=True) == "No\n\nname  amount\nRent  9.00 USD\n"


def test_words_that_add_to_the_table_are_kept(answered, shown):
    trail = answered(MONEY, ["Rent", "9.00", "USD"], text="Rent cost the most.")
    assert shown(trail, quiet=True).startswith("Rent cost the most.\n")


def test_years_and_line_numbers_have_no_commas(answered, shown):
    trail = answered("built:integer line:integer count:integer", [2024, 12000, 12000], [1, 2, 3])
    assert "2024  12000  12,000" in shown(trail)


def test_a_wide_table_goes_on_in_panels_and_loses_no_figure(answered, shown):
    months = " ".join(f"m{month}:money" for month in range(12))
    rows = [[name, *(f"{1000 + n}.25" for n in range(12)), "USD"] for name in ("Food", "Rent")]
    text = shown(answered(f"name {months} currency", *rows), width=60)
    assert max(map(len, text.splitlines())) <= 60
    assert all(text.count(f"1,{n:03}.25") == 2 for n in range(12))
    assert all(line[:4] in ("Food", "Rent") for line in text.splitlines() if "USD" in line)


def test_a_page_has_one_table_on_screen_and_panels_on_paper(answered, shown):
    months = " ".join(f"m{month}:money" for month in range(24))
    page = shown(answered(f"name {months} currency", ["Food", *["1000.25"] * 24, "JPY"]), "html")
    screen, paper = page.split('<div class="on-paper" hidden>')
    assert screen.count("<table") == 1
    assert paper.count("<table") == paper.count("Food") == paper.count("JPY") == 2
    assert screen.count("1,000.25") == paper.count("1,000.25") == 24


def test_a_wide_listing_keeps_each_row_together(answered, shown):
    columns = "booking_line:integer day:date payee amount:money currency account source"
    row = [7, date(2025, 1, 2), "Corner Grocer", "12.00", "USD", "Expenses:Food", "a.bean:12"]
    assert shown(answered(columns, row, row), width=50).splitlines()[:4] == [
        "booking_line  day         payee          amount",
        "    account        source",
        "           7  2025-01-02  Corner Grocer  12.00 USD",
        "    Expenses:Food  a.bean:12",
    ]


def test_sentences_in_a_last_column_wrap(answered, shown):
    rows = ["fix", "change 68.35 USD to 86.35 USD in the entry"], ["add", "one"]
    assert shown(answered("kind finding", *rows), width=30).splitlines()[1:] == [
        "fix   change 68.35 USD to",
        "      86.35 USD in the entry",
        "add   one",
    ]


def test_accounts_and_sources_are_shortened_from_the_front(answered, shown):
    rows = [["Expenses:Home:Repairs:Roof", "books/2025/household.beancount:1234"]] * 2
    assert "…:Home:Repairs:Roof  …hold.beancount:1234" in shown(
        answered("account place", *rows), width=42
    )


def test_one_wide_row_is_set_down_the_page_in_full(answered, shown):
    row = [date(2025, 1, 2), "a rather long narration " * 3 + "ends", "12.00", "USD"]
    text = shown(answered("date:date narration amount:money currency", row), width=40, quiet=True)
    assert text.startswith("date       2025-01-02\nnarration  a rather")
    assert text.endswith("ends\namount     12.00 USD\n")


@pytest.mark.parametrize(
    ("figure", "brief"),
    [
        (Figure("1", ".23456789"), "1.23456789"),
        (Figure("1", ".999999999999"), "1.9999…"),
        (Figure("0", ".000006666666666"), "0.000006666…"),
        (Figure("0", ".000000000000000001"), "0.000000000000000001"),
    ],
)
def test_a_brief_figure_keeps_its_leading_digits(figure, brief):
    assert str(figure.brief()) == brief


def test_json_has_decimals_as_plain_strings(answered, shown):
    columns = "day:date tiny:decimal large:decimal count:integer paid:boolean tags:list none"
    trail = answered(columns, [date(2025, 1, 2), "1E-18", "1E+3", 3, True, ["a"], None])
    assert json.loads(shown(trail, "json"))["answer"]["rows"] == [
        ["2025-01-02", "0.000000000000000001", "1000", 3, True, ["a"], None]
    ]


def test_csv_is_the_table_alone_with_plain_numbers(answered, shown):
    trail = answered(MONEY, ["a, b", "-1234.50", "USD"], reading="A reading")
    assert shown(trail, "csv") == 'name,amount,currency\n"a, b",-1234.50,USD\n'
