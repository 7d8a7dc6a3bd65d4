"""Amounts without signs, and the files of banks around the world."""
# ruff: noqa: E501

from datetime import date
from decimal import Decimal

import pytest

from beanchain.errors import Problem
from beanchain.tables import LedgerAccount

CARD = LedgerAccount("Liabilities:Card", is_debt=True)
SIGNED = ["-3.50", "20.00", "-2.25", "-1.00"]


def marked(heading, out, into, balances=None):
    rows = zip(("Tea", "Wages", "Bun", "Jam"), SIGNED, balances or [""] * 4, strict=True)
    return f"Date,Description,Amount,{heading},{'Balance' if balances else ''}\n" + "".join(
        f"2025-03-1{n},{text},{amount.lstrip('-')},{out if '-' in amount else into},{balance}\n"
        for n, (text, amount, balance) in enumerate(rows)
    )


def amounts(statement):
    return [str(line.amount) for line in statement.lines]


@pytest.mark.parametrize(
    "column",
    [
        ("D/K", "D", "K"),
        ("Code", "W", "D"),
        ("C/A", "Cargo", "Abono"),
        ("Cargo/Abono", "C", "A"),
        ("收/支", "支出", "收入"),
        ("借贷", "借 Dr", "贷 Cr"),
        ("区分", "出金", "入金"),
        ("", "", "CR"),
        ("Flag", "DR", ""),
        ("Sign", "-", "+"),
    ],
)
def test_marks_that_are_known(read, column):
    assert amounts(read(marked(*column))) == SIGNED


UNKNOWN = [("Suunta", "Meno", "Tulo"), ("X", "T", "J"), ("Ind", "1", "2"), ("", "", "Tulo")]


@pytest.mark.parametrize("column", UNKNOWN)
def test_unknown_marks_are_asked_about_and_the_advice_keeps_them(read, column):
    with pytest.raises(Problem, match=r"no signs\. Line 2 has .*--direction") as raised:
        read(marked(*column))
    assert "none" not in raised.value.hint
    assert "--signs" not in raised.value.hint
    assert amounts(read(marked(*column), directions={column[1]: -1, column[2]: 1})) == SIGNED


@pytest.mark.parametrize("column", UNKNOWN)
@pytest.mark.parametrize("newest_first", [False, True])
def test_the_running_balance_settles_them(read, column, newest_first):
    head, *rows = marked(*column, ["96.50", "116.50", "114.25", "113.25"]).splitlines()
    statement = read("\n".join([head, *(rows[::-1] if newest_first else rows)]))
    assert (amounts(statement), statement.opening, statement.faults) == (SIGNED, 100, ())


@pytest.mark.parametrize("column", [("D/K", "D", "K"), UNKNOWN[0]])
def test_even_if_each_balance_is_from_before_its_line(read, column):
    statement = read(marked(*column, ["100.00", "96.50", "116.50", "114.25"]))
    assert amounts(statement) == SIGNED
    assert (statement.opening, statement.closing) == (100, Decimal("113.25"))


def test_so_do_the_stated_balances(read):
    text = "Opening balance,100.00\nClosing balance,113.25\n" + marked("X", "T", "J")
    assert amounts(read(text)) == SIGNED


def test_a_mark_on_the_first_line_alone_is_not_shown_by_the_balance(read):
    rows = "2025-03-10,20.00,Tulo,120.00\n2025-03-11,3.50,Meno,116.50\n2025-03-12,1,Meno,115.50\n"
    with pytest.raises(Problem, match='Line 2 has "Tulo"'):
        read("Date,Amount,Suunta,Balance\n" + rows)
    assert amounts(read("Date,Amount,Direction,Balance\n" + rows)) == ["20.00", "-3.50", "-1"]


def test_a_third_mark_is_asked_about_and_can_be_skipped(read):
    text = marked("收/支", "支出", "收入") + "2025-03-20,Move,9.00,冻结,\n"
    with pytest.raises(Problem, match='Line 6 has "冻结"'):
        read(text)
    assert amounts(read(text, directions={"冻结": 0})) == SIGNED


@pytest.mark.parametrize("mark", ["/", "不计收支"])
def test_a_line_that_is_neither_in_nor_out_is_named_and_left_out(read, mark):
    text = marked("收/支", "支出", "收入") + f"2025-03-20,Move,9.00,{mark},\n"
    statement = read(text)
    assert amounts(statement) == SIGNED
    assert "as neither money in nor money out: line 6." in statement.warnings[0]
    assert amounts(read(text, directions={mark: -1})) == [*SIGNED, "-9.00"]


def test_the_balance_gives_a_neutral_line_its_direction(read):
    text = marked("收/支", "支出", "收入", ["96.50", "116.50", "114.25", "113.25"])
    assert amounts(read(text + "2025-03-20,Move,9.00,/,104.25\n")) == [*SIGNED, "-9.00"]


SHOP = """交易时间,交易说明,金额,交易状态,收/支
2025-03-10 09:00:00,茶壶,60.00(已退款12.50),交易成功,支出
2025-03-11 09:00:00,退款-茶壶,12.50,退款成功,不计收支
2025-03-12 09:00:00,台灯,45.00（已全额退款）,交易成功,不计收支
2025-03-13 09:00:00,退款-台灯,45.00,退款成功,不计收支
2025-03-14 09:00:00,毛巾,8.00,交易成功,支出
"""


def test_a_refunded_purchase_is_read_in_full_beside_its_refund(read):
    statement = read(SHOP)
    assert amounts(statement) == ["-60.00", "12.50", "-45.00", "45.00", "-8.00"]
    assert "only if it has a line of its own: lines 2, 4." in statement.warnings[0]


def test_the_refund_of_a_cancelled_purchase_is_no_income(read):
    head, *_, towel = SHOP.splitlines(keepends=True)
    rows = "2025-03-12,台灯,45.00,交易关闭,支出\n2025-03-13,退款-台灯,45.00,退款成功,不计收支\n"
    assert amounts(read(head + rows + towel)) == ["-8.00"]


def test_any_other_remark_on_an_amount_stops_the_reading(read):
    with pytest.raises(Problem, match=r"Line 2 .* which is not an amount"):
        read(SHOP.replace("已退款12.50", "已冻结"))


def test_a_balance_that_is_set_off_with_a_stray_character(read):
    statement = read(
        "Data;Addebiti;Accrediti;Descrizione\n28/02/25;;50,25|;SALDO INIZIALE\n"
        "14/03/25;3,50;;TE\n31/03/25;;46,75;|SALDO FINALE\n"
    )
    assert (statement.opening, statement.closing) == (Decimal("50.25"), Decimal("46.75"))


def test_a_plus_on_credits_only(read):
    text = "Date,Description,Amount\n2025-03-14,Tea,3.50\n2025-03-15,Paid,+ 20.00\n"
    assert amounts(read(text)) == ["-3.50", "20.00"]


@pytest.mark.parametrize(
    "column", [("Cleared", "C", "C"), ("Card type", "Credit", "Credit"), ("Type", "Refund", "Sale")]
)
def test_other_marks_do_not_turn_signed_amounts(read, column):
    text = marked(*column)
    for amount in SIGNED:
        text = text.replace(f",{amount.lstrip('-')},", f",{amount},")
    assert amounts(read(text)) == SIGNED


def test_a_cards_lines_may_start_with_their_direction(read):
    text = (
        "交易日期,交易说明,交易币种/金额,入账币种/金额\n"
        "2025-03-14,消费 书店,JPY 800.00,CNY 39.10\n2025-03-15,退货 书店,CNY 12.00,CNY 12.00\n"
    )
    statement = read(text, account=CARD)
    assert (amounts(statement), statement.currency) == (["-39.10", "12.00"], "CNY")


WORLD = {
    "gb18030": "记账日期,摘要,支出金额(元),收入金额(元),余额\n20250314,面馆,36,,64\n20250315,工资,,200,264\n",
    "cp950": "交易日期,摘要,提款,存入,餘額\n114/03/14,麵館,36,,64\n114/03/15,薪資,,200,264\n",
    "cp932": "日付,お取り扱い内容,お引出し,お預入れ,残高\nR07.03.14,ｶｰﾄﾞ,\\36,,64\nR07.03.15,給与,,200,264\n",
    "euc_jp": "取引日,内容,入出金(円),残高(円)\n2025年3月14日(金),喫茶,-36円,64\n2025年3月15日(土),給与,200円,264\n",
    "cp949": "거래일자,적요,출금액,입금액,잔액\n2025.03.14,식당,36,0,64\n2025.03.15,급여,0,200,264\n",
    "cp1251": "Дата;Описание;Сумма;Остаток\n14.03.2025;Чай;-36;64\n15.03.2025;Оклад;200;264\n",
    "cp1250": "Datum;Popis;Částka;Zůstatek\n14.03.2025;Čaj;-36;64\n15.03.2025;Mzda;200;264\n",
}  # fmt: skip


@pytest.mark.parametrize("encoding", WORLD)
def test_headings_show_the_encoding(read, encoding):
    statement = read(WORLD[encoding], saved_as=encoding)
    first = statement.lines[0]
    assert (first.date, amounts(statement)) == (date(2025, 3, 14), ["-36", "200"])
    assert (statement.opening, statement.closing) == (100, 264)
    assert first.description in WORLD[encoding]


@pytest.mark.parametrize(
    "row",
    [
        '2025-03-1{}\t,Tea\t,"-1,000.50"\t,1\t',
        '\t2025-03-1{},\tTea,\t"-1,000.50",\t1',
        "2025-03-1{},Tea\tand\tcake\tfor two,-1000.50,1",
    ],
)
def test_tabs_inside_cells(read, row):
    text = "My account\nDate,Description,Amount,Id\n" + "\n".join(map(row.format, range(5)))
    assert amounts(read(text)) == ["-1000.50"] * 5


def test_turnover_rows_are_no_transactions_even_if_they_do_not_add_up(read):
    text = marked("D/K", "D", "K") + "2025-03-31,Turnover,{},D,\n"
    assert (amounts(read(text.format("6.75"))), read(text.format("6.75")).warnings) == (SIGNED, ())
    assert amounts(read(text.format("9.99"))) == SIGNED
    assert "Is the file complete?" in read(text.format("9.99")).warnings[0]


def test_pending_rows_count_where_the_balance_counts_them(read):
    statement = read(
        "Date,Description,Status,Amount,Balance\n2025-03-14,Radio,Completed,-8.00,-8.00\n"
        "2025-03-14,Top-up,Pending,8.00,0.00\n2025-03-15,Hold,Pending,-5.00,0.00\n"
        "2025-03-16,Sale,Completed,3.00,3.00\n"
    )
    assert (amounts(statement), statement.faults) == (["-8.00", "8.00", "3.00"], ())
    assert "Left out as not booked: line 4." in statement.notes


@pytest.mark.parametrize(("closing", "count"), [("10.00", 2), ("2.00", 1)])
def test_or_where_the_stated_balances_do(read, closing, count):
    text = f"Opening balance,10.00\nClosing balance,{closing}\nDate,Description,Status,Amount\n"
    text += "2025-03-14,Radio,Completed,-8.00\n2025-03-14,Top-up,Pending,8.00\n"
    assert len(read(text).lines) == count


def test_a_column_may_say_pending_with_true_or_false(read):
    text = "date,name,amount,pending\n2025-03-14,Tea,-3.50,False\n2025-03-15,Bun,-2.25,True\n"
    assert amounts(read(text)) == ["-3.50"]


def test_a_heading_may_span_a_currency_and_its_figure(read):
    statement = read("Date,Text,Amount,,Balance,\n2025-03-14,Tea,EUR,-3.50,EUR,96.50\n")
    assert (amounts(statement), statement.currency) == (["-3.50"], "EUR")
    assert statement.closing == Decimal("96.50")


def test_yen_have_no_decimals(read):
    rows = '2025/03/14,ATM,"35,000",\n2025/03/15,Wages,,"40,000"\n'
    assert amounts(read("日付,内容,出金金額(円),入金金額(円)\n" + rows)) == ["-35000", "40000"]
    yen = LedgerAccount("Assets:Bank", ("JPY",))
    assert amounts(read("Date,Text,Debit,Credit\n" + rows, account=yen)) == ["-35000", "40000"]


def test_of_unnamed_columns_the_signed_one_is_tried_first(read):
    rows = (
        "20250314120000[0:GMT];15,00;10,00;-5,00;Tea\n20250314120000[0:GMT];10,00;0,00;-10,00;Bun"
    )
    assert sorted(amounts(read(rows))) == ["-10.00", "-5.00"]


def test_of_several_billing_currencies_the_accounts_own_is_taken(read):
    text = "Date,Amount,Billing currency\n2025-03-14,-3.50,EUR\n2025-03-15,-2.25,GBP\n"
    statement = read(text, account=LedgerAccount("Assets:Bank", ("GBP",)))
    assert statement.movements == Decimal("-2.25")
    assert statement.warnings[0] == "Left out of bank.csv, as not in GBP: line 2."


def test_two_columns_without_headings_are_not_guessed_against_the_usual_order(read):
    text = "2025-03-14,Tea,,3.50\n2025-03-15,Bun,,2.25\n2025-03-16,Wages,20.00,\n"
    with pytest.raises(Problem, match="--column debit=3 --column credit=4, or the other way"):
        read(text)


def test_a_side_under_an_unknown_heading_is_not_lost(read):
    text = "Date,Text,Debit,Tulot\n2025-03-14,Tea,3.50,\n2025-03-15,Wages,,20.00\n"
    assert amounts(read(text)) == ["-3.50", "20.00"]
