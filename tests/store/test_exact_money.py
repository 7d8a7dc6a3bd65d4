"""Products, quotients, averages and rounding, against Python's own decimals."""

import random
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

import pytest

from beanchain.errors import Problem
from beanchain.settings import Settings
from beanchain.store import DECIMAL, Column, Database

WIDE = Context(prec=80, rounding=ROUND_HALF_EVEN)
LAST_PLACE = Fraction(1, 10**18)


def number(chance, most_digits):
    places = chance.choice([0, 2, 2, 3, 8, 18])
    digits = chance.randrange(10 ** (chance.randint(0, most_digits) + places))
    return Decimal(f"{chance.choice('+-')}{digits}E-{places}")


def computed(sql, rows):
    database = Database.open(None, Settings())
    database.create("n", [Column("a", "decimal"), Column("b", "decimal")], rows)
    return [value for (value,) in database.query(f"SELECT {sql} FROM n")]


def pairs(seed, digits):
    chance = random.Random(seed)
    return [(number(chance, digits[0]), number(chance, digits[1])) for _ in range(2000)]


def test_a_product_is_right_to_18_places():
    rows = pairs(1, (12, 7))
    for (a, b), found in zip(rows, computed("exact_mul(a, b)", rows), strict=True):
        assert abs(Fraction(found) - Fraction(a) * Fraction(b)) <= LAST_PLACE, (a, b)


def test_a_quotient_is_right_to_18_places():
    rows = [(a, b) for a, b in pairs(2, (13, 19)) if abs(b) > Decimal("1e-6")]
    for (a, b), found in zip(rows, computed("exact_div(a, b)", rows), strict=True):
        assert abs(Fraction(found) - Fraction(a) / Fraction(b)) <= LAST_PLACE, (a, b)


def test_large_amounts_divide_too():
    rows = [(a, b) for a, b in pairs(6, (18, 18)) if abs(b) > 1]
    for (a, b), found in zip(rows, computed("exact_div(a, b)", rows), strict=True):
        assert abs(Fraction(found) - Fraction(a) / Fraction(b)) <= Fraction(1, 10**12), (a, b)


def test_dividing_by_zero_gives_no_value():
    assert computed("exact_div(a, b)", [(Decimal(1), Decimal(0))]) == [None]


def test_a_product_too_large_to_hold_is_an_error_and_not_a_float():
    with pytest.raises(Problem, match="over 20 digits"):
        computed("exact_mul(a, b)", [(Decimal(10**15), Decimal(10**15))])


@pytest.mark.parametrize("places", [0, 2, 8])
def test_rounding_is_half_to_even(places):
    half = Decimal(5).scaleb(-places - 1)
    rows = pairs(3, (15, 1))
    rows += [(WIDE.add(WIDE.quantize(a, half * 2 / 10 * 10), half), b) for a, b in rows[:500]]
    rows += [
        (WIDE.add(half * n, tiny), half) for n in range(-9, 10) for tiny in (0, Decimal("1e-18"))
    ]
    found = computed(f"round_even(a::{DECIMAL}, {places})", rows)
    assert found == [WIDE.quantize(a, Decimal(1).scaleb(-places)) for a, _ in rows]


def test_an_average_stays_decimal():
    rows = pairs(4, (12, 1))
    [average] = computed("decimal_average(a)", rows)
    assert abs(Fraction(average) - sum(Fraction(a) for a, _ in rows) / len(rows)) <= LAST_PLACE
