"""A question put to a running `beanchain mcp`, against the same as a cached `beanchain ask`.

It exits with 1 if a call takes over a third of the command's time.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from benchmarks.harness import Contender, installed, print_header, print_row, run
from benchmarks.ledgers import LAST_DAY, generate

_MOST = 1 / 3
_CATEGORY, _YEAR = "Expenses:Food", LAST_DAY.year
_QUESTION = f"how much did I spend on food in {_YEAR}"


async def race(size: int, rounds: int, folder: Path) -> tuple[float, float]:
    """The median seconds of a call and of a command, which take turns."""
    ledger = generate(size, folder / "ledger")
    answer = sum(
        total
        for (account, year, currency), total in ledger.totals.items()
        if account.startswith(_CATEGORY) and (year, currency) == (_YEAR, "USD")
    )
    program, environment = str(installed("beanchain")), {"BEANCHAIN_CACHE_DIR": str(folder / "c")}
    arguments = [str(ledger.main), "--today", str(LAST_DAY)]
    ask = [program, "ask", *arguments, _QUESTION]
    command = Contender("ask", ask, environment, expected=lambda: str(answer))
    server = StdioServerParameters(command=program, args=["mcp", *arguments], env=environment)
    calls, commands = [], []
    async with Client(server) as client:
        for _ in range(1 + rounds):  # the first round fills the cache and warms the server
            commands.append(run(command).wall)
            started = time.perf_counter()
            result = await client.call_tool("ask", {"question": _QUESTION})
            calls.append(time.perf_counter() - started)
            if [str(answer), "USD"] not in result.structured_content["answer"]["rows"]:
                raise RuntimeError(f"The call should give {answer}; it gave {result.content}")
    return statistics.median(calls[1:]), statistics.median(commands[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[1_000, 10_000, 100_000])
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    print_header("Transactions", "Warm call", "Cached `ask`", "Ratio")
    worst = 0.0
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            call, command = anyio.run(race, size, arguments.rounds, Path(folder))
        print_row([f"{size:,}", f"{call:.3f} s", f"{command:.3f} s", f"{call / command:.2f}"])
        worst = max(worst, call / command)
    sys.exit(worst > _MOST)


if __name__ == "__main__":
    main()
