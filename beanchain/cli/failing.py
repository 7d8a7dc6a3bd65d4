"""A command that stops before it has a result still replaces its old report, with the reason."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from beanchain.cli import exits, streams
from beanchain.cli.inputs import Inputs
from beanchain.cli.output import Output
from beanchain.errors import Declined, Misuse, Problem


@contextmanager
def failure_reported(
    output: Output, inputs: Inputs, ledger: Path | None, also_read: Iterable[Path] = ()
) -> Iterator[None]:
    """Put it around all that comes before the result is written. Wrong usage changes no file."""
    try:
        yield
    except Misuse:
        raise
    except Exception as error:
        if output.path and output.path.is_file():
            problem = exits.as_problem(error)
            try:
                inputs.protected(ledger).with_files(also_read).refuse(output.path)
                _write(problem, output, inputs)
            except Problem as obstacle:
                streams.warn(obstacle.reason)
        raise


def _write(problem: Problem, output: Output, inputs: Inputs) -> None:
    from beanchain.chain import Trail

    trail = Trail(
        status="declined" if isinstance(problem, Declined) else "failed",
        question="",
        planner="none",
        today=inputs.day(),
        reason=problem.reason,
        hint=problem.hint,
    )
    output.deliver_trails([trail])
