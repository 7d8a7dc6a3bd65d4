"""Writing a file whole or not at all, and never over an input."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from beanchain.errors import Misuse, Problem

if TYPE_CHECKING:
    from beanchain.workspace import Workspace

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
LEDGER_SUFFIXES = (".beancount", ".bean")


def refuse_inputs(path: Path, workspace: "Workspace", also: Iterable[Path] = ()) -> None:
    """Fail if the path is something that was read, under any name or link."""
    ledger = workspace.ledger
    read = [Path(each.target) for each in ledger.inputs if each.kind == "file"] if ledger else []
    inputs = [*(ledger.files if ledger else ()), *read, *workspace.tables.values(), *also]
    if path.exists():
        if any(each.exists() and path.samefile(each) for each in inputs):
            reason = f"{path} is one of the files being read, so it will not be written to."
            raise Misuse(reason, "Choose another name.")
        if path.suffix.lower() in LEDGER_SUFFIXES:
            reason = f"{path} is a ledger, and Beanchain never writes over one."
            raise Misuse(reason, "Choose another name.")


def write_whole(path: Path, text: str) -> None:
    data = text.encode("utf-8", "replace")
    try:
        # A device or a pipe cannot be replaced, and a read-only file must not be.
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        hint = "Name a file in a folder that exists and that you may write to."
        raise Problem(f"Cannot write {path}: {error.strerror}.", hint) from error


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".beanchain-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():  # a private report stays private
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
