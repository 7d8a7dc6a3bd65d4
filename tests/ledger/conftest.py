import pytest

from beanchain.ledger import keeping


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """An empty cache for each test. This is the folder with one folder for each ledger."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("BEANCHAIN_CACHE_DIR", str(folder))
    return folder / "ledgers"


@pytest.fixture
def full_loads(monkeypatch):
    """The ledgers that went through the whole of Beancount's load, one item for each time."""
    loads, load = [], keeping.FullLoad
    monkeypatch.setattr(keeping, "FullLoad", lambda main: loads.append(main) or load(main))
    return loads


@pytest.fixture
def main(tmp_path):
    """A ledger with 700 USD of rent."""
    path = tmp_path / "main.beancount"
    path.write_text(
        "2020-01-01 open Assets:Bank\n"
        "2020-01-01 open Expenses:Rent\n"
        '2020-01-05 * "Landlord" "January"\n'
        "  Expenses:Rent  700 USD\n"
        "  Assets:Bank\n"
    )
    return path
