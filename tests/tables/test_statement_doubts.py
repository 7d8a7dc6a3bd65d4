"""Where a statement has two readings, or contradicts itself, the reader says so."""

from datetime import date
from decimal import Decimal

import pytest

from beanchain.errors import Problem

HEAD = "Date,Description,Amount\n"


def amounts(statement):
    return [str(line.amount) for line in statement.lines]


@pytest.mark.parametrize("head", [HEAD, "Datum,Verwendungszweck,Betrag\n"])
def test_the_headers_language_does_not_settle_the_date_order(read, head):
    text = head + "01/10/2025,Tea,-3.50\n03/10/2025,Bun,-2.00\n"
    with pytest.raises(Problem, match=r"line 2 .* 2025-10-01 or 2025-01-10.*--date-order dmy"):
        read(text)
    assert read(text, date_order="dmy").lines[1].date == date(2025, 10, 3)
    assert read(text, date_order="mdy").lines[1].date == date(2025, 3, 10)


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "01/10/2025,Tea,-3.50\n13/10/2025,Bun,-2.00\n",
        "Period,01/10/2025 - 31/10/2025\n" + HEAD + "01/10/2025,Tea,-3.50\n",
        "Date,Value date,Amount\n01/10/2025,30/09/2025,-3.50\n",
        HEAD + "01/10/2025,Tea,-1\n12/10/2025,Bun,-2\n02/11/2025,Jam,-3\n",
        "Date,Posted,Amount\n01/10/2025,03/10/2025,-3.50\n",
        HEAD + "01.10.25,Tea,-3.50\n02.10.25,Bun,-2.00\n",
        HEAD + "25/10/01,Tea,-3.50\n25/10/28,Bun,-2.00\n",
    ],
)
def test_any_other_date_or_the_order_of_the_lines_does(read, text):
    assert read(text).lines[0].date == date(2025, 10, 1)


@pytest.mark.parametrize(
    "title",
    [
        "Period,2025-03-01 to 2025-03-31",
        "Statement period: March 2025",
        "Zeitraum:,20250301 - 20250331",
        "From,1 Mar 2025,To,31 Mar 2025",
        "Mouvements du 01/03/2025 au 31/03/2025",
    ],
)
def test_a_stated_period_is_found(read, title):
    statement = read(f"{title}\n{HEAD}2025-03-14,Tea,-3.50\n")
    assert (statement.start, statement.end) == (date(2025, 3, 1), date(2025, 3, 31))


def test_a_lone_thousands_mark_needs_the_flag(read):
    text = "Datum;Text;Betrag\n14.10.2025;Sofa;-1.250\n15.10.2025;Tee;-20\n"
    with pytest.raises(Problem, match=r"-1\.250 or -1250.*--decimal-mark"):
        read(text)
    assert amounts(read(text, decimal_mark=",")) == ["-1250", "-20"]


def test_the_running_balance_settles_the_decimal_mark(read):
    text = "Datum;Text;Betrag;Saldo\n14.10.2025;Tee;-20;1.980\n15.10.2025;Sofa;-1.250;730\n"
    assert amounts(read(text)) == ["-20", "-1250"]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ('2025-10-14,Tea,-3.50\n2025-10-15,Bun,"-2,5"\n', '"-2,5" on line 3 .* "-3.50" on line 2'),
        ("14/10/2025,Tea,-3.50\n10/15/2025,Bun,-2\n", '"10/15/2025" on line 3'),
        ("2025-10-14,Tea,-3.50\n2025-10-15,Bun,#REF!\n", 'Line 3 .* "#REF!" under "Amount"'),
        ("2025-10-14,Tea,-3.50\n2025-13-45,Bun,-2\n", 'Line 3 .* "2025-13-45" where a date'),
        ("2025-10-14,Tea,-3.50\n,Bun,-2\n2025-10-16,Jam,-1\n", "Line 3 .* no date"),
        ("2025-10-14,Tea,-3.50\n2025-10-15,Sofa,-1,250.00\n", "Line 3 .* 4 cells"),
        ('2025-10-14,"Tea,-3.50\n2025-10-15,Pipe 12",-2\n', "quotation mark on line 2"),
        ("2025-10-14,Tea,€3.50\n2025-10-15,Bun,£2\n", "EUR and GBP.*--currency"),
    ],
)
def test_a_faulty_line_stops_the_reading_and_is_named(read, rows, reason):
    with pytest.raises(Problem, match=reason):
        read(HEAD + rows)


def test_a_faulty_first_line_is_not_taken_for_a_title(read):
    with pytest.raises(Problem, match="Line 1"):
        read("2025-10-13,Jam,oops\n2025-10-14,Tea,-3.50\n2025-10-15,Bun,-2.00\n")


def test_a_line_without_an_amount_is_warned_of(read):
    statement = read(HEAD + "2025-10-14,Tea,-3.50\n2025-10-15,Bun,n/a\n")
    assert statement.warnings == ("Left out of bank.csv, with a date but no amount: line 3.",)


def test_shops_that_sound_like_totals_and_balances_are_transactions(read):
    names = ("Tea", "TOTAL", "Balance", "Balance transfer fee", "TOTAL 4521 LYON", "New Balance")
    rows = [f"2025-10-{14 + n},{name},-{n + 1}.10\n" for n, name in enumerate(names)]
    assert len(read(HEAD + "".join(rows)).lines) == 6


def test_the_word_balance_in_a_side_column_makes_no_balance_row(read):
    rows = "2025-10-14,Tea,-3.50,Balance\n2025-10-15,Bun,-2.00,Balance\n"
    assert amounts(read("Date,Description,Amount,Repaid by\n" + rows)) == ["-3.50", "-2.00"]


def test_a_gap_in_the_running_balance_is_a_fault(read):
    rows = "2025-10-14,-1.00,99.00\n2025-10-15,-2.00,97.00\n2025-10-17,-4.00,90.00\n"
    statement = read("Date,Amount,Balance\n" + rows)
    assert "balance on line 4" in statement.faults[0]
    assert (statement.opening, statement.closing) == (100, 90)


def test_a_total_that_the_lines_miss_is_warned_of(read):
    statement = read(HEAD + "2025-10-14,Tea,-3.50\n2025-10-15,Bun,-2.00\n,Total,-9.50\n")
    assert "The total on line 4" in statement.warnings[0]


def test_a_balance_owed_moves_with_the_amounts(read):
    rows = "2025-10-14,Tea,3.50,,103.50\n2025-10-15,Payment,,50.00,53.50\n"
    statement = read("Date,Description,Debit,Credit,Balance\n" + rows)
    assert (statement.opening, statement.closing) == (-100, Decimal("-53.50"))


def test_a_direction_that_is_unknown_is_not_guessed(read):
    text = "Date,Amount,Type\n2025-10-14,3.50,Debit\n2025-10-15,2,Credit\n2025-10-16,9,Transfer\n"
    with pytest.raises(Problem, match=r'Line 4 .* "Transfer"'):
        read(text)
    assert amounts(read(text, columns={"direction": ("none",)})) == ["3.50", "2", "9"]


def test_columns_can_be_named_or_numbered(read):
    text = "When,Who,Qty,Each\n2025-10-14,Tea,2.0,-3.50\n2025-10-15,Bun,1.0,-2.25\n"
    with pytest.raises(Problem, match=r'"Qty" or "Each".*--column amount='):
        read(text)
    for name in ("each", "4"):
        assert amounts(read(text, columns={"amount": (name,)})) == ["-3.50", "-2.25"]
    with pytest.raises(Problem, match=r'no column "Cost".*"When", "Who"'):
        read(text, columns={"amount": ("Cost",)})


def test_one_currency_or_account_is_chosen_from_several(read):
    text = "Date,Amount,Currency\n2025-10-14,-3.50,EUR\n2025-10-15,-2.25,USD\n"
    dollars = read(text, currency="USD")
    assert amounts(dollars) == ["-2.25"]
    assert "Left out as another currency's or account's: line 2." in dollars.notes
    rows = [f"NL0{n // 2},2025-10-{14 + n},-{n + 1}.00\n" for n in range(4)]
    text = "Rekening,Datum,Bedrag\n" + "".join(rows)
    with pytest.raises(Problem, match="several accounts: NL00, NL01"):
        read(text)
    assert amounts(read(text, bank_account="01")) == ["-3.00", "-4.00"]


@pytest.mark.parametrize(("heading", "first"), [("Who", "Ref 1 / Oak Inn"), ("Category", "Ref 1")])
def test_the_other_side_is_kept_under_a_heading_that_is_not_known(read, heading, first):
    names = ["Oak Inn", "Elm Books", "Ash Garage"]
    lines = [f"2025-10-0{n},{name},Ref {n},-{n}.50\n" for n, name in enumerate(names, 1)]
    statement = read(f"Date,{heading},Description,Amount\n" + "".join(lines))
    assert statement.lines[0].description == first


def test_the_running_balance_shows_the_order_of_day_and_month(read):
    rows = ["05/01/2025,A,-1.00,99.00", "03/04/2025,B,-2.00,97.00", "04/09/2025,C,-4.00,93.00"]
    statement = read("\n".join(["Date,Text,Amount,Balance", *rows]))
    assert [line.date.month for line in statement.lines] == [1, 4, 9]
    with pytest.raises(Problem, match="--date-order"):
        read("\n".join(["Date,Text,Amount", *(row[:-6] for row in rows)]))


def test_of_two_columns_without_headings_the_negative_one_is_money_out(read):
    statement = read("2025-03-14,A,5.00,\n2025-03-15,B,6.00,\n2025-03-16,C,,-2.00\n")
    assert [line.amount for line in statement.lines] == [5, 6, -2]


def test_a_binary_fraction_is_read_as_the_cents_that_were_meant(read):
    statement = read("Date,Amount\n2025-03-14,-78.59999999999999\n2025-03-15,0.000000000125\n")
    assert [f"{line.amount:f}" for line in statement.lines] == ["-78.60", "0.000000000125"]


def test_a_line_that_is_missing_from_the_first_day_is_a_fault(read):
    rows = ["14,A,-1.00,99.00", "14,B,-2.00,90.00", "15,C,-4.00,86.00", "16,D,-6.00,80.00"]
    statement = read("Date,Text,Amount,Balance\n" + "".join(f"2025-03-{row}\n" for row in rows))
    assert statement.opening == 100
    assert "balance on line 3" in statement.faults[0]


def test_a_balance_that_runs_against_the_dates_brings_a_warning(read):
    rows = ["16,A,-1.00,99.00", "15,B,-2.00,97.00", "14,C,-4.00,93.00"]
    statement = read("Date,Text,Amount,Balance\n" + "".join(f"2025-03-{row}\n" for row in rows))
    assert "from its latest line to its earliest" in statement.warnings[0]


def test_a_row_with_no_booking_date_may_say_anywhere_that_it_is_pending(read):
    statement = read(
        "Transaction date,Booking date,Type,Text,Amount\n2025-03-14,2025-03-15,Card,A,-1.00\n"
        "2025-03-16,,Pending,B,-2.00\n2025-03-16,,Card,C,-4.00\n"
    )
    assert [line.amount for line in statement.lines] == [-1, -4]
    assert "Left out as not booked: line 3." in statement.notes


def test_accounts_that_are_named_above_the_header_are_ones_own(read):
    rows = "".join(f"2025-03-1{n},5500{n % 2},A,-{n}.00\n" for n in range(1, 5))
    with pytest.raises(Problem, match="several accounts: 55000, 55001"):
        read("Accounts,55000 and 55001\nDate,Account number,Text,Amount\n" + rows)


def test_a_date_may_have_colons(read):
    assert str(read("Date,Amount\n2025:03:04,-1.00\n").lines[0].date) == "2025-03-04"
