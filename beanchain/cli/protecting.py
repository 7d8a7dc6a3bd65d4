"""The one check before a file is written: it must not be books, settings or an input."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from os.path import realpath
from pathlib import Path
from typing import TYPE_CHECKING, Self

from beanchain.cli.files import LEDGER_SUFFIXES, TABLE_SUFFIXES
from beanchain.errors import Misuse, Problem

if TYPE_CHECKING:
    from beanchain.ledger import Ledger
    from beanchain.settings import Settings
    from beanchain.workspace import Workspace

_ENCRYPTED_SUFFIXES = (".gpg", ".asc")
_MOST_LINKS = 40  # as many as Linux follows
_SAMPLE_BYTES = 65_536
_DIRECTIVE = re.compile(
    r'(option|include|plugin)\s+"|push(tag|meta)\s|\d{4}[-/]\d\d?[-/]\d\d?\s+'
    r"([*!&#?%A-Z]|txn|open|close|commodity|balance|pad|price|note|document|event|query|custom)"
    r'(\s|"|$)'
)


@dataclass(frozen=True)
class Protected:
    """What a command reads. The settings and any other books are protected without being named."""

    files: tuple[Path, ...] = ()
    includes: tuple[str, ...] = ()  # patterns: a new file that fits one would join the ledger

    @classmethod
    def of_workspace(cls, workspace: "Workspace") -> Self:
        tables = cls(tuple(workspace.tables.values()))
        return tables._with_loaded(workspace.ledger) if workspace.ledger else tables

    def with_files(self, files: Iterable[Path]) -> Self:
        return type(self)((*self.files, *files), self.includes)

    def with_ledger(self, path: Path, settings: "Settings") -> Self:
        """For a ledger that is not open. Only a load tells what its includes and plugins read."""
        from beanchain.ledger import open_ledger

        named = self.with_files([path])
        if path.suffix.lower() in TABLE_SUFFIXES:
            return named
        try:
            ledger = open_ledger(path, settings)
        except Problem:  # its includes are then known by their names or their text
            return named
        ledger.database.close()
        return named._with_loaded(ledger)

    def _with_loaded(self, ledger: "Ledger") -> Self:
        files = (Path(each.target) for each in ledger.inputs if each.kind in ("ledger", "file"))
        includes = (each.target for each in ledger.inputs if each.kind == "glob")
        return type(self)((*self.files, *files), (*self.includes, *includes))

    def refuse(self, path: Path, for_entries: bool = False) -> None:
        """Fail if the path is protected, under any name or link.

        `for_entries` is for proposed entries, whose file from the last run reads like a ledger.
        """
        from beanchain.settings import settings_path

        if any(is_same_file(path, each) for each in self.files):
            reason = f"{path} is one of the files being read, so it will not be written to."
        elif (settings := settings_path()) and is_same_file(path, settings):
            reason = f"{path} is the settings file, so it will not be written to."
        elif _is_named_as_a_ledger(path) or (not for_entries and _reads_as_a_ledger(path)):
            reason = f"{path} is a ledger, and Beanchain never writes over one."
        elif any(_would_be_included(path, pattern) for pattern in self.includes):
            reason = f"The ledger would include {path}, and Beanchain never writes to a ledger."
        elif Path(realpath(path)).is_symlink():
            reason = f"{path} is a link that leads back to itself."
        else:
            return
        raise Misuse(reason, "Choose another name.")


def is_same_file(one: Path, other: Path) -> bool:
    """Through symbolic and hard links, and also if it is yet to be made."""
    with suppress(OSError):
        return one.samefile(other)
    return realpath(one) == realpath(other)


def _is_named_as_a_ledger(path: Path) -> bool:
    suffixes = (*LEDGER_SUFFIXES, *_ENCRYPTED_SUFFIXES)
    return path.exists() and any(name.suffix.lower() in suffixes for name in _linked_names(path))


def _linked_names(path: Path) -> Iterator[Path]:
    """The path, and each one that symbolic links lead through."""
    for _ in range(_MOST_LINKS):
        yield path
        if not path.is_symlink():
            return
        path = path.parent / path.readlink()


def _reads_as_a_ledger(path: Path) -> bool:
    """Whether a directive comes first, comments and headings aside. A report has a title."""
    if not path.is_file():  # reading a pipe would wait
        return False
    try:
        with path.open("rb") as file:
            sample = file.read(_SAMPLE_BYTES)
    except OSError:
        return False
    # Directives start in ASCII. Dropping all else reads them from UTF-16 too.
    lines = sample.replace(b"\0", b"").decode("ascii", "ignore").splitlines()
    first = next((line for line in lines if line.strip() and line.lstrip()[0] not in ";*#:"), "")
    return _DIRECTIVE.match(first) is not None


def _would_be_included(path: Path, pattern: str) -> bool:
    places = (Path(realpath(path)), Path(realpath(path.parent), path.name), path.absolute())
    patterns = (Path(pattern), Path(realpath(pattern)))
    return any(_fits(place.parts, each.parts) for place in places for each in patterns)


def _fits(names: Sequence[str], patterns: Sequence[str]) -> bool:
    """As `glob` would find it: `**` is any number of folders, and wildcards skip hidden names."""
    if not names or not patterns:
        return not names and not patterns
    name, pattern = names[0], patterns[0]
    hidden = name.startswith(".") and not pattern.startswith(".")
    if pattern == "**":
        rest = patterns[1:] or ["*"]
        return _fits(names, rest) or (not hidden and _fits(names[1:], patterns))
    return not hidden and fnmatch(name, pattern) and _fits(names[1:], patterns[1:])
