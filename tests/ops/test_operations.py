import re

import pytest

from beanchain import limits
from beanchain.ops import (
    AddColumn,
    Aggregate,
    Convert,
    FillPeriods,
    GroupBy,
    Join,
    Labels,
    Pivot,
    Rename,
    SelectColumn,
    SelectRow,
    SortBy,
    SortKey,
    Union,
    Window,
)

DOLLARS = SelectRow("currency = 'USD'")
MONTH = AddColumn("month", "period(date, 'month')")
LARGEST = [SortKey("number", descending=True)]


def total(*by, **more):
    return GroupBy(list(by), [Aggregate("amount", "sum", "number")], **more)


def test_select_row_keeps_rows_without_a_payee_when_one_is_left_out(spending):
    assert spending(SelectRow("payee <> 'Grocer'"), show="payee") == ["Cafe", "None", "Hotel"]


def test_select_column_keeps_the_currency_of_money(spending):
    renamed = SelectColumn(["number", "payee"], [Rename("number", "paid")])
    assert spending(renamed, SelectRow("paid > 70")) == ["80.00 Hotel EUR"]


@pytest.mark.parametrize(
    ("window", "values"),
    [
        (Window("running_sum", "number"), "60.00 70.00 80.00 60.00"),
        (Window("running_sum", "number", ["account"]), "60.00 70.00 10.00 50.00"),
        (
            Window("running_sum", "number", order=[SortKey("date", True)]),
            "60.00 0.00 -10.00 -20.00",
        ),
        (Window("total", "number", ["account"]), "50.00 50.00 10.00 50.00"),
        (Window("average", "number"), "15.00 15.00 15.00 15.00"),
        (Window("share", "number", ["account"]), "120 20 100 -40"),
        (Window("rank", "number"), "1 2 2 4"),
        (Window("previous", "number", ["account"]), "None 60.00 None 10.00"),
        (Window("count", "payee"), "3 3 3 3"),
    ],
)
def test_windows(spending, window, values):
    assert spending(DOLLARS, AddColumn("w", window=window), show="w") == values.split()


def test_labels_and_a_row_for_each_tag(spending):
    labels = Labels("payee", "Eaten out?", {"Cafe": "yes", "Grocer": "no"})
    assert (
        spending(DOLLARS, AddColumn("out", labels=labels), show="out") == "no yes None no".split()
    )
    assert spending(AddColumn("tag", "each(tags)"), show="tag")[:3] == ["home", "shared", "None"]


def test_aggregates_each_with_its_own_condition(spending):
    aggregates = [
        Aggregate("debits", "sum", "number", "number > 0"),
        Aggregate("credits", "sum", "-number", "number < 0"),
        Aggregate("rows", "count"),
        Aggregate("payees", "count_distinct", "payee"),
        *(
            Aggregate(function, function, "number")
            for function in ("average", "median", "min", "max")
        ),
    ]
    assert spending(GroupBy(["currency"], aggregates)) == [
        "80.00 0.00 1 1 80.00 80.00 80.00 80.00 EUR",
        "80.00 20.00 4 2 15.00 10.00 -20.00 60.00 USD",
    ]


def test_a_total_of_nothing_is_zero_and_a_breakdown_of_nothing_is_empty(spending):
    nothing = SelectRow("year(date) = 2000")
    assert spending(nothing, total()) == spending(nothing, total("currency")) == ["0.00 USD"]
    assert spending(nothing, total("account", "currency")) == []


def test_sort_by_keeps_ties_and_cuts_each_group(spending):
    assert spending(DOLLARS, SortBy(LARGEST, 2), show="number") == ["60.00", "10.00", "10.00"]
    assert spending(DOLLARS, SortBy(LARGEST, 1, ["account"]), show="number") == ["60.00", "10.00"]
    assert spending(SortBy([SortKey("payee", True)]), show="payee")[-1] == "None"


@pytest.mark.parametrize(
    ("how", "rows"),
    [
        ("inner", ["Grocer 60.00 -20.00 USD"]),
        ("left", ["Cafe 10.00 None USD", "Grocer 60.00 -20.00 USD", "None 10.00 None USD"]),
        (
            "full",
            [
                "Cafe 10.00 None USD",
                "Grocer 60.00 -20.00 USD",
                "None 10.00 None USD",
                "Hotel None 80.00 EUR",
            ],
        ),
        ("semi", ["Grocer 60.00 USD"]),
        ("anti", ["Cafe 10.00 USD", "None 10.00 USD"]),
    ],
)
def test_joins(spending, how, rows):
    january = SelectRow("month(date) = 1"), total("payee", "currency")
    later = SelectRow("month(date) > 1", source="t1"), total("payee", "currency")
    join = Join("t5", how, ["payee", "currency"], source="t3")
    show = "payee amount currency" if join.filters else "payee amount other_amount currency"
    assert spending(*january, *later, join, show=show) == rows


def test_a_join_on_a_condition(spending):
    average = GroupBy([], [Aggregate("usual", "average", "number")])
    above = Join("t3", "semi", where="number > other.usual", source="t2")
    assert spending(DOLLARS, average, above, show="payee") == ["Grocer"]


def test_a_pivot_has_a_row_for_each_currency(spending):
    assert spending(MONTH, Pivot(["account"], "month", "number", always=["2024-02"])) == [
        "Expenses:Food 0.00 70.00 -20.00 0.00 USD",
        "Expenses:Travel 0.00 0.00 0.00 80.00 EUR",
        "Expenses:Travel 0.00 10.00 0.00 0.00 USD",
    ]


def test_fill_periods_adds_zeros_to_each_series(spending):
    monthly = DOLLARS, MONTH, total("month", "currency")
    assert spending(*monthly, FillPeriods("month", "month"), show="amount") == [
        "80.00",
        "0.00",
        "-20.00",
    ]
    assert len(spending(*monthly, FillPeriods("month", "month", "this year"))) == 6
    each = DOLLARS, MONTH, total("month", "account", "currency")
    assert len(spending(*each, FillPeriods("month", "month", "Q1", ["account"]))) == 6
    nothing = SelectRow("year(date) = 2000"), *monthly
    assert (
        spending(*nothing, FillPeriods("month", "month", "Q1 2000"), show="amount") == ["0.00"] * 3
    )


def test_union_stacks_tables_by_name(spending):
    steps = DOLLARS, total(), SelectRow("currency = 'EUR'", source="t1"), total()
    assert spending(*steps, Union(["t3"], ["abroad", "home"])) == [
        "abroad 80.00 EUR",
        "home 60.00 USD",
    ]


def test_convert_in_place_or_into_a_new_column(spending):
    assert spending(Convert("USD"), show="number currency rate")[-1] == "100.00 USD 1.25"
    into = Convert("EUR", into="euros")
    assert spending(into, show="number currency euros euros_currency")[0] == "60.00 USD 48.00 EUR"
    assert spending(Convert("USD", at="last_day('2023')"), show="currency rate")[-1] == "EUR None"


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (SelectRow("number"), "is not a condition"),
        (SelectRow("TRUE", source="t9"), 'no table "t9"'),
        (SelectColumn(["date", "payee"], [Rename("date", "Payee")]), "is taken"),
        (AddColumn("x"), "exactly one of"),
        (AddColumn("currency", "'EUR'"), "would relabel money"),
        (AddColumn("x", window=Window("total", "payee")), "is text, not decimal"),
        (GroupBy(), "nothing to do"),
        (GroupBy([], [Aggregate("x", "sum", "payee")]), "no number"),
        (GroupBy([], [Aggregate("x", "max")]), "needs a column"),
        (Join("accounts", on=["date"]), 'no column "date"'),
        (Convert("USD", at="payee"), "is not a date"),
        (Convert("USD", column="line"), "no such money"),
        (Union(["t1"], ["one"]), "2 tables and 1 labels"),
        (Union(["prices"]), "another kind of value"),
        (
            FillPeriods("date", "day", "0001-01-01 to 2024-01-01"),
            "not a period|over 1,000,000 rows",
        ),
    ],
)
def test_a_step_is_checked_against_its_table(refusal, step, said):
    assert re.search(said, refusal(step))


def test_limits_on_steps_and_headings(refusal, monkeypatch):
    monkeypatch.setattr(limits, "CHAIN_STEPS", 3)
    monkeypatch.setattr(limits, "PIVOT_COLUMNS", 2)
    assert "at most 3 steps" in refusal(DOLLARS, DOLLARS, DOLLARS)
    assert "over 2 values" in refusal(Pivot([], "date", "number"))


@pytest.mark.parametrize(
    ("numbers", "median"),
    [
        ("1.01 123456789012345.68", "61728394506173.345"),
        ("0.10 0.20 0.70", "0.20"),
        ("-4.00 0.10 0.20 9.00", "0.15"),
    ],
)
def test_a_median_is_exact(books, run_steps, numbers, median):
    entries = (f'2024-01-01 * ""\n  Assets:A  {n} USD\n  Equity:B\n' for n in numbers.split())
    middle = GroupBy([], [Aggregate("median", "median", "number", "kind = 'assets'")])
    assert str(run_steps(books("".join(entries)), middle).answer.rows[0][0]) == median
