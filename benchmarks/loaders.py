"""Whether uromyces, a loader in Rust, could stand in for Beancount's: is it the same, and faster?

It is no dependency of Beanchain, so install it first.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from beanchain.ledger.loading import load_entries
from benchmarks.harness import print_header, print_row


def compare(path: Path) -> list[str]:
    started = time.process_time()
    entries, errors, _ = load_entries(path)
    between = time.process_time()
    other = import_module("uromyces").load_file(path.absolute())
    ended = time.process_time()
    expected, found = _postings(entries), _postings(other.entries)
    if Counter(found) != Counter(expected):
        postings = "differ"
    else:
        postings = "same" if found == expected else "in another order"
    same_errors = [error.message for error in other.errors] == [error.message for error in errors]
    seconds = [f"{between - started:.2f}", f"{ended - between:.2f}"]
    return [str(path), *seconds, postings, "same" if same_errors else "differ"]


def _postings(entries: Iterable[Any]) -> list[tuple[object, ...]]:
    return [
        (
            entry.date,
            leg.account,
            leg.units.number,
            leg.units.currency,
            leg.cost and leg.cost.number,
        )
        for entry in entries
        for leg in getattr(entry, "postings", ())
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ledgers", type=Path, nargs="+")
    ledgers = parser.parse_args().ledgers
    print_header("Ledger", "Beancount, CPU s", "uromyces, CPU s", "Postings", "Errors")
    for ledger in ledgers:
        print_row(compare(ledger))
