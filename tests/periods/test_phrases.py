import random
from datetime import date

import pytest

from beanchain.errors import Declined
from beanchain.periods import Calendar, FiscalYear, read_period

FRIDAY = Calendar(date(2025, 11, 14))

READINGS = """
today | 2025-11-14
yesterday | 2025-11-13
this month | 2025-11-01 to 2025-11-14
year to date | 2025-01-01 to 2025-11-14
last week | 2025-11-03 to 2025-11-09
last quarter | 2025-07-01 to 2025-09-30
the month before last | 2025-09-01 to 2025-09-30
last 30 days | 2025-10-16 to 2025-11-14
past two weeks | 2025-11-01 to 2025-11-14
last 3 months | 2025-08-01 to 2025-10-31
last 2 years | 2023-01-01 to 2024-12-31
three months ago | 2025-08-01 to 2025-08-31
last weekend | 2025-11-08 to 2025-11-09
last Friday | 2025-11-07
December | 2024-12-01 to 2024-12-31
November | 2025-11-01 to 2025-11-14
last November | 2024-11-01 to 2024-11-30
Sept '24 | 2024-09-01 to 2024-09-30
02/2024 | 2024-02-01 to 2024-02-29
March last year | 2024-03-01 to 2024-03-31
Q4 | 2025-10-01 to 2025-11-14
2024Q3 | 2024-07-01 to 2024-09-30
Q2/2024 | 2024-04-01 to 2024-06-30
the March 2024 quarter | 2024-01-01 to 2024-03-31
second half of 2024 | 2024-07-01 to 2024-12-31
first nine months of 2024 | 2024-01-01 to 2024-09-30
2025 | 2025-01-01 to 2025-11-14
2025 including future | 2025-01-01 to 2025-12-31
01.04.2025 | 2025-04-01
3/8/2025 | 2025-03-08
13/8/2025 | 2025-08-13
31st March 2025 | 2025-03-31
Feb 29 | 2024-02-29
1 Jan 25 to 31 Mar 25 | 2025-01-01 to 2025-03-31
between March and May 2023 | 2023-03-01 to 2023-05-31
from November to February 2024 | 2023-11-01 to 2024-02-29
1 April 2024 to 31 March 2025 | 2024-04-01 to 2025-03-31
Jul–Sep 2024 | 2024-07-01 to 2024-09-30
March 1-15, 2024 | 2024-03-01 to 2024-03-15
1-15 March | 2025-03-01 to 2025-03-15
since June | 2025-06-01 to 2025-11-14
since the start of 2024 | 2024-01-01 to 2025-11-14
after July | 2025-08-01 to 2025-11-14
before 2025 | through 2024-12-31
as of 2024 | through 2024-12-31
as at the start of 2025 | through 2024-12-31
the end of Q1 | 2025-03-31
year ended 30 June 2025 | 2024-07-01 to 2025-06-30
the year that ended June 2025 | 2024-07-01 to 2025-06-30
so far this year | 2025-01-01 to 2025-11-14
week of 5 March 2025 | 2025-03-03 to 2025-03-09
2025-W10 | 2025-03-03 to 2025-03-09
Q1 2025, a year earlier | 2024-01-01 to 2024-03-31
this year, a year earlier | 2024-01-01 to 2024-11-14
last month, one period earlier | 2025-09-01 to 2025-09-30
Christmas Day 2024 | 2024-12-25
new year's eve | 2024-12-31
New Year's Day | 2025-01-01
all dates | through 2025-11-14
"""


@pytest.mark.parametrize("line", READINGS.strip().splitlines())
def test_words_become_days(line):
    phrase, days = line.split(" | ")
    assert str(read_period(phrase, FRIDAY)) == days


def test_a_fiscal_year_ends_in_the_year_that_names_it():
    april = Calendar(FRIDAY.today, FiscalYear(4))
    assert str(read_period("FY2024", april)) == "2023-04-01 to 2024-03-31"
    assert str(read_period("last fiscal year", april)) == "2024-04-01 to 2025-03-31"


def test_a_fiscal_year_that_is_not_set_says_so():
    period = read_period("FY24", FRIDAY)
    assert str(period) == "2024-01-01 to 2024-12-31"
    assert "calendar year" in period.note


def test_slashes_follow_the_setting_unless_a_value_decides():
    day_first = Calendar(FRIDAY.today, date_order="dmy")
    assert str(read_period("3/8/2025", day_first)) == "2025-08-03"
    assert str(read_period("3/18/2025", day_first)) == "2025-03-18"


@pytest.mark.parametrize(
    "phrase",
    ["30 February 2025", "2025-13-01", "May 2025 to May 2024", "last 0 days", "soon", "H3"],
)
def test_what_is_no_period_is_declined(phrase):
    with pytest.raises(Declined):
        read_period(phrase, FRIDAY)


def test_any_run_of_period_words_is_read_or_declined():
    words = (READINGS.replace("|", " ") + "9999 0 - ' 0000-00-00").split()
    rng, read = random.Random(1), 0
    for _ in range(3000):
        try:
            period = read_period(" ".join(rng.choices(words, k=rng.randint(1, 4))), FRIDAY)
        except Declined:
            continue
        read += 1
        assert period.start is None or period.end is None or period.start <= period.end
    assert read > 300
