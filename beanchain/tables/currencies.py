"""Currency codes and signs, as they stand beside a number or in a column's name."""

import re
import unicodedata
from collections.abc import Sequence

CODES = frozenset(
    """AED ARS AUD BDT BGN BHD BRL BTC CAD CHF CLP CNY COP CRC CZK DKK DOP EGP ETH EUR GBP GEL GHS
    HKD HRK HUF IDR ILS INR ISK JOD JPY KES KRW KWD KZT LKR MAD MXN MYR NGN NOK NZD OMR PEN PHP PKR
    PLN QAR RON RSD RUB SAR SEK SGD THB TND TRY TWD UAH USD UYU VND XAF XOF ZAR
    AFN AMD AOA AZN BBD BMD BND BWP BYN BZD DZD EEK ETB FJD GTQ HNL IQD IRR JMD KGS KHR KYD LBP LTL
    LVL MDL MKD MMK MNT MUR MVR MWK MZN NIO NPR PGK PYG RWF TTD TZS UGX UZS VES XCD XPF
    ZMW""".split()
)

# A sign that several currencies share lists the most common one first.
SIGNS: dict[str, tuple[str, ...]] = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP", "TWD"),
    "¥": ("JPY", "CNY"),
    "kr": ("SEK", "NOK", "DKK", "ISK"),
    "€": ("EUR",),
    "euro": ("EUR",),
    "euros": ("EUR",),
    "£": ("GBP",),
    "us$": ("USD",),
    "c$": ("CAD",),
    "ca$": ("CAD",),
    "a$": ("AUD",),
    "au$": ("AUD",),
    "nz$": ("NZD",),
    "hk$": ("HKD",),
    "s$": ("SGD",),
    "r$": ("BRL",),
    "fr": ("CHF",),
    "sfr": ("CHF",),
    "zł": ("PLN",),
    "kč": ("CZK",),
    "₹": ("INR",),
    "₩": ("KRW",),
    "₽": ("RUB",),
    "₺": ("TRY",),
    "₪": ("ILS",),
    "₴": ("UAH",),
    "฿": ("THB",),
    "₫": ("VND",),
    "₱": ("PHP",),
    "₦": ("NGN",),
    "rur": ("RUB",),
    "руб": ("RUB",),
    "грн": ("UAH",),
    "rmb": ("CNY",),
    "元": ("CNY", "TWD", "HKD"),
    "円": ("JPY",),
    "원": ("KRW",),
}
_CHINESE_NAMES = {
    "CNY": "人民币 人民币元 人民幣",
    "USD": "美元 美金",
    "EUR": "欧元 歐元",
    "GBP": "英镑 英鎊",
    "JPY": "日元 日圓 日幣",
    "HKD": "港币 港元 港幣",
    "TWD": "新台币 新台幣 新臺幣 台幣 臺幣",
}
SIGNS |= {name: (code,) for code, names in _CHINESE_NAMES.items() for name in names.split()}

# The decimal places of the currencies that do not have two.
PLACES = dict.fromkeys("CLP ISK JPY KRW PYG UGX VND XAF XOF".split(), 0)
PLACES |= dict.fromkeys("BHD IQD JOD KWD OMR TND".split(), 3)

_WORD = re.compile(r"[A-Za-z]{0,2}\$|[^\W\d_]+|[^\w\s]")


def currency_mark(word: str) -> str | None:
    """The code that a word stands for, or the sign itself where currencies share it."""
    sign = unicodedata.normalize("NFKC", word).lower().rstrip(".")
    if sign.upper() in CODES:
        return sign.upper()
    meanings = SIGNS.get(sign)
    if meanings is None:
        return None
    return meanings[0] if len(meanings) == 1 else sign


def currency_in(heading: str) -> str | None:
    """The one currency that a heading such as "Amount (EUR)" names."""
    marks = {currency_mark(word) for word in _WORD.findall(heading) if _stands_out(word)} - {None}
    marks = marks & CODES or marks  # "CAD$"
    return marks.pop() if len(marks) == 1 else None


def resolve(mark: str, in_use: Sequence[str] = ()) -> str:
    """The code for a mark. A shared sign means the first currency in use that it can stand for."""
    meanings = SIGNS.get(mark, (mark,))
    return next((code for code in in_use if code in meanings), meanings[0])


def _stands_out(word: str) -> bool:
    """In lower case, some codes are everyday words: try, pen, mad."""
    common = word.lower() in ("usd", "eur", "gbp", "chf", "cad", "aud", "jpy", "euro", "euros")
    return common or not (word.isalpha() and word.isascii()) or word in CODES
