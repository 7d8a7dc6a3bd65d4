"""How the time to find merchants grows with the payees: python -m benchmarks.merchants"""

import random
import statistics
import time
from collections.abc import Callable

from beanchain.books.merchants import Sighting, find_merchants
from benchmarks.harness import print_header, print_row

_SIZES = (300, 3_000, 30_000)
_ROUNDS = 5
_SYLLABLES = [start + end for start in "bdfgklmnprstvz" for end in ("a", "en", "il", "or", "us")]
_TRADES = ("Hardware", "Bakery", "Dental", "Market", "Systems")


def _word(number: int) -> str:
    return "".join(random.Random(number).choices(_SYLLABLES, k=3)).title()


def _tidy(number: int) -> str:
    return f"{_word(number)} {_TRADES[number % len(_TRADES)]}"


def _bank_lines(number: int) -> str:
    """Ten lines a shop, each with a reference of its own."""
    name = _tidy(number // 10).upper()
    town = _word(number % 40).upper()
    layouts = (
        f"POS DEBIT {name} #{number} {town} IL",
        f"SQ *{name} {number:06}",
        f"{name} {number:07} {number % 12 + 1:02}/{number % 28 + 1:02}",
    )
    return layouts[number % len(layouts)]


def _one_first_word(number: int) -> str:
    """The worst case for a search that compares names with a common start."""
    return f"OAKBURY {_word(number).upper()}"


def _ledger(payee: Callable[[int], str], payees: int, sightings: int) -> list[Sighting]:
    names = [payee(number) for number in range(payees)]
    accounts = [frozenset({f"Expenses:{_word(number)}"}) for number in range(20)]
    return [
        Sighting(names[at % payees], f"note {at}", 1, accounts[at % payees // 10 % 20], frozenset())
        for at in range(sightings)
    ]


def _cpu_seconds(ledgers: list[list[Sighting]]) -> list[float]:
    """Medians over rounds in which each ledger runs once, so a busy machine slows all alike."""
    times: list[list[float]] = [[] for _ in ledgers]
    for _ in range(_ROUNDS):
        for ledger, taken in zip(ledgers, times, strict=True):
            started = time.process_time()
            find_merchants(ledger)
            taken.append(time.process_time() - started)
    return [statistics.median(taken) for taken in times]


def main() -> None:
    print_header("Payees", *(f"{size:,}" for size in _SIZES), "Last over the one before")
    kinds = {"tidy": _tidy, "bank lines": _bank_lines, "one first word": _one_first_word}
    for title, payee in kinds.items():
        times = _cpu_seconds([_ledger(payee, size, size) for size in _SIZES])
        cells = [f"{1000 * taken:,.1f} ms" for taken in times]
        print_row([title, *cells, f"{times[-1] / times[-2]:.1f}"])
    (taken,) = _cpu_seconds([_ledger(_tidy, 300, 10_000)])
    print(f"\n300 tidy payees among 10,000 sightings: {1000 * taken:.1f} ms")


if __name__ == "__main__":
    main()
