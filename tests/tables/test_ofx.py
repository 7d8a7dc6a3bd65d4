from datetime import date
from decimal import Decimal

import pytest

from beanchain.errors import Problem
from beanchain.tables import LedgerAccount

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


def bank_line(kind, amount, day, more=""):
    return (
        f"<STMTTRN><TRNTYPE>{kind}<DTPOSTED>202503{day}<TRNAMT>{amount}<FITID>{day}"
        f"<NAME>Shop{more}</STMTTRN>\n"
    )


def ofx(*lines, end="20250331"):
    return (
        "<OFX><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>4417</BANKACCTFROM>\n"
        f"<BANKTRANLIST><DTSTART>20250301<DTEND>{end}\n{''.join(lines)}</BANKTRANLIST></STMTRS></OFX>"
    )


def amounts(statement):
    return [str(line.amount) for line in statement.lines]


def test_version_1_as_banks_really_write_it(read):
    statement = read(SGML, saved_as="cp1252")
    tea, rent = statement.lines
    assert (tea.line, tea.date, tea.amount) == (12, date(2025, 3, 3), Decimal("-4.4"))
    assert tea.description == "Café B&B & <3 / Tea"
    assert (rent.date, rent.amount, rent.check_number) == (date(2025, 3, 14), -1250, "1042")
    assert (statement.start, statement.end) == (date(2025, 3, 1), date(2025, 3, 31))
    assert (statement.currency, statement.closing) == ("EUR", Decimal("745.60"))


def test_a_balance_from_after_the_period_is_not_the_closing_one(read):
    assert read(SGML.replace("<DTASOF>20250331", "<DTASOF>20250419")).closing is None


def test_of_a_bank_account_and_a_card_the_one_of_the_ledgers_kind_is_taken(read):
    text = ofx(bank_line("POS", "-1", 14)) + XML.format(CARD.format("9001", "-2"))
    assert amounts(read(text, account=LedgerAccount("Assets:Bank"))) == ["-1"]
    assert amounts(read(text, account=LedgerAccount("Liabilities:Card", is_debt=True))) == ["-2"]


def test_version_2(read):
    [line] = read(XML.format(CARD.format("9001", "-4.40"))).lines
    assert (line.description, line.amount) == ("Tea <hot>", Decimal("-4.40"))


def test_a_refund_keeps_its_sign_and_turns_no_other(read):
    refund, pay = bank_line("FEE", "5", 14), bank_line("CREDIT", "100", 15)
    for lines in ([refund, pay], [refund, pay, bank_line("XFER", "-20", 16)]):
        statement = read(ofx(*lines))
        assert (amounts(statement), statement.warnings) == (["5", "100", "-20"][: len(lines)], ())


def test_a_lone_positive_debit_keeps_its_sign_with_a_warning(read):
    statement = read(ofx(bank_line("DEBIT", "4.40", 14)))
    assert amounts(statement) == ["4.40"]
    assert "--direction DEBIT=out" in statement.warnings[0]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("</STMTTRN>", ""),
        lambda text: text.replace("</BANKTRANLIST>", "").replace("</OFX>", ""),
        lambda text: text.replace("<NAME>Shop", "<MEMO><SIC></SIC><NAME>Shop</NAME></NAME>"),
        lambda text: text.replace("<FITID>14", "</TRNAMT><FITID >14<!-- <TRNAMT>9 -->"),
        lambda text: f"<!--\nOFXHEADER:100\n-->\n\n{text}",
        lambda text: f"HTTP/1.1 200 OK\nContent-Type: application/x-ofx\n\nOFXHEADER:100\n{text}",
        lambda text: text.lower().replace("\n", "\r"),
        lambda text: text + text,
    ],
)
def test_tags_as_banks_close_them(read, change):
    statement = read(change(ofx(bank_line("POS", "-1", 14), bank_line("POS", "-2", 15))))
    assert (amounts(statement), statement.currency, statement.faults) == (["-1", "-2"], "USD", ())


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("OFXHEADER:100\nCHARSET:1250\n", "cp1250"),
        ('<?xml version="1.0" encoding="ISO-8859-2"?>', "iso-8859-2"),
        ("OFXHEADER:100\nCHARSET:1250\n", "utf-8"),
    ],
)
def test_the_declared_encoding_unless_the_file_is_unicode(read, header, encoding):
    text = header + ofx(bank_line("POS", "-1", 14, " Łódź"))
    assert read(text, saved_as=encoding).lines[0].description == "Shop Łódź"


def test_a_lines_own_currency(read):
    yen = "<CURRENCY><CURRATE>0.0067<CURSYM>JPY</CURRENCY>"
    converted = yen.replace("CURRENCY", "ORIGCURRENCY")
    text = ofx(bank_line("POS", "-1001", 14, yen), bank_line("POS", "-6.70", 15, converted))
    assert amounts(read(text)) == ["-6.71", "-6.70"]
    assert "line 3: the amount is converted from JPY" in read(text).warnings[0]
    assert amounts(read(text, currency="JPY")) == ["-1001"]


def test_corrections_and_deletions(read):
    def correction(day, target, action):
        return bank_line("POS", f"-{day}", day, f"<CORRECTFITID>{target}<CORRECTACTION>{action}")

    first, second = bank_line("POS", "-1", 14), bank_line("POS", "-2", 15)
    later = [
        correction(20, 14, "REPLACE"),
        correction(21, 15, "DELETE"),
        correction(22, 9, "DELETE"),
    ]
    statement = read(ofx(first, second, *later))
    assert amounts(statement) == ["-20"]
    assert "Left out as corrected or deleted by the bank: lines 3, 4, 6, 7." in statement.notes
    assert "line 7: this deletes a transaction of an earlier statement" in statement.warnings[0]


def test_investments_count_by_their_cash_and_the_rest_is_named(read):
    def trade(tag, total, more=""):
        about = "<INVTRAN><FITID>1<DTTRADE>20250314</INVTRAN><SECID><UNIQUEID>77</SECID>"
        return f"<{tag}>{about}<TOTAL>{total}{more}</{tag}>\n"

    text = ofx(
        trade("BUYSTOCK", "-50", "<BUYTYPE>BUY"),
        trade("INCOME", "3", "<INCOMETYPE>DIV"),
        trade("REINVEST", "-4"),
        trade("SPLIT", "0", "<FRACCASH>2"),
        trade("BARTER", "9"),
    ).replace("BANKTRANLIST", "INVTRANLIST")
    names = "<SECLIST><STOCKINFO><SECINFO><UNIQUEID>77<SECNAME>Acme</SECINFO></STOCKINFO></SECLIST>"
    statement = read(text.replace("</OFX>", f"{names}</OFX>"))
    assert amounts(statement) == ["-50", "3", "2"]
    assert statement.lines[1].description == "DIV Acme"
    assert "Left out as moving no cash: line 5." in statement.notes
    assert statement.faults[0].endswith("which are not read: line 7.")


def test_shares_that_come_in_cost_cash_whatever_the_sign(read):
    statement = read(ofx("<BUYMF><DTTRADE>20250314<UNITS>2<TOTAL>50</BUYMF>"))
    assert amounts(statement) == ["-50"]
    assert "read as money out" in statement.warnings[0]


@pytest.mark.parametrize(
    ("written", "last"),
    [
        ("20250401", date(2025, 3, 31)),
        ("20250320000000.000[-5:EST]", date(2025, 3, 19)),
        ("20250320120000", date(2025, 3, 20)),
        ("20250314", date(2025, 3, 14)),
        ("20250331", date(2025, 3, 31)),
    ],
)
def test_dtend_is_exclusive_unless_the_file_shows_otherwise(read, written, last):
    closing = f"</BANKTRANLIST><LEDGERBAL><BALAMT>7<DTASOF>{written}</LEDGERBAL>"
    text = ofx(bank_line("POS", "-1", 14), end=written).replace("</BANKTRANLIST>", closing)
    assert (read(text).end, read(text).closing) == (last, 7)


def test_one_of_several_accounts_must_be_chosen(read):
    text = XML.format(CARD.format("9001", "-1") + CARD.format("9002", "-2"))
    with pytest.raises(Problem, match=r"9001, 9002.*--bank-account"):
        read(text)
    assert read(text, bank_account="02").lines[0].amount == -2


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (SGML[:420], "cut off"),
        (SGML.replace("-4.4", "many"), 'Line 12 .* "many" as its TRNAMT'),
        (SGML.replace("<FITID>1", "<TRNAMT>3"), "more than one TRNAMT"),
        (SGML.replace("<MEMO>Tea", "<CURRENCY><CURSYM>JPY"), "in JPY, with no rate to EUR"),
        (XML.format("<STATUS><MESSAGE>Signon invalid</MESSAGE></STATUS>"), "Signon invalid"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(read, text, reason):
    with pytest.raises(Problem, match=reason):
        read(text)


def test_two_accounts_that_share_a_number_are_told_apart_by_their_type(read):
    checking, savings = (
        ofx(bank_line("OTHER", amount, 14)).replace("4417", f"4417<ACCTTYPE>{kind}")
        for amount, kind in (("-20.00", "CHECKING"), ("20.00", "SAVINGS"))
    )
    both = checking.removesuffix("</OFX>") + savings.removeprefix("<OFX>")
    with pytest.raises(Problem, match="several accounts: 4417 CHECKING, 4417 SAVINGS"):
        read(both)
    assert [line.amount for line in read(both, bank_account="savings").lines] == [20]


@pytest.mark.parametrize(
    ("name", "amount"),
    [
        ("Assets:Union:Savings", "20.00"),
        ("Assets:Joint-Checking", "-20.00"),
        ("Assets:No-5528", "20.00"),
    ],
)
def test_the_ledgers_name_picks_an_account_by_its_type_or_its_last_digits(read, name, amount):
    checking, savings = (
        ofx(bank_line("OTHER", written, 14)).replace("4417", number)
        for written, number in (
            ("-20.00", "904417<ACCTTYPE>CHECKING"),
            ("20.00", "905528<ACCTTYPE>SAVINGS"),
        )
    )
    both = checking.removesuffix("</OFX>") + savings.removeprefix("<OFX>")
    assert amounts(read(both, account=LedgerAccount(name))) == [amount]
    with pytest.raises(Problem, match="several accounts"):
        read(both, account=LedgerAccount("Assets:Savings-Bank:Main"))
