"""The least that makes an XLSX or ODS file. Sheets map a title to rows of values."""

import io
import zipfile
from datetime import date
from xml.sax.saxutils import escape

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'
_EPOCH = date(1899, 12, 30)


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def xlsx(sheets):
    """A sheet may also be given as the XML of its rows."""

    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        if isinstance(value, date):
            return f'<c r="{place}" s="1"><v>{(value - _EPOCH).days}</v></c>'
        return f'<c r="{place}"><v>{value!r}</v></c>'

    def row(number, values):
        cells = (cell(value, f"{chr(65 + at)}{number}") for at, value in enumerate(values))
        return f'<row r="{number}">{"".join(cells)}</row>'

    parts, titles, links = {}, "", ""
    for n, (title, rows) in enumerate(sheets.items(), 1):
        body = rows if isinstance(rows, str) else "".join(row(*r) for r in enumerate(rows, 1))
        parts[f"xl/s{n}.xml"] = f"<worksheet {_MAIN}><sheetData>{body}</sheetData></worksheet>"
        titles += f'<sheet name="{title}" sheetId="{n}" r:id="r{n}"/>'
        links += f'<Relationship Id="r{n}" Type="{_LINKS}/worksheet" Target="s{n}.xml"/>'
    book = f'<Relationship Id="r1" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
    parts["_rels/.rels"] = f"<Relationships {_PACKAGE}>{book}</Relationships>"
    parts["xl/_rels/workbook.xml.rels"] = f"<Relationships {_PACKAGE}>{links}</Relationships>"
    parts["xl/styles.xml"] = f"<styleSheet {_MAIN}>{styles}</styleSheet>"
    parts["xl/workbook.xml"] = (
        f'<workbook {_MAIN} xmlns:r="{_LINKS}"><sheets>{titles}</sheets></workbook>'
    )
    return zipped(parts)


def ods(sheets):
    def cell(value):
        if isinstance(value, str):
            inner = f'office:value-type="string"><text:p>{escape(value)}</text:p>'
        elif isinstance(value, date):
            inner = f'office:value-type="date" office:date-value="{value}">'
        else:
            inner = f'office:value-type="float" office:value="{value!r}">'
        return f"<table:table-cell {inner}</table:table-cell>"

    def table(title, rows):
        if not isinstance(rows, str):
            rows = "".join(
                f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows
            )
        return f'<table:table table:name="{title}">{rows}</table:table>'

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    tables = "".join(table(*sheet) for sheet in sheets.items())
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )
