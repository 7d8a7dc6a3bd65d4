"""A ledger and its includes through Beancount's parser.

Beancount's own walk of the includes opens the files itself, and loses lines to a byte-order
mark or to cp1252. This one hands it decoded text, and notes what was read.
"""

import glob
import os
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from beancount import loader
from beancount.core import data
from beancount.parser import parser

from beanchain.errors import Problem
from beanchain.ledger.inputs import Inputs
from beanchain.ledger.sources import Source, Undecryptable, read_source

Options = dict[str, Any]


@dataclass
class Parsed:
    entries: list[data.Directive] = field(default_factory=list)
    errors: list[Any] = field(default_factory=list)
    files: list[tuple[Source, Options]] = field(default_factory=list)

    def options(self) -> Options:
        """The main file's options, with what Beancount takes from the others. Call it once."""
        main, *others = (options for _, options in self.files)
        names = sorted(str(source.path) for source, _ in self.files)
        merged: Options = loader.aggregate_options_map({**main, "include": names}, others)
        return merged


def parse_ledger(
    main: Path, inputs: Inputs, extra: str = "", read: Callable[[Path], Source] | None = None
) -> Parsed:
    parsed, read = Parsed(), read or read_source
    source = read(main)
    if not (source.text.strip() or extra):
        raise Problem(f"The ledger {main} is empty.", "Name the ledger's main file.")
    waiting = deque(_parse_file(source, parsed, inputs, extra))
    seen = {main}
    while waiting:
        path, place = waiting.popleft()
        if path in seen:
            parsed.errors.append(loader.LoadError(place, f'Duplicate filename parsed: "{path}"'))
            continue
        seen.add(path)
        try:
            waiting.extend(_parse_file(read(path), parsed, inputs))
        except Undecryptable:
            raise
        except Problem as problem:
            inputs.note("file", str(path))
            parsed.errors.append(loader.LoadError(place, problem.reason))
    parsed.entries.sort(key=data.entry_sortkey)
    return parsed


def _parse_file(
    source: Source, parsed: Parsed, inputs: Inputs, extra: str = ""
) -> list[tuple[Path, data.Meta]]:
    """Add one file to `parsed`; return the files that it includes, and where it does so."""
    name = str(source.path)
    if source.path.is_file():
        inputs.note("ledger", name, source.digest)
    inputs.encrypted |= source.encrypted
    if source.encrypted or not source.path.is_file():
        inputs.cacheable = False
    text = f"{source.text}\n{extra}" if extra else source.text
    entries, errors, options = parse_text(text, name)
    parsed.entries += entries
    parsed.errors += errors
    parsed.files.append((source, options))

    included: list[tuple[Path, data.Meta]] = []
    for pattern in options["include"]:
        place = data.new_metadata(name, line_of(text, "include", pattern))
        matches = inputs.expand(str(Path(glob.escape(str(source.path.parent)), pattern)))
        included += [(Path(os.path.normpath(match)), place) for match in matches]
        if not matches:
            message = f'File glob "{pattern}" does not match any files'
            parsed.errors.append(loader.LoadError(place, message))
    return included


def parse_text(text: str, name: str) -> tuple[list[data.Directive], list[Any], Options]:
    entries, errors, options = parser.parse_string(text, name)
    # The parser takes even Ctrl-C for a mistake in the ledger: it drops a directive and goes on.
    for trouble in (KeyboardInterrupt, MemoryError):
        if any(str(error.message).startswith(trouble.__name__) for error in errors):
            raise trouble
    options["filename"] = name
    return entries, errors, options


def line_of(text: str, keyword: str, argument: str) -> int:
    """The line of an `include` or a `plugin`, which the parser does not keep; 0 if not found."""
    position = -1
    while (position := text.find(f'"{argument}"', position + 1)) >= 0:
        if text.startswith(keyword, text.rfind("\n", 0, position) + 1):
            return text.count("\n", 0, position) + 1
    return 0
