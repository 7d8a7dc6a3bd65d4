from decimal import Decimal

import pytest


def test_a_change_is_split_by_category_and_payee(ledger_of, ask):
    books = ledger_of(
        ("2025-09-03", "Grocer", "Expenses:Food", "100.00"),
        ("2025-09-04", "Landlord", "Expenses:Rent", "900.00"),
        ("2025-09-09", "Pumps", "Expenses:Car", "40.00"),
        ("2025-10-03", "Grocer", "Expenses:Food", "30.00"),
        ("2025-10-04", "Landlord", "Expenses:Rent", "900.00"),
        ("2025-10-09", "Pumps", "Expenses:Car", "45.00"),
        ("2025-10-10", "Garage", "Expenses:Car", "500.00"),
        ("2025-10-20", "Garage", "Expenses:Car", "20.00"),
    )
    question = "What changed in net expenses, October; against the period before"
    assert ask(books, question, "category payee previous amount change largest") == [
        "Total||1040.00|1495.00|455.00|",
        "Expenses:Car||40.00|565.00|525.00|",
        "Expenses:Car|Garage|0.00|520.00|520.00|2025-10-10 bill",
        "Expenses:Car|all others|40.00|45.00|5.00|",
        "Expenses:Food||100.00|30.00|-70.00|",
        "Expenses:Food|Grocer|100.00|30.00|-70.00|2025-09-03 bill",
        "all others||900.00|900.00|0.00|",
    ]
    question = 'What changed in net expenses for payee "Garage", October; against the period before'
    assert ask(books, question, "transaction change")[2] == "2025-10-10 bill|500.00"


def test_half_a_month_is_set_against_the_same_half_of_those_before(ledger_of, monthly, ask):
    books = ledger_of(
        *monthly("Grocer", "Expenses:Food", ["10.00"] * 9 + ["20.00", "50.00"]),
        *monthly("Landlord", "Expenses:Rent", ["900.00"] * 10, day=28),
    )
    question = "What changed in net expenses, this month; against the usual"
    assert ask(books, question, "usual amount change")[0] == "11.00|50.00|39.00"


def test_nothing_changed(ledger_of, monthly, ask):
    books = ledger_of(*monthly("Grocer", "Expenses:Food", ["10.00"] * 11))
    question = "What changed in net expenses, October; against the period before"
    assert ask(books, question, "category change") == ["Total|0.00", "all others|0.00"]
    question = "What changed in income, October; against the period before"
    assert ask(books, question, "category change") == ["Total|0.00"]


def test_a_period_before_the_books_is_warned_of(ledger_of, monthly, trail_of):
    books = ledger_of(*monthly("Grocer", "Expenses:Food", ["10.00"] * 11))
    trail = trail_of(books, "What changed in net expenses, October; against a year before")
    assert "begin on 2025-01-05" in trail.warnings[0]


@pytest.mark.parametrize("against", ["the period before", "a year before", "the usual"])
@pytest.mark.parametrize("flow", ["net expenses, April 2025", "net income, this quarter"])
def test_converted_parts_add_up_to_the_plain_answer(household, ask, flow, against):
    question = f"What changed in {flow}, in USD; against {against}"
    total, *rows = (r.split("|") for r in ask(household, question, "category payee amount change"))
    assert total[2] in ask(household, f"{flow}, in USD", "amount")
    assert len(rows) < 24
    categories = {row[0]: Decimal(row[3]) for row in rows if not row[1]}
    assert sum(categories.values()) == Decimal(total[3])
    for name in {row[0] for row in rows if row[1]}:
        assert sum(Decimal(r[3]) for r in rows if r[0] == name and r[1]) == categories[name]
