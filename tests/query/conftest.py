import pytest

from beanchain.settings import Settings
from beanchain.workspace import Workspace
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
