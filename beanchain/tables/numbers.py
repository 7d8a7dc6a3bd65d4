"""Numbers as people write them. A cell may have two readings; its neighbours settle which."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, NamedTuple

from beanchain.tables.currencies import CODES, currency_mark

Mark = Literal[".", ","]
MARKS: tuple[Mark, ...] = (".", ",")
MARK_NAMES = {".": "decimal point", ",": "decimal comma"}

# What DECIMAL(38,18) holds, with room left to add a column up.
_WHOLE_DIGITS, _PLACES = 18, 18

# The three commonest spellings are read without being taken apart.
_PLAIN = re.compile(r"([-+]?[0-9]{1,15})(?:([.,])([0-9]{1,2}))?")
_THOUSANDS_COMMAS = re.compile(r"-?[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}\.[0-9]{1,8}")
_THOUSANDS_POINTS = re.compile(r"-?[1-9][0-9]{0,2}(?:\.[0-9]{3}){1,4},[0-9]{1,8}")
_PARTS = re.compile(
    r"(?P<before>[^0-9]{0,12}?)"
    r"(?P<digits>[0-9][0-9.,' ]*(?<![' ])|[.,][0-9]+)(?:[eE](?P<exponent>[-+]?[0-9]{1,2}))?"
    r"(?P<after>[^0-9]{0,12})"
)
_AFFIX = re.compile(r"[A-Za-z]{0,2}\$|[^\W\d_]+\.?|\S")
_SHAPES = {
    mark: re.compile(
        rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}(?P<gap>[{other}' ])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*"
        rf"|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})"  # lakhs and crores
        rf"(?:[{mark}](?P<fraction>[0-9]+))?"
    )
    for mark, other in (".,", ",.")
}
_LOOKALIKES = str.maketrans("−–—‒‐’‘`´", "-----''''")
_YEN_BACKSLASH = re.compile(r"^(-?)\\")  # Shift JIS has the yen sign in the backslash's place
_NO_CENTS = re.compile(r"(?<=[0-9])([.,])--?(?![0-9])")
_MANY_DECIMALS = re.compile(r"(-?[0-9]{1,9})([.,])([0-9]{9,20})")
_FLOAT_DIGITS = range(15, 18)
_FLOAT_NOISE = Decimal("1e-9")
_SIDES = {"cr": 1, "c": 1, "h": 1, "dr": -1, "db": -1, "d": -1, "s": -1, "od": -1}


class Number(NamedTuple):
    """A cell's value with a decimal point and with a decimal comma, where it has one.

    `side` is 1 or -1 for a cell marked as a credit or a debit ("12.00 CR"), not in the values.
    """

    with_point: Decimal | None
    with_comma: Decimal | None
    currency: str | None = None
    percent: bool = False
    side: int = 0

    def value(self, mark: Mark) -> Decimal | None:
        return self.with_point if mark == "." else self.with_comma

    @property
    def marks(self) -> set[Mark]:
        return {mark for mark in MARKS if self.value(mark) is not None}

    @property
    def ambiguous(self) -> bool:
        point, comma = self.with_point, self.with_comma
        return point is not None and comma is not None and point != comma


def read_number(text: str) -> Number | None:
    if plain := _PLAIN.fullmatch(text):
        whole, mark, fraction = plain.groups()
        value = Decimal(f"{whole}.{fraction}" if mark else whole)
        return Number(None if mark == "," else value, None if mark == "." else value)
    if _THOUSANDS_COMMAS.fullmatch(text):
        return Number(Decimal(text.replace(",", "")), None)
    if _THOUSANDS_POINTS.fullmatch(text):
        return Number(None, Decimal(text.replace(".", "").replace(",", ".")))
    if len(text) > 60:
        return None
    if not text.isascii():
        if any(unicodedata.category(character) == "No" for character in text):
            return None  # normalising would turn 10² into 102
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    text = _YEN_BACKSLASH.sub(r"\1¥", text)
    parts = _PARTS.fullmatch(_NO_CENTS.sub(r"\g<1>00", text.removeprefix("'")))
    return _from_parts(parts) if parts else None


def without_float_noise(text: str) -> str:
    """A program that counts in binary fractions writes 78.60 as 78.59999999999999."""
    found = _MANY_DECIMALS.fullmatch(text)
    if found is None:
        return text
    whole, mark, fraction = found.groups()
    written = Decimal(f"{whole}.{fraction}")
    meant = round(written, 2)
    if len(written.as_tuple().digits) in _FLOAT_DIGITS and 0 < abs(written - meant) < _FLOAT_NOISE:
        return str(meant).replace(".", mark)
    return text


def possible_marks(numbers: Iterable[Number]) -> set[Mark]:
    """The decimal marks under which every one of the numbers can be read."""
    point = comma = True
    for number in numbers:
        point = point and number.with_point is not None
        comma = comma and number.with_comma is not None
    return {mark for mark, possible in zip(MARKS, (point, comma), strict=True) if possible}


def _from_parts(parts: re.Match[str]) -> Number | None:
    before, digits, after = parts["before"], parts["digits"], parts["after"]
    if digits[0] == "." and before[-1:].isalpha():
        before, digits = before + ".", digits[1:]  # the dot of "Fr.12"
    affixes = _AFFIX.findall(before) + _AFFIX.findall(after)
    bracketed = "(" in before and ")" in after
    signs = [affix for affix in affixes if affix in ("-", "+")]
    words = [
        affix for affix in affixes if affix not in signs and not (bracketed and affix in ("(", ")"))
    ]
    percent = "%" in words
    side = _side(words, after, digits)
    currencies = {currency_mark(word) for word in words if word != "%"}
    if (
        None in currencies
        or len(currencies & CODES) > 1
        or len(signs) > 1
        or (after.strip() == "+" and digits.isdigit())
    ):
        return None
    currency = max(filter(None, currencies), key=len, default=None)  # "$5 CAD" is in CAD
    negative = bracketed or signs == ["-"]
    point, comma = (_value(digits, mark, parts["exponent"], negative) for mark in MARKS)
    if point is None and comma is None:
        return None
    return Number(point, comma, currency, percent, side)


def _side(words: list[str], after: str, digits: str) -> int:
    """Take a debit or credit mark out of the words. A bare "3D" or "1990s" has none."""
    for word in words:
        side = _SIDES.get(word.lower().rstrip("."))
        if side and (len(word) > 1 or (word.isupper() and word in after and not digits.isdigit())):
            words.remove(word)
            return side
    return 0


def _value(digits: str, mark: Mark, exponent: str | None, negative: bool) -> Decimal | None:
    shape = _SHAPES[mark].fullmatch(digits)
    if shape is None or mark in shape["whole"]:
        return None
    whole = re.sub(r"\D", "", shape["whole"]) or "0"
    fraction = f".{shape['fraction']}" if shape["fraction"] else ""
    value = Decimal(f"{'-' if negative else ''}{whole}{fraction}E{exponent or 0}")
    written = f"{value:f}"
    if value.adjusted() >= _WHOLE_DIGITS or len(written.partition(".")[2]) > _PLACES:
        return None
    return Decimal(written)
