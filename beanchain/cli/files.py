"""Writing a file whole or not at all. `protecting.py` says which files may be written."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from beanchain.errors import Problem

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
LEDGER_SUFFIXES = (".beancount", ".bean")
_STREAMS = ("/dev/stdout", "/dev/stderr")


def write_whole(path: Path, pieces: Iterable[str]) -> None:
    data = (piece.encode("utf-8", "replace") for piece in pieces)
    try:
        # A device or a pipe cannot be replaced, and a read-only file must not be.
        # Nor must a log that /dev/stderr has been sent to.
        is_a_stream = path.absolute().is_relative_to("/dev/fd") or str(path) in _STREAMS
        if is_a_stream or (path.exists() and not (path.is_file() and os.access(path, os.W_OK))):
            with path.open("ab") as file:
                file.writelines(data)
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        hint = "Name a file in a folder that exists and that you may write to."
        raise Problem(f"Cannot write {path}: {error.strerror}.", hint) from error


def _replace(path: Path, data: Iterable[bytes]) -> None:
    draft = path.with_name(f".beanchain-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():  # a private report stays private
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            file.writelines(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
