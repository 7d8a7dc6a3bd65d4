from datetime import date
from decimal import Decimal

import pytest

from beanchain.errors import Declined, Misuse, Problem

MARCH = "Period,2025-03-01 to 2025-03-31\n"
PLAIN = "Date,Description,Amount\n"
BALANCED = "Date,Description,Amount,Balance\n"
CARD = "Liabilities:Card"


def leftovers(result):
    return [(row.status, row.statement_amount or row.ledger_amount) for row in result.leftovers]


def test_all_agrees(check, spend):
    ledger = spend("2025-02-01 100 Wages", "2025-03-04 -5 Tea", "2025-04-01 -5 Tea")
    result = check(ledger, MARCH + BALANCED + "2025-03-05,TEA,-5.00,95.00")
    assert result.trail.answer.text == "Reconciled: 1 of 1 line matched. Both close at 95.00 USD."
    assert not result.trail.attention


def test_last_months_coffee_cannot_stand_in_when_the_opening_balances_agree(check, spend):
    ledger = spend("2025-02-01 100 Wages", "2025-02-28 -5 Tea")
    result = check(ledger, MARCH + BALANCED + "2025-03-01,TEA,-5.00,90.00")
    assert leftovers(result) == [("only_in_statement", -5)]


def test_a_payment_under_way_at_the_start_is_carried_over(check, spend):
    ledger = spend("2025-02-01 100 Wages", "2025-02-28 -5 Tea", "2025-03-01 -5 Tea")
    result = check(ledger, MARCH + BALANCED + "2025-03-01,TEA,-5.00,95.00")
    assert leftovers(result) == [("only_in_ledger", -5)]
    assert result.proof.opening_difference == 0


def test_a_posting_dated_after_the_period_explains_the_closing_difference(check, spend):
    result = check(spend("2025-04-01 -5 Tea"), MARCH + BALANCED + "2025-03-31,TEA,-5.00,-5.00")
    assert not result.trail.attention
    assert result.proof.causes["Booked after the period"] == result.proof.difference == -5


def test_a_check_from_an_earlier_month_is_found_by_its_number(check):
    ledger = """
        2025-01-20 * "Plumber" ""
          check: "1042"
          Assets:Bank  -80.00 USD
          Expenses:Home
    """
    result = check(ledger, MARCH + BALANCED + "2025-03-14,CHECK #001042,-80.00,-80.00")
    assert not result.trail.attention


def test_an_older_difference_needs_attention_though_every_line_matches(check, spend):
    result = check(spend("2025-03-04 -5 Tea"), MARCH + BALANCED + "2025-03-05,TEA,-5.00,95.00")
    assert (leftovers(result), result.trail.attention) == ([], True)
    assert "already differ by 100.00 USD before 2025-03-01" in result.trail.warnings[0]


def test_an_earlier_posting_that_is_the_opening_difference_is_named(check, spend):
    ledger = spend("2025-02-20 -80 Plumber", "2025-03-04 -5 Tea")
    statement = MARCH + BALANCED + "2025-03-05,TEA,-5.00,-5.00\n"
    assert "main.beancount:3 (-80.00 USD" in check(ledger, statement).findings[0].text
    statement += "2025-03-06,GIRO 12,-80.00,-85.00"
    assert "--window 14" in check(ledger, statement).findings[0].text
    assert not check(ledger, statement, window="14").trail.attention


def test_a_cards_single_line_with_the_balance_owed(check, spend):
    ledger = spend("2025-02-01 -100 Shop", "2025-03-04 -5 Tea", account=CARD)
    result = check(
        ledger, "Date,Description,Debit,Credit,Balance\n2025-03-05,TEA,5.00,,105.00", CARD
    )
    assert (result.proof.statement.opening, result.trail.attention) == (-100, False)


def test_a_statement_that_does_not_add_up_needs_attention(check, spend):
    statement = "Opening balance,0.00\nClosing balance,-12.00\n" + PLAIN + "2025-03-05,TEA,-5.00"
    result = check(spend("2025-03-05 -5 Tea"), statement)
    assert result.trail.attention
    assert (result.proof.statement.gap, result.proof.unexplained) == (-7, 0)


def test_postings_after_the_last_line_are_pointed_out_and_can_be_taken_in(check, spend):
    ledger, statement = spend("2025-03-27 -5 Tea", "2025-03-31 -9 Bun"), PLAIN + "2025-03-27,TEA,-5"
    assert "--to 2025-03-31" in check(ledger, statement).findings[0].text
    assert leftovers(check(ledger, statement, end=date(2025, 3, 31))) == [("only_in_ledger", -9)]


def test_a_part_of_a_statement_has_balances_of_its_own(check, spend):
    lines = "2025-02-20,JAM,-1.00,-1.00\n2025-03-05,TEA,-5.00,-6.00\n2025-04-02,BUN,-9.00,-15.00"
    ledger = spend("2025-02-20 -1 Jam", "2025-03-05 -5 Tea")
    result = check(ledger, BALANCED + lines, start=date(2025, 3, 1), end=date(2025, 3, 31))
    assert (result.proof.statement.opening, result.proof.statement.closing) == (-1, -6)
    assert not result.trail.attention


def test_a_month_in_which_nothing_moved(check, spend):
    assert leftovers(check(spend("2025-03-04 -5 Tea"), MARCH + PLAIN)) == [("only_in_ledger", -5)]
    with pytest.raises(Problem, match="no transactions"):
        check(spend("2025-03-04 -5 Tea"), PLAIN)


def test_a_late_payment_names_the_window_that_would_pair_it(check, spend):
    ledger, statement = spend("2025-03-04 -5 Alder"), MARCH + PLAIN + "2025-03-10,ALDER,-5.00"
    assert "--window 6" in check(ledger, statement).findings[0].text
    assert leftovers(check(ledger, statement, window="6")) == []


def test_a_matched_line_teaches_which_wording_is_which_payee(check, spend):
    ledger = spend("2025-03-04 -5 Landlady", "2025-03-18 -7 Landlady")
    result = check(ledger, PLAIN + "2025-03-04,SO FLAT 01,-5.00\n2025-03-18,SO FLAT 02,-19.00")
    assert leftovers(result) == [("amount_differs", -19)]


def test_a_line_that_is_a_sum_is_pointed_out(check, spend):
    ledger = spend("2025-03-04 -20 Alder", "2025-03-05 -30.50 Alder")
    [finding] = check(ledger, MARCH + PLAIN + "2025-03-06,ALDER,-50.50").findings
    assert finding.text == (
        "The amount of line 3 (-50.50 USD) is the sum of main.beancount:3 (-20.00 USD) "
        "and main.beancount:6 (-30.50 USD)."
    )


def test_sub_accounts_count_but_moves_between_them_do_not(check, spend):
    ledger = spend("2025-03-04 -5 Tea", account="Assets:Bank:Treats")
    ledger += spend("2025-03-02 50 Set aside", account="Assets:Bank:Treats", other="Assets:Bank")
    ledger += spend("2025-03-04 -7 Bun", account="Assets:Banknotes")
    assert leftovers(check(ledger, MARCH + PLAIN + "2025-03-05,TEA,-5.00")) == []


def test_a_cards_reversed_signs_and_balances_are_turned(check, spend):
    ledger = spend("2025-02-01 -100 Shop", "2025-03-04 -5 Tea", "2025-03-20 60 Paid", account=CARD)
    lines = "2025-03-05,TEA,5.00\n2025-03-20,PAYMENT,-60.00\n2025-03-21,BUN,2.00"
    result = check(ledger, "Previous balance,100.00\nNew balance,47.00\n" + PLAIN + lines, CARD)
    assert leftovers(result) == [("only_in_statement", -2)]
    assert (result.proof.statement.closing, result.trail.warnings) == (-47, ())


def test_a_balance_owed_that_stands_alone_takes_the_ledgers_sign(check, spend):
    ledger = spend("2025-02-01 -100 Shop", "2025-03-04 -5 Tea", account=CARD)
    result = check(ledger, "Closing balance,105.00\n" + PLAIN + "2025-03-05,TEA,-5.00", CARD)
    assert not result.trail.attention


def test_a_cards_signs_are_asked_for_when_nothing_shows_them(check, spend):
    ledger, statement = spend("2025-02-01 -100 Shop", account=CARD), PLAIN + "2025-03-05,TEA,5.00"
    with pytest.raises(Problem, match="--signs reversed"):
        check(ledger, statement, CARD)
    assert leftovers(check(ledger, statement, CARD, signs="reversed")) == [
        ("only_in_statement", -5)
    ]


def test_a_card_with_nothing_booked_yet_goes_by_its_habit_and_says_so(check, spend):
    ledger = spend(*(f"2025-01-0{n} -1{n} Shop" for n in range(1, 5)), account=CARD)
    result = check(ledger, PLAIN + "".join(f"2025-03-0{n},TEA,{n}.00\n" for n in (1, 2, 3)), CARD)
    assert result.proof.statement.movements == -6
    assert "--signs" in result.trail.warnings[0]


def test_options_are_kept_on_the_account_and_flags_win(check, spend):
    ledger = """2025-01-01 open Assets:Bank
  statement_date_order: "dmy"
  statement-columns: "amount=Each"
  statement_window: 5
  statement_sings: "normal"
""" + spend("2025-03-01 -5 Tea")
    statement = "When,Who,Qty,Each\n06/03/2025,TEA,1.0,-5.00"
    result = check(ledger, statement)
    assert leftovers(result) == []
    assert "Did you mean statement_signs?" in result.trail.warnings[0]
    assert leftovers(check(ledger, statement, window="2")) == [("only_in_statement", Decimal(-5))]


@pytest.mark.parametrize(
    ("flags", "statement", "error", "reason"),
    [
        ({"account": "Assets:Bnak"}, PLAIN, Declined, "no account .* Nearest: Assets:Bank"),
        ({"window": "-1"}, PLAIN, Misuse, '--window cannot be "-1"'),
        ({"columns": "date"}, PLAIN, Misuse, "ROLE=HEADING"),
        ({}, PLAIN + "2025-03-05,TEA,€5", Problem, "is in EUR, but Assets:Bank holds USD"),
        ({"currency": "eur"}, PLAIN + "2025-03-05,TEA,5", Problem, "holds USD, not EUR"),
        ({"start": date(2026, 1, 1)}, PLAIN + "2025-03-05,TEA,5", Problem, "2025-03-05 only"),
        ({}, PLAIN + "0001-01-01,TEA,5", Problem, "the year 1"),
    ],
)
def test_what_cannot_be_reconciled_is_refused(check, spend, flags, statement, error, reason):
    with pytest.raises(error, match=reason):
        check(spend("2025-03-04 -5 Tea"), statement, **flags)
