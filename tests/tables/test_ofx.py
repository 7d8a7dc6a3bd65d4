from datetime import date
from decimal import Decimal

import pytest

from beanchain.errors import Problem
from beanchain.tables import StatementOptions, read_statement

SGML = """\
OFXHEADER:100
DATA:OFXSGML
VERSION:102
CHARSET:1252

<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>EUR
<BANKACCTFROM><BANKID>1<ACCTID>00004417<ACCTTYPE>CHECKING</BANKACCTFROM>
<BANKTRANLIST><DTSTART>20250301<DTEND>20250331120000.000[-5:EST]
<STMTTRN><TRNTYPE>CHECK<DTPOSTED>20250314230000[-5:EST]<TRNAMT>-1250,00<FITID>2
<CHECKNUM>001042<NAME>A name far longer than the thirty-two letters allowed<MEMO>
</STMTTRN>
<STMTTRN><TRNTYPE>UNLISTED<DTPOSTED>20250305<DTUSER>20250303<TRNAMT>-4.4<FITID>1
<NAME>Café B&B &amp; <3<MEMO>Tea
</STMTTRN>
</BANKTRANLIST><LEDGERBAL><BALAMT>745.60<DTASOF>20250331</LEDGERBAL>
<AVAILBAL><BALAMT>1745.60<DTASOF>20250331</AVAILBAL>
</STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>
"""
CARD = """<CCSTMTRS><CURDEF>USD</CURDEF><CCACCTFROM><ACCTID>{}</ACCTID></CCACCTFROM>
<BANKTRANLIST><STMTTRN><TRNTYPE>DEBIT</TRNTYPE><DTPOSTED>20250303</DTPOSTED><TRNAMT>{}</TRNAMT>
<NAME><![CDATA[Tea <hot>]]></NAME><MEMO/><SIC></SIC></STMTTRN></BANKTRANLIST></CCSTMTRS>"""
XML = '<?xml version="1.0"?>\n<?OFX OFXHEADER="200" VERSION="220"?>\n<OFX>{}</OFX>'


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        path = tmp_path / "download.qfx"
        path.write_bytes(text.encode("cp1252"))
        return read_statement(path, StatementOptions(**options))

    return read_text


def test_version_1_as_banks_really_write_it(read):
    statement = read(SGML)
    tea, rent = statement.lines
    assert (tea.line, tea.date, tea.amount) == (12, date(2025, 3, 3), Decimal("-4.4"))
    assert tea.description == "Café B&B & <3 / Tea"
    assert (rent.date, rent.amount, rent.check_number) == (date(2025, 3, 14), -1250, "1042")
    assert (statement.start, statement.end) == (date(2025, 3, 1), date(2025, 3, 31))
    assert (statement.currency, statement.closing) == ("EUR", Decimal("745.60"))


def test_a_balance_from_after_the_period_is_not_the_closing_one(read):
    assert read(SGML.replace("<DTASOF>20250331", "<DTASOF>20250419")).closing is None


@pytest.mark.parametrize("amount", ["-4.40", "4.40"])
def test_version_2_and_a_debit_without_its_sign(read, amount):
    [line] = read(XML.format(CARD.format("9001", amount))).lines
    assert (line.description, line.amount) == ("Tea <hot>", Decimal("-4.40"))


def test_one_of_several_accounts_must_be_chosen(read):
    text = XML.format(CARD.format("9001", "-1") + CARD.format("9002", "-2"))
    with pytest.raises(Problem, match=r"9001, 9002.*--bank-account"):
        read(text)
    assert read(text, bank_account="02").lines[0].amount == -2


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (SGML[:420], "cut off"),
        (SGML.replace("-4.4", "many"), 'line 12 .* "many" as its TRNAMT'),
        (XML.format("<STATUS><MESSAGE>Signon invalid</MESSAGE></STATUS>"), "Signon invalid"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(read, text, reason):
    with pytest.raises(Problem, match=reason):
        read(text)
