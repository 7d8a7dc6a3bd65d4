"""Opens a statement, and hands it to the reader for its format, which its content shows."""

import codecs
import re
from importlib import import_module
from pathlib import Path

from beanchain import limits
from beanchain.decoding import decode, read_bytes
from beanchain.errors import Problem
from beanchain.tables.opening import is_workbook, text_grids, workbook_grids
from beanchain.tables.statement.model import LedgerAccount, Statement, StatementOptions
from beanchain.tables.statement.source import Source
from beanchain.tables.statement.tabular import known_headings, read_tabular

# A statement is held in memory whole, unlike a table.
_MOST_BYTES = limits.TABLE_FILE_BYTES // 4
_HEAD = 8_192
_XML_PROLOGUE = r"(?:\s|<!--(?s:.*?)-->|<\?xml[^>]*>)*+"
_DIRECTIVE = r'[0-9]{4}[-/][0-9]{2}[-/][0-9]{2} +(?:(?:[*!]|txn) +"|[a-z]+ +[^\s:,;]+:)'
# Each format's module, which has a function `read`, and how a file of that format starts. Only
# the start counts, so that no text in a cell can pass a table off as something else.
_FORMATS = {
    "ofx": rf"(?:HTTP/.*\n|[\w-]+:.*\n|\s)*+{_XML_PROLOGUE}<\??OFX[\s>]|\s*OFXHEADER ?:",
    "camt": r"\s*<(?s:.*)\bBkToCstmr(?:Stmt|AcctRpt|DbtCdtNtfctn)[\s>]",
    "qif": r"\s*!(?:Type ?:|Account\s|Option:|Clear:)",
    "mt940": r'(?:[^\n,;"]*\n)*?(?:.*\{4:\s*)?[\x01 ]*:(?:20|25|60[FM]?|61):',
    "importer_output": rf'(?:(?:[;*].*| ?)\n)*?(?:; )?(?:{_DIRECTIVE}|(?:option|plugin|include) ")',
}
_LEDGER_SUFFIXES = (".beancount", ".bean")
_DECLARATION = re.compile(
    rb"""(?:CHARSET\s?[:=]|<\?xml[^>]{0,80}encoding\s?=)\s?["']?([\w-]+)""", re.IGNORECASE
)
# Banks declare these whatever they send, so the bytes are the better guide.
_DEFAULT_ENCODINGS = ("cp1252", "iso8859-1", "ascii")
# Banks name the old standard and use the characters that Windows added to it.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "big5": "cp950"}


def read_statement(
    path: Path, options: StatementOptions | None = None, account: LedgerAccount | None = None
) -> Statement:
    """Read a statement whose signs the file or the options must settle."""
    return read_draft(path, options, account).without_doubt().without_neutral_lines()


def read_draft(
    path: Path, options: StatementOptions | None = None, account: LedgerAccount | None = None
) -> Statement:
    """Read a statement that may come with a `doubt` about its signs, for the ledger to settle."""
    source = Source(path.name, options or StatementOptions(), account or LedgerAccount())
    data = read_bytes(path, "statement", _MOST_BYTES)
    if data.startswith(b"%PDF-"):
        hint = "Export it in another format, or reconcile what your importer makes of it."
        raise Problem(f"{path.name} is a PDF.", hint)
    if is_workbook(data):
        return read_tabular(*workbook_grids(data, path.name), source)
    decoded = decode(
        data,
        f"The statement {path}",
        source.options.encoding,
        declared=_declared_encoding(data),
        recognise=known_headings,
    )
    if module := _format_of(path, decoded.text):
        reader = import_module(f"beanchain.tables.statement.{module}")
        statement: Statement = reader.read(_with_plain_line_ends(decoded.text), source)
        return statement
    return read_tabular(*text_grids(decoded, path.name, source.options.separator), source)


def _format_of(path: Path, text: str) -> str | None:
    head = re.sub(r"[ \t]+", " ", _with_plain_line_ends(text[:_HEAD]))
    for module, pattern in _FORMATS.items():
        if re.match(pattern, head, re.IGNORECASE):
            return module
    return "importer_output" if path.suffix.lower() in _LEDGER_SUFFIXES else None


def _with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r\r?\n|\r", "\n", text).replace("\ufeff", "").removesuffix("\x1a")


def _declared_encoding(data: bytes) -> str | None:
    found = _DECLARATION.search(data[:1024])
    written = found[1].decode() if found else ""
    if re.fullmatch(r"[0-9]+(-[0-9]+)?", written):  # as OFX writes 1251 and 8859-2
        written = f"iso-{written}" if "-" in written else f"cp{written}"
    try:
        encoding = codecs.lookup(written).name
        extends_ascii = b"<\\u+A-~{>".decode(encoding) == "<\\u+A-~{>"
    except (LookupError, ValueError):
        return None
    if encoding in _DEFAULT_ENCODINGS or not extends_ascii:
        return None
    return _SUPERSETS.get(encoding, encoding)
