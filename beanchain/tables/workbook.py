"""The sheets of an XLSX, XLS or ODS file. Formulas and macros are never run."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import (
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from beanchain import limits
from beanchain.errors import Problem
from beanchain.tables.grid import too_many_cells
from beanchain.tables.sheet import Sheet, sheet_of
from beanchain.tables.xls_size import xls_area

_WORKBOOK_PARTS = ("xl/workbook.xml", "xl/workbook.bin", "content.xml")
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)([0-9]+)["']""")
_ODS_ELEMENT = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated\s*=\s*["']([0-9]{1,12})""")
# A cell that shows an error such as #REF!, or has a formula that no program has worked out yet.
_WITHOUT_VALUE = re.compile(rb' t="e"|value-type="error"|</f>(?:<v ?/>|<v></v>)?</c>')


def read_workbook(data: bytes, name: str) -> tuple[list[Sheet], list[str]]:
    """The visible sheets that have anything in them, and warnings."""
    if data.startswith(b"PK"):
        blank = sum(len(_WITHOUT_VALUE.findall(part)) for part in _checked_parts(data, name))
    else:
        blank = 0
        _check_xls(data, name)
    try:
        sheets = [sheet for sheet in _sheets(data, name) if sheet.rows]
    except PasswordError:
        raise _locked(name) from None
    except (Problem, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # a panic in its Rust is no Exception
        raise _damaged(name) from error
    if not sheets:
        raise Problem(f"{name} has no visible sheet with anything in it.", "Export it again.")
    warning = f"Cells with an error, or a formula without a result, are read as empty: {blank:,}."
    return sheets, [warning] if blank else []


def _sheets(data: bytes, name: str) -> Iterator[Sheet]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    cells = 0
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name)
            last_row, last_column = sheet.end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            if cells > limits.TABLE_CELLS:
                raise too_many_cells(name)
            yield sheet_of(name, about.name, sheet.to_python(skip_empty_area=False))


def _check_xls(data: bytes, name: str) -> None:
    try:
        area = xls_area(data)
    except ValueError as error:
        raise _damaged(name) from error
    if area > limits.TABLE_CELLS:
        raise too_many_cells(name)


def _checked_parts(data: bytes, name: str) -> Iterator[bytes]:
    """The XML in a zip archive, each part checked to be of a size that can be loaded."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = archive.infolist()
        if any(member.flag_bits & 1 for member in members):
            raise _locked(name)
        if not any(member.filename.lower().endswith(_WORKBOOK_PARTS) for member in members):
            reason = f"{name} is a zip archive, not a spreadsheet."
            raise Problem(reason, "Unpack it, and name a file from it.")
        if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
            reason = f"{name} unpacks to over {limits.UNPACKED_BYTES // 2**20} MiB."
            raise Problem(reason, "Split it, or remove the sheets that you don't need.")
        for member in members:
            # This reads no further than the stated size, and fails if the member goes on.
            with archive.open(member) as file:
                part = file.read(member.file_size + 1)
            if member.filename.lower().endswith(".xml"):
                _check_part(part, name)
                yield part
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise _damaged(name) from error


def _check_part(part: bytes, name: str) -> None:
    if b"<!ENTITY" in part:
        raise Problem(f"{name} defines XML entities, as no spreadsheet does.", "Export it again.")
    # A sheet is loaded as one block, so a single stray cell far away could exhaust the memory.
    if max(_xlsx_area(part), _ods_area(part)) > limits.TABLE_CELLS:
        raise too_many_cells(name)


def _xlsx_area(part: bytes) -> int:
    rows, columns = 0, {b""}
    for place in _PLACE.finditer(part):
        rows = max(rows, int(place[2][:12]))
        columns.add(place[1])
    return rows * max(map(_column_number, columns))


def _ods_area(part: bytes) -> int:
    """ODS repeats rows and cells by a count. Those that are empty to the end do not matter."""
    row = column = last_row = last_column = area = 0
    for element in _ODS_ELEMENT.finditer(part):
        repeated = _ODS_REPEATS.search(element[2])
        count = int(repeated[1]) if repeated else 1
        if element[1] == b"table":
            area += last_row * last_column
            row = last_row = last_column = 0
        elif element[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in element[2]:
                last_row, last_column = row, max(last_column, column)
    return area + last_row * last_column


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = number * 26 + letter - ord("A") + 1
    return number


def _locked(name: str) -> Problem:
    return Problem(f"{name} has a password.", "Open it, and save a copy without one.")


def _damaged(name: str) -> Problem:
    return Problem(f"{name} is damaged, or is no spreadsheet.", "Export it again, or as CSV.")
