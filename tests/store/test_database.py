from datetime import date
from decimal import Decimal

import pytest

from beanchain.errors import Problem
from beanchain.settings import Settings
from beanchain.store import Column, Database, literal, quote
from beanchain.store.database import select_of

AWKWARD = [
    "O'Brien",
    'say "hi"',
    "a\\b",
    "?",
    "$1",
    "\x1b[31m",
    "two\nlines",
    "nul\x00",
    "日本",
    "",
]


@pytest.fixture
def database():
    return Database.open(None, Settings(step_seconds=1, memory_mib=32))


def test_it_reads_and_writes_no_file(database, tmp_path):
    (tmp_path / "a.csv").write_text("a\n1\n")
    for sql in (f"FROM '{tmp_path}/a.csv'", f"COPY (SELECT 1) TO '{tmp_path}/b.csv'"):
        with pytest.raises(Problem, match="disabled"):
            database.query(sql)
    assert not (tmp_path / "b.csv").exists()


def test_its_settings_are_locked(database):
    with pytest.raises(Problem, match="locked"):
        database.query("SET memory_limit = '8GB'")


def test_a_step_that_takes_too_long_is_stopped(database):
    with pytest.raises(Problem, match=r"stopped after 1 s.*step_seconds"):
        database.query(
            "SELECT max(hash(a.range + b.range)) FROM range(1e6::INT) a, range(1e6::INT) b"
        )
    assert database.value("SELECT 1") == 1


def test_a_step_that_takes_too_much_memory_is_stopped():
    database = Database.open(None, Settings(memory_mib=16))
    with pytest.raises(Problem, match=r"16 MiB of memory.*memory_mib"):
        database.create_as("t1", "SELECT range AS a FROM range(1e8::INT) ORDER BY hash(a)", {})
    assert database.table_names() == []


def test_a_float_column_is_refused(database):
    with pytest.raises(Problem, match="never a float"):
        database.create_as("t1", "SELECT 1 / 3 AS third", {})
    assert database.table_names() == []


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text(database, text):
    assert database.value(f"SELECT {literal(text)}") == text
    assert not any(character < " " for character in literal(text))


def test_any_name_can_be_a_column(database):
    names = ["select", 'a"b', "two words", "2025-03", "t1"]
    table, _ = database.create_as(
        "t1", "SELECT " + ", ".join(f"1 AS {quote(n)}" for n in names), {}
    )
    assert table.names == names


def test_values_of_every_type_go_in_and_come_out(database):
    kinds = ("text", "date", "integer", "decimal", "boolean", "list")
    columns = [Column(kind, kind) for kind in kinds]
    tiny = Decimal("12345678901234567890.000000000000000001")
    rows = [("it's", date(2024, 2, 29), -3, tiny, True, ["a", "b'"]), (None,) * 6]
    assert database.rows(database.create("made", columns, rows)) == rows
    assert database.query(select_of(columns, rows)) == rows


def test_a_missing_table_or_column_names_the_nearest(database):
    table = database.create("statement", [Column("amount", "decimal")], [])
    with pytest.raises(Problem, match="Nearest: statement"):
        database.table("statment")
    with pytest.raises(Problem, match='Did you mean "amount"'):
        table.column("amuont")
