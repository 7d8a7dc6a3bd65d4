import pytest

from beanchain.tables import LedgerAccount, StatementOptions, read_statement


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a statement. Other keywords are the reader's options."""

    def read_file(content, name="bank.csv", saved_as="utf-8", account=None, **options):
        path = tmp_path / name
        path.write_bytes(content.encode(saved_as) if isinstance(content, str) else content)
        return read_statement(path, StatementOptions(**options), account or LedgerAccount())

    return read_file
