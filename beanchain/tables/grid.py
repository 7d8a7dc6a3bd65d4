"""Delimited text to rows of cells: finds the separator, and keeps each row's line number."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Protocol

from beanchain import limits
from beanchain.decoding import Decoded
from beanchain.errors import Problem

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
MOST_COLUMNS = 2_000

_SAMPLE_ROWS = 300
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_CODE_FENCE = re.compile(r"^```\w*[ \t]*(?=\r|$)", re.MULTILINE)
_STRAY_MARKS = re.compile("^\ufeff+|\x1a$", re.MULTILINE)  # from files joined end to end
PADDING = " \t\r\n\u2009\u202f\u3000\ufeff\u200b\u200e\u200f\u202a\u202c"


class Record(NamedTuple):
    """One row of the file. `line` is where it starts, counted from 1."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


class Grid(Protocol):
    """Rows of cells, from delimited text or from a sheet."""

    @property
    def name(self) -> str:
        """The file's."""

    @property
    def title(self) -> str:
        """The sheet's, where a file can hold several."""

    def records(self) -> Iterator[Record]:
        """Each row that has anything in it."""

    def describe(self) -> str:
        """What kind of file it is, to follow "It is"."""


@dataclass(frozen=True)
class Delimited:
    """A file's rows. They are parsed anew on each pass, so a large file is never held as cells."""

    name: str
    text: str
    separator: str
    encoding: str
    title: str = ""

    def records(self) -> Iterator[Record]:
        start = 1
        try:
            for lines, cells in _rows(self.text, self.separator):
                if len(lines) > 1:
                    self._require_closed_quotes(lines)
                if len(cells) > MOST_COLUMNS:
                    raise Problem(
                        f"Line {start} of {self.name} has over {MOST_COLUMNS:,} columns.",
                        "Check that it is a CSV file, or remove the columns that you don't need.",
                    )
                cells = [cell.strip(PADDING) for cell in cells]
                if '="' in lines[0]:
                    cells = list(map(_unwrapped, cells))
                if any(cells):
                    yield Record(start, cells)
                start += len(lines)
        except csv.Error as error:
            raise Problem(
                f"A quotation mark on line {start} of {self.name} is never closed, "
                f"or a cell there has over {csv.field_size_limit():,} characters.",
                'Close the quote. Inside a quoted cell, write a quotation mark twice ("").',
            ) from error

    def describe(self) -> str:
        separators = SEPARATORS.get(self.separator, repr(self.separator))
        return f"{self.encoding.removesuffix('-sig')} text, separated by {separators}"

    def _require_closed_quotes(self, lines: list[str]) -> None:
        """Read leniently, a stray quote would turn the rows after it into one cell, unnoticed."""
        blanks = " " if self.separator == "\t" else "[ \t]"
        padding = re.compile(f'"{blanks}+(?={re.escape(self.separator)}|[\r\n]|$)')
        tight = (padding.sub('"', line) for line in lines)
        rows = list(csv.reader(tight, delimiter=self.separator, skipinitialspace=True, strict=True))
        # Two stray quotes close each other. Each line between them then looks like a whole row.
        dated = re.compile(rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}{re.escape(self.separator)}")
        if all(
            dated.match(line) and line.count(self.separator) == len(rows[0]) - 1 for line in lines
        ):
            raise csv.Error


def read_delimited(decoded: Decoded, name: str, separator: str | None = None) -> Delimited:
    text = unicodedata.normalize("NFC", _STRAY_MARKS.sub("", decoded.text)).replace("\xa0", " ")
    if text.startswith("```"):
        text = _CODE_FENCE.sub("", text)
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], separator or hint.group(1)
    if not text or text.isspace():
        raise Problem(f"{name} is empty.", "Export it again.")
    if re.fullmatch(r'[\s,;|"]+', text):
        raise only_separators(name)
    separator = separator or max(SEPARATORS, key=lambda mark: _fit(text, mark))
    return Delimited(name, text, separator, decoded.encoding)


def only_separators(name: str) -> Problem:
    return Problem(f"{name} has nothing but separators.", "Export it again.")


def too_many_cells(name: str) -> Problem:
    return Problem(f"{name} has over {limits.TABLE_CELLS:,} cells.", "Remove rows or columns.")


def _rows(text: str, separator: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each row's lines, and its cells."""
    taken: list[str] = []
    if separator != "\t" and "\t" in text:  # a tab before a quotation mark would hide it
        text = re.sub(rf'(?<![^\r\n{re.escape(separator)}])[ \t]+(?=")', "", text)

    def lines() -> Iterator[str]:
        for found in _LINE.finditer(text):
            taken.append(found.group())
            yield taken[-1]

    for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
        yield taken[:], cells
        taken.clear()


def _fit(text: str, separator: str) -> tuple[float, bool]:
    """How well a separator fits: the rows that it cuts to one width, less those that it mangles.

    Decimal commas cut rows evenly too, but leave the true separator inside the cells.
    """
    rows: list[list[str]] = []
    with suppress(csv.Error):  # records() reports it, if this separator wins on the earlier rows
        rows.extend(cells for _, cells in islice(_rows(text, separator), _SAMPLE_ROWS))
    # Exports put tabs around a cell to stop a spreadsheet from reading it as a number.
    rows = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or (separator == "," and _is_one_column_of_numbers(rows)):
        return (0 if separator != "," else -1, separator == "\t")
    width = max(widths, key=lambda width: widths[width] * min(width, 4))
    even = [row for row in rows if len(row) == width]
    headed = width > 2 and not any(map(str.isdigit, "".join(even[0])))
    flawless = (headed or len(even) == len(rows)) and not _is_mangled(even[0], separator)
    mangled = 0 if flawless else sum(_is_mangled(row, separator) for row in even)
    if len(even) * 4 < len(rows) and len(rows[0]) == 1 and width == 2:
        return (-1, False)
    return ((len(even) - 0.75 * mangled) * min(width, 4), False)


def _is_one_column_of_numbers(rows: list[list[str]]) -> bool:
    numbers = all(re.fullmatch(r"\W?[\d.]+(,[\d.]+)*", ",".join(row)) for row in rows[1:])
    return len(rows[0]) == 1 and numbers


def _is_mangled(row: list[str], separator: str) -> bool:
    stronger = list(SEPARATORS)[: list(SEPARATORS).index(separator)]
    joined = "".join(row)
    if separator == "\t" and any(re.match(r"[,;|](?![0-9]+$)", cell) for cell in row[1:]):
        return True  # the tab is only padding before the true separator
    return any(mark in joined for mark in stronger) or any(
        f'"{mark}' in joined or f'{mark}"' in joined for mark in SEPARATORS if mark != separator
    )


def _unwrapped(cell: str) -> str:
    """Exports write ="0012" to stop a spreadsheet from dropping the zeros."""
    return cell[2:-1].strip() if re.fullmatch(r'="[^"]*"', cell) else cell
