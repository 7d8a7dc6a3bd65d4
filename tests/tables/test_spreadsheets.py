from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from beanchain import limits
from beanchain.errors import Problem
from beanchain.settings import Settings
from beanchain.store import Database
from beanchain.tables import load_table
from tests.tables.workbooks import ods, xlsx, zipped

HEAD = ["Date", "Description", "Amount"]
ROWS = [
    HEAD,
    [date(2025, 3, 2), "Tea", -0.1 - 0.2],
    [date(2025, 3, 4), "Wages", 1234.56 - 1234.5],
    [date(2025, 3, 5), "Bun", -1.25],
]
HTML = """<html><style>td {color: red}</style><table><tr><td colspan=3>My bank</table><table>
<tr><th>Date<th>Description<th>Amount
<tr><td>2025-03-02</td><td>Tea</td><td>-0.30</td></tr>
<tr><td>2025-03-04<td><b>Wages</b><td>&nbsp;0.06<tr><td>2025-03-05<td>Bun<td>-1.25</table>"""
OLD_XML = """<?xml version="1.0"?><Workbook><Worksheet ss:Name="March"><Table>
<Row><Cell><Data>Date</Data></Cell><Cell><Data>Description</Data></Cell>
<Cell ss:Index="4"><Data>Amount</Data></Cell></Row>{}</Table></Worksheet></Workbook>""".format(
    "".join(
        f'<Row><Cell><Data ss:Type="DateTime">{day}T00:00:00.000</Data></Cell><Cell><Data>{text}'
        f'</Data></Cell><Cell/><Cell><Data ss:Type="Number">{amount}</Data></Cell></Row>'
        for day, text, amount in ROWS[1:]
    )
)
FILES = {
    "xlsx": xlsx({"March": ROWS}),
    "ods": ods({"March": ROWS}),
    "xls": Path(__file__).with_name("march.xls").read_bytes(),
    "html": HTML.encode(),
    "xml": OLD_XML.encode(),
}
MEANT = [
    (date(2025, 3, 2), "Tea", Decimal("-0.30")),
    (date(2025, 3, 4), "Wages", Decimal("0.06")),
    (date(2025, 3, 5), "Bun", Decimal("-1.25")),
]


@pytest.fixture
def load(tmp_path):
    def load_file(data):
        (path := tmp_path / "book.xls").write_bytes(data)
        database = Database.open(None, Settings())
        return load_table(database, "data", path), database.query("FROM data")

    return load_file


@pytest.mark.parametrize("kind", FILES)
def test_a_statement_has_the_decimals_that_were_meant(read, kind):
    lines = read(FILES[kind], "book.xls").lines
    assert [(line.date, line.description, line.amount) for line in lines] == MEANT


@pytest.mark.parametrize("kind", FILES)
def test_a_plain_table_has_them_too(load, kind):
    assert [(row[1], *row[-2:]) for row in load(FILES[kind])[1]] == MEANT


def test_a_number_is_never_ambiguous_and_can_stand_beside_text_with_a_comma(read):
    assert read(xlsx({"S": [HEAD, ["2025-03-02", "Tea", -1.255]]})).movements == Decimal("-1.255")
    rows = [HEAD, ["2025-03-02", "Tea", -1.255], ["2025-03-03", "Sofa", "-1.250,50"]]
    assert read(xlsx({"S": rows})).movements == Decimal("-1251.755")


def test_a_line_is_the_sheets_row(read):
    assert [line.line for line in read(xlsx({"S": [[], [], *ROWS]})).lines] == [4, 5, 6]


def test_the_sheet_with_transactions_is_found_and_one_of_two_must_be_chosen(read):
    statement = read(xlsx({"About": [["My bank"], ["Thank you"]], "March": ROWS}))
    assert len(statement.lines) == 3
    assert 'Sheets that are not read: "About".' in statement.notes
    both = xlsx({"March": ROWS, "April": ROWS[:2]})
    with pytest.raises(Problem, match=r'"March", "April".*--sheet'):
        read(both)
    assert len(read(both, sheet="april").lines) == 1


def test_a_plain_table_warns_of_other_sheets_and_of_cells_without_a_value(load):
    broken = '<row r="1"><c r="A1" t="e"><v>#REF!</v></c><c r="B1"><v>2</v></c></row>'
    warnings = " ".join(
        load(xlsx({"Cover": [["Our books"]], "March": ROWS, "April": broken}))[0].warnings
    )
    assert 'Only "March" is read, not "Cover", "April"' in warnings
    assert "are read as empty: 1." in warnings


FAR_ROW = (
    '<table:table-row table:number-rows-repeated="900000"><table:table-cell office:value="1" '
    'office:value-type="float" table:number-columns-repeated="900"/></table:table-row>'
)
REFUSED = {
    "zip archive, not a spreadsheet": zipped({"a.txt": "a"}),
    "damaged": FILES["xlsx"][:300],
    "damaged, or is no": FILES["xls"][:600],
    "no visible sheet": xlsx({"S": []}),
    "entities": zipped({"xl/workbook.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}),
    "over 20,000,000 cells": xlsx({"S": '<row r="900000"><c r="XFD900000"><v>1</v></c></row>'}),
    "has over 20,000,000": ods({"S": FAR_ROW}),
    "no table in it": b"<html><p>Please log in</p></html>",
}


@pytest.mark.parametrize("reason", REFUSED)
def test_what_cannot_be_loaded_is_refused_with_the_cause(read, reason):
    with pytest.raises(Problem, match=reason):
        read(REFUSED[reason])


def test_an_archive_is_not_unpacked_beyond_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    with pytest.raises(Problem, match="unpacks to over 1 MiB"):
        read(zipped({"xl/workbook.xml": " " * 2**21}))


def test_a_binary_fraction_that_was_saved_as_text_has_its_cents(load):
    rows = [["item", "price"], ["Tea", "78.59999999999999"], ["Bun", "0.30000000000000004"]]
    assert [row[-1] for row in load(xlsx({"S": rows}))[1]] == [Decimal("78.6"), Decimal("0.3")]


def test_an_xls_file_is_measured_before_it_is_loaded(load, monkeypatch):
    monkeypatch.setattr("beanchain.limits.TABLE_CELLS", 5)
    monkeypatch.delattr("beanchain.tables.workbook.CalamineWorkbook")
    with pytest.raises(Problem, match="cells"):
        load(FILES["xls"])
