import textwrap
from decimal import Decimal

import pytest

from beanchain.reconcile import Options, pairing, reconcile


@pytest.fixture
def write_statement(tmp_path):
    def write(text, name="bank.csv"):
        path = tmp_path / name
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def check(books, write_statement):
    """Reconcile a statement with a ledger, both given as text. Keywords are the flags."""

    def run(ledger, statement, account="Assets:Bank", start=None, end=None, **flags):
        workspace = books(ledger)
        paired = pairing(workspace, write_statement(statement), account, Options(flags, start, end))
        return reconcile(workspace, paired)

    return run


@pytest.fixture(scope="session")
def spend():
    """Ledger text for payments, each written as "2025-03-04 -4.40 Payee"."""

    def text(*payments, account="Assets:Bank", other="Expenses:Food"):
        parts = (payment.split(" ", 2) for payment in payments)
        return "".join(
            f'{day} * "{payee}" ""\n  {account}  {Decimal(amount):.2f} USD\n  {other}\n'
            for day, amount, payee in parts
        )

    return text
