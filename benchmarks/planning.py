"""The built-in planner's own time, on a ledger with 1,000 accounts and 10,000 payees.

Planning is everything before the first step runs: indexing the ledger's names, scanning and
reading. Its peer is the chain that it plans. The grammar is set up once a process, and is timed
apart. Tangled questions are timed whole, with their suggestions. Run: python -m benchmarks.planning
"""

import random
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from beanchain import limits
from beanchain.language.context import context_for
from beanchain.language.lexicon import english
from beanchain.language.reader import Reader, grammar
from beanchain.planners import choice
from beanchain.planners.builtin import BuiltinPlanner
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from benchmarks.harness import print_header, print_row

ROUNDS = 9


def _name(rng: random.Random) -> str:
    syllables = (rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(4))
    return "".join(syllables).title()


def write_ledger(path: Path) -> tuple[str, str]:
    """Returns the last part of one account's name, and one payee that posts to it."""
    rng = random.Random(1)
    parents = [_name(rng) for _ in range(40)]
    accounts = [f"Expenses:{rng.choice(parents)}:{_name(rng)}" for _ in range(999)]
    accounts.append("Expenses:Food:Restaurants")
    payees = [f"{_name(rng)} {_name(rng)}" for _ in range(10_000)]
    lines = [f"2023-01-01 open {account}" for account in ("Assets:Checking", *accounts)]
    for index, payee in enumerate(payees * 2):
        day = date(2024, 1, 1) + timedelta(rng.randrange(600))
        lines.append(f'{day} * "{payee}" "Receipt {index}"')
        lines.append(
            f"  {accounts[index % 1000]}  {rng.randrange(1, 99)}.50 USD\n  Assets:Checking"
        )
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return accounts[0].rpartition(":")[2], payees[0]


def milliseconds(work: Callable[[], object], rounds: int = ROUNDS) -> float:
    times = []
    for _ in range(rounds):
        started = time.process_time()
        work()
        times.append(1000 * (time.process_time() - started))
    return statistics.median(times)


def plan(question: str, workspace: Workspace) -> None:
    Reader(question, context_for(workspace)).readings()


def answer(question: str, workspace: Workspace) -> None:
    trail = workspace.run(question, BuiltinPlanner(question, workspace))
    assert trail.status == "answered", trail.reason


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "main.beancount"
        account, payee = write_ledger(path)
        workspace = Workspace.open(path, Settings(cache=False), date(2025, 11, 14))
    setting_up = milliseconds(lambda: (english(), grammar()), 1)
    print(f"Setting up the words and the rules: {setting_up:.0f} ms, once a process\n")
    print_header("Question", "Planning, ms of CPU", "With its chain", "Ratio")
    for question in (
        "net expenses by category in Q1",
        "how much did we spend eating out last year",
        f"{account} at {payee} since March 2024",
        "resturants 2024",
        "in our dearest month of 2024, what was the top category?",
    ):
        planning = milliseconds(partial(plan, question, workspace))
        whole = milliseconds(partial(answer, question, workspace))
        print_row([question, f"{planning:.0f}", f"{whole:.0f}", f"{planning / whole:.2f}"])
    print()
    print_header("Tangled question", "Characters", "Whole run, ms of CPU")
    for words, times in (("food and ", 40), ("food and ", 34), ("not in 2024 or top 3 ", 11)):
        for question in dict.fromkeys((words * times, (words * 999)[: limits.QUESTION_CHARACTERS])):
            whole = milliseconds(partial(choice.ask, workspace, question), 3)
            print_row([f"{words}…", f"{len(question):,}", f"{whole:.0f}"])


if __name__ == "__main__":
    main()
