"""An append-only file of results, from which a long run resumes."""

import hashlib
from pathlib import Path

import msgspec

from beanchain.errors import Misuse, Problem
from beanchain.evaluate.trying import Result

_OPENING = b'{"version":'


class _Entry(msgspec.Struct, frozen=True):
    version: int
    key: str
    result: Result


class Journal:
    """A crash is tried again, and so is a case whose line was cut short."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._done: dict[str, Result] = {}
        for line in journal_lines(path, _OPENING):
            try:
                entry = msgspec.json.decode(line, type=_Entry)
            except (msgspec.DecodeError, UnicodeError):
                continue
            if entry.result.outcome != "crashed":
                self._done[entry.key] = entry.result

    def find(self, key: str) -> Result | None:
        return self._done.get(key)

    def note(self, key: str, result: Result) -> None:
        if self._path is None:
            return
        try:
            with self._path.open("ab") as file:
                # The newline comes first, to end a line that was cut.
                file.write(b"\n" + msgspec.json.encode(_Entry(1, key, result)))
        except OSError as error:
            reason = f"Cannot write {self._path}: {error.strerror}."
            raise Problem(reason, "Name another file.") from None


def journal_lines(path: Path | None, opening: bytes) -> list[bytes]:
    """What a journal holds so far. A file whose first line has another opening is refused."""
    lines = path.read_bytes().strip().splitlines() if path and path.is_file() else []
    if lines and not lines[0].startswith(opening[: len(lines[0])]):
        raise Misuse(f"{path} is not a journal, so it will not be added to.", "Name a new file.")
    return lines


def key_of(*facts: object) -> str:
    """A result is reused only where all of these are the same."""
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:24]
