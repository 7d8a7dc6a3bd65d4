"""Questions that are easy to get wrong, and that few seeds would draw."""

import pytest

from beanchain.query.text import read_canonical

ANSWERED = {
    "a group counts once in any number of currencies": "net expenses by payee, 2025, counted",
    "an empty period is not counted": "net expenses by week, 2025, counted",
    "zero is not counted": "number of links with balance in Assets:1200-Receivable, now",
    "only lots are purchases at cost": "number of transactions with purchases at cost, to date",
    "a purchase at cost has the size of its cost": "purchases at cost of amounts over 450, to date",
    "a withdrawal is a transaction": "transactions in Assets:Bank, by transaction, Q1 2025",
    "a withdrawal has a size": "number of transactions in Assets:Bank, of amounts over 50, 2025",
    "a refund in euros has one size": "transactions, to date",
    "no payee is not a payee": "net expenses dearer than the payee's one before, to date",
    "a closing zeroes no year's end": "balance in Expenses:Pet, by year, to date",
    "a level starts at zero": "balance in Assets:Clearing, 2024, averaged per month",
    "an absent payee lowers no average": "net expenses by quarter, 2024, averaged per payee",
    "two rows have no third": "income by year, 2025, number 3 from the highest",
    "a running sum has no gaps": "net expenses by quarter and payee, 2024, cumulative, as a table",
    "a row that was cut is not zero": "net expenses by payee, 2024, the highest; and"
    " net expenses by payee, 2025, the lowest; side by side",
    "a side keeps its column beside the total": "net expenses, 2024; and"
    " net expenses, 2024, averaged per month; added together",
    "nothing is a share of zero": "net expenses, 2022; as a percentage of net expenses, 2024",
    "nothing is under a limit": "net expenses, 2022; yes if any row is under 20",
    "an empty month is no row": "net expenses by month, 2022; yes if there is any row",
    "a month is in its year": "income by month, 2025, the latest; yes if any row is dated 2025",
    "an invoice is found by its income": "days until settled, for income in Income:Sales,"
    " by transaction, to date",
}  # fmt: skip
DECLINED = [
    "balance, now",
    "net expenses by currency, to date, the highest",
    "net expenses by payee, to date, in USD, only those over 20 EUR",
    "net expenses by payee and year, to date, the highest, as a table",
    'balance in Assets:Bank, since the event "location": "Rome", now',
    "open receivables by transaction, now",
    "net expenses by month, 2024; yes if there is every row",
]


@pytest.mark.parametrize("rule", ANSWERED)
def test_it_is_answered_rightly(judge, untidy, rule):
    question = read_canonical(ANSWERED[rule], untidy.calendar)
    trail = judge.ask(question)
    assert trail.answer
    assert not judge.fault(question, trail)


@pytest.mark.parametrize("text", DECLINED)
def test_it_is_declined_by_the_check(judge, untidy, text):
    question = read_canonical(text, untidy.calendar)
    assert question
    assert not judge.makes_sense(question)
