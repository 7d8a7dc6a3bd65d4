"""A financial statement as text, Markdown and HTML."""

import re

import pytest

from beanchain.render.charts import chart_across

MONTHS = "section line kind 2025-01:money 2025-02:money 2025-03:money total:money currency"
ROWS = [
    ["Income", "Income", "total", "90.00", "0.00", "10.00", "100.00", "USD"],
    ["Income", "Income:Pay", "subtotal", "90.00", "0.00", "10.00", "100.00", "USD"],
    ["Income", "Income:Pay:<b>|*", "line", "90.00", "0.00", "0.00", "90.00", "USD"],
    ["Income", "Income:Pay:Tips:Cash", "line", "0.00", "0.00", "10.00", "10.00", "USD"],
    ["Net income", "Net income", "total", "90.00", "-5.00", "10.00", "95.00", "USD"],
]


@pytest.fixture
def statement(answered):
    return answered(MONTHS, *ROWS)


def test_text_sets_each_name_in_under_its_parent(statement, shown):
    assert shown(statement).splitlines() == [
        "in USD         2025-01  2025-02  2025-03   total",
        "Income           90.00        –    10.00  100.00",
        "  Pay            90.00        –    10.00  100.00",
        "    <b>|*        90.00        –        –   90.00",
        "    Tips:Cash        –        –    10.00   10.00",
        "Net income       90.00    -5.00    10.00   95.00",
    ]


@pytest.mark.parametrize("width", [30, 40, 46])
def test_a_narrow_screen_loses_no_figure(statement, shown, width):
    text = shown(statement, width=width)
    assert max(map(len, text.splitlines())) <= width
    assert sorted(re.findall(r"-?\d+\.\d\d", text)) == sorted(
        cell for row in ROWS for cell in row[3:-1] if cell != "0.00"
    )


def test_only_totals_are_bold(statement, shown):
    lines = shown(statement, width=80, colour=True).splitlines()
    assert ["\x1b[1m" in line for line in lines] == [False, True, False, False, False, True]
    markdown = shown(statement, "markdown")
    assert re.findall(r"^\| (\S+)", markdown, re.MULTILINE)[2:5] == [
        "**Income**",
        "&emsp;Pay",
        r"&emsp;&emsp;\<b\>\|\*",
    ]


def test_a_second_currency_is_named_in_every_row(answered, shown):
    pesos = ["Income", "Income", "total", "7.00", "0.00", "0.00", "7.00", "MXN"]
    lines = shown(answered(MONTHS, *ROWS, pesos)).splitlines()
    assert [line[-3:] for line in lines[1:]] == [*["USD"] * 5, "", "MXN"]


def test_a_page_has_one_table_and_one_chart_of_the_totals(statement, shown):
    page = shown(statement, "html")
    assert (page.count("<table"), page.count("<svg"), page.count("<b>")) == (1, 1, 0)
    heights = [float(h) for h in re.findall(r'<rect class="scale1".*? height="([\d.]+)"', page)]
    assert [height / heights[0] for height in heights] == pytest.approx([1, 5 / 90, 1 / 9], 0.02)


def test_a_chart_leaves_out_the_period_that_is_only_for_comparison(answered):
    columns = "name 2023:money 2024:money 2025:money total:money 2022:money currency"
    chart = chart_across(answered(columns, ["Food", 1, 2, 3, 6, 9, "USD"]).answer)
    assert [series.points for series in chart.series] == [{0: 1, 1: 2, 2: 3}]
