import pytest

SUBS = "Expenses:Subscriptions"


@pytest.fixture
def subscribed(ledger_of, monthly):
    return ledger_of(
        *monthly("Films", SUBS, ["9.00"] * 6 + ["12.00"] * 5),
        *monthly("Gym", SUBS, ["30.00"] * 4),
        *monthly("Paper", SUBS, ["8.00"] * 8 + ["4.00", "8.00", "8.00"]),
        *monthly("Power", "Expenses:Power", [f"{50 + n}.00" for n in range(11)]),
        ("2024-03-01", "Domains", SUBS, "24.00"),
        ("2025-03-02", "Domains", SUBS, "24.00"),
        *[(f"2025-10-{d:02}", "Grocer", "Expenses:Food", f"{d}.00") for d in (1, 8, 15, 22, 29)],
    )


def test_each_has_its_rhythm_and_cost_a_month(subscribed, ask):
    columns = "payee status rhythm amount per_month last before changed"
    assert ask(subscribed, "Regular payments in net expenses, to date", columns) == [
        "Power|running|monthly|60.00|55.00|2025-11-05||",
        "Films|running|monthly|12.00|12.00|2025-11-05|9.00|2025-07-05",
        "Paper|running|monthly|8.00|8.00|2025-11-05|4.00|2025-10-05",
        "Domains|running|yearly|24.00|2.00|2025-03-02||",
        "Gym|stopped|monthly|30.00|30.00|2025-04-05||",
    ]


@pytest.mark.parametrize(
    ("words", "payees"),
    [
        ("to date; only those still running", ["Films", "Paper", "Domains"]),
        ("to date; only those that stopped", ["Gym"]),
        ("last quarter; only those that stopped", []),
        ("to date; only those that rose", ["Films"]),  # the end of a discount is no rise
        ("last month; only those that rose", []),
        ("April; only those still running", ["Gym", "Films", "Paper", "Domains"]),
    ],
)
def test_keeping_some(subscribed, ask, words, payees):
    assert (
        ask(subscribed, f"Regular payments in net expenses in {SUBS}, {words}", "payee") == payees
    )


def test_the_monthly_total(subscribed, ask):
    question = (
        f"Regular payments in net expenses in {SUBS}, to date; only those still running;"
        " as a monthly total"
    )
    assert ask(subscribed, question, "payments per_month") == ["3|22.00"]


def test_two_plans_of_one_payee_and_a_foreign_one(ledger_of, monthly, ask):
    books = ledger_of(
        *monthly("Cloud", SUBS, ["3.00"] * 11),
        *monthly("Cloud", SUBS, ["10.50"] * 11, day=9),
        *monthly("Zeitung", SUBS, ["7.00 EUR"] * 11),
    )
    assert ask(books, "Regular payments in net expenses, to date", "payee per_month currency") == [
        "Zeitung|7.00|EUR",
        "Cloud at 10.50|10.50|USD",
        "Cloud at 3.00|3.00|USD",
    ]


def test_a_single_purchase_is_no_new_price(ledger_of, monthly, ask):
    books = ledger_of(
        *monthly("Films", SUBS, ["9.00"] * 11), ("2025-11-12", "Films", SUBS, "50.00")
    )
    assert ask(books, "Regular payments in net expenses, to date", "amount before") == ["9.00|"]


def test_books_that_are_behind_stop_nothing(ledger_of, monthly, ask):
    books = ledger_of(*monthly("Films", SUBS, ["9.00"] * 5))
    assert ask(books, "Regular payments in net expenses, to date", "status") == ["running"]


def test_who_stopped_paying_and_which_months_are_missing(ledger_of, monthly, ask):
    dues = "-20.00"
    books = ledger_of(
        *monthly("Ann", "Income:Dues", [dues] * 5 + [None] + [dues] * 5),
        *monthly("Bob", "Income:Dues", [None] + [dues] * 4),
        *monthly("Cy", "Income:Dues", [dues, None] + [dues] * 8, day=28),
        ("2025-03-01", "Cy", "Income:Dues", dues),  # February's, a day late
    )
    stopped = "Regular payments in income, to date; only those that stopped"
    assert ask(books, stopped, "payee last") == ["Bob|2025-05-05"]
    assert ask(books, "Missing months in income, to date", "month payee usual") == [
        "2025-06|Ann|20.00",
        "2025-06|Bob|20.00",
        "2025-07|Bob|20.00",
        "2025-08|Bob|20.00",
    ]
    of_one = 'Missing months in income for payee "Bob", since September'
    assert ask(books, of_one, "month") == ["2025-09", "2025-10"]
