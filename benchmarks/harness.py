"""Timing whole processes in turns, so that a busy machine slows every contender alike."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

_BYTES_IN_MAXRSS = 1 if sys.platform == "darwin" else 1024
# Without bytecode, every run of a Python program would time the compiler.
_AS_INSTALLED = {"PYTHONDONTWRITEBYTECODE": ""}


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float
    mib: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f}), {self.mib:,.0f} MiB"

    def over(self, peer: "Timing") -> str:
        """The ratios of wall time and, in brackets, of CPU time."""
        return f"{self.wall / peer.wall:.3f} ({self.cpu / peer.cpu:.3f})"


@dataclass(frozen=True)
class Contender:
    """`prepare` runs before each timed run. `expected` must be printed, commas aside."""

    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)
    prepare: Callable[[], object] = lambda: None
    expected: Callable[[], str] = lambda: ""
    exit_codes: tuple[int, ...] = (0,)


def installed(name: str) -> Path:
    """A command of the Python environment that runs the benchmark."""
    return Path(sys.executable).with_name(name)


def run(contender: Contender) -> Timing:
    """One run. A wrong answer stops the benchmark: its time would mean nothing."""
    contender.prepare()
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            contender.command,
            env={**os.environ, **_AS_INSTALLED, **contender.environment},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        printed = output.read().decode(errors="replace")
    expected = contender.expected()
    if process.returncode not in contender.exit_codes or expected not in printed.replace(",", ""):
        raise RuntimeError(
            f"{contender.name} should print {expected!r}; it exited {process.returncode} with:\n"
            + printed[-2000:]
        )
    return Timing(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _BYTES_IN_MAXRSS / 2**20)


def in_turns(
    contenders: Sequence[Contender], rounds: int, before_round: Callable[[], object] = lambda: None
) -> dict[str, Timing]:
    """Each contender's medians, over rounds in which all run once."""
    timings: dict[str, list[Timing]] = {contender.name: [] for contender in contenders}
    for _ in range(rounds):
        before_round()
        for contender in contenders:
            timings[contender.name].append(run(contender))
    return {
        name: Timing(
            statistics.median(each.wall for each in runs),
            statistics.median(each.cpu for each in runs),
            statistics.median(each.mib for each in runs),
        )
        for name, runs in timings.items()
    }


def print_row(cells: Iterable[object]) -> None:
    """A row of a Markdown table, shown at once since the next may take minutes."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(titles)
    print_row("---" for _ in titles)
