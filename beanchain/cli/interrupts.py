"""Ctrl-C in the middle of a heavy step.

Python handles a signal only once DuckDB returns to it, which can take minutes. So a thread is
woken by the signal itself, and tells the database to stop.
"""

import contextlib
import os
import signal
import sys
from collections.abc import Callable
from functools import cache

_stoppers: list[Callable[[], None]] = []


def stop_on_ctrl_c(stop: Callable[[], None]) -> None:
    """Call it again after the line editor has run, which takes the signals for itself."""
    if os.name == "posix" and sys.stderr and sys.stderr.isatty():
        _stoppers[:] = [stop]
        signal.set_wakeup_fd(_watched_pipe())


@cache
def _watched_pipe() -> int:
    from threading import Thread

    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    Thread(target=_watch, args=[reading], daemon=True).start()
    return writing


def _watch(pipe: int) -> None:
    while signals := os.read(pipe, 64):
        if signal.SIGINT in signals:
            with contextlib.suppress(Exception):  # the database may just have been closed
                _stoppers[0]()
