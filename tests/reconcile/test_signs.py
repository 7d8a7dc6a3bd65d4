"""What the ledger settles about a statement's signs, and what must be asked."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

from beanchain.errors import Problem
from beanchain.reconcile import pairing
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from tests.conftest import TODAY
from tests.tables.test_ofx import bank_line, ofx

SAMPLES = Path(__file__).parents[2] / "fixtures" / "statements"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
MARKED = """Date,Description,Amount,Suunta
2025-03-14,ALDER,3.50,Meno
2025-03-15,BIRCH,20.00,Tulo
2025-03-16,CEDAR,2.25,Meno
"""
BARE = MARKED.replace(",Suunta", "").replace(",Meno", "").replace(",Tulo", "")
OLD = "2025-01-04 100.00 Start"
BOTH = ("2025-03-14 -3.50 Alder", "2025-03-15 20.00 Birch")
SIGNED = ["-3.50", "20.00", "-2.25"]


def amounts(result):
    return [str(line.amount) for line in result.pairing.statement.lines]


@pytest.fixture(scope="module")
def samples():
    return Workspace.open(SAMPLES / "ledger.beancount", Settings(cache=False), TODAY)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_of_each_shape(samples, name):
    known = EXPECTED[name]
    if name in ("card-one-sign.csv", "date-order.csv"):
        with pytest.raises(Problem, match=r"--signs|--date-order"):
            pairing(samples, SAMPLES / name, known["account"])
        return
    lines = pairing(samples, SAMPLES / name, known["account"]).statement.lines
    wanted = [(day, Decimal(amount)) for day, amount in known["rows"]]
    assert sorted((str(line.date), line.amount) for line in lines) == sorted(wanted)
    assert known.get("text", "") in " ".join(line.description for line in lines)


@pytest.mark.parametrize("flags", [{}, {"signs": "reversed"}])
def test_the_ledger_settles_unknown_marks(check, spend, flags):
    assert amounts(check(spend(*BOTH), MARKED, **flags)) == SIGNED


@pytest.mark.parametrize("flags", [{}, {"signs": "normal"}, {"signs": "reversed"}])
def test_a_mark_that_the_ledger_has_no_line_of_is_asked_about(check, spend, flags):
    with pytest.raises(Problem, match="--direction Meno=… --direction Tulo=…"):
        check(spend(BOTH[0]), MARKED, **flags)


def test_the_answer_can_be_a_flag_or_kept_on_the_account(check, spend):
    assert amounts(check(spend(OLD), MARKED, directions="meno=out;Tulo=in")) == SIGNED
    opened = '2025-01-01 open Assets:Bank\n  statement_directions: "Meno=out; Tulo=out"\n'
    assert amounts(check(opened + spend(OLD), MARKED, directions="Tulo=in")) == SIGNED


def test_the_ledgers_balance_settles_them_too(check, spend):
    assert amounts(check(spend(OLD), "Closing balance,114.25\n" + MARKED)) == SIGNED


def is_assumed(result):
    return "This assumes that every line is money in" in result.trail.answer.text


def test_a_file_with_no_direction_at_all_is_only_assumed_to_be_income(check, spend):
    result = check(spend(OLD), BARE)
    assert amounts(result) == ["3.50", "20.00", "2.25"]
    assert is_assumed(result)
    assert "--signs reversed if it is money out" in result.trail.warnings[0]
    assert not is_assumed(check(spend(OLD), BARE, signs="normal"))


def test_unsigned_lines_to_those_whom_the_account_pays_are_asked_about(check, spend):
    with pytest.raises(Problem, match=r"no negative amount.*--signs reversed if it is money out"):
        check(spend(OLD, "2025-02-01 -7.00 Alder", "2025-02-02 -8.00 Cedar"), BARE)


def test_one_booked_receipt_does_not_make_the_rest_income(check, spend):
    assert is_assumed(check(spend(BOTH[1]), BARE))


def test_a_refund_among_a_cards_unsigned_charges_is_pointed_out(check, spend):
    card, statement = "Liabilities:Card", BARE.replace("BIRCH", "BIRCH REFUND")
    [warning] = check(spend(BOTH[0], account=card), statement, card).trail.warnings
    assert "even what may be a refund or a repayment: line 3." in warning


def test_a_file_that_may_count_spending_as_positive_is_asked_about(check, spend):
    statement = BARE + "2025-03-17,ELM,4.00\n2025-03-18,WAGES,-90.00\n"
    with pytest.raises(Problem, match=r"few negative amounts.*--signs"):
        check(spend(OLD), statement)
    receipts = spend(OLD, OLD, OLD)
    assert "read as money in" in check(receipts, statement).trail.warnings[0]


def test_one_sign_for_what_the_ledger_has_both_ways_is_refused(check, spend):
    with pytest.raises(Problem, match="one sign, but the ledger has 2 of them with the other"):
        check(spend(*BOTH, "2025-03-16 -2.25 Cedar"), BARE)


def test_a_cards_repayment_shows_its_signs(check, spend):
    statement = BARE.replace("BIRCH,", "PAYMENT - THANK YOU,-")
    card = "Liabilities:Card"
    assert amounts(check(spend(OLD, account=card), statement, card)) == SIGNED


def test_signs_that_are_told_against_the_ledger_bring_a_warning(check, spend):
    statement = "Date,Amount\n2025-03-14,-3.50\n2025-03-15,20.00\n"
    warnings = check(spend(*BOTH), statement, signs="reversed").trail.warnings
    assert "the ledger has 2 of its amounts with the other sign" in warnings[-1]


UNSIGNED = ofx(
    bank_line("DEBIT", "3.50", 14), bank_line("CREDIT", "20.00", 15), bank_line("POS", "2.25", 16)
)


@pytest.mark.parametrize("text", [UNSIGNED, UNSIGNED.replace(">20.00", ">-20.00")])
def test_ofx_signs_give_way_to_the_ledger_or_its_balance(check, spend, text):
    assert amounts(check(spend(BOTH[0]), text)) == SIGNED
    closing = "</BANKTRANLIST><LEDGERBAL><BALAMT>114.25<DTASOF>20250331</LEDGERBAL>"
    assert amounts(check(spend(OLD), text.replace("</BANKTRANLIST>", closing))) == SIGNED


def test_last_months_fee_does_not_turn_its_refund(check, spend):
    refund = ofx(bank_line("FEE", "5.00", "01"))
    assert amounts(check(spend("2025-02-28 -5.00 Fee"), refund)) == ["5.00"]


def test_with_no_proof_they_are_asked_about(check, spend):
    with pytest.raises(Problem, match="--direction DEBIT=out --direction POS=out"):
        check(spend(OLD), UNSIGNED)
    assert amounts(check(spend(OLD), UNSIGNED, directions="DEBIT=out;POS=out")) == SIGNED
    assert amounts(check(spend(OLD), UNSIGNED, signs="normal")) == ["3.50", "20.00", "2.25"]


def test_a_missing_dividend_is_not_reconciled(check, spend):
    dividend = "<INCOME><INVTRAN><FITID>9<DTTRADE>20250320</INVTRAN><TOTAL>33.00</INCOME>"
    result = check(spend(BOTH[0]), ofx(bank_line("DEBIT", "-3.50", 14), dividend))
    assert [(row.status, row.statement_amount) for row in result.leftovers] == [
        ("only_in_statement", 33)
    ]


def test_a_closing_balance_bears_out_deposits_that_are_partly_booked(check, spend):
    ledger = spend(OLD, BOTH[1])
    assert amounts(check(ledger, "Closing balance,125.75\n" + BARE)) == ["3.50", "20.00", "2.25"]


def test_lines_like_earlier_receipts_are_money_in(check, spend):
    spent = ("2025-01-05 -1.00 Shop", "2025-01-06 -2.00 Shop")
    ledger = spend(*spent, "2025-02-01 7.00 Alder", "2025-02-02 20.00 Other")
    result = check(ledger, BARE.replace("CEDAR", "INTEREST"))
    assert amounts(result) == ["3.50", "20.00", "2.25"]
    assert not is_assumed(result)
    assert is_assumed(check(ledger, BARE))


@pytest.mark.parametrize(
    "statement",
    [
        "Opening balance,80.00\nClosing balance,54.25\n" + BARE,
        "Date,Text,Amount,Balance\n"
        + "".join(f"2025-03-1{n},SHOP,3.50,{80 - n * 3.5:.2f}\n" for n in range(4))
        + "2025-03-15,WAGES,-20.00,89.50\n",
    ],
)
def test_amounts_by_which_an_assets_balance_falls_are_money_out(check, spend, statement):
    assert amounts(check(spend(OLD), statement))[0] == "-3.50"


def test_a_direction_that_is_told_outlasts_what_the_ledger_settles(check, spend):
    text = ofx(bank_line("DEBIT", "3.50", 14), bank_line("XFER", "20.00", 15))
    assert amounts(check(spend(BOTH[0]), text, directions="XFER=out")) == ["-3.50", "-20.00"]


def test_marks_that_are_each_booked_one_way_settle_a_new_pair_of_them(check, spend):
    rows = ["1.00,Ann,Web", "2.00,Bob,Web", "3.00,Ann,Shop", "4.00,Bob,Shop"]
    statement = "Date,Description,Amount,Kuka,Missä\n"
    statement += "".join(f"2025-03-14,SHOP {row[0]},{row}\n" for row in rows)
    booked = [f"2025-03-14 -{number} Shop" for number in (1, 2, 3)]
    assert amounts(check(spend(*booked), statement)) == ["-1.00", "-2.00", "-3.00", "-4.00"]
    with pytest.raises(Problem, match="--direction"):
        check(spend(*booked[:2]), statement)


def test_the_fuller_column_is_money_out_in_an_account_that_mostly_spends(check, spend):
    statement = "2025-03-13,WAGES,9.00,\n" + "".join(f"2025-03-14,A,,{n}.50\n" for n in "123")
    result = check(spend(*["2025-01-05 -1.00 Shop"] * 3), statement)
    assert amounts(result) == ["9.00", "-1.50", "-2.50", "-3.50"]
    assert "which column is money out" in result.trail.warnings[0]
    with pytest.raises(Problem, match="which column is money out"):
        check(spend(OLD, OLD, OLD), statement)


WALLET = MARKED.replace("Suunta", "收/支").replace("Meno", "支出").replace("Tulo", "收入")


@pytest.mark.parametrize("booked", ["9.00", "-9.00"])
def test_a_neutral_line_goes_the_way_that_it_is_booked(check, spend, booked):
    result = check(spend(f"2025-03-17 {booked} Move"), WALLET + "2025-03-17,MOVE,9.00,/\n")
    assert amounts(result) == [*SIGNED, booked]
    assert not result.trail.warnings


def test_a_neutral_line_does_not_take_another_lines_posting(check, spend):
    result = check(spend(*BOTH), WALLET + "2025-03-15,MOVE,20.00,/\n")
    assert amounts(result) == SIGNED
    assert "neither money in nor money out: line 5." in result.trail.warnings[0]


@pytest.mark.parametrize("words", ["Einzahlung", "IHRE ZAHLUNG - DANKE", "Votre paiement"])
def test_a_card_payment_in_another_language_shows_the_signs(check, spend, words):
    card = "Liabilities:Card"
    text = f"Datum;Text;Betrag\n14.03.2025;Kiosk;3,50\n15.03.2025;{words};-20,00\n"
    assert amounts(check(spend(OLD, account=card), text, card)) == ["-3.50", "20.00"]


def test_an_unheaded_column_beside_an_empty_one_may_be_the_debits(check, spend):
    assert is_assumed(check(spend(OLD), "2025-03-14,ALDER,3.50\n"))
    with pytest.raises(Problem, match="no negative amount"):
        check(spend(OLD), "2025-03-14,3.50,,ALDER\n")


@pytest.mark.parametrize("charge", ["ANNUAL FEE", "Achat Cedar", "PURCHASE CEDAR"])
def test_a_line_that_calls_itself_a_charge_shows_a_cards_signs(check, spend, charge):
    card, statement = "Liabilities:Card", BARE.replace("CEDAR", charge)
    result = check(spend(OLD, account=card), statement, card)
    assert amounts(result) == ["-3.50", "-20.00", "-2.25"]
    assert "purchases and fees are money out: line 4." in result.trail.warnings[0]


@pytest.mark.parametrize("line", ["ANNUAL FEE REVERSAL,2.25", "ANNUAL FEE,-2.25"])
def test_a_charge_that_is_taken_back_does_not(check, spend, line):
    card = "Liabilities:Card"
    with pytest.raises(Problem, match="a charge or a payment"):
        check(spend(OLD, account=card), f"{BARE}2025-03-17,{line}\n", card)


def test_a_column_that_says_who_paid_or_how_is_no_direction(check, spend):
    statement = MARKED.replace("Meno", "Web").replace("Tulo", "Shop")
    assert is_assumed(check(spend(OLD), statement.replace("Suunta", "Sales channel")))
    known = statement.replace("Suunta", "Method").replace("Web", "Debit").replace("Shop", "Credit")
    assert amounts(check(spend(OLD), known)) == SIGNED


def test_so_does_the_collection_of_its_bill_if_most_lines_go_the_other_way(check, spend):
    card, line = "Liabilities:Card", "2025-03-17,DIRECT DEBIT,{}\n"
    result = check(spend(OLD, account=card), BARE + line.format("-80.00"), card)
    assert amounts(result) == ["-3.50", "-20.00", "-2.25", "80.00"]
    assert "payments to the card are money in: line 5." in result.trail.warnings[0]
    with pytest.raises(Problem, match="a charge or a payment"):
        check(spend(OLD, account=card), BARE + line.format("80.00"), card)
