import os
import shutil
import signal
import subprocess
import sys

import pytest

from beanchain.errors import Problem
from beanchain.ledger import manifest, open_ledger, parsing, rereading
from beanchain.settings import Settings

RENT = "SELECT sum(number)::INTEGER FROM postings WHERE account = 'Expenses:Rent'"
MORE_RENT = '2020-02-05 * "Landlord" "February"\n  Expenses:Rent  25 USD\n  Assets:Bank\n'
ASK = f"""
import sys
from pathlib import Path
from beanchain.ledger import open_ledger
from beanchain.settings import Settings
ledger = open_ledger(Path(sys.argv[1]), Settings())
print(ledger.database.value({RENT!r}), "loaded" if "beancount" in sys.modules else "cached")
"""


def rent(main, **settings):
    return open_ledger(main, Settings(**settings)).database.value(RENT)


def start(main, setup="", **options):
    command = [sys.executable, "-c", setup + ASK, main]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=main.parent, **options)


def ask(main, setup="", **options):
    return start(main, setup, **options).communicate()[0].strip()


def test_a_second_question_does_not_import_beancount(main):
    assert [ask(main), ask(main)] == ["700 loaded", "700 cached"]


def test_progress_is_told_only_of_a_real_load(main):
    told = []
    for _ in range(2):
        open_ledger(main, Settings(), told.append)
    assert told == ["Loading main.beancount"]


def test_eight_commands_at_once_on_a_cold_cache_share_one_load(main, cache):
    answers = sorted(process.communicate()[0] for process in [start(main) for _ in range(8)])
    assert answers == ["700 cached\n"] * 7 + ["700 loaded\n"]
    assert len(list(cache.glob("*/*.duckdb"))) == 1


@pytest.mark.parametrize("step", ["schema.insert", "keeping.write_manifest"])
def test_a_kill_in_the_middle_of_a_build_does_no_harm(main, cache, step):
    rent(main)
    main.write_text(main.read_text() + MORE_RENT)
    setup = f"""import os; from beanchain.ledger import keeping, schema
{step} = lambda *_: os.kill(os.getpid(), {signal.SIGKILL.value})"""
    assert start(main, setup).wait() == -signal.SIGKILL
    assert rent(main) == 725
    assert sorted(path.suffix or path.name for path in cache.glob("*/*")) == [
        ".duckdb",
        "lock",
        "manifest",
        "sources",
    ]


def test_ctrl_c_in_the_parser_stops_the_load_and_costs_no_transaction(main, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("beancount.parser.grammar.Builder.transaction", interrupt)
        rent(main)
    assert rent(main) == 700


@pytest.mark.parametrize("name", ["manifest", "*.duckdb"])
@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda _: b"", lambda data: data[:-9] + b"123456789"],
    ids=["truncated", "emptied", "overwritten"],
)
def test_a_damaged_cache_is_built_again(main, cache, full_loads, name, damage):
    rent(main)
    [path] = cache.glob(f"*/{name}")
    path.write_bytes(damage(path.read_bytes()))
    assert [rent(main), rent(main), len(full_loads)] == [700, 700, 2]


@pytest.mark.parametrize("edited", [False, True])
def test_a_few_bytes_that_rot_unnoticed_by_the_file_system(main, cache, full_loads, edited):
    rent(main)
    [path] = cache.glob("*/*.duckdb")
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"Expenses:Rent", b"Expenses:Rant"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    if edited:
        main.write_text(main.read_text() + "; a comment\n")
    assert [rent(main), rent(main), len(full_loads)] == [700, 700, 2]


def test_damage_under_a_command_that_is_running_is_called_by_its_name(main, cache):
    rent(main)
    ledger = open_ledger(main, Settings())
    [path] = cache.glob("*/*.duckdb")
    with path.open("r+b") as file:
        file.write(bytes(path.stat().st_size))
    with pytest.raises(Problem, match="cache is damaged"):
        ledger.database.value(RENT)
    assert ledger.changed()
    assert rent(main) == 700


@pytest.mark.parametrize(("name", "other"), [("_FORMAT", 0), ("_maker", lambda: "another")])
def test_a_cache_from_another_version_is_not_used(main, full_loads, monkeypatch, name, other):
    with monkeypatch.context() as patch:
        patch.setattr(manifest, name, other)
        rent(main)
    assert [rent(main), len(full_loads)] == [700, 2]


def test_a_cache_folder_that_cannot_be_made_does_not_stop_the_answer(main, monkeypatch):
    monkeypatch.setenv("BEANCHAIN_CACHE_DIR", str(main / "under-a-file"))
    assert rent(main) == 700


def test_a_read_only_cache_is_read_while_right_and_passed_over_when_stale(main, cache):
    rent(main)
    read_only = f"""import errno, os, sys
def refuse(event, args):
    writes = event in ("os.mkdir", "os.utime", "os.remove", "os.rmdir") or (
        event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR))
    if writes and str(args[0]).startswith({str(cache)!r}):
        raise OSError(errno.EROFS, "Read-only file system")
sys.addaudithook(refuse)"""  # file modes would not bind a test that runs as root
    assert ask(main, read_only) == "700 cached"
    main.write_text(main.read_text() + MORE_RENT)
    assert ask(main, read_only) == "725 loaded"


@pytest.mark.parametrize("room", [0, 20_000])
def test_a_full_disk_does_not_stop_the_answer(main, cache, room):
    full = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    assert ask(main, full) == "700 loaded"
    assert not list(cache.glob("*/*"))


def test_an_edit_that_keeps_size_and_time_stamp_is_seen(main):
    ledger, before = open_ledger(main, Settings()), main.stat()
    assert not ledger.changed()
    main.write_text(main.read_text().replace("700", "900"))
    os.utime(main, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ledger.changed()
    assert rent(main) == 900
    assert ledger.database.value(RENT) == 700  # a command that is under way goes on


@pytest.mark.parametrize(("edits", "first_answer", "warnings"), [(1, 725, 0), (9, 725, 1)])
def test_a_file_edited_during_the_load(main, monkeypatch, edits, first_answer, warnings):
    read, left = parsing.read_source, iter(range(edits))

    def read_then_edit(path):
        source = read(path)
        if next(left, None) is not None:
            main.write_text(MORE_RENT + main.read_text())
        return source

    with monkeypatch.context() as patch:
        for module in (parsing, rereading):
            patch.setattr(module, "read_source", read_then_edit)
        ledger = open_ledger(main, Settings())
    assert (ledger.database.value(RENT), len(ledger.warnings)) == (first_answer, warnings)
    assert rent(main) == 700 + 25 * main.read_text().count("February")


def test_a_new_file_under_an_include_glob_is_seen(fixtures, tmp_path):
    folder = shutil.copytree(fixtures / "traps", tmp_path / "traps")
    assert rent(folder / "stale-cache.beancount") == 700
    (folder / "stale-cache.d/02.later").rename(folder / "stale-cache.d/02.beancount")
    assert rent(folder / "stale-cache.beancount") == 1425


def test_documents_that_come_and_go_are_seen(main):
    directives = 'option "documents" "papers"\n2020-01-09 document Assets:Bank "a.pdf"\n'
    main.write_text(directives + main.read_text())
    assert len(open_ledger(main, Settings()).errors) == 2
    (main.parent / "a.pdf").touch()
    assert len(open_ledger(main, Settings()).errors) == 1
    (main.parent / "papers/Assets/Bank").mkdir(parents=True)
    assert open_ledger(main, Settings()).errors == ()
    (main.parent / "papers/Assets/Bank/2020-03-01.scan.pdf").touch()
    assert open_ledger(main, Settings()).database.value("SELECT count(*) FROM documents") == 2


def test_crons_bare_environment_with_no_home(main):
    main.write_text(main.read_text().replace("Landlord", "Müller"), encoding="utf-8")
    nobody = "import pwd; pwd.getpwuid = lambda uid: {}[uid]"
    assert ask(main, nobody, env={"LANG": "C", "PYTHONCOERCECLOCALE": "0"}) == "700 loaded"
    assert list(main.parent.iterdir()) == [main]


def test_the_cache_is_its_owners_alone_and_nothing_is_written_beside_the_ledger(main, cache):
    pickle = main.with_name(".main.beancount.picklecache")
    pickle.write_bytes(b"Beancount's own")
    assert ask(main, umask=0) == "700 loaded"
    assert {path.stat().st_mode & 0o077 for path in [cache, *cache.rglob("*")]} == {0}
    assert sorted(main.parent.iterdir()) == [pickle, main]
    assert pickle.read_bytes() == b"Beancount's own"


def test_a_folder_that_others_could_write_to_is_not_trusted(main, cache, full_loads):
    rent(main)
    next(cache.iterdir()).chmod(0o777)
    assert [rent(main), rent(main), len(full_loads)] == [700, 700, 2]


def test_the_ledgers_unused_for_longest_make_room(main, cache, full_loads):
    rent(main)
    size = sum(path.stat().st_size for path in cache.glob("*/*"))
    older, newer = (shutil.copy(main, main.with_name(name)) for name in ("older", "newer"))
    rent(older)
    for slot in cache.iterdir():  # two of these leave no room for a third in 4 MiB
        (slot / "ballast").write_bytes(bytes(2 * 2**20 - size - 1000))
    rent(main)
    rent(newer, cache_mib=4)
    full_loads.clear()
    for path in (main, newer, older):
        rent(path)
    assert full_loads == [older]


def test_turned_off_it_is_neither_read_nor_written(main, cache, full_loads):
    assert rent(main, cache=False) == 700
    assert not cache.exists()
    assert [rent(main), rent(main, cache=False), len(full_loads)] == [700, 700, 3]


def test_two_openings_of_one_ledger_share_no_tables(main):
    first, second = (open_ledger(main, Settings()).database for _ in range(2))
    first.create_as("t1", "SELECT 1 AS one", {})
    assert "t1" not in second.table_names()


def test_a_ledger_from_a_pipe_is_answered_and_not_kept(main, cache):
    rent(main)
    os.mkfifo(pipe := main.with_name("pipe"))
    process = start(pipe)
    pipe.write_text(main.read_text())
    assert process.communicate()[0] == "700 loaded\n"
    assert len(list(cache.iterdir())) == 1


@pytest.mark.skipif(not shutil.which("gpg"), reason="needs gpg")
@pytest.mark.parametrize("included", [False, True])
@pytest.mark.parametrize("cached", [False, True])
def test_an_encrypted_ledger_leaves_no_clear_text(
    main, cache, tmp_path, monkeypatch, included, cached
):
    for variable in ("GNUPGHOME", "TMPDIR"):
        (tmp_path / variable).mkdir(mode=0o700)
        monkeypatch.setenv(variable, str(tmp_path / variable))
    settings = tmp_path / "GNUPGHOME/gpg.conf"
    settings.write_text("no-autostart\npinentry-mode loopback\npassphrase x\ns2k-count 65536\n")
    subprocess.run(["gpg", "--batch", "--symmetric", main], check=True, capture_output=True)
    rent(main)  # cached while it was still clear text
    main.unlink()
    asked = main if included else main.with_suffix(".beancount.gpg")
    if included:
        main.write_text('include "main.beancount.gpg"\n')
    assert rent(asked, cache=cached) == 700
    assert not list(cache.iterdir())
    assert not any(
        b"Landlord" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()
    )
    settings.write_text("no-autostart\npinentry-mode loopback\npassphrase wrong\n")
    with pytest.raises(Problem, match="Cannot decrypt"):
        rent(asked)


@pytest.mark.parametrize("cached", [False, True])
@pytest.mark.parametrize("name", ["part.gpg", "part.asc"])
def test_clear_text_goes_even_if_the_encrypted_file_cannot_be_opened(
    main, cache, monkeypatch, cached, name
):
    clear = main.rename(main.with_name(name.removesuffix(".gpg")))
    other = main.with_name("other.beancount")
    for path in (main, other):
        path.write_text('include "part*"\n')
        rent(path)
    clear.unlink()
    main.with_name(name).write_text("-----BEGIN PGP MESSAGE-----\n")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Problem, match="gpg is missing"):
        rent(main, cache=cached)
    assert not list(cache.iterdir())
