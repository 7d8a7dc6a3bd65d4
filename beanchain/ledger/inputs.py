"""Everything that a load looked at, noted so that one can tell later whether it still holds.

Contents are compared, never sizes or time stamps: editors and `rsync` can keep both.
"""

import glob
import hashlib
import os
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from typing import Literal

import msgspec

Kind = Literal["ledger", "file", "glob", "folder", "tree", "exists", "variable", "day"]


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


_PROBES: dict[Kind, Callable[[str], str]] = {
    "ledger": _contents,
    "file": _contents,
    "glob": lambda pattern: _digest_names(_matches(pattern)),
    "folder": _folder,
    "tree": _tree,
    "exists": lambda target: str(os.access(target, os.F_OK)),
    "variable": lambda name: _digest_names([os.environ.get(name, "")]),
    "day": lambda _: date.today().isoformat(),
}
