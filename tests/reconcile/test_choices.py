"""Where a file can be read in several ways, the ledger chooses one, or the user is asked."""

import pytest

from beanchain.errors import Problem

OCTOBER = "Date,Description,Amount\n01/10/2025,ALDER,-3.50\n02/10/2025,BIRCH,-20.00\n"
WITH_BALANCE = """Date,Description,Amount,Balance
01/10/2025,ALDER,-3.50,96.50
02/10/2025,BIRCH,-20.00,76.50
"""
TWO_ACCOUNTS = """:20:A
:25:11110001
:60F:C250301USD100,00
:61:250304D3,50NMSCALDER
:61:250306D20,00NMSCTRANSFER
:62F:C250331USD76,50
:20:B
:25:11110002
:60F:C250301USD700,00
:61:250306C20,00NMSCTRANSFER
:62F:C250331USD720,00
"""


def days(result):
    return [str(line.date) for line in result.pairing.statement.lines]


def amounts(result):
    return [str(line.amount) for line in result.pairing.statement.lines]


@pytest.mark.parametrize("booked", [["2025-10-01", "2025-10-02"], ["2025-01-10", "2025-02-10"]])
def test_postings_settle_the_order_of_day_and_month(check, spend, booked):
    result = check(spend(f"{booked[0]} -3.50 Alder", f"{booked[1]} -20.00 Birch"), OCTOBER)
    assert days(result) == booked
    assert "--date-order" in result.pairing.statement.notes[-1]


def test_the_opening_balance_settles_it_too(check, spend):
    assert days(check(spend("2025-09-20 100.00 Start"), WITH_BALANCE))[0] == "2025-10-01"


@pytest.mark.parametrize(
    "booked",
    [
        ["2025-01-10 -3.50 Alder"],
        ["2025-01-10 -3.50 Alder", "2025-10-02 -20.00 Birch"],
        [f"2025-0{month}-10 {bill}" for month in "123" for bill in ("-3.50 Alder", "-20.00 Birch")],
        ["2024-12-01 100.00 Start"],
    ],
    ids=["one line", "one for each order", "monthly bills", "a balance that fits both"],
)
def test_weak_or_divided_evidence_does_not(check, spend, booked):
    with pytest.raises(Problem, match="--date-order"):
        check(spend(*booked), WITH_BALANCE)


@pytest.mark.parametrize(
    ("booked", "closing"),
    [
        (["2025-02-01 700.00 Start"], 720),
        (["2025-03-04 -3.50 Alder", "2025-03-06 -20.00 Transfer"], 76.5),
    ],
)
def test_the_ledger_picks_one_of_several_accounts(check, spend, booked, closing):
    assert check(spend(*booked), TWO_ACCOUNTS).pairing.statement.closing == closing


def test_so_does_its_number_on_the_open_line(check, spend):
    ledger = '2025-01-01 open Assets:Bank\n  number: "1111 0002"\n' + spend("2025-02-01 5 Start")
    assert check(ledger, TWO_ACCOUNTS).pairing.statement.closing == 720


def test_an_account_that_the_ledger_does_not_show_is_asked_about(check, spend):
    with pytest.raises(Problem, match="several accounts"):
        check(spend("2025-03-06 20.00 Transfer"), TWO_ACCOUNTS)


def test_the_ledger_never_overrules_a_flag(check, spend):
    with pytest.raises(Problem, match="no account that ends in 9"):
        check(spend("2025-02-01 700.00 Start"), TWO_ACCOUNTS, bank_account="9")


def test_postings_settle_the_decimal_mark(check, spend):
    statement = "Date;Text;Amount\n2025-03-04;RENT;-1.250\n2025-03-09;CAR;-2.400\n"
    ledger = spend("2025-03-04 -1250 Rent", "2025-03-09 -2400 Car")
    assert amounts(check(ledger, statement)) == ["-1250", "-2400"]


def test_postings_settle_the_column_of_amounts(check, spend):
    statement = "2025-03-04,ALDER,-3.50,812.10\n2025-03-09,BIRCH,-20.00,640.75\n"
    ledger = spend("2025-03-04 -3.50 Alder", "2025-03-09 -20.00 Birch")
    assert amounts(check(ledger, statement)) == ["-3.50", "-20.00"]


def test_an_account_is_known_by_the_end_of_its_name(check, spend):
    names = ["Bank", "Bank", "Savings", "Savings"]
    rows = "".join(f"2025-03-1{n},{name},A,-{n}.00\n" for n, name in enumerate(names, 1))
    result = check(spend("2025-02-01 5 Start"), "Date,Account name,Text,Amount\n" + rows)
    assert amounts(result) == ["-1.00", "-2.00"]
