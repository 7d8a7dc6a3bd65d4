import os
import subprocess
import sys
from typing import NamedTuple

import pytest

from beanchain.cli.app import run

LEDGER = """
2025-01-02 * "Café Größe" "Lunch" #trip
  Expenses:Food  12.50 USD
  Assets:Bank
2025-02-01 * "Landlord" "February"
  Expenses:Rent  1900.00 USD
  Assets:Bank
"""


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def ledger(write_ledger):
    return write_ledger(LEDGER)


@pytest.fixture
def beanchain(capsys):
    """Run a command line in this process."""

    def call(*arguments):
        code = run([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return call


@pytest.fixture
def process():
    """Run a command line as a process of its own. Keywords go into its environment."""

    def call(*arguments, python=(), stdout=subprocess.PIPE, **variables):
        command = [sys.executable, *python, "-m", "beanchain", *map(str, arguments)]
        done = subprocess.run(
            command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | variables, timeout=120
        )
        return Result(done.returncode, (done.stdout or b"").decode(), done.stderr.decode())

    return call
