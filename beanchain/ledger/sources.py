"""One ledger file to the text that Beancount's parser is given."""

from dataclasses import dataclass
from pathlib import Path

from beanchain.decoding import decode, read_bytes
from beanchain.errors import Problem
from beanchain.ledger.inputs import digest

_HEAD_BYTES = 1024


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    digest: str
    encrypted: bool


class Undecryptable(Problem):
    """Unlike other unreadable includes, this stops the load: the file is fine, the key is away."""


def read_source(path: Path) -> Source:
    """The digest is of the very bytes that are parsed, whatever happens to the file meanwhile."""
    data = read_bytes(path, "ledger")
    encrypted = _is_encrypted(path, data)
    text = decode(_decrypt(data, path) if encrypted else data, f"The ledger {path}").text
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    # Files joined with `cat` keep their byte-order marks, and each would cost a directive.
    return Source(path, text.replace("\n\ufeff", "\n"), digest(data), encrypted)


def is_clear_text(path: Path) -> bool:
    """Whether the file is there, and not encrypted."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return not _is_encrypted(path, file.read(_HEAD_BYTES))
    except (OSError, ValueError):
        return False


def _is_encrypted(path: Path, data: bytes) -> bool:
    armoured = path.suffix == ".asc" and b"--BEGIN PGP MESSAGE--" in data[:_HEAD_BYTES]
    return armoured or path.suffix == ".gpg"


def shown_name(filename: str, main: Path) -> str:
    """A file's name in rows and messages: relative to the main file's folder, if under it."""
    path = Path(filename)
    if path.is_relative_to(main.parent):
        filename = path.relative_to(main.parent).as_posix()
    return filename.encode(errors="replace").decode()


def _decrypt(data: bytes, path: Path) -> bytes:
    import subprocess

    command = ["gpg", "--batch", "--decrypt"]
    try:
        done = subprocess.run(command, input=data, capture_output=True, check=False)
    except OSError as error:
        raise Undecryptable(f"{path} is encrypted, and gpg is missing.", "Install it.") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Undecryptable(
            f"Cannot decrypt {path} ({said}).", "Check that `gpg --decrypt` can open it."
        )
    return done.stdout
