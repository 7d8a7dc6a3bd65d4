"""Everything that a load looked at, noted so that one can tell later whether it still holds.

Contents are compared, never sizes or time stamps: editors and `rsync` can keep both.
"""

import glob
import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from typing import Literal

import msgspec

Kind = Literal["ledger", "file", "glob", "folder", "tree", "exists", "modules", "python", "day"]
_OF_PACKAGES = (".py", ".pyc", ".so", ".pyd", ".pth", ".dist-info", ".egg-info")


class Input(msgspec.Struct, frozen=True, array_like=True):
    kind: Kind
    target: str
    seen: str

    def holds(self) -> bool:
        return _PROBES[self.kind](self.target) == self.seen


class Inputs:
    """The notes of one load. The first sight of a thing is the one that counts."""

    def __init__(self) -> None:
        self._noted: dict[tuple[Kind, str], Input] = {}
        self.cacheable = True
        self.encrypted = False  # whether one of the ledger's files is

    def note(self, kind: Kind, target: str, seen: str | None = None) -> None:
        if (kind, target) not in self._noted:
            seen = _PROBES[kind](target) if seen is None else seen
            self._noted[kind, target] = Input(kind, target, seen)

    def expand(self, pattern: str) -> list[str]:
        """The files that an include names, in the order that Beancount reads them."""
        matches = _matches(pattern)
        self.note("glob", pattern, _digest_names(matches))
        return matches

    def noted(self) -> tuple[Input, ...]:
        return tuple(self._noted.values())


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(inputs: Iterable[Input]) -> str:
    """Of the ledger files' contents alone, so a copy in another folder has the same."""
    return _digest_names(sorted(each.seen for each in inputs if each.kind == "ledger"))


def _digest_names(names: Iterable[str]) -> str:
    return digest(os.fsencode("\0".join(names)))


def _matches(pattern: str) -> list[str]:
    return glob.glob(pattern, recursive=True)  # noqa: PTH207 (Path.glob also takes hidden files)


def _contents(target: str) -> str:
    try:
        if not Path(target).is_file():  # opening a pipe would wait for a writer
            return "no file"
        with Path(target).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _folder(target: str) -> str:
    try:
        return _digest_names(sorted(path.name for path in Path(target).iterdir()))
    except OSError:
        return "unreadable"


def _tree(target: str) -> str:
    walk = os.walk(target, followlinks=True)
    return _digest_names(sorted(f"{root}/{name}" for root, _, names in walk for name in names))


def _modules(target: str) -> str:
    """What can be imported from a folder. The name of a `.dist-info` has a package's version."""
    names = []
    try:
        for each in list(os.scandir(target or ".")):
            if each.name.startswith("__editable__"):  # it says where a package is taken from
                names.append(f"{each.name} {_contents(each.path)}")
            elif each.name.endswith(_OF_PACKAGES) or (each.name.isidentifier() and each.is_dir()):
                names.append(each.name)
    except OSError:
        return "unreadable"
    return _digest_names(sorted(set(names) - {"__pycache__"}))


def _python(_: str) -> str:
    """The interpreter that is running, and all that it could import."""
    return _digest_names([sys.version, *(f"{folder} {_modules(folder)}" for folder in sys.path)])


_PROBES: dict[Kind, Callable[[str], str]] = {
    "ledger": _contents,
    "file": _contents,
    "glob": lambda pattern: _digest_names(_matches(pattern)),
    "folder": _folder,
    "tree": _tree,
    "exists": lambda target: str(os.access(target, os.F_OK)),
    "modules": _modules,
    "python": _python,
    "day": lambda _: date.today().isoformat(),
}
