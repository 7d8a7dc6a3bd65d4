"""What more steps cost: a chain of ten beside a chain of one, with every guard on."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import tomli_w

from benchmarks.harness import Contender, in_turns, installed, print_header, print_row, run
from benchmarks.ledgers import LAST_DAY, generate

_SUM = [{"name": "amount", "function": "sum", "of": "number"}]


def _ten_steps(period: str) -> list[dict[str, Any]]:
    return [
        {"op": "select_row", "where": f"kind = 'expenses' AND during(date, '{period}')"},
        {"op": "select_row", "where": "NOT 'holiday' IN tags"},
        {"op": "select_row", "where": "NOT under(account, 'Expenses:Tax')"},
        {"op": "select_column", "columns": ["date", "account", "number", "currency"]},
        {"op": "add_column", "name": "category", "expression": "cut(account, 2)"},
        {"op": "convert", "to": "USD"},
        {"op": "group_by", "by": ["category", "currency"], "aggregates": _SUM},
        {"op": "add_column", "name": "percent", "window": {"function": "share", "of": "amount"}},
        {"op": "sort_by", "keys": [{"column": "amount", "descending": True}], "limit": 3},
        {"op": "select_column", "columns": ["category", "percent"]},
    ]


_CHAINS = {
    "one step, all postings": [{"op": "group_by", "by": ["kind", "currency"], "aggregates": _SUM}],
    "ten steps, one year": _ten_steps(str(LAST_DAY.year)),
    "ten steps, all ten years": _ten_steps("through today"),
}


def compare(size: int, rounds: int, folder: Path) -> None:
    ledger = generate(size, folder / "ledger").main
    contenders = []
    for index, (name, steps) in enumerate(_CHAINS.items()):
        chain = folder / f"{index}.toml"
        chain.write_text(tomli_w.dumps({"version": 1, "steps": steps}), encoding="utf-8")
        command = (installed("beanchain"), "run", ledger, chain, "--today", str(LAST_DAY))
        contenders.append(Contender(name, command, {"BEANCHAIN_CACHE_DIR": str(folder / "cache")}))
    run(contenders[0])  # fills the cache
    timings = in_turns(contenders, rounds)
    print_header("Chain", "Time", "Over one step")
    for name, timing in timings.items():
        print_row([name, timing, timing.over(timings[contenders[0].name])])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=100_000)
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(arguments.size, arguments.rounds, Path(scratch))
