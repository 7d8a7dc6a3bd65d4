"""What the guards cost: the same chains with them and without, in turns, on a loaded ledger."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from beanchain import saved_chains
from beanchain.chain import Finish
from beanchain.chain.guards import GUARDS
from beanchain.ops import Aggregate, GroupBy, Join, Operation, SelectRow
from beanchain.planners.replay import Replay
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from benchmarks.harness import print_header, print_row
from benchmarks.ledgers import LAST_DAY, generate

_TOTAL = GroupBy(["currency"], [Aggregate("amount", "sum", "number")])
_ONE_YEAR = SelectRow("kind = 'expenses' AND during(date, 'this year') AND 'holiday' NOT IN tags")
_CHAINS: dict[str, list[Operation]] = {
    "a filtered sum": [_ONE_YEAR, _TOTAL],
    "a sum after a join": [_ONE_YEAR, Join("accounts", on=["account"]), _TOTAL],
}
_READY_MADE = ("income-statement", "net-worth", "cash-flow")


def _milliseconds(workspace: Workspace, name: str) -> float:
    """CPU time, which other work on the machine disturbs least."""
    started = time.process_time()
    if name in _CHAINS:
        trail = workspace.run(name, Replay(_CHAINS[name], Finish(name)))
    else:
        trail = saved_chains.run_saved(workspace, saved_chains.find_chain(name))
    if trail.answer is None:
        raise RuntimeError(f"{name}: {trail.reason}")
    return (time.process_time() - started) * 1000


def compare(size: int, rounds: int, folder: Path) -> None:
    workspace = Workspace.open(generate(size, folder).main, Settings(cache=False), LAST_DAY)
    print_header("Chain", "Unguarded", "Guarded", "Ratio")
    for name in [*_CHAINS, *_READY_MADE]:
        times: dict[bool, list[float]] = {False: [], True: []}
        for guarded in (False, True) * rounds:
            workspace.guards = GUARDS if guarded else ()
            times[guarded].append(_milliseconds(workspace, name))
        off, on = map(statistics.median, times.values())
        print_row([name, f"{off:.0f} ms", f"{on:.0f} ms", f"{on / off:.2f}"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=100_000)
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(arguments.size, arguments.rounds, Path(scratch))
