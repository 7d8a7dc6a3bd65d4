"""Reconciling 10,000 lines against 100,000 transactions, beside a repeated question.

    python -m benchmarks.reconcile
    python -m benchmarks.reconcile --entries

Half of the lines have one amount. Lines are left out, added and mistyped, and a run counts only
if it reports just those. With --entries, it times proposing 300, 3,000 and 10,000 entries instead,
each for another of the ledger's 10,000 payees.
"""

import argparse
import random
import tempfile
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path

from benchmarks.harness import Contender, in_turns, installed, print_header, print_row, run
from benchmarks.ledgers import FIRST_DAY, LAST_DAY, generate

ACCOUNT = "Assets:Bank:Till"
FARE = Decimal("-2.90")
PLANTED = 20
ENTRY_COUNTS = (300, 3_000, 10_000)
_PARTIES = [
    f"{name} {trade}"
    for name in ("Ash", "Beech", "Elder", "Linden", "Olive", "Poplar", "Spruce", "Willow")
    for trade in ("Buses", "Canteen", "Ferries", "Kiosk", "Parking", "Trams")
]
Movement = tuple[date, str, Decimal]


def movements(count: int, days: int, pick: random.Random) -> list[Movement]:
    """Every other one is a fare; the rest have amounts of their own, in steps of a dollar."""
    first = LAST_DAY - timedelta(days + 3)
    return [
        (
            first + timedelta(pick.randrange(days)),
            pick.choice(_PARTIES),
            FARE if index % 2 else -Decimal(index) - Decimal("0.25"),
        )
        for index in range(count)
    ]


def write_case(folder: Path, ledger: Path, lines: int, days: int) -> tuple[Path, Path]:
    """The ledger with the account added to it, and the account's statement."""
    pick = random.Random(days)
    banked = movements(lines, days, pick)
    booked = [*banked]
    for index in range(0, 2 * PLANTED, 2):
        day, party, amount = booked[index]
        booked[index] = (day, party, amount - Decimal("0.04"))
        booked[-2 - index] = (booked[-2 - index][0], "Unbanked", Decimal("-0.07"))
    main, statement = folder / f"till-{days}.beancount", folder / f"till-{days}.csv"
    opening = f'option "operating_currency" "USD"\ninclude "{ledger.name}"\n'
    entries = "".join(
        f'{day} * "{party}" "Ride"\n  {ACCOUNT}  {amount} USD\n  Expenses:Transit:Tram\n'
        for day, party, amount in booked
    )
    main.write_text(f"{opening}{FIRST_DAY} open {ACCOUNT}\n{entries}", encoding="utf-8")
    delayed = sorted((day + timedelta(pick.randrange(4)), who, much) for day, who, much in banked)
    rows = [f"Period,{min(banked)[0]} to {LAST_DAY}", "Date,Description,Amount,Balance"]
    balance = Decimal()
    for day, party, amount in delayed:
        balance += amount
        rows.append(f"{day:%m/%d/%Y},{party.upper()} {pick.randrange(10**9)},{amount},{balance}")
    statement.write_text("\n".join(rows), encoding="utf-8")
    return main, statement


def measure(folder: Path, ledger: Path, lines: int, days: int, rounds: int) -> None:
    main, statement = write_case(folder, ledger, lines, days)
    environment = {"BEANCHAIN_CACHE_DIR": str(folder / "cache")}
    command = installed("beanchain")
    question = Contender(
        "question",
        [command, "ask", main, "expenses by category in 2024", "-f", "json"],
        environment,
    )
    found = (
        f"{lines - 2 * PLANTED} of {lines} lines matched {PLANTED} with another amount "
        f"{PLANTED} only in the statement {PLANTED} only in the ledger"
    )
    reconciling = Contender(
        "reconcile",
        [command, "reconcile", main, statement, "--account", ACCOUNT, "-f", "json"],
        environment,
        expected=lambda: found,
        exit_codes=(4,),
    )
    run(question)  # fills the cache
    timings = in_turns([question, reconciling], rounds)
    asked, reconciled = timings["question"], timings["reconcile"]
    print_row([f"{days:,} days", asked, reconciled, reconciled.over(asked)])


def measure_entries(folder: Path, rounds: int) -> None:
    """The ledger stays the same, so the time that more lines add is theirs alone."""
    pick = random.Random(0)

    def word() -> str:
        return "".join(pick.choice("bcdfgklmnprst") + pick.choice("aeiou") for _ in range(3))

    payees = [f"{word()} {word()}".title() for _ in range(max(ENTRY_COUNTS))]
    main = folder / "payees.beancount"
    entries = (
        f'{FIRST_DAY} * "{p}" ""\n  {ACCOUNT}  {FARE} USD\n  Expenses:Shops\n' for p in payees
    )
    opening = f"{FIRST_DAY} open {ACCOUNT}\n{FIRST_DAY} open Expenses:Shops\n"
    main.write_text(opening + "".join(entries), encoding="utf-8")
    command, contenders = installed("beanchain"), []
    for count in ENTRY_COUNTS:
        statement = folder / f"{count}.csv"
        rows = (
            f"{LAST_DAY - timedelta(at % 300)},POS {payee.upper()} {at},-{at + 1}.25\n"
            for at, payee in enumerate(payees[:count])
        )
        statement.write_text("Date,Description,Amount\n" + "".join(rows), encoding="utf-8")
        contenders.append(
            Contender(
                str(count),
                [command, "reconcile", main, statement, "--account", ACCOUNT, "--entries"],
                {"BEANCHAIN_CACHE_DIR": str(folder / "cache")},
                expected=partial(str, f"Proposed {count} entries"),
                exit_codes=(4,),
            )
        )
    run(contenders[0])  # fills the cache
    timings = in_turns(contenders, rounds)
    print_header("Lines", "Time", f"Ratio to {ENTRY_COUNTS[0]} lines")
    for count, timing in zip(ENTRY_COUNTS, timings.values(), strict=True):
        print_row([f"{count:,}", timing, timing.over(timings[str(ENTRY_COUNTS[0])])])


def main() -> None:
    parser = argparse.ArgumentParser(description="Time reconcile beside a repeated question.")
    parser.add_argument("--transactions", type=int, default=100_000)
    parser.add_argument("--lines", type=int, default=10_000)
    parser.add_argument("--days", type=int, nargs="+", default=[3_600, 365, 30])
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--entries", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.entries:
            measure_entries(Path(scratch), arguments.rounds)
            return
        print_header("Lines spread over", "Repeated question", "Reconcile", "Ratio")
        ledger = generate(arguments.transactions - arguments.lines, Path(scratch)).main
        for days in arguments.days:
            measure(Path(scratch), ledger, arguments.lines, days, arguments.rounds)


if __name__ == "__main__":
    main()
