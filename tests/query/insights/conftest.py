import pytest

from beanchain.planners.querying import QueryPlanner
from beanchain.query.text import read_canonical


@pytest.fixture
def ledger_of(books):
    """Books from (date, payee, account, amount), each against the bank. Plain amounts are USD."""

    def make(*entries, more=""):
        text = 'option "operating_currency" "USD"\n' + more
        for day, payee, account, amount in entries:
            amount = amount if " " in str(amount) else f"{amount} USD"
            text += f'\n{day} * "{payee}" "bill"\n  {account} {amount}\n  Assets:Bank:Checking\n'
        return books(text)

    return make


@pytest.fixture
def monthly():
    """Entries on one day of each month of 2025, from January on. None skips a month."""

    def entries(payee, account, amounts, day=5):
        return [
            (f"2025-{month:02}-{day:02}", payee, account, amount)
            for month, amount in enumerate(amounts, 1)
            if amount
        ]

    return entries


@pytest.fixture
def trail_of():
    def run(workspace, text):
        return workspace.run(
            text, QueryPlanner(read_canonical(text, workspace.calendar), workspace)
        )

    return run


@pytest.fixture
def ask(trail_of):
    """The answer's rows, each as the named cells joined by "|"."""

    def rows(workspace, text, columns):
        trail = trail_of(workspace, text)
        assert trail.answer, trail.reason
        names = [column.name for column in trail.answer.columns]
        cells = [[row[names.index(name)] for name in columns.split()] for row in trail.answer.rows]
        return ["|".join("" if cell is None else str(cell) for cell in row) for row in cells]

    return rows
