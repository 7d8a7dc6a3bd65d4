from decimal import Decimal

import pytest

from beanchain.audit.exporting import export
from beanchain.planners import choice
from beanchain.query.text import read_canonical
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from tests.query.auditing import audit
from tests.query.bookkeeper import Books
from tests.query.judging import Judge
from tests.query.untidy import TODAY, ledger_text


@pytest.fixture(scope="session")
def untidy(tmp_path_factory):
    path = tmp_path_factory.mktemp("untidy") / "main.beancount"
    path.write_text(ledger_text(), encoding="utf-8")
    workspace = Workspace.open(path, Settings(cache=False), TODAY)
    workspace.preview_rows = 0
    return workspace


@pytest.fixture(scope="session")
def judge(untidy):
    return Judge(untidy, Books(ledger_text()))


@pytest.fixture
def ask(tmp_path):
    """The trail of a canonical text, once it has come back as itself and stood up to an audit."""

    def asked(workspace, text, audited=False):
        trail = choice.ask(workspace, text)
        if trail.answer:
            calendar = workspace.calendar
            assert read_canonical(trail.reading, calendar) == read_canonical(text, calendar)
        if audited:
            export(workspace, tmp_path / "books.duckdb")
            audit(workspace, trail, 1, tmp_path / "books.duckdb", tmp_path)
        return trail

    return asked


def plain(cell):
    return f"{cell.normalize():f}" if isinstance(cell, Decimal) else str(cell)


@pytest.fixture
def cells(ask):
    """The rows of an answer as texts, with a space between the cells."""

    def shown(workspace, text, audited=False):
        trail = ask(workspace, text, audited)
        assert trail.answer, trail.reason
        return [" ".join(map(plain, row)) for row in trail.answer.rows]

    return shown
