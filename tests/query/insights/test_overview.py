def test_the_main_figures_beside_the_same_days_a_year_before(ledger_of, ask):
    books = ledger_of(
        ("2023-06-01", "Opening", "Equity:Opening", "-100.00"),
        ("2024-03-01", "Works", "Income:Pay", "-1000.00"),
        ("2024-04-01", "Grocer", "Expenses:Food", "800.00"),
        ("2024-12-01", "Grocer", "Expenses:Food", "50.00"),
        ("2025-03-01", "Works", "Income:Pay", "-2000.00"),
        ("2025-04-01", "Grocer", "Expenses:Food", "500.00"),
        ("2025-05-01", "Landlord", "Expenses:Rent", "700.00"),
        ("2025-06-01", "Seller", "Assets:Car", "300.00"),
        ("2025-12-01", "Landlord", "Expenses:Rent", "700.00"),
    )
    columns = "line amount previous change percent previous_percent"
    assert ask(books, "Summary against a year before, this year", columns) == [
        "Income|2000.00|1000.00|1000.00||",
        "Expenses|1200.00|800.00|400.00||",
        "Net income|800.00|200.00|600.00||",
        "Savings rate||||40|20",
        "Net worth|1050.00|300.00|750.00||",
        "Change in net worth|800.00|200.00|600.00||",
        "Cash|750.00|300.00|450.00||",
        "Expenses:Rent|700.00|0.00|700.00||",
        "Expenses:Food|500.00|800.00|-300.00||",
    ]


def test_converted_lines_are_the_answers_to_their_own_questions(household, ask):
    rows = ask(household, "Summary against a year before, Q2 2025, in USD", "line amount")
    lines = dict(row.split("|") for row in rows)
    for line, measure in {"Expenses": "net expenses", "Net worth": "net worth"}.items():
        assert lines[line] in ask(household, f"{measure}, Q2 2025, in USD", "amount")
