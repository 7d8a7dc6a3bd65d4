"""Beancount's load, stage by stage: parse, book, run the plugins, validate.

Beancount's pickle cache is never read, written or deleted.
"""

import contextlib
import gc
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from beancount.core import data
from beancount.ops import validation
from beancount.parser import booking

from beanchain.errors import Problem
from beanchain.ledger.inputs import Inputs
from beanchain.ledger.parsing import Options, Parsed, line_of, parse_ledger
from beanchain.ledger.plugins import failed_plugin, run_plugins
from beanchain.ledger.sources import shown_name

Booker = Callable[[list[data.Directive], Options], tuple[list[data.Directive], list[Any]]]


class Loaded(NamedTuple):
    entries: list[data.Directive]
    errors: list[Any]
    options: Options


def load_entries(path: Path, extra: str = "") -> Loaded:
    """Load a ledger as Beancount does. `extra` is read as if appended to the main file."""
    main, inputs = Path(os.path.normpath(path.absolute())), Inputs()
    with loading(main):
        return finish(parse_ledger(main, inputs, extra), inputs)


def finish(parsed: Parsed, inputs: Inputs, book: Booker = booking.book) -> Loaded:
    """The stages after parsing. They use `parsed` up."""
    options = parsed.options()
    entries, errors = book(parsed.entries, options)
    parsed.entries.clear()
    entries, errors = run_plugins(entries, parsed.errors + errors, options, inputs)
    main = parsed.files[0][0]
    for error in errors:
        if plugin := failed_plugin(error):
            error.source.update(
                filename=str(main.path), lineno=line_of(main.text, "plugin", plugin)
            )
    errors += validation.validate(entries, options)  # type: ignore[no-untyped-call]
    return Loaded(entries, errors, options)


@contextlib.contextmanager
def loading(main: Path) -> Iterator[None]:
    """Around a load: no garbage collection (a fifth of its time), and no traceback."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    except Problem:
        raise
    except Exception as error:  # a plugin's import can raise anything, and so can booking
        if str(error) == "Query interrupted":  # how DuckDB passes on Ctrl-C
            raise KeyboardInterrupt from error
        said = " ".join(f"{type(error).__name__}: {error}".split())
        raise Problem(f"Cannot load {main} ({said}).", "Run bean-check on it.") from error
    finally:
        if collecting:
            gc.enable()


def describe_error(error: Any, main: Path) -> str:
    """One line, `file:line: message`. Of a plugin's traceback, only its last line is kept."""
    source = getattr(error, "source", None) or {}
    filename = str(source.get("filename") or "<load>")
    name = shown_name(str(main) if filename == "<load>" else filename, main)
    message = str(getattr(error, "message", error))
    lead, traceback, rest = message.partition("Traceback (most recent call last):")
    if traceback:
        message = lead + rest.strip().rpartition("\n")[2]
    line = f"{name}:{source.get('lineno') or 0}: {' '.join(message.split())}"
    return line.encode(errors="replace").decode()
