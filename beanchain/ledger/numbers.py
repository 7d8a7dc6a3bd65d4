"""Beancount's numbers to the base tables' 20 digits before the point and 18 after it."""

from decimal import ROUND_HALF_EVEN, Context, Decimal

from beanchain.errors import Problem

_PLACES = 18
_STEP = Decimal(1).scaleb(-_PLACES)
_LIMIT = 10**20
_WIDE = Context(prec=80, rounding=ROUND_HALF_EVEN)
_BEANCOUNT_DIGITS = 28


class TooLarge(Problem):
    def __init__(self, number: Decimal, where: str) -> None:
        super().__init__(
            f"{where}: {number:f} has over 20 digits before the point, the most for a number.",
            "Mend it, or count it in a larger unit.",
        )


def fit(number: Decimal) -> Decimal | None:
    """The nearest number that a column holds; None if it is too large."""
    if not number.is_finite() or number.copy_abs() >= _LIMIT:
        return None
    fitted = _WIDE.quantize(number, _STEP)
    return fitted if fitted.copy_abs() < _LIMIT else None


def is_quotient(number: Decimal) -> bool:
    """Whether Beancount has itself cut the number short, as it does the price in `3 X @@ 1 Y`."""
    return len(number.as_tuple().digits) == _BEANCOUNT_DIGITS


def split_rate(rate: Decimal, where: str) -> tuple[str, str]:
    """The first 18 decimals and the next 18, since a large sum times a small rate needs both."""
    head = fit(rate)
    if head is None:
        raise TooLarge(rate, where)
    tail = _WIDE.scaleb(_WIDE.subtract(rate, head), _PLACES)
    return f"{head:f}", f"{_WIDE.quantize(tail, _STEP):f}"
