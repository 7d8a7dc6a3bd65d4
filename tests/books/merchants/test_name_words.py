"""The words that name the party in one text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beanchain.books.merchants import name_words, same_merchant

LINES = [
    ("SQ *WREN BAKERY", "wren bakery"),
    ("TST* WREN BAKERY 0042", "wren bakery"),
    ("PAYPAL *QUILLO 402-555-0100 CA 02/11", "quillo"),
    ("PAYPAL INST XFER QUILLO WEB ID: PAYPALSI77", "quillo"),
    ("ACH WEB-SINGLE QUILLO PAYPAL INST XFER", "quillo"),
    ("DEBIT CARD PURCHASE XXXXX1234 QUILLO OAKBURY IL", "quillo"),
    ("4410 RECURRING DEBIT CARD QUILLO CORPORATION 925-5550100 CA", "quillo"),
    ("PURCHASE AUTHORIZED ON 03/14 QUILLO #88 SAN TOMO CA S12345678 CARD 1234", "quillo"),
    ("Card Purchase 03/04 Quillo Oakbury NY Card 1234", "quillo"),
    ("TXN - POS MERCHANDISE;QUILLO #112", "quillo"),
    ("ORIG CO NAME:QUILLO ORIG ID:123456 DESC DATE:240101 SEC:PPD", "quillo"),
    ("QUILLO DES:PAYROLL ID:99812 INDN:INES VARGA CO ID:123 PPD", "quillo"),
    ("Zelle payment to Ines Varga JPM73vlfytmm", "ines varga"),
    ("CARD PAYMENT TO QUILLO STORES 3012 ON 12 MAR", "quillo"),
    ("DIRECT DEBIT PAYMENT TO QUILLO WATER REF 12345, MANDATE NO 0003", "quillo water"),
    ("FASTER PAYMENTS RECEIPT REF 1234 FROM MRS I VARGA", "i varga"),
    ("CARD PAYMENT TO BLUE HERON ON 12 MAR", "blue heron"),
    ("ZELLE FROM VARGA INES ON 03/12 REF # PP0ABC", "varga ines"),
    ("POS BLUE HERON AB", "blue heron"),
    ("VIR SEPA RECU /DE INES VARGA /MOTIF LOYER", "ines varga"),
    ("Quillo sagt Danke", "quillo"),
    ("Quillo.com Los Robles CA", "quillo"),
    ("蓝鲸（北京）有限公司", "蓝鲸"),
    ("ООО Ёлочка", "елочка"),
    ("DD DIRECT QUILL", "direct quill"),
    ("BGC QUILLO LTD", "quillo"),
    ("SEPA-Lastschrift Quillo GmbH & Co. KG", "quillo"),
    ("QUILLO SAGT DANKE. 4471//OAKBURY/DE", "quillo"),
    ("PayPal Europe S.a.r.l. 1029 PP.1234.PP Ihr Einkauf bei Quillo", "quillo"),
    ("CARTE X1234 12/03 QUILLO", "quillo"),
    ("PRLV SEPA CREDIT QUILLO", "credit quillo"),
    ("/TRTP/SEPA OVERBOEKING/IBAN/NL00TEST0123/NAME/Quillo B.V./REMI/12", "quillo"),
    ("INTERAC E-TRANSFER TO INES VARGA", "ines varga"),
    ("EFTPOS QUILLO PTY LTD OAKBURY NSW AUS", "quillo"),
    ("VISA DEBIT PURCHASE CARD 1234 QUILLO OAKBURY VIC", "quillo"),
    ("UPI/DR/123456789012/QUILLO/TEST", "quillo"),
    ("WEB PMT QUILLO", "quillo"),
    ("Invoice #123 Quillo", "quillo"),
    ("www.quillo.co.uk", "quillo"),
    ("QUILLO.COM*2K4LM QLO.COM/BILL WA", "quillo"),
    ("QUILLO-OAKBURY 2333 S MAIN OAKBURY IL", "quillo"),
    ("The Café Münz & Søn, Inc.", "cafe munz son"),
    ("O’Dowd's", "odowds"),
    ("🍕 Quillo", "quillo"),
    ("支付宝-蓝鲸面包(西湖店)", "蓝鲸面包"),
    ("株式会社ハトバ　港南店", "ハトバ"),
    ("ﾊﾄﾊﾞ", "ハトバ"),
    ("So Good Bakery", "so good bakery"),
    ("Bank Street Books", "bank street books"),
    ("Gallery 54", "gallery 54"),
    ("9-Lives", "9 lives"),
    ("INES VARGA MD", "ines varga md"),
    ("CHECK 2291", ""),
    ("POS DEBIT 40417", ""),
    ("", ""),
]


@pytest.mark.parametrize(("text", "words"), LINES)
def test_the_name_is_found(text: str, words: str) -> None:
    assert name_words(text) == tuple(words.split())


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("POS QUILLO HDWE 0091", "Quillo Hardware", True),
        ("SQ *FERN & FLINT COFFEE", "Fern and Flint", True),
        ("QUILLO OAKBURY WA", "Quillo", True),
        ("SO I VARGA", "Ines Varga", True),
        ("Quillo", "QUILLO EATS", False),
        ("Ines Varga", "Tomas Varga", False),
        ("CHECK 2291", "CHECK 2292", False),
        ("", "", False),
    ],
)
def test_two_texts_are_compared_without_a_ledger(one: str, other: str, same: bool) -> None:
    assert same_merchant(one, other) == same_merchant(other, one) == same


@given(st.text())
def test_any_text_can_be_read(text: str) -> None:
    assert all(name_words(text))
