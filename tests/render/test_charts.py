from datetime import date, timedelta

import pytest

from beanchain.render.charts import Bars, Trend, chart_of

MONEY = "name amount:money currency"


def usd(*pairs):
    return [[name, amount, "USD"] for name, amount in pairs]


def test_bars_are_in_proportion_and_only_on_a_terminal(answered, shown):
    trail = answered(MONEY, *usd(("a", "390"), ("b", "130"), ("c", "0")))
    lines = shown(trail, width=80, quiet=True).splitlines()
    assert [line.count("█") for line in lines] == [0, 39, 13, 0]
    assert "█" not in shown(trail)


def test_a_negative_bar_runs_left_from_the_same_zero(answered, shown):
    trail = answered(MONEY, *usd(("a", "30"), ("b", "-10")))
    _, positive, negative = shown(trail, width=80, quiet=True).splitlines()
    assert negative.rindex("█") + 1 == positive.index("█")


def test_each_currency_has_its_own_scale_and_says_so(answered, shown):
    yen = [["c", "90000", "JPY"], ["d", "30000", "JPY"]]
    text = shown(answered(MONEY, *usd(("a", "9"), ("b", "3"), ("e", "0")), *yen), width=80)
    assert text.count("█") == text.count("▒") == 39 + 13
    assert "own scale" in text


def test_a_trend_rises_and_falls_about_zero_and_leaves_gaps(answered, shown):
    rows = usd(("2025-01", "40"), ("2025-02", "-20"), ("2025-04", "20"))
    assert shown(answered(MONEY, *rows), width=40).splitlines()[-8:] == [
        "     amount, USD",
        " 40 ┤███████",
        "    │███████",
        "    │███████                 ███████",
        "  0 ┤███████                 ███████",
        "    │        ███████",
        "-20 ┤        ███████",
        "     2025-01 2025-02         2025-04",
    ]


def test_a_trend_has_a_chart_for_each_currency(answered):
    rows = [[f"2025-Q{q}", *cell] for q in "123" for cell in (("5", "EUR"), (q, "USD"))]
    assert [series.unit for series in chart_of(answered(MONEY, *rows).answer).series] == [
        "USD",
        "EUR",
    ]


def test_a_long_trend_fits_the_screen_and_keeps_its_peak(answered, shown):
    days = [(date(2024, 1, 1) + timedelta(n), "99" if n == 200 else "1") for n in range(400)]
    text = shown(answered("day:date amount:money currency", *usd(*days)), width=60)
    assert max(map(len, text.splitlines())) <= 60
    assert next(line for line in text.splitlines() if line.startswith("99 ┤")).count("█") == 1


@pytest.mark.parametrize(
    ("columns", "rows", "kind"),
    [
        (MONEY, usd(("2023", "1"), ("2024", "2"), ("2025", "3")), Trend),
        (MONEY, usd(("2024-W52", "1"), ("2025-W01", "2"), ("2025-W02", "3")), Trend),
        (MONEY, usd(("2025-03", "3"), ("2025-01", "2"), ("2025-02", "1")), Bars),
        (MONEY, usd(("1200", "1"), ("1400", "2"), ("1800", "3")), Bars),
        ("name count:integer", [["a", 1], ["b", 2]], Bars),
        (MONEY, usd(("a", "0"), ("b", "0")), type(None)),
        (MONEY, [["a", "1", "USD"], ["b", "1", "EUR"]], type(None)),
        ("name txn_id:integer", [["a", 1], ["b", 2]], type(None)),
        ("day:date name n:decimal", [[date(2025, 1, d), "a", "1"] for d in (1, 2, 3)], type(None)),
    ],
)
def test_the_picture_suits_the_answer(answered, columns, rows, kind):
    assert isinstance(chart_of(answered(columns, *rows).answer), kind)
