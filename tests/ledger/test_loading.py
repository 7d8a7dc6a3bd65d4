import shutil
from pathlib import Path

import pytest
from beancount import loader

from beanchain.errors import Problem
from beanchain.ledger import open_ledger
from beanchain.ledger.loading import load_entries
from beanchain.settings import Settings
from benchmarks.ledgers import generate

FIXTURES = Path(__file__).parents[2] / "fixtures"
LEDGERS = sorted(
    {*FIXTURES.glob("*/main.beancount"), *FIXTURES.glob("traps/*.beancount")}
    - {FIXTURES / "traps/bom-crlf.beancount"}  # Beancount loses its first line
)
ACCENTED = """\
2020-01-01 open Assets:Bank
2020-01-01 open Expenses:Café
2020-01-02 * "Zoë’s" "two
lines for 5 €"
  Expenses:Café  5 EUR
  Assets:Bank
"""


def assert_loads_as_beancount_does(path):
    entries, errors, options = loader._uncached_load_file(str(path), None, None, None)
    ours = load_entries(path)
    assert ours.entries == entries
    assert [error.message for error in ours.errors] == [error.message for error in errors]
    for key in options.keys() - {"input_hash"}:
        assert str(ours.options[key]) == str(options[key])


@pytest.mark.parametrize("path", LEDGERS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_fixture_loads_as_in_beancount(path):
    assert_loads_as_beancount_does(path)


def test_a_generated_ledger_loads_as_in_beancount(tmp_path):
    assert_loads_as_beancount_does(generate(800, tmp_path).main)


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("cp1252", "\r")],
)
def test_an_included_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    main, part = tmp_path / "main.beancount", tmp_path / "part.beancount"
    main.write_text('include "part.beancount"', encoding=encoding)
    part.write_text(ACCENTED, encoding="utf-8")
    clean = load_entries(main)
    part.write_text(ACCENTED, encoding=encoding, newline=newline)
    assert load_entries(main)[:2] == (clean.entries, [])
    assert clean.entries[-1].payee == "Zoë’s"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "There is no ledger"),
        (b" \n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d" + bytes(range(256)), "is not a text file"),
        (b"; only a comment\n", "has no Beancount entries"),
        (b"Dear diary,\nnothing today.\n", r"has no Beancount entries \(x.beancount:1: "),
    ],
)
def test_what_is_not_a_ledger_gets_one_line_and_leaves_nothing(tmp_path, cache, content, reason):
    if content:
        (tmp_path / "x.beancount").write_bytes(content)
    with pytest.raises(Problem, match=reason) as raised:
        open_ledger(tmp_path / "x.beancount", Settings())
    assert "\n" not in str(raised.value)
    assert not list(cache.iterdir())


def test_a_folder_is_not_a_ledger(tmp_path):
    with pytest.raises(Problem, match="is a folder"):
        open_ledger(tmp_path, Settings())


def test_a_bad_include_is_a_load_error_on_its_own_line(main):
    (main.parent / "folder").mkdir()
    includes = 'include "gone.bean"\ninclude "folder"\ninclude "main.beancount"\n'
    main.write_text(includes + main.read_text())
    ledger = open_ledger(main, Settings())
    assert ledger.errors == (
        'main.beancount:1: File glob "gone.bean" does not match any files',
        f"main.beancount:2: {main.parent / 'folder'} is a folder, not a ledger.",
        f'main.beancount:3: Duplicate filename parsed: "{main}"',
    )
    assert ledger.catalog.transactions == 1


def test_a_copy_in_any_folder_has_the_same_fingerprint_and_file_names(fixtures, tmp_path):
    copy = shutil.copytree(fixtures / "traps", tmp_path / "it's [2024] ü?")
    first, second = (
        open_ledger(folder / "stale-cache.beancount", Settings())
        for folder in (fixtures / "traps", copy)
    )
    assert first.fingerprint == second.fingerprint
    assert second.database.query("SELECT file FROM transactions") == [
        ("stale-cache.d/01.beancount",)
    ]


def test_extra_text_is_loaded_after_the_main_file(main):
    entries, errors, _ = load_entries(main, "2020-02-01 balance Assets:Bank -1 USD")
    assert entries[-1].diff_amount.number == -699
    assert len(errors) == 1
