"""The command line: one small module a command, and the only code that prints or exits."""

import atexit
import contextlib
import gc
import os
import sys
from typing import NoReturn

from beanchain.cli.exits import INTERRUPTED

__all__ = ["main"]


def main() -> NoReturn:
    # Imports make many objects and no garbage, and start-up is most of a cached answer.
    gc.set_threshold(200_000)
    codes: list[int] = []
    atexit.register(_leave, codes)  # the first to be registered is the last to run
    try:
        from beanchain.cli.app import run

        codes.append(run(sys.argv[1:]))
    except KeyboardInterrupt:
        codes.append(INTERRUPTED)
    sys.exit(codes[0])


def _leave(codes: list[int]) -> None:
    """End without taking the interpreter and the database apart piece by piece."""
    if codes:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with contextlib.suppress(OSError, ValueError):
                stream.flush()
        os._exit(codes[0])
