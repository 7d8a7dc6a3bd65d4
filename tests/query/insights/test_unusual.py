import pytest

QUESTION = "Anything unusual in net expenses, October"


@pytest.fixture
def found(ledger_of, monthly, ask):
    """What stands out when some entries join an ordinary year."""

    def rows(*entries):
        books = ledger_of(
            *monthly("Landlord", "Expenses:Rent", ["900.00"] * 11),
            *[
                (f"2025-{month:02}-{day:02}", "Grocer", "Expenses:Food", f"{30 + day + month}.00")
                for month in range(1, 11)
                for day in (2, 6, 19)
            ],
            *entries,
        )
        return ask(books, QUESTION, "date payee amount usual reason")

    return rows


def test_an_ordinary_month_has_nothing(found):
    assert found(("2025-10-11", "Kiosk", "Expenses:Food", "4.00")) == []


def test_a_charge_far_above_the_payees_usual(found):
    assert found(("2025-10-11", "Grocer", "Expenses:Food", "400.00")) == [
        "2025-10-11|Grocer|400.00|41.00|far above the usual for this payee"
    ]


def test_a_charge_far_above_the_accounts_usual(found):
    assert found(("2025-10-11", "Caterer", "Expenses:Food", "400.00")) == [
        "2025-10-11|Caterer|400.00|41.00|far above the usual for this account"
    ]


def test_a_new_payee(found):
    assert found(("2025-10-11", "Jeweller", "Expenses:Gifts", "300.00")) == [
        "2025-10-11|Jeweller|300.00||a new payee, and a large amount"
    ]


def test_a_very_large_first_charge_stands_out_in_an_account_that_had_a_larger_one(found):
    assert found(
        ("2025-02-11", "Roofer", "Expenses:Repairs", "900.00"),
        ("2025-10-11", "Joiner", "Expenses:Repairs", "700.00"),
    ) == ["2025-10-11|Joiner|700.00|900.00|a new payee, and a large amount"]


def test_many_small_charges_make_a_large_month(found):
    many = [
        (f"2025-10-{day}", "Grocer", "Expenses:Food", f"{day + 20}.50") for day in range(20, 26)
    ]
    assert found(*many) == ["2025-10-25||405.00|132.00|2025-10 is far above a usual month"]


def test_a_subscription_that_is_charged_twice(found):
    assert "2025-10-06|Landlord|900.00||a likely duplicate of one on 2025-10-05" in found(
        ("2025-10-06", "Landlord", "Expenses:Rent", "900.00")
    )


def test_a_fare_that_often_comes_twice_is_no_duplicate(found, monthly):
    assert found(*monthly("Bus", "Expenses:Travel", ["2.00"] * 10) * 2) == []


def test_a_regular_payment_that_rose_or_did_not_come(found, monthly):
    assert found(
        *monthly("Films", "Expenses:Fun", ["9.00"] * 9 + ["12.00"]),
        *monthly("Gym", "Expenses:Fun", ["30.00"] * 9, day=10),
    ) == [
        "2025-10-05|Films|12.00|9.00|a regular payment went up",
        "2025-10-10|Gym||30.00|a regular payment did not come",
    ]
