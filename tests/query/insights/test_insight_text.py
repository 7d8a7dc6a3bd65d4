import pytest

from beanchain.query.as_json import from_json, to_json
from beanchain.query.text import canonical, read_canonical


@pytest.mark.parametrize(
    "text",
    [
        "What changed in net expenses in Expenses:Food, March 2025, in USD; against the usual",
        "What changed in income, 2024; against a year before",
        "Anything unusual in net expenses not tagged #trip, 2024",
        "Summary against a year before, 2024, in USD",
        "Regular payments in income, to date; only those that stopped; as a monthly total",
        "Regular payments in net expenses, 2024; only those that rose; yes if there is any row",
        'Missing months in income for payee "Ann", 2024',
    ],
)
def test_the_text_and_the_json_read_back(household, text):
    question = read_canonical(text, household.calendar)
    assert canonical(from_json(to_json(question)), household.calendar) == text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("What changed in net worth, 2025; against the usual", "cannot split"),
        ("What changed in income, to date; against the usual", "no first day"),
        ("What changed in income by payee, 2025; against the usual", "rows of its own"),
        ("What changed in income dated March, 2025; against the usual", "hide the time before"),
        ("What changed in income, 2025; against the usual", "nothing is usual yet"),
        ("Anything unusual in net expenses, February", "3 months before"),
        ("Anything unusual in net expenses, October", "end on 2025-02-05"),
        ("Summary against a year before, 2030", "has not begun"),
        ("Summary against a year before, 2025; yes if any row is over 5", "cannot be tested"),
        ("Regular payments in transfers, to date", "habits"),
        ("Regular payments in income, to date, in USD", "paid in"),
        ("Regular payments in income, to date; as a monthly total", "has stopped"),
        ("Missing months in net expenses, to date", "every month"),
    ],
)
def test_what_makes_no_sense_is_declined(ledger_of, monthly, trail_of, text, reason):
    trail = trail_of(ledger_of(*monthly("Grocer", "Expenses:Food", ["10.00"] * 2)), text)
    assert not trail.answer and reason in trail.reason
