"""The tables in HTML or in Excel's older XML, which many banks export under the name .xls."""

from contextlib import suppress
from html.parser import HTMLParser

from beanchain import limits
from beanchain.errors import Problem
from beanchain.tables.grid import MOST_COLUMNS, too_many_cells
from beanchain.tables.sheet import Sheet, Value, sheet_of

_ROWS = ("tr", "row")
_CELLS = ("td", "th", "cell")
_NOT_SHOWN = ("script", "style", "comment")


def read_markup(text: str, name: str) -> list[Sheet]:
    parser = _Tables(name)
    with suppress(AssertionError):  # how the parser gives up on a malformed declaration
        parser.feed(text)
        parser.close()
        sheets = [sheet_of(name, title, rows) for title, rows in parser.sheets]
        if filled := [sheet for sheet in sheets if sheet.rows]:
            return filled
    raise Problem(f"{name} is HTML or XML with no table in it.", "Export it as CSV.")


class _Tables(HTMLParser):
    """A page's tables count as one sheet, since its first ones only hold titles and balances."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.sheets: list[tuple[str, list[list[Value]]]] = [("the page", [])]
        self._name = name
        self._cell: list[str] | None = None
        self._span, self._count = 1, 0
        self._numeric = self._hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.rpartition(":")[2]
        given = {key.rpartition(":")[2]: value or "" for key, value in attrs}
        rows = self.sheets[-1][1]
        if tag == "worksheet":
            self.sheets.append((given.get("name", ""), []))
        elif tag in _ROWS:
            self._end_cell()
            rows.append([])
        elif tag in _CELLS and rows:
            self._end_cell()
            self._add([""] * (_count(given.get("index")) - 1 - len(rows[-1])))
            self._span = _count(given.get("colspan")) or _count(given.get("mergeacross")) + 1
            self._cell, self._numeric = [], False
        elif tag == "data":
            self._numeric = given.get("type") == "Number"
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")
        self._hidden = self._hidden or tag in _NOT_SHOWN

    def handle_endtag(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag in (*_CELLS, *_ROWS, "table"):
            self._end_cell()
        self._hidden = self._hidden and tag not in _NOT_SHOWN

    def handle_data(self, data: str) -> None:
        if self._cell is not None and not self._hidden:
            self._cell.append(data)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def _end_cell(self) -> None:
        if self._cell is None:
            return
        text = " ".join("".join(self._cell).split())
        value: Value = text
        with suppress(ValueError):
            value = float(text) if self._numeric else text
        self._cell = None
        self._add([value, *[""] * (self._span - 1)])

    def _add(self, values: list[Value]) -> None:
        self._count += len(values)
        if self._count > limits.TABLE_CELLS:
            raise too_many_cells(self._name)
        if rows := self.sheets[-1][1]:
            rows[-1] += values


def _count(text: str | None) -> int:
    return min(int(text[:6]), MOST_COLUMNS) if text and text.isdecimal() else 0
