"""Running a ledger's plugins, and Beancount's own steps around them."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from beancount import loader
from beancount.core import data

from beanchain.errors import Problem
from beanchain.ledger.inputs import Inputs
from beanchain.ledger.parsing import Options
from beanchain.ledger.watching import watched

_FAILURE = re.compile(r'Error (?:importing|applying plugin) "(.*?)"')
# These read nothing but the entries, and change only with Beancount's version.
_OWN = re.compile(
    r"beancount\.(ops\.(balance|documents|pad)|plugins\.(auto|auto_accounts|check_average_cost"
    r"|check_closing|check_commodity|check_drained|close_tree|coherent_cost|commodity_attr"
    r"|currency_accounts|implicit_prices|leafonly|noduplicates|nounused|onecommodity|pedantic"
    r"|sellgains|unique_prices))"
)


def run_plugins(
    entries: list[data.Directive], errors: list[Any], options: Options, inputs: Inputs
) -> tuple[list[data.Directive], list[Any]]:
    """Beancount's own steps (documents, pads, balance checks) and the ledger's plugins."""
    note_documents(entries, options, inputs)
    foreign = {name for name, _ in options["plugin"] if not _OWN.fullmatch(name)}
    try:
        with contextlib.ExitStack() as stack:
            if foreign:
                stack.enter_context(_printing_to_stderr())
                stack.enter_context(watched(foreign, options["pythonpath"], inputs))
            entries, errors = loader.run_transformations(entries, errors, options, None)
    except SystemExit as stop:
        raise Problem(
            f"A plugin of the ledger stopped the load ({stop.code}).", "Run bean-check on it."
        ) from stop
    if any(failed_plugin(error) for error in errors):
        inputs.cacheable = False  # what would mend it, such as an install, cannot be watched
    return entries, errors


def run_step(
    plugin: str, entries: list[data.Directive], options: Options
) -> tuple[list[data.Directive], list[Any]]:
    """One of Beancount's own plugins, alone."""
    alone = {**options, "plugin_processing_mode": "raw", "plugin": [(plugin, None)]}
    return loader.run_transformations(entries, [], alone, None)


def note_documents(entries: list[data.Directive], options: Options, inputs: Inputs) -> None:
    for folder in options["documents"]:
        root = os.path.normpath(Path(options["filename"]).parent / folder)
        inputs.note("exists", root)
        inputs.note("tree", root)
    for entry in entries:
        if isinstance(entry, data.Document):
            inputs.note("exists", entry.filename)


def failed_plugin(error: object) -> str | None:
    """The plugin that an error says could not be imported or run."""
    found = _FAILURE.match(error.message) if isinstance(error, loader.LoadError) else None
    return found[1] if found else None


@contextlib.contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """Stdout is for the answer. The descriptor is moved too, for the programs a plugin runs."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        with contextlib.suppress(OSError):  # either may be closed
            stdout = os.dup(1)
            stack.callback(os.close, stdout)
            stack.callback(os.dup2, stdout, 1)
            os.dup2(2, 1)
        yield
