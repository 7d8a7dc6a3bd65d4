# ruff: noqa: E501
from datetime import date
from decimal import Decimal

import pytest

from beanchain import limits
from beanchain.errors import Problem
from beanchain.settings import Settings
from beanchain.store import Database
from beanchain.tables import load_table, loading, read_statement, store_statement


@pytest.fixture
def database():
    return Database.open(None, Settings())


@pytest.fixture
def load(database, tmp_path):
    """Gives the table's columns by name, without row_id, and what the reader said."""

    def load_text(text, encoding="utf-8", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(encoding))
        database.drop("data")
        loaded = load_table(database, "data", path, **options)
        table = database.table("data")
        rows = database.rows(table)
        assert [row[0] for row in rows] == list(range(1, len(rows) + 1))
        return {n: [row[i] for row in rows] for i, n in enumerate(table.names) if i}, loaded

    return load_text


BUDGET = {
    "category": ["Café", "Rent, flat"],
    "limit": [Decimal("80.5"), Decimal("1200")],
    "due": [date(2025, 1, 31), date(2025, 2, 1)],
}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('Category,Limit,Due\nCafé,80.5,2025-01-31\n"Rent, flat",1200,2025-02-01', "utf-8"),
        ("Category;Limit;Due\r\nCafé;80,50;31.01.25\r\nRent, flat;1.200;01.02.25\r\n", "cp1252"),
        ("Category\tLimit\tDue\nCafé\t80.50\t1/31/2025\nRent, flat\t1,200\t2/1/2025\n", "utf-16"),
        ("sep=|\rCategory|Limit|Due\rCafe\u0301|80.5|31 Jan 2025\rRent, flat|1200|1 Feb 2025", "utf-8-sig"),
        ("Budget;;\nMade:;1.1.2025;\n;;\nCategory;Limit;Due;\nCafé;80,5;31/1/2025;\n\n"
         "Rent, flat;1 200;1/2/2025;\n;;;\n\nSource: our own\n", "utf-16-le"),
        ('```csv\nCATEGORY , LIMIT , DUE\nCafé\0, 80.5, 2025-01-31\n"Rent, flat" , ="1200", 2025-02-01\n```', "utf-8"),
    ],
)  # fmt: skip
def test_a_table_reads_the_same_however_it_was_saved(load, text, encoding):
    columns, loaded = load(text, encoding)
    assert columns == BUDGET
    assert loaded.warnings == ()


def test_every_column_gets_a_name_of_its_own(load):
    columns, loaded = load('Name,name,,"Won\n%",2024,row_id\na,b,c,1,2,3\nd,e,f,4,5,6\n')
    names = ["name", "name_2", "column_3", "won_percent", "column_2024", "row_id_2"]
    assert list(columns) == names
    assert 'won_percent is the column "Won %".' in loaded.notes


def test_a_file_without_a_header_keeps_its_first_row(load):
    columns, _ = load("2025-01-02,Tea,3.50\n2025-01-03,Bun,2\n")
    assert columns["column_2"] == ["Tea", "Bun"]


def test_no_cell_is_lost_to_a_type(load):
    columns, loaded = load(
        "zip,score,paid,at\n04011,12,5,2025-01-02 10:30\n10115,tbc,n/a,2025-01-03\n20095,7,6,,extra\n"
    )
    assert columns["zip"] == ["04011", "10115", "20095"]
    assert (columns["score"], columns["score_number"]) == (["12", "tbc", "7"], [12, None, 7])
    assert (columns["paid"], columns["paid_text"]) == ([5, None, 6], ["5", "n/a", "6"])
    assert columns["at_time"] == ["10:30", None, None]
    assert columns["column_5"] == [None, None, "extra"]
    assert "Line 4 has more cells" in loaded.warnings[0]
    assert any('"tbc"' in warning for warning in loaded.warnings)


def test_an_ambiguous_number_is_settled_by_another_column_or_else_warned_of(load):
    columns, loaded = load("a;b\n1.250;2,5\n3.000;1\n")
    assert (columns["a"], loaded.warnings) == ([1250, 3000], ())
    columns, loaded = load('town,people\nOakton,"1,250"\nElmham,800\n')
    assert columns["people"] == [1250, 800]
    assert '"1,250" is read as 1250' in loaded.warnings[0]


def test_an_ambiguous_date_follows_the_setting_with_a_warning(load):
    for order, expected in (("mdy", date(2025, 3, 4)), ("dmy", date(2025, 4, 3))):
        columns, loaded = load("what,when\nTea,3/4/2025\n", date_order=order)
        assert columns["when"] == [expected]
        assert f"is read as {expected}" in loaded.warnings[0]


def test_numbers_written_in_two_ways_stay_text(load):
    columns, loaded = load("a;b\nx;1.5\ny;2,5\n")
    assert columns["b"] == ["1.5", "2,5"]
    assert "more than one way" in loaded.warnings[0]


@pytest.mark.parametrize(
    ("text", "currencies"),
    [
        ("item,cost\nTea,€3\nBun,£2.50\n", ["EUR", "GBP"]),
        ("item,cost\nTea,$3\nBun,2.50\n", ["CAD", "CAD"]),
        ("item,year,cost,ccy\nTea,2025,3,eur\nBun,2025,2.50,USD\n", ["EUR", "USD"]),
        ("item,cost\n,[GBP]\nTea,3\nBun,2.50\n", ["GBP", "GBP"]),
        ("item,Cost (CHF)\nTea,3\nBun,2.50\n", ["CHF", "CHF"]),
    ],
)
def test_amounts_with_a_currency_are_money(load, database, text, currencies):
    columns, _ = load(text, currencies=["EUR", "CAD"])
    [(amount, unit)] = database.table("data").units.items()
    assert (columns[amount], columns[unit]) == ([3, Decimal("2.5")], currencies)


def test_a_total_row_is_set_aside_so_that_no_sum_counts_it(load, database):
    columns, loaded = load("item,cost\nTea,3\nBun,2.50\nTotal,5.50\n")
    assert columns["item"] == ["Tea", "Bun"]
    assert database.rows(database.table("data_totals")) == [("Total", "5.50")]
    assert any("Total | 5.50" in note for note in loaded.notes)


def test_a_row_that_only_sounds_like_a_total_is_kept(load):
    columns, loaded = load("shop,cost\nAlder,3\nBirch,2.50\nTotal,61.07\n")
    assert columns["cost"] == [3, Decimal("2.5"), Decimal("61.07")]
    assert "may be a total" in loaded.warnings[0]


def test_a_single_column_is_not_cut_at_its_decimal_commas(load):
    assert load("Betrag\n1,5\n2,25\n")[0] == {"betrag": [Decimal("1.5"), Decimal("2.25")]}


def test_a_header_alone_is_an_empty_table(load):
    assert load("item,cost\n")[0] == {"item": [], "cost": []}


def test_a_long_table_keeps_its_order_and_is_typed_by_all_its_rows(load, monkeypatch, database):
    monkeypatch.setattr(loading, "_BATCH_CELLS", 900)
    columns, _ = load("n,cost\n" + "".join(f"{n},${n}\n" for n in range(2500)) + "2500,$0.5\n")
    assert columns["n"] == list(range(2501))
    assert columns["cost"][-2:] == [2499, Decimal("0.5")]
    assert (database.table_names(), database.table("data").units) == (
        ["data"],
        {"cost": "currency"},
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "is empty"),
        (",,\n,,\n", "nothing but separators"),
        ('a,b\n1,"open\n2,x\n3,y\n', "line 2 of table.csv is never closed"),
        ('a,b\n1,"12 inch\n2,x\n3,"y" z\n', "line 2 of table.csv is never closed"),
        ("<html><table>", "HTML or XML"),
        ("PK\x03\x04", "spreadsheet"),
        ("a," * 3000, "over 2,000 columns"),
    ],
)
def test_a_file_that_is_no_table_is_refused_with_the_cause(load, text, reason):
    with pytest.raises(Problem, match=reason):
        load(text)


def test_a_file_over_the_limit_is_refused(load, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_FILE_BYTES", 2**20)
    with pytest.raises(Problem, match="over 1 MiB"):
        load("a,b\n" * 300_000)


def test_the_same_file_as_a_statement(database, fixtures):
    store_statement(database, "bank", read_statement(fixtures / "traps/bank-csv.csv"), "EUR")
    first = (4, date(2023, 10, 4), "LINDWURM MÖBEL", -1250, "EUR", None, None)
    assert database.rows(database.table("bank"))[0] == (*first, None)
    assert database.value("SELECT sum(amount) FROM bank") == Decimal("-1262.30")
