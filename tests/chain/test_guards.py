"""Each guard stops a chain that would give a plausible wrong figure, and lets right ones pass."""

import pytest

from beanchain.chain import guards
from beanchain.ops import (
    AddColumn,
    Aggregate,
    Convert,
    GroupBy,
    Join,
    Labels,
    Pivot,
    Rename,
    Select,
    SelectColumn,
    SelectRow,
    SortBy,
    SortKey,
    Window,
)

EXPENSES = SelectRow("kind = 'expenses'")
DOLLARS = SelectRow("kind = 'expenses' AND currency = 'USD'")
LARGEST = [SortKey("number", descending=True)]


def total(*by, of="number", function="sum", **more):
    return GroupBy(list(by), [Aggregate("amount", function, of)], **more)


def checks(trail):
    return [check.text for step in trail.steps for check in step.checks]


def rows(trail):
    return [" ".join(map(str, row)) for row in trail.answer.rows]


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("under(account, 'Expenses:Fod')", "Nearest: Expenses:Food"),
        ("account = 'Expenses:Food'", "write under(account, 'Expenses:Food')"),
        ("starts_with(account, 'Expenses:Pets')", 'No account matches "Expenses:Pets"'),
        ("payee = 'grocer'", "Nearest: Grocer"),
        ("'Grocers' = payee", "Nearest: Grocer"),
        ("lower(payee) = 'Grocer'", "Nearest: grocer"),
        ("'trips' IN tags", "Nearest: trip"),
        ("'r-2' IN links", 'no link "r-2"'),
        ("currency = 'usd'", "Nearest: USD"),
        ("kind = 'expense'", "Nearest: expenses"),
        ("meta['project'] = 'cellar'", 'no project "cellar"'),
        ("meta['projct'] IS NOT NULL", "Nearest: project"),
        ("account_number(account) = '8400'", 'no account number "8400"'),
        ("cut(account, 2) = 'Expenses:Fun'", 'no account "Expenses:Fun"'),
        ("payee = $who", 'no payee "Nobody"'),
    ],
)
def test_an_unknown_value_would_report_zero(caught, condition, said):
    words, wrong = caught(
        "unknown value", EXPENSES, SelectRow(condition), total("currency"), who="Nobody"
    )
    assert said in words
    assert wrong == ["0.00 USD"]


@pytest.mark.parametrize(
    "condition",
    ["payee = 'Grocer' OR payee = 'Baker'", "payee IN ('Grocer', 'Baker')", "payee <> 'Baker'"],
)
def test_one_known_value_does_not_excuse_another(caught, condition):
    words, wrong = caught("unknown value", DOLLARS, SelectRow(condition), total("currency"))
    assert 'no payee "Baker"' in words
    assert wrong == ["130.00 USD"]


def test_unknown_values_are_found_through_renames_groups_and_joins(caught):
    renamed = SelectColumn(["payee", "number"], [Rename("payee", "shop")])
    assert "Grocer" in caught("unknown value", renamed, SelectRow("shop = 'Grocr'"))[0]
    by_category = AddColumn("category", "cut(account, 2)"), total("category", "currency")
    caught("unknown value", *by_category, SelectRow("category = 'Expenses:Food:Dining'"))
    caught("unknown value", AddColumn("tag", "each(tags)"), SelectRow("tag = 'tripp'"))
    caught("unknown value", Join("postings", "semi", ["txn_id"], "other.account = 'Assets:Bnk'"))
    conditional = Aggregate("amount", "sum", "number", "account = 'Assets:Bnk'")
    caught("unknown value", GroupBy(["currency"], [conditional]))
    caught("unknown value", EXPENSES, Convert("US$"))


@pytest.mark.parametrize(
    "condition",
    [
        "account_number(account) BETWEEN '7000' AND '7999'",
        "account_number(account)::INTEGER >= 9000",
        "account = 'Expenses:6500-Dormant'",
        "under(account, 'Expenses:Home') AND during(date, '2019')",
        "year(date) = 1999",
        "mentions(narration, 'boat')",
        "mentions(payee, 'boat') OR mentions(narration, 'boat')",
        "flag = '!'",
        "kind = 'equity'",
        "coalesce(meta['due']::DATE, date) > today()",
    ],
)
def test_zero_is_a_right_answer_to_a_filter_on_known_names(passes, condition):
    trail = passes(SelectRow(condition), total("currency"))
    assert rows(trail) == ["0.00 USD"]
    assert "no rows are left after this step" in checks(trail)
    assert not trail.warnings


def test_a_pattern_that_matches_no_name_is_a_warning(passes):
    trail = passes(SelectRow("mentions(account, 'boat')"))
    assert trail.warnings == ('No account matches "boat"',)


def test_a_sum_across_currencies(caught):
    words, wrong = caught("mixed currency", EXPENSES, total())
    assert "EUR, JPY and USD into one figure" in words
    assert wrong == ["1050.00 EUR"]


@pytest.mark.parametrize("function", ["average", "median", "min", "max"])
def test_any_other_aggregate_across_currencies(caught, function):
    caught("mixed currency", EXPENSES, total("account", function=function))


def test_two_sums_in_two_currencies_cannot_share_a_label(caught):
    sums = [Aggregate(name, "sum", "number", f"currency = '{name}'") for name in ("EUR", "USD")]
    assert caught("mixed currency", EXPENSES, GroupBy([], sums))[1] == ["20.00 130.00 EUR"]


def test_a_cut_across_currencies_would_crown_the_yen(caught, passes):
    shown = SelectColumn(["payee", "number"])
    assert caught("mixed currency", EXPENSES, SortBy(LARGEST, 1), shown)[1] == ["Noodles 900 JPY"]
    passes(EXPENSES, SortBy(LARGEST))
    passes(EXPENSES, SortBy(LARGEST, 1, ["currency"]))
    passes(EXPENSES, SortBy([SortKey("date"), *LARGEST], 2))


@pytest.mark.parametrize(
    "function", ["running_sum", "total", "average", "share", "rank", "previous"]
)
def test_a_window_across_currencies(caught, passes, function):
    caught("mixed currency", EXPENSES, AddColumn("w", window=Window(function, "number")))
    passes(EXPENSES, AddColumn("w", window=Window(function, "number", ["currency"])))


def test_a_zero_in_another_currency_mixes_nothing(passes):
    home = SelectRow("account = 'Expenses:Home'")
    assert rows(passes(home, total())) == ["40.00 USD"]
    passes(home, SortBy(LARGEST, 1))
    passes(home, AddColumn("share", window=Window("share", "number")))


def side_by_side(first, second):
    return (
        SelectRow(f"kind = 'expenses' AND payee = '{first}'"),
        total("currency"),
        SelectRow(f"kind = 'expenses' AND payee = '{second}'", source="postings"),
        total("currency"),
        Join("t4", source="t2"),
    )


def test_a_difference_between_two_currencies(caught):
    steps = side_by_side("Grocer", "Bistro")
    difference = AddColumn("more", "amount - other_amount"), SelectColumn(["more"])
    assert caught("mixed currency", *steps, *difference)[1] == ["110.00 USD"]
    caught("mixed currency", *steps, SelectRow("amount > other_amount"))
    caught("mixed currency", *steps[:4], Join("t4", where="amount > other.amount", source="t2"))


def test_a_comparison_that_checks_the_currencies_itself_passes(passes):
    steps = side_by_side("Grocer", "Bistro")
    passes(*steps, SelectRow("currency = other_currency AND amount > other_amount"))
    passes(
        *steps, AddColumn("d", "CASE WHEN currency = other_currency THEN amount - other_amount END")
    )


def test_a_result_takes_the_currency_of_the_amount_that_is_not_zero(passes):
    steps = side_by_side("Kiosk", "Grocer")
    trail = passes(*steps, AddColumn("more", "amount - other_amount"), SelectColumn(["more"]))
    assert rows(trail) == ["-130.00 USD"]


def test_a_pivot_keeps_currencies_apart(passes, caught):
    assert len(passes(EXPENSES, Pivot([], "account", "number")).answer.rows) == 3
    across = Pivot([], "currency", "number")
    caught("mixed currency", EXPENSES, across, AddColumn("both", "EUR + USD"))


CARD_AND_EXPENSES = (DOLLARS, SelectRow("kind = 'liabilities'", source="postings"))


def test_a_join_that_repeats_an_amount(caught, passes):
    words, wrong = caught("fan-out", *CARD_AND_EXPENSES, Join("t1", on=["txn_id"]), total())
    assert "1 amount of t2 up to 2 times: the join in t3" in words
    assert wrong == ["-200.00 USD"]
    semi = Join("t1", "semi", ["txn_id"])
    assert rows(passes(*CARD_AND_EXPENSES, semi, total())) == ["-100.00 USD"]


def test_a_repeat_is_followed_through_later_steps(caught):
    later = AddColumn("owed", "-number"), Convert("USD"), SortBy([SortKey("date")])
    steps = (*CARD_AND_EXPENSES, Join("t1", on=["txn_id"]), *later)
    caught("fan-out", *steps, total(of="owed"))
    caught("fan-out", *steps, Pivot([], "payee", "owed"))
    caught("fan-out", *steps, AddColumn("sum", window=Window("running_sum", "owed")))


def test_a_repeat_that_no_sum_counts_twice_passes(passes):
    joined = (*CARD_AND_EXPENSES, Join("t1", on=["txn_id"]))
    assert "nothing counted twice" in checks(passes(*joined, total(of="other_number")))
    passes(*joined, total("other_account"))
    passes(*joined, total(function="max"))
    passes(*joined, SelectRow("other_account = 'Expenses:Home'"), total())


def test_an_amount_shared_out_by_weights_passes(passes):
    shares = AddColumn("part", window=Window("share", "number", ["txn_id", "currency"]))
    card = SelectRow("kind = 'liabilities'", source="postings")
    trail = passes(
        DOLLARS, shares, card, Join("t2", on=["txn_id"]), total(of="number * part / 100")
    )
    assert rows(trail) == ["-100.00 USD"]


def test_one_row_for_each_tag_repeats_too(caught, passes):
    tagged = DOLLARS, AddColumn("tag", "each(tags)")
    assert caught("fan-out", *tagged, total())[1] == ["230.00 USD"]
    passes(*tagged, total("tag"))


def test_a_sum_of_both_legs(caught):
    at_grocer = SelectRow("payee = 'Grocer'")
    assert caught("cancelling legs", at_grocer, total("currency"))[1] == ["0.00 USD"]
    narrowed = SelectColumn(["payee", "number"]), AddColumn("spent", "-number")
    caught("cancelling legs", *narrowed, total("payee", "currency", of="spent"))
    caught("cancelling legs", at_grocer, SelectRow("kind <> 'equity'"), total())
    card = SelectRow("kind = 'liabilities'")
    caught("cancelling legs", card, Join("t1", "semi", ["txn_id"], source="postings"), total())


def test_sums_of_all_kinds_of_accounts_on_purpose(passes):
    trial_balance = passes(total("account", "currency"), total("currency", of="amount"))
    assert rows(trial_balance) == ["0.00 EUR", "0 JPY", "0.00 USD"]
    passes(total("kind", "currency"))
    passes(AddColumn("root", "cut(account, 1)"), total("root", "currency"))
    passes(total("txn_id", "weight_currency", of="weight_number"))
    passes(total("currency", of="abs(number)"))
    passes(GroupBy(["currency"], [Aggregate("debits", "sum", "number", "number > 0")]))
    only_a_transfer = SelectRow("kind = 'assets' AND during(date, '2024-03-01')")
    assert rows(passes(only_a_transfer, total())) == ["0.00 USD"]


class Forgetful(GroupBy, frozen=True, tag="forgetful"):
    """A grouping with a fault of the usual kind: it loses the rows that have no key."""

    def select(self, source, scope):
        right = super().select(source, scope)
        return Select(f"FROM ({right.sql}) WHERE payee NOTNULL", right.units)


def test_a_grouping_that_loses_money(caught, passes):
    bank, sums = SelectRow("account = 'Assets:Bank'"), [Aggregate("amount", "sum", "number")]
    words, wrong = caught("conservation", bank, Forgetful(["payee"], sums))
    assert "from 370.00 USD to 470.00 USD" in words
    assert wrong == ["Employer 500.00 USD", "Grocer -30.00 USD"]
    assert "total unchanged: 370.00 USD" in checks(passes(bank, GroupBy(["payee"], sums)))
    assert "total unchanged" in checks(passes(bank, Pivot([], "payee", "number")))


def test_what_has_no_price_is_a_warning(small, passes):
    steps = EXPENSES, Convert("USD"), SelectRow("currency = 'USD'"), total()
    assert passes(*steps).warnings == ("No price in USD for 900 JPY (1 row): left unconverted",)
    small.guards = guards.without("no price")
    try:
        silent = passes(*steps)
    finally:
        small.guards = guards.GUARDS
    assert (rows(silent), silent.warnings) == (["152.00 USD"], ())


def test_a_value_without_a_label_is_a_warning(passes):
    labels = Labels("payee", "What sort of shop?", {"Grocer": "food", "Bistro": "food"})
    trail = passes(EXPENSES, AddColumn("sort", labels=labels))
    assert trail.warnings == ('No sort for 2 values of payee, such as "Kiosk"',)


def test_a_filter_says_what_it_dropped(passes):
    assert "2 dropped (100.00 USD)" in checks(passes(DOLLARS, SelectRow("'home' NOT IN tags")))
    assert checks(passes(SelectRow("year(date) = 2024"), SelectRow("payee = 'Grocer'"))) == []


def test_a_bare_threshold_across_currencies_is_a_warning(passes):
    assert passes(EXPENSES, SelectRow("number > 50")).warnings == (
        "JPY and USD are all compared with 50, unconverted",
    )
    assert not passes(EXPENSES, SelectRow("number > 0")).warnings


def test_a_value_that_a_plain_table_lacks_is_a_warning(small, run_steps, tmp_path):
    (tmp_path / "cups.csv").write_text("country,cups\nFrance,2\nPeru,0\n")
    table = type(small).open(tmp_path / "cups.csv", small.settings, small.today)
    [warning] = run_steps(table, SelectRow("country = 'Frnace'")).warnings
    assert 'No row of data has the country "Frnace". Nearest: France' in warning
