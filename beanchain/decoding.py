"""Bytes to text, for files as editors, banks and spreadsheets save them."""

import codecs
from dataclasses import dataclass
from pathlib import Path

from beanchain.errors import Problem

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str


def read_bytes(path: Path, what: str, limit: int | None = None) -> bytes:
    """The file's bytes. `what` names it in an error: "ledger", "statement"."""
    try:
        with path.open("rb") as file:
            data = file.read(-1 if limit is None else limit + 1)
    except FileNotFoundError:
        raise Problem(f"There is no {what} at {path}.", "Check the path.") from None
    except IsADirectoryError:
        raise Problem(f"{path} is a folder, not a {what}.", "Name a file in it.") from None
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}.", "Check the file.") from error
    if limit is not None and len(data) > limit:
        raise Problem(f"{path} is over {limit // 2**20} MiB, the most for a {what}.", "Split it.")
    return data


def read_text(path: Path, what: str, limit: int | None = None) -> Decoded:
    return decode(read_bytes(path, what, limit), f"The {what} {path}")


def decode(data: bytes, name: str) -> Decoded:
    """Decode by the byte-order mark, else as UTF-16 or UTF-8 if it is that, else as cp1252."""
    for encoding in _candidates(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return Decoded(text, encoding)
    raise Problem(f"{name} is not a text file.", "Check the path, or save it as UTF-8 text.")


def _candidates(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    head = data[:4096]
    if head[1::2].count(0) > len(head) // 4:
        return ("utf-16-le",)
    if head[0::2].count(0) > len(head) // 4:
        return ("utf-16-be",)
    return ("utf-8", "cp1252")
