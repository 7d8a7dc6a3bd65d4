"""Rows that only look like transactions, and columns that only look like the amount."""

from datetime import date
from decimal import Decimal

import pytest

from beanchain.errors import Problem
from beanchain.tables import LedgerAccount


def amounts(statement):
    return [str(line.amount) for line in statement.lines]


def with_state(state):
    return (
        "Date,Text,Amount,Status\n2025-03-14,Tea,-3.50,Approved\n"
        f"2025-03-15,Bun,-2.25,{state}\n2025-03-16,Jam,-1.00,Approved\n"
    )


@pytest.mark.parametrize("state", ["NOT APPROVED", "Not completed", "nicht gebucht"])
def test_a_negated_status_is_not_booked(read, state):
    assert amounts(read(with_state(state))) == ["-3.50", "-1.00"]


def test_an_unknown_status_beside_a_booked_one_is_pointed_out(read):
    assert read(with_state("Frozen")).warnings == (
        'Read as booked in bank.csv, though "Frozen": line 3.',
    )
    assert not read(with_state("Not reconciled")).warnings


FEES = """Date,Text,Amount,Fee,Balance
2025-03-14,Tea,-3.50,0,96.50
2025-03-15,Bun,-2.00,0.25,94.25
2025-03-16,Jam,-1.00,0.10,93.15
2025-03-17,Egg,-1.00,0,50.00
"""


def test_fees_are_subtracted_though_one_balance_is_off(read):
    statement = read(FEES)
    assert amounts(statement) == ["-3.50", "-2.25", "-1.10", "-1.00"]
    assert "balance on line 5" in statement.faults[0]


def test_fees_that_no_balance_settles_are_pointed_out(read):
    statement = read("\n".join(row.rpartition(",")[0] for row in FEES.splitlines()))
    assert amounts(statement) == ["-3.50", "-2.00", "-1.00", "-1.00"]
    assert "are not subtracted: lines 3, 4." in statement.warnings[0]


@pytest.mark.parametrize(
    "label",
    [
        "Amount due from previous statement",
        "Skyldig beløp fra forrige faktura",
        "Saldo der letzten Abrechnung",
    ],
)
def test_what_the_last_statement_left_owing_is_no_purchase(read, label):
    statement = read(f"Date,Text,In,Out\n2025-03-31,{label},,80.00\n2025-03-14,Tea,,3.50\n")
    assert (amounts(statement), statement.opening) == (["-3.50"], Decimal("-80.00"))


def test_of_two_amounts_under_one_heading_the_one_without_gaps_is_billed(read):
    text = "Datum;Text;Betrag;Betrag\n14.03.2025;Tee;;-3,50\n15.03.2025;Taxi;-11,00;-10,20\n"
    assert amounts(read(text)) == ["-3.50", "-10.20"]


def test_an_amount_that_a_comma_cuts_in_two_stops_the_reading(read):
    text = "Date,Text,Amount,Notes\n2025-03-14,Tea,-3.50,\n2025-03-15,Rent,-1,250.00,\n"
    with pytest.raises(Problem, match=r"Line 3 .* a comma cuts its amount"):
        read(text)


@pytest.mark.parametrize("written", ["14 octombrie 2025", "14 okt 2025", "14 ottobre 2025"])
def test_month_names(read, written):
    assert read(f"Date,Text,Amount\n{written},Tea,-3.50\n").lines[0].date == date(2025, 10, 14)


SHIFTED = """Date,Details,,Debit,Credit
2025-03-14,Tea,3.50,,
,Sum: 4.00 USD,,,
2025-03-15,Wages,,,20.00
"""


def test_amounts_beside_their_heading_are_asked_about(read):
    with pytest.raises(Problem, match=r'Line 2 .* "3.50", in a column with no heading.*debit=3'):
        read(SHIFTED)


def test_a_foreign_sum_under_a_line_is_part_of_its_description(read):
    statement = read(SHIFTED, columns={"debit": ("3",)})
    assert amounts(statement) == ["-3.50", "20.00"]
    assert (statement.lines[0].description, statement.currency) == ("Tea Sum: 4.00 USD", None)


def test_a_cells_own_mark_comes_before_its_column(read):
    text = "Date,Text,Credit,Debit\n2025-03-14,Tea,3.50Dr,\n2025-03-15,Paid,20.00Cr,\n"
    text += "2025-03-16,Bun,,2.25 DR\n2025-03-17,Back,,1.00 CR\n"
    assert amounts(read(text)) == ["-3.50", "20.00", "-2.25", "1.00"]


def test_a_name_describes_a_line_better_than_an_iban(read):
    text = "2025-03-14,Alder,GB12 TEST 1234 5678 90,-3.50\n2025-03-15,Elm,DE34 2345 6789 01,-2.25\n"
    assert [line.description for line in read(text).lines] == ["Alder", "Elm"]


def test_dates_without_a_year_are_named_as_the_cause(read):
    with pytest.raises(Problem, match='no year: line 2 has "14/03"'):
        read("Date,Text,Amount\n14/03,Tea,-3.50\n")


def test_an_order_that_awaits_payment_is_left_out_and_an_unknown_state_is_named(read):
    text = "交易时间,商品,金额,交易状态\n2025-03-14,茶,-3.50,交易成功\n2025-03-15,书,-2.25,{}\n"
    assert amounts(read(text.format("待支付"))) == ["-3.50"]
    assert not read(text.format("已转账")).warnings
    assert 'though "审核中": line 3.' in read(text.format("审核中")).warnings[0]


def test_a_period_with_two_readings_is_not_used_if_the_lines_have_one(read):
    text = "Period,01/03/2025 - 02/04/2025\nDate,Text,Amount\n2025-03-14,Tea,-3.50\n"
    statement = read(text)
    assert (amounts(statement), statement.start, statement.end) == (["-3.50"], None, None)
    assert read(text, date_order="dmy").end == date(2025, 4, 2)


def test_an_export_of_all_accounts_is_not_read_as_one(read):
    rows = "".join(f"2025-03-1{n},Tea,-{n}.50,{7001 + n % 2}\n" for n in range(1, 5))
    text = "Account,All accounts\nDate,Text,Amount,Account number\n" + rows
    with pytest.raises(Problem, match="several accounts: 7001, 7002"):
        read(text)
    assert amounts(read(text, bank_account="7001")) == ["-2.50", "-4.50"]


def test_the_zero_beside_a_notice_that_speaks_of_the_balance_is_no_balance(read):
    text = "Date,Text,Amount\n2025-03-14,Tea,-3.50\n,{},0.00\n"
    assert read(text.format("Please check your balance of 14 March 2025")).closing is None
    assert read(text.format("Balance on 14 March 2025")).closing == 0


@pytest.mark.parametrize("heading", ["Product", "Account name"])
def test_accounts_of_different_kinds_are_not_read_as_one(read, heading):
    text = f"Date,Text,Amount,{heading}\n2025-03-14,Tea,-3.50,Current\n"
    text += "2025-03-15,Interest,0.40,Savings\n2025-03-16,Jam,-1.00,Current\n"
    with pytest.raises(Problem, match="several accounts: Current, Savings"):
        read(text)
    assert amounts(read(text, account=LedgerAccount("Assets:Bank:Savings"))) == ["0.40"]
    assert len(read(text, columns={"account": ("none",)}).lines) == 3
    two_cards = text.replace("Current", "Gold card").replace("Savings", "Partner card")
    assert len(read(two_cards).lines) == 3


def test_a_column_of_the_other_sides_accounts_splits_nothing(read):
    rows = zip("456", ("Savings", "Visa", "Groceries"), strict=True)
    text = "".join(f"2025-03-1{day},Paid,-3.50,{account}\n" for day, account in rows)
    assert len(read("Date,Text,Amount,Account\n" + text).lines) == 3


def test_what_is_carried_over_of_an_instalment_is_no_running_balance(read):
    assert read("利用日,利用店名,利用金額,4月繰越残高\n2025/03/14,喫茶,-360,0\n").closing is None
