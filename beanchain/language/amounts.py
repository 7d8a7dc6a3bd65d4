"""Numbers as people write them: 2,000, 1.250,50, 257k, five hundred."""

import re
from decimal import Decimal

from beanchain.errors import Declined
from beanchain.periods.names import NUMBERS

MULTIPLES = {"hundred": 100, "k": 1000, "thousand": 1000, "grand": 1000}
MULTIPLES |= dict.fromkeys(("m", "mil", "million"), 10**6)
_WORDS = NUMBERS | {"seventy": 70, "eighty": 80}


def read_number(text: str) -> Decimal | None:
    """The value of one token, or None if it is not a number."""
    text = text.lower()
    if text in _WORDS:
        return Decimal(_WORDS[text])
    match = re.fullmatch(r"(\d[\d.,' ]{0,24})(k|m)?", text)
    if not match:
        return None
    digits = re.sub(r"[' ]", "", match[1])
    if re.fullmatch(r"\d+(\.\d+)?", digits):
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits) and not match[2]:
            plain = digits.replace(".", "")
            if digits.endswith("00"):  # nobody writes 5.5 as 5.500
                return Decimal(plain)
            raise Declined(
                f'"{digits}" may have a decimal point or a thousands mark.',
                f"Write {plain}, or {digits}0 for the fraction.",
            )
    elif re.fullmatch(r"\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"(\d{1,3}(\.\d{3})+|\d+)(,\d{1,2})?", digits):
        digits = digits.replace(".", "").replace(",", ".")
    else:
        return None
    return Decimal(digits) * MULTIPLES.get(match[2], 1)
