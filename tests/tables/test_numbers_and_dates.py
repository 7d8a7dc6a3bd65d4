from datetime import date
from decimal import Decimal

import pytest

from beanchain.tables.dates import read_bare_day, read_day
from beanchain.tables.numbers import read_number


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ("12", "12", "12"),
        ("-4,4", None, "-4.4"),
        ("-1.250", "-1.250", "-1250"),
        ("1,250", "1250", "1.250"),
        ("0.125", "0.125", None),
        ("1.234,50 €", None, "1234.50"),
        ("1\u202f234,5", None, "1234.5"),
        ("1'234.50", "1234.50", None),
        ("1,23,456.00", "123456", None),
        ("($1,234.50)", "-1234.50", None),
        ("$(12.00)", "-12", None),
        ("-£.50", "-0.50", None),
        ("12,50-", None, "-12.50"),
        ("− 12.50", "-12.50", None),
        ("Fr. 12.–", "12", None),
        ("1.250,-", None, "1250"),
        ("USD -3.10", "-3.10", None),
        ("１２５.００", "125", None),
        ("1.25E+02", "125", None),
    ],
)
def test_a_number_has_the_readings_that_its_spelling_allows(text, with_point, with_comma):
    number = read_number(text)
    expected = [value and Decimal(value) for value in (with_point, with_comma)]
    assert [number.with_point, number.with_comma] == expected


@pytest.mark.parametrize(
    "text",
    ["", "-", "NaN", "inf", "1.2.3", "12,34,5", "1-2", "--5", "3rd", "1990s", "3D", "10²", "65+",
     "1e99", "9" * 30, "about 12", "12 kg", "(12", "5 EUR USD"],
)  # fmt: skip
def test_what_is_no_number(text):
    assert read_number(text) is None


def test_currencies_and_sides_are_kept_apart_from_the_value():
    assert read_number("$5.00 CAD").currency == "CAD"
    assert read_number("€5").currency == "EUR"
    assert [read_number(text).side for text in ("5.00 CR", "5,00 S", "5.00")] == [1, -1, 0]


@pytest.mark.parametrize(
    "text",
    ["2025-03-14", "2025/3/14", "2025-03-14T23:59:00+01:00", "14 Mar 2025", "14-MAR-25",
     "14Mar2025", "March 14th, 2025", "Fri, 14 Mar 2025 10:00:00 GMT", "14. März 2025",
     "14 mars 2025", "14 de marzo de 2025", "vr 14 mrt. 2025", "2025年3月14日",
     "20250314", "45730"],
)  # fmt: skip
def test_some_spellings_have_one_reading(text):
    assert set(read_bare_day(text)[:3]) == {date(2025, 3, 14)}


def test_others_have_several():
    assert read_day("03/04/2025")[:3] == (date(2025, 4, 3), date(2025, 3, 4), None)
    assert read_day("31.10.23")[:3] == (date(2023, 10, 31), None, date(2031, 10, 23))


@pytest.mark.parametrize(
    "text", ["31/02/2025", "2025-03", "14.03.", "Aug 11-14", "3 - 1 - 10", "1.2.3"]
)
def test_what_is_no_date(text):
    assert read_day(text) is None
