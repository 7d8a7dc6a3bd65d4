"""Finds the tables in a file by its content. Banks give text and HTML the name .xls too."""

import re

from beanchain.decoding import Decoded
from beanchain.tables.grid import Grid, read_delimited

# The tables, of which there is at least one, and warnings about the file as a whole.
Opened = tuple[list[Grid], list[str]]

_MARKUP = re.compile(r"\s*<(!doctype|!--|\?xml|html|head|meta|body|div|style|table)", re.IGNORECASE)


def is_workbook(data: bytes) -> bool:
    """XLSX and ODS are zip archives, and XLS is a compound document."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_grids(data: bytes, name: str) -> Opened:
    from beanchain.tables.workbook import read_workbook

    sheets, warnings = read_workbook(data, name)
    return [*sheets], warnings


def text_grids(decoded: Decoded, name: str, separator: str | None = None) -> Opened:
    if _MARKUP.match(decoded.text):
        from beanchain.tables.markup import read_markup

        return [*read_markup(decoded.text, name)], []
    return [read_delimited(decoded, name, separator)], []
