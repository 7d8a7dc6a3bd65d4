"""What studying the books adds to a first load, and how that grows with the payees.

Each ratio is CPU time: the study's, over that of the rest of the same load.
Run: python -m benchmarks.books [LEDGER...]
"""

import random
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from beanchain.books import Books
from beanchain.books.marking import Connection
from beanchain.books.studying import study
from beanchain.ledger import open_ledger
from beanchain.settings import Settings
from benchmarks.harness import print_header, print_row
from benchmarks.ledgers import generate


def write_bank_lines(path: Path, count: int) -> Path:
    """A ledger in which no two payees are spelt alike: ten spellings for each shop."""
    rng = random.Random(count)
    letters = [c + v for c in "BDFGKLMNPRSTVZ" for v in "AEIOU"]
    shops = [" ".join("".join(rng.choices(letters, k=3)) for _ in "12") for _ in range(count // 10)]
    lines = ["2020-01-01 open Assets:Bank", "2020-01-01 open Expenses:Things"]
    for number in range(count):
        lines.append(f'2024-01-01 * "POS DEBIT {shops[number % len(shops)]} #{number:06}" ""')
        lines.append("  Expenses:Things  1.00 USD\n  Assets:Bank")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def measure(name: str, path: Path) -> None:
    studying = 0.0

    def timed(connection: Connection, currencies: tuple[str, ...]) -> Books:
        nonlocal studying
        started = time.process_time()
        books = study(connection, currencies)
        studying = time.process_time() - started
        return books

    with mock.patch("beanchain.ledger.building.study", timed):
        started = time.process_time()
        catalog = open_ledger(path, Settings(cache=False)).catalog
        rest = time.process_time() - started - studying
    sizes = (f"{size:,}" for size in (catalog.transactions, len(catalog.payees)))
    print_row([name, *sizes, f"{studying:.2f}", f"{rest:.2f}", f"{studying / rest:.2f}"])


def main() -> None:
    print_header("Ledger", "Transactions", "Payees", "Study, s", "Rest of the load, s", "Ratio")
    for given in sys.argv[1:]:
        measure(Path(given).name, Path(given))
    with tempfile.TemporaryDirectory() as folder:
        for count in (10_000, 100_000):
            measure("generated", generate(count, Path(folder) / str(count)).main)
        for count in (3_000, 30_000):
            measure("bank lines", write_bank_lines(Path(folder) / f"{count}.beancount", count))


if __name__ == "__main__":
    main()
