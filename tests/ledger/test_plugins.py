import os
import py_compile
import shutil
import subprocess
import sys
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


def installed(main, environment, setup="", tag="'old'"):
    """Install the plugin as a package, and return the folder that it is installed in."""
    main.write_text('plugin "tagger"\n' + main.read_text().removeprefix('plugin "tagger"\n'))
    site = main.parent / environment / "site-packages"
    (site / "tagger").mkdir(parents=True)
    (site / "tagger/__init__.py").write_text(TAGGER.format(setup=setup, tag=tag))
    return site


def tag_in(main, *sites):
    """What a command answers whose environment has these folders, and whether it loaded."""
    script = """
import sys
from pathlib import Path
sys.path += sys.argv[2:]
from beanchain.ledger import open_ledger
from beanchain.settings import Settings
tag = open_ledger(Path(sys.argv[1]), Settings()).database.value("SELECT tags[1] FROM transactions")
print(tag, "loaded" if "beancount" in sys.modules else "cached")"""
    command = [sys.executable, "-BPc", script, main, *sites]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


@pytest.mark.parametrize(
    ("setup", "tag", "name"),
    [
        (
            "import importlib.resources as r",
            "(r.files('tagger') / 'a').read_text()[5:8]",
            "tagger/a",
        ),
        ("import pkgutil", "pkgutil.get_data('tagger', 'a').decode()[5:8]", "tagger/a"),
        ("from library import TAG", "TAG", "library.py"),
    ],
)
def test_a_change_to_an_installed_plugins_data_or_library_is_seen(main, setup, tag, name):
    site = installed(main, "env", setup, tag)
    (site / name).write_text("TAG='old'")
    assert [tag_in(main, site), tag_in(main, site)] == ["old loaded", "old cached"]
    (site / name).write_text("TAG='new'")
    assert tag_in(main, site) == "new loaded"


def test_another_environment_has_another_version_of_the_plugin_or_none(main):
    one, two = installed(main, "one"), installed(main, "two", tag="'new'")
    answers = [tag_in(main, one), tag_in(main, two), tag_in(main)]
    assert answers == ["old loaded", "new loaded", "None loaded"]


@pytest.mark.parametrize("module", ["extra", "tagger.extra"])
def test_a_module_that_a_plugin_did_without_is_installed(main, module):
    setup = f"try:\n from {module} import TAG\nexcept ImportError:\n TAG = 'old'"
    site = installed(main, "env", setup, "TAG")
    assert tag_in(main, site) == "old loaded"
    (site / f"{module.replace('.', '/')}.py").write_text("TAG='new'")
    assert tag_in(main, site) == "new loaded"


def test_a_plugin_in_a_zip_file(main):
    site = installed(main, "env")
    for word in ("old", "new"):
        (site / "tagger/__init__.py").write_text(TAGGER.format(setup="", tag=repr(word)))
        assert tag_in(main, shutil.make_archive(site, "zip", site)) == f"{word} loaded"


def test_a_process_that_still_holds_an_old_library_does_not_fill_the_cache(main, monkeypatch):
    site = installed(main, "env", "from held_library import TAG", "TAG")
    monkeypatch.syspath_prepend(site)
    for word in ("old", "new"):
        (site / "held_library.py").write_text(f"TAG='{word}'")
        tag_of(main)
    del sys.modules["held_library"]
    assert tag_of(main) == "new"


def test_an_editable_install_that_is_pointed_elsewhere(main):
    site = installed(main, "env")
    for checkout in ("one", "two"):
        (site / "__editable___tagger_finder.py").write_text(f"MAPPING = {{'tagger': {checkout!r}}}")
        assert tag_in(main, site) == "old loaded"
