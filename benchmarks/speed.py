"""One question put to Beanchain, bean-query and hledger, on ledgers of several sizes."""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from benchmarks.harness import Contender, Timing, in_turns, installed, print_header, print_row
from benchmarks.ledgers import CARD, LAST_DAY, Leg, Transaction, generate

_CATEGORY, _YEAR = "Expenses:Food", LAST_DAY.year
_QUESTION = f"how much did I spend on food in {_YEAR}"
_BQL = f"SELECT currency, sum(number) WHERE account ~ '^{_CATEGORY}:' AND year = {_YEAR}"


class Race:
    """A generated ledger, and the ways to put it in each state that is timed."""

    def __init__(self, size: int, folder: Path) -> None:
        self._ledger = generate(size, folder / "ledger")
        self._cache, self._pickle = folder / "cache", folder / "beancount.pickle"
        self._answer = sum(
            total
            for (account, year, currency), total in self._ledger.totals.items()
            if account.startswith(_CATEGORY) and (year, currency) == (_YEAR, "USD")
        )

    def states(self, rounds: int) -> Iterator[tuple[str, dict[str, Timing]]]:
        """In this order, each state leaves the caches as the next one needs them."""
        yield "first run", in_turns(self._contenders(), rounds, self._forget)
        yield "unchanged", in_turns(self._contenders(), rounds)
        yield "one appended", in_turns(self._contenders(), rounds, self._append)

    def _contenders(self) -> list[Contender]:
        main, journal = self._ledger.main, self._ledger.journal
        commands: dict[str, list[str | Path]] = {
            "beanchain": [installed("beanchain"), "ask", main, _QUESTION, "--today", str(LAST_DAY)],
            "bean-query": [installed("bean-query"), main, _BQL],
        }
        if hledger := shutil.which("hledger"):
            period = ["--period", str(_YEAR), "--depth", "2"]
            commands["hledger"] = [hledger, "--file", journal, "balance", _CATEGORY, *period]
        environment = {
            "BEANCHAIN_CACHE_DIR": str(self._cache),
            "BEANCOUNT_LOAD_CACHE_FILENAME": str(self._pickle),
            "LC_ALL": "C.UTF-8",
        }
        return [
            Contender(name, command, environment, expected=lambda: str(self._answer))
            for name, command in commands.items()
        ]

    def _forget(self) -> None:
        shutil.rmtree(self._cache, ignore_errors=True)
        self._pickle.unlink(missing_ok=True)

    def _append(self) -> None:
        price = Decimal("4.20")
        lunch = Transaction(
            LAST_DAY, "Kiosk", "Soup", (Leg(f"{_CATEGORY}:Lunch", price), Leg(CARD))
        )
        self._answer += price
        for path, text in (
            (self._ledger.last_file, lunch.beancount()),
            (self._ledger.journal, lunch.hledger()),
        ):
            with path.open("a", encoding="utf-8") as file:
                file.write(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[1_000, 10_000, 100_000])
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:  # a rehearsal, which compiles the programs
        list(Race(1_000, Path(folder)).states(rounds=1))
    print_header("Transactions", "State", "Beanchain", "bean-query", "hledger", "Over bean-query")
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            for state, timings in Race(size, Path(folder)).states(arguments.rounds):
                ours, peer = timings["beanchain"], timings["bean-query"]
                hledger = timings.get("hledger", "not installed")
                print_row([f"{size:,}", state, ours, peer, hledger, ours.over(peer)])


if __name__ == "__main__":
    main()
