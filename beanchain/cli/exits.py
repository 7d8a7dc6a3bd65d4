"""Exit codes, and the one that each kind of trouble gets."""

import os

from beanchain.errors import Declined, Misuse, Problem

ANSWERED, FAILED, MISUSED, DECLINED, ATTENTION = range(5)
INTERRUPTED = 130
TRACEBACK = "BEANCHAIN_TRACEBACK"


def code_of(problem: Problem) -> int:
    if isinstance(problem, Misuse):
        return MISUSED
    return DECLINED if isinstance(problem, Declined) else FAILED


def as_problem(error: Exception) -> Problem:
    """Any error as one that can be shown. A bug is raised again if its traceback is wanted."""
    if isinstance(error, Problem):
        return error
    if os.environ.get(TRACEBACK):
        raise error
    if isinstance(error, OSError) and error.strerror:
        place = f": {error.filename}" if error.filename else ""
        return Problem(f"{error.strerror}{place}.", "Mend that, and try again.")
    detail = str(error).partition("\n")[0].rstrip(".")
    return Problem(
        f"Internal error: {type(error).__name__}{': ' if detail else ''}{detail}.",
        f"This is a bug in Beanchain; set {TRACEBACK}=1 to see where.",
    )
