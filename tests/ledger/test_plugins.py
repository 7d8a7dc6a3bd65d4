import os
import py_compile
from datetime import date

import pytest

from beanchain.errors import Problem
from beanchain.ledger import inputs, open_ledger
from beanchain.settings import Settings

TAGGER = """\
{setup}
__plugins__ = ["tag"]
def tag(entries, options):
    return [e._replace(tags={{{tag}}}) if hasattr(e, "postings") else e for e in entries], []
"""


@pytest.fixture
def plugin(main):
    main.write_text('option "insert_pythonpath" "TRUE"\nplugin "tagger"\n' + main.read_text())
    return main.with_name("tagger.py")


def tag_of(main):
    return open_ledger(main, Settings()).database.value("SELECT tags[1] FROM transactions")


def test_a_changed_plugin_is_run_anew_even_beside_its_old_bytecode(main, plugin, full_loads):
    plugin.write_text(TAGGER.format(setup="", tag="'old'"))
    py_compile.compile(plugin)
    before = plugin.stat()
    assert [tag_of(main), tag_of(main), len(full_loads)] == ["old", "old", 1]
    plugin.write_text(TAGGER.format(setup="", tag="'new'"))
    os.utime(plugin, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert tag_of(main) == "new"


@pytest.mark.parametrize(
    ("setup", "tag"),
    [
        ("from rules import TAG", "TAG"),
        ("from pathlib import Path", "Path(__file__).with_name('rules.py').read_text()[5:8]"),
    ],
)
def test_a_change_to_what_a_plugin_imports_or_reads_is_seen(main, plugin, setup, tag):
    plugin.write_text(TAGGER.format(setup=setup, tag=tag))
    for word in ("old", "new"):
        plugin.with_name("rules.py").write_text(f"TAG='{word}'")
        assert tag_of(main) == word
    assert {path.name for path in main.parent.iterdir()} == {main.name, "tagger.py", "rules.py"}


def test_a_plugins_result_lasts_for_the_day(main, plugin, monkeypatch):
    plugin.write_text(TAGGER.format(setup="", tag="'x'"))
    ledger = open_ledger(main, Settings())
    assert not ledger.changed()
    monkeypatch.setattr(inputs, "date", type("Later", (), {"today": lambda: date.max}))
    assert ledger.changed()


def test_a_plugin_that_runs_a_program_is_never_cached(main, plugin, full_loads):
    setup = "import subprocess, sys; subprocess.run([sys.executable, '-V'], capture_output=True)"
    plugin.write_text(TAGGER.format(setup=setup, tag="'x'"))
    assert [tag_of(main), tag_of(main), len(full_loads)] == ["x", "x", 2]


def test_what_a_plugin_prints_stays_off_stdout(main, plugin, capfd):
    setup = "import os; print('hello'); os.write(1, b'there')"
    plugin.write_text(TAGGER.format(setup=setup, tag="'x'"))
    assert tag_of(main) == "x"
    assert capfd.readouterr() == ("", "hello\nthere")


def test_a_missing_plugin_is_a_load_error_until_it_is_there(main, plugin):
    assert open_ledger(main, Settings()).errors == (
        'main.beancount:2: Error importing "tagger": '
        "ModuleNotFoundError: No module named 'tagger'",
    )
    plugin.write_text(TAGGER.format(setup="", tag="'x'"))
    assert tag_of(main) == "x"


@pytest.mark.parametrize(
    ("source", "reason"), [("raise SystemExit(0)", "stopped the load"), ("def (", "SyntaxError")]
)
def test_a_plugin_that_breaks_the_load_gets_a_plain_error(main, plugin, source, reason):
    plugin.write_text(source)
    with pytest.raises(Problem, match=reason):
        open_ledger(main, Settings())
