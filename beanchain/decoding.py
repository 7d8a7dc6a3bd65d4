"""Bytes to text, for files as editors, banks and spreadsheets save them."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from beanchain.errors import Problem

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a spreadsheet or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "compressed",
}
_CONTROLS = bytes([*range(1, 8), *range(14, 26), *range(28, 32)])
_ACCENTED = re.compile(rb"[A-Za-z]?[\x80-\xff]+[A-Za-z]?")
# Western letters and signs; quotation marks only at the edge of a word.
_PLAUSIBLE = re.compile("[„“‘]?[A-Za-zäöüÄÖÜßéèêëÉÈàâáÁçÇîïíÍôóÓûùúÚñÑãõåøæ€£°§’–—…\xa0]*[“”‘]?")
# Chinese, Japanese, Korean, Cyrillic and Greek. On a tie, the earlier is taken.
_OTHER_SCRIPTS = ("gb18030", "cp932", "cp950", "euc_jp", "cp949", "cp1251", "cp1253")
_OTHER_LATIN = ("cp1250", "cp1254", "cp1257")
_ASCII = bytes(range(128))
# In the East Asian encodings, the second byte of a character may be ASCII.
_FOREIGN_WORD = re.compile(rb"(?:[\x80-\xff][\x40-\xff]){3,}|[\x80-\xff]{3,}")
_SAMPLE_BYTES = 16_384

# Counts the words that a reader knows in the start of a text.
Recogniser = Callable[[str], int]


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


def read_text(
    path: Path, what: str, limit: int | None = None, encoding: str | None = None
) -> Decoded:
    return decode(read_bytes(path, what, limit), f"The {what} {path}", encoding)


def decode(
    data: bytes,
    name: str,
    encoding: str | None = None,
    *,
    declared: str | None = None,
    recognise: Recogniser | None = None,
) -> Decoded:
    """Decode as told; else as Unicode; else as the file declares; else by the likeliest code page.

    Unicode comes before a declaration, which an editor leaves as it was when it saves a file.
    """
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Problem(f"{name} is {kind}, not a text file.", "Save or export it as text.")
    decoded = _as_told(data, name, encoding) if encoding else _as_found(data, declared, recognise)
    # Fixed-width exports pad with NULs; other control characters mean that it isn't text at all.
    text = decoded.text.replace("\0", "") if decoded else ""
    head = text[:8192].encode(errors="replace")
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if not decoded or controls * 50 > len(head) or len(text) * 2 < len(decoded.text):
        raise Problem(f"{name} is not a text file.", "Check the path, or save it as UTF-8 text.")
    return Decoded(text, decoded.encoding)


def _as_told(data: bytes, name: str, encoding: str) -> Decoded:
    try:
        text = data.decode(encoding)
        text.encode()  # some codecs let lone surrogates through
    except (LookupError, ValueError) as error:
        known = not isinstance(error, LookupError)
        reason = f"{name} is not in {encoding}." if known else f"No encoding is called {encoding}."
        raise Problem(reason, "Common ones are utf-8, utf-16, cp1252 and cp1250.") from error
    return Decoded(text, encoding)


def _as_found(data: bytes, declared: str | None, recognise: Recogniser | None) -> Decoded | None:
    encoding = _unicode_encoding(data)
    if (unicode := _attempt(data, encoding)) or not encoding.startswith("utf-8"):
        return unicode
    data = data.removeprefix(codecs.BOM_UTF8)
    return (
        (_attempt(data, declared) if declared else None)
        or (_by_known_words(data, recognise) if recognise else None)
        or _in_other_script(data)
        or _patched_utf8(data)
    )


def _attempt(data: bytes, encoding: str) -> Decoded | None:
    try:
        return Decoded(data.decode(encoding), encoding)
    except UnicodeDecodeError:
        return None


def _by_known_words(data: bytes, recognise: Recogniser) -> Decoded | None:
    """In the code page that shows more known words than a Western one does."""
    head = data[:_SAMPLE_BYTES]
    known = {
        encoding: recognise(head.decode(encoding, "replace"))
        for encoding in ("utf-8", _code_page(head), *_OTHER_SCRIPTS, *_OTHER_LATIN)
    }
    best = max(known, key=known.__getitem__)
    return _attempt(data, best) if best in _OTHER_SCRIPTS + _OTHER_LATIN else None


def _in_other_script(data: bytes) -> Decoded | None:
    """Western text has accents here and there. Other scripts have whole words outside ASCII."""
    unusual = (line for line in data.splitlines(keepends=True) if not line.isascii())
    lines = list(islice(unusual, 200))
    if sum(bool(_attempt(line, "utf-8")) for line in lines) * 2 > len(lines):
        return None
    sample = b"".join(lines)
    in_words = b"".join(_FOREIGN_WORD.findall(sample))
    if len(in_words.translate(None, _ASCII)) * 2 <= len(sample.translate(None, _ASCII)):
        return None
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=list(_OTHER_SCRIPTS))
    ranked = sorted(
        (match.chaos, -match.coherence, _OTHER_SCRIPTS.index(encoding))
        for match in matches
        for encoding in match.could_be_from_charset
    )
    return next(filter(None, (_attempt(data, _OTHER_SCRIPTS[at]) for *_, at in ranked)), None)


def _unicode_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 4, 4 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _patched_utf8(data: bytes) -> Decoded:
    """Text that is not valid UTF-8: a code page throughout, or a few such lines pasted in."""
    code_page = _code_page(data)
    lines = []
    mixed = False
    for line in data.splitlines(keepends=True):
        try:
            lines.append(line.decode())
            mixed = mixed or not line.isascii()
        except UnicodeDecodeError:
            lines.append(line.decode(code_page, errors="replace"))
    return Decoded("".join(lines), f"utf-8 and {code_page}" if mixed else code_page)


def _code_page(data: bytes) -> str:
    """Windows' Western page, unless that gives nonsense and an old Mac or DOS page does not."""
    samples = [found.group() for found in islice(_ACCENTED.finditer(data), 500)]

    def sense(encoding: str) -> float:
        texts = (sample.decode(encoding, "replace") for sample in samples)
        return sum(bool(_PLAUSIBLE.fullmatch(text)) for text in texts) / len(samples)

    if not samples or sense("cp1252") >= 0.5:
        return "cp1252"
    other = max("mac-roman", "cp850", key=sense)
    # One odd word proves little, but an odd sign beside every amount does.
    telling = len(set(samples)) > 1 or samples[0].decode(other) in ("€", "\xa0")
    return other if sense(other) > 0.9 and telling else "cp1252"
