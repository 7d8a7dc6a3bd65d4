import gc
import hashlib
import os
import textwrap
from datetime import date
from pathlib import Path

import pytest

from beanchain.chain import Finish
from beanchain.planners.replay import Replay
from beanchain.settings import Settings
from beanchain.workspace import Workspace

FIXTURES = Path(__file__).parent.parent / "fixtures"
TODAY = date(2025, 11, 14)


def pytest_collection_finish():
    """The collector need not look through every module and test again and again."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test sees the developer's cache, settings, keys or ledger."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("BEANCHAIN_", "BEANCOUNT_", "XDG_")) or name.endswith("_API_KEY"):
                patch.delenv(name)
        patch.setenv("HOME", str(home))
        patch.setenv("BEANCHAIN_CACHE_DIR", str(home / "cache"))
        # Without bytecode, each command that a test starts would compile the package anew.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield home


@pytest.fixture(scope="session")
def fixtures():
    return FIXTURES


def _write(path, text):
    opening = 'plugin "beancount.plugins.auto_accounts"\n'
    path.write_text(opening + textwrap.dedent(text), encoding="utf-8")
    return path


@pytest.fixture
def write_ledger(tmp_path):
    """Write a ledger from text. Accounts open themselves."""
    return lambda text, name="main.beancount": _write(tmp_path / name, text)


@pytest.fixture
def books(tmp_path, private_home):
    """A workspace of its own on a ledger given as text.

    A load is most of a small test's time, so tests with the same text share a file and its cache.
    A text that includes other files stands beside them, in `tmp_path`.
    """

    def open_books(text, today=TODAY, **settings):
        shared = private_home / "books" / hashlib.sha256(text.encode()).hexdigest()[:16]
        folder = tmp_path if 'include "' in text else shared
        folder.mkdir(parents=True, exist_ok=True)
        return Workspace.open(_write(folder / "main.beancount", text), Settings(**settings), today)

    return open_books


@pytest.fixture(scope="session")
def household(private_home):
    return Workspace.open(FIXTURES / "household/main.beancount", Settings(), TODAY)


@pytest.fixture(scope="session")
def studio(private_home):
    return Workspace.open(FIXTURES / "studio/main.beancount", Settings(), TODAY)


@pytest.fixture(scope="session")
def run_steps():
    """Run operations on a workspace, and return the trail."""

    def run(workspace, *operations, **parameters):
        return workspace.run("", Replay(operations, Finish("")), parameters)

    return run
