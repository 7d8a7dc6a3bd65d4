"""One question put to Beanchain and bean-query, on generated ledgers with two plugins on."""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from benchmarks.harness import Contender, Timing, in_turns, installed, print_header, print_row
from benchmarks.ledgers import CARD, LAST_DAY, Leg, Transaction, generate

_CATEGORY, _YEAR = "Expenses:Food", LAST_DAY.year
_QUESTION = f"how much did I spend on food in {_YEAR}"
_BQL = f"SELECT currency, sum(number) WHERE account ~ '^{_CATEGORY}:' AND year = {_YEAR}"
_PLUGINS = 'plugin "beancount.plugins.auto_accounts"\nplugin "beancount.plugins.implicit_prices"\n'
_CORRECTED_DAY = LAST_DAY - timedelta(days=90)
_PRICE = Decimal("4.20")
# The most of bean-query's CPU time that Beanchain should take, by the number of transactions.
_TARGETS = {
    "first run": {10_000: 1.0, 100_000: 1.0},
    "unchanged": {10_000: 0.35, 100_000: 0.05},
    "one appended": {10_000: 0.3, 100_000: 0.1},
    "one corrected": {10_000: 0.3, 100_000: 0.1},
}
_ROUNDS = {10_000: 5, 100_000: 1}
_ROUNDS_UNCHANGED = 3  # at least, since these runs are short


class Race:
    """A generated ledger, and the ways to put it in each state that is timed."""

    def __init__(self, size: int, folder: Path, hledger: bool = False) -> None:
        self._ledger, self._hledger = generate(size, folder / "ledger"), hledger
        self._cache, self._pickle = folder / "cache", folder / "beancount.pickle"
        self._answer: Decimal | int = sum(
            total
            for (account, year, currency), total in self._ledger.totals.items()
            if account.startswith(_CATEGORY) and (year, currency) == (_YEAR, "USD")
        )
        self._corrected = _PRICE  # of the lunch that each correction raises
        self._answer += _PRICE
        _replace(self._ledger.main, "option", f"{_PLUGINS}option")
        lunch, next_day = _lunch(_CORRECTED_DAY, _PRICE), f"\n{_CORRECTED_DAY + timedelta(1)} "
        for path, text in self._texts(lunch):
            _replace(path, next_day, f"\n{text}{next_day}")

    def states(self, rounds: int) -> Iterator[tuple[str, dict[str, Timing]]]:
        """In this order, each state leaves the caches as the next one needs them."""
        yield "first run", in_turns(self._contenders(), rounds, self._forget)
        yield "unchanged", in_turns(self._contenders(), max(rounds, _ROUNDS_UNCHANGED))
        yield "one appended", in_turns(self._contenders(), rounds, self._append)
        yield "one corrected", in_turns(self._contenders(), rounds, self._correct)

    def _contenders(self) -> list[Contender]:
        main, journal = self._ledger.main, self._ledger.journal
        commands: dict[str, list[str | Path]] = {
            "beanchain": [installed("beanchain"), "ask", main, _QUESTION, "--today", str(LAST_DAY)],
            "bean-query": [installed("bean-query"), main, _BQL],
        }
        if self._hledger:
            period = ["--period", str(_YEAR), "--depth", "2"]
            commands["hledger"] = ["hledger", "--file", journal, "balance", _CATEGORY, *period]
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
        self._answer += _PRICE
        for path, text in self._texts(_lunch(LAST_DAY, _PRICE)):
            with path.open("a", encoding="utf-8") as file:
                file.write(text)

    def _correct(self) -> None:
        before = self._texts(_lunch(_CORRECTED_DAY, self._corrected))
        self._corrected += 1
        self._answer += 1
        after = self._texts(_lunch(_CORRECTED_DAY, self._corrected))
        for (path, old), (_, new) in zip(before, after, strict=True):
            _replace(path, old, new)

    def _texts(self, entry: Transaction) -> list[tuple[Path, str]]:
        """An entry in each tool's notation, with the file that it belongs in."""
        ledger = self._ledger
        return [(ledger.last_file, entry.beancount()), (ledger.journal, entry.hledger())]


def _lunch(day: date, price: Decimal) -> Transaction:
    return Transaction(day, "Kiosk", "Soup", (Leg(f"{_CATEGORY}:Lunch", price), Leg(CARD)))


def _replace(path: Path, old: str, new: str) -> None:
    text = path.read_text(encoding="utf-8")
    if old not in text:
        raise SystemExit("The ledger needs a transaction a day. Ask for at least 3653.")
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def _cell(timing: Timing) -> str:
    return f"{timing.cpu:.2f} ({timing.wall:.2f}), {timing.mib:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=list(_ROUNDS))
    parser.add_argument("--rounds", type=int, help="5 at 10,000 transactions, else 1")
    parser.add_argument("--hledger", action="store_true", help="time hledger as well")
    arguments = parser.parse_args()
    if arguments.hledger and not shutil.which("hledger"):
        parser.error("hledger is not installed")
    with tempfile.TemporaryDirectory() as folder:  # a rehearsal, which compiles the programs
        next(Race(4_000, Path(folder)).states(rounds=1))
    tools = ["Beanchain", "bean-query", *(["hledger"] if arguments.hledger else [])]
    print_header("Transactions", "State", *tools, "Ratio", "Target")
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            race = Race(size, Path(folder), arguments.hledger)
            for state, timings in race.states(arguments.rounds or _ROUNDS.get(size, 1)):
                ratio = timings["beanchain"].cpu / timings["bean-query"].cpu
                target = _TARGETS[state].get(size)
                verdict = f"{target}, missed" if target and ratio > target else target or ""
                cells = map(_cell, timings.values())
                print_row([f"{size:,}", state, *cells, f"{ratio:.3f}", verdict])


if __name__ == "__main__":
    main()
