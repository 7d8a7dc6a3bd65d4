"""The command line: one small module a command, and the only code that prints or exits."""

import sys
from typing import NoReturn

__all__ = ["main"]


def main() -> NoReturn:
    from beanchain.cli.exits import INTERRUPTED

    try:
        from beanchain.cli.app import run

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:  # while the program itself was still being imported
        sys.exit(INTERRUPTED)
