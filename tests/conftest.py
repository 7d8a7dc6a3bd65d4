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


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test sees the developer's cache, settings, keys or ledger."""
    import os

    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("BEANCHAIN_", "BEANCOUNT_", "XDG_")) or name.endswith("_API_KEY"):
                patch.delenv(name)
        patch.setenv("HOME", str(home))
        patch.setenv("BEANCHAIN_CACHE_DIR", str(home / "cache"))
        yield home


@pytest.fixture(scope="session")
def fixtures():
    return FIXTURES


@pytest.fixture
def write_ledger(tmp_path):
    """Write a ledger from text. Accounts open themselves."""

    def write(text, name="main.beancount"):
        path = tmp_path / name
        opening = 'plugin "beancount.plugins.auto_accounts"\n'
        path.write_text(opening + textwrap.dedent(text), encoding="utf-8")
        return path

    return write


@pytest.fixture
def books(write_ledger):
    """A workspace on a ledger given as text."""

    def open_books(text, today=TODAY, **settings):
        return Workspace.open(write_ledger(text), Settings(cache=False, **settings), today)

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
