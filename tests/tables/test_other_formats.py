"""MT940, camt, QIF and an importer's Beancount output."""

from datetime import date
from decimal import Decimal

import pytest

from beanchain.errors import Problem
from beanchain.tables import LedgerAccount

BANK = LedgerAccount("Assets:Bank", ("EUR",))
MT940 = """\
{1:F01BANKDEFFAXXX0000000000}{2:I940BANKDEFFXXXXN}{4:
:20:MARCH1
:25:DE00TEST4455
:28C:1/1
:60F:C250228EUR100,00
:61:2503020303D21,40NMSCNONREF
:86:106?00KARTE?20SVWZ+Tee?32Café Grö
ße
:62F:C250303EUR78,60
-}
:20:MARCH2
:25:DE00TEST4455
:60F:C250303EUR78,60
:61:250314C300,NTRFNONREF
:86:/TRTP/SEPA/NAME/Wages/REMI/March/EREF/1
:62F:C250331EUR378,60
-
"""


def entry(amount, mark, day, more="", status="BOOK"):
    return (
        f'<Ntry><Amt Ccy="EUR">{amount}</Amt><CdtDbtInd>{mark}</CdtDbtInd><Sts><Cd>{status}</Cd>'
        f"</Sts><BookgDt><Dt>{day}</Dt></BookgDt>{more}</Ntry>\n"
    )


def balance(code, amount, day, mark="CRDT"):
    return (
        f'<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">{amount}</Amt>'
        f"<CdtDbtInd>{mark}</CdtDbtInd><Dt><Dt>{day}</Dt></Dt></Bal>\n"
    )


def details(creditor, debtor, purpose):
    return (
        f"<NtryDtls><TxDtls><RltdPties><Dbtr><Nm>{debtor}</Nm></Dbtr><Cdtr><Pty><Nm>{creditor}</Nm>"
        f"</Pty></Cdtr></RltdPties><RmtInf><Ustrd>{purpose}</Ustrd></RmtInf></TxDtls></NtryDtls>"
    )


def camt(*contents):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<Document xmlns="urn:iso:std:iso:20022:tech:xsd:'
        'camt.053.001.08"><BkToCstmrStmt><Stmt><Acct><Id><IBAN>DE00TEST4455</IBAN></Id></Acct>\n'
        f"{''.join(contents)}</Stmt></BkToCstmrStmt></Document>\n"
    )


CAMT = camt(
    balance("PRCD", "100.00", "2025-02-28"),
    balance("CLBD", "378.60", "2025-03-31"),
    balance("CLAV", "999.00", "2025-03-31"),
    entry("21.40", "DBIT", "2025-03-03", details("Café Größe", "Me", "Tee")),
    entry("300", "CRDT", "2025-03-14", details("Me", "Wages", "March")),
    entry("5.00", "DBIT", "2025-03-31", status="PDNG"),
)
QIF = """\
!Type:Cat
NFood
DThings to eat
^
!Type:Bank
D3/ 1'25
T100.00
POpening Balance
^
D3/ 3'25
T-21.40
PCafé Größe
MTee
SFood
$-20.00
SHome
$-1.40
^
D3/14'25
T300.00
PWages
MMarch
^
"""
IMPORTED = """\
;; -*- mode: beancount -*-
**** march.pdf

2025-03-01 balance Assets:Bank 100.00 EUR

; duplicate of main.beancount:12
; 2025-03-03 * "Café Größe" "Tee"
;   Assets:Bank  -21.40 EUR

2025-03-14 * "Wages" "March"
  Income:Wages  -300.00 EUR
  Assets:Bank

2025-04-01 balance Assets:Bank 378.60 EUR
"""
FORMATS = {"mt940": MT940, "camt": CAMT, "qif": QIF, "beancount": IMPORTED}
MEANT = [
    (date(2025, 3, 3), "café größe / tee", Decimal("-21.40")),
    (date(2025, 3, 14), "wages / march", Decimal(300)),
]


def lines_of(statement):
    return [(line.date, line.description.lower(), line.amount) for line in statement.lines]


def amounts(statement):
    return [str(line.amount) for line in statement.lines]


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(
    ("ending", "encoding"),
    [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "cp1252"), ("\r\n", "utf-16")],
)
def test_a_format_reads_alike_with_any_line_ends_and_encoding(read, kind, ending, encoding):
    statement = read(FORMATS[kind].replace("\n", ending), "bank.txt", encoding, BANK)
    assert lines_of(statement) == MEANT
    assert statement.opening == 100
    assert (statement.faults, statement.warnings) == ((), ())
    if kind != "qif":
        assert (statement.currency, statement.closing) == ("EUR", Decimal("378.60"))
        assert (statement.start, statement.end) == (date(2025, 3, 1), date(2025, 3, 31))


@pytest.mark.parametrize("kind", ["mt940", "camt", "qif"])
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_and_in_any_letter_case(read, kind, case):
    statement = read(case(FORMATS[kind].replace("ß", "ss")))
    assert lines_of(statement) == [(d, text.replace("ß", "ss"), n) for d, text, n in MEANT]


@pytest.mark.parametrize("start", [":20:", "!Type:Bank", "<OFX>", "2025-03-05 open A:B"])
def test_text_in_a_cell_does_not_change_the_format(read, start):
    assert amounts(read(f'Date,Text,Amount\n2025-03-03,"Tea\n{start}\n",-2.50')) == ["-2.50"]


@pytest.mark.parametrize(
    ("field", "amount"),
    [
        ("250302RC21,40NMSC", "-21.40"),
        ("250302RD21,40NMSC", "21.40"),
        ("250302DR21.40NMSC", "-21.40"),
        ("250302D21,40\n:61:250302D1,", "-21.40"),
    ],
)
def test_mt940_reversals_points_and_lines_without_a_type(read, field, amount):
    assert amounts(read(f":20:1\n:25:4455\n:61:{field}\n"))[0] == amount


def test_mt940_books_across_the_new_year_and_knows_a_check(read):
    [line] = read(":20:1\n:61:2412310102D5,NCHK001042\n").lines
    assert (line.date, line.check_number) == (date(2025, 1, 2), "1042")


def test_a_missing_statement_is_a_fault_and_a_repeated_one_is_read_once(read):
    [fault, *_] = read(MT940.replace("0F:C250303EUR78,60", "0F:C250303EUR70,00")).faults[::-1]
    assert "a statement is missing between them" in fault
    assert lines_of(read(MT940 + MT940)) == MEANT


def test_one_of_several_accounts_or_currencies_is_chosen(read):
    text = MT940 + MT940.replace("4455", "7788").replace("21,40", "1,40")
    with pytest.raises(Problem, match=r"several accounts.*--bank-account"):
        read(text)
    assert amounts(read(text, bank_account="88"))[0] == "-1.40"
    assert lines_of(read(MT940 + MT940.replace("EUR", "USD"), account=BANK)) == MEANT


def test_camt_names_what_is_pending_and_signs_reversals_and_overdrafts(read):
    assert "Left out as not booked: line 8." in read(CAMT).notes
    reversal = "<RvslInd>true</RvslInd>" + details("Shop", "Me", "Returned")
    statement = read(
        camt(balance("CLBD", "4", "2025-03-03", "DBIT"), entry("9", "CRDT", "2025-03-03", reversal))
    )
    assert (lines_of(statement)[0][1:], statement.closing) == (("shop / returned", 9), -4)


def test_camt_in_its_declared_encoding(read):
    text = camt(entry("1", "DBIT", "2025-03-03", details("Łódź", "Me", "x")))
    statement = read(text.replace("UTF-8", "ISO-8859-2"), saved_as="iso-8859-2")
    assert statement.lines[0].party == "Łódź"


def test_qif_asks_for_the_date_order_and_reads_a_decimal_comma(read):
    text = "!Type:CCard\nD02/03/2025\nT-1.250,50\nN1042\n^\n"
    with pytest.raises(Problem, match="--date-order dmy"):
        read(text)
    [line] = read(text, date_order="dmy").lines
    assert (line.date, str(line.amount), line.check_number) == (
        date(2025, 3, 2),
        "-1250.50",
        "1042",
    )


def test_qif_investments_move_cash_by_their_action(read):
    actions = ("Buy", "Div", "ReinvDiv", "BuyX", "XOut")
    statement = read("!Type:Invst\n" + "".join(f"D3/14/25\nN{a}\nT5\n^\n" for a in actions))
    assert amounts(statement) == ["-5", "5", "-5"]
    assert "Left out as moving no cash: lines 10, 14." in statement.notes


def test_an_importers_output_runs_no_plugin_and_need_not_balance(read):
    text = 'plugin "no_such_module"\n2025-03-03 * "Tea"\n  Assets:Bank:Sub  -2.50 EUR\n'
    statement = read(text + '; 2025-03-04 * "Off"\n;   Assets:Bank -1 EUR\n', account=BANK)
    assert amounts(statement) == ["-2.50"]
    assert statement.warnings == ("The plugin lines of bank.csv are ignored.",)
    assert "Left out as commented out: line 4." in statement.notes


def test_downloads_that_overlap_in_an_importers_output_count_once(read):
    tea = '2025-03-03 * "Tea"\n  Assets:Bank  -2.50 EUR\n'
    again = "".join(f"; {row}\n" for row in tea.splitlines())
    assert amounts(read(f"**** a.csv\n{tea}**** b.csv\n{again}", account=BANK)) == ["-2.50"]
    assert amounts(read(f"**** a.csv\n{tea}{again}", account=BANK)) == ["-2.50", "-2.50"]


def test_an_importers_other_name_for_the_account_must_be_given(read):
    text = IMPORTED.replace("Assets:Bank", "Assets:Giro")
    with pytest.raises(Problem, match=r"nothing for Assets:Bank.*--bank-account"):
        read(text, account=BANK)
    assert lines_of(read(text, account=BANK, bank_account="Giro")) == MEANT


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (MT940.replace("D21,40", "D1.021,40"), "Line 6 .* field 61"),
        (MT940.replace("EUR100,00", "EUR1x0,00"), "Line 5 .* field 60F"),
        (MT940[: MT940.rindex(":62F")], "cut off"),
        (CAMT[:-60], "not XML.*cut off"),
        (CAMT.replace("DBIT", "OUT"), 'Line 6 .* "OUT" in place of CRDT or DBIT'),
        (CAMT.replace("<Document", '<!DOCTYPE a [<!ENTITY b "c">]><Document'), "entities"),
        (camt("<a>" * 200 + "</a>" * 200), "nested too deeply"),
        (CAMT.replace('Ccy="EUR">300', 'Ccy="USD">300'), "entry in USD"),
        (QIF.replace("T-21.40", "Tmany"), 'Line 10 .* "many" as its amount'),
        (QIF.replace("$-1.40\n^\n", ""), r"no \^ ends the one before"),
        ("!Type:Invst\nD3/14/25\nNJuggle\nT5\n^", 'unknown action "Juggle"'),
        (IMPORTED.replace("  Income:Wages  -300.00 EUR\n", ""), "Line 10 .* leaves out the amount"),
        (IMPORTED.replace("-300.00 EUR", "-300,0 0"), "Line 11 .* not valid Beancount"),
        (IMPORTED.replace("-300.00 EUR", "-3/00 EUR"), "Line 11 .* divides by zero"),
        ("%PDF-1.7", "is a PDF.*importer"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_faulty_file_is_refused_with_the_cause(read, text, reason):
    with pytest.raises(Problem, match=reason):
        read(text, account=BANK)


def test_of_a_qif_file_with_a_card_and_a_bank_account_the_ledgers_kind_is_read(read):
    text = "".join(
        f"!Account\nN{name}\nT{kind}\n^\n!Type:{kind}\nD03/14/2025\nT{amount}\nPTea\n^\n"
        for name, kind, amount in (("Everyday", "Bank", "-3.50"), ("Gold", "CCard", "-2.25"))
    )
    assert amounts(read(text, account=BANK)) == ["-3.50"]
    assert amounts(read(text, account=LedgerAccount("Liabilities:Card", is_debt=True))) == ["-2.25"]


def test_mt940_whose_envelope_holds_a_separator(read):
    assert lines_of(read(MT940.replace("{4:", "{3:{108:A,1}}{4:", 1))) == MEANT
