import csv
import io
import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import duckdb
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from beanchain.ops import Pivot, SelectColumn, SelectRow
from beanchain.store.expressions import written

HARMLESS = [
    "[bold]x[/bold]",
    "<script>alert(1)</script>",
    "=1+1",
    "a|b",
    "O'Brien",
    "*a* _b_ `c` ~~d~~ snake_case",
    "[a](http://example.invalid) ![b](c)",
    "&amp; \\* {title} :smile:",
    "# 1. - two #",
    "x'; DROP TABLE postings; --",
    "東京ラーメン",
]
CONTROLS = {"a\x1b[2Jb": r"a\x1b[2Jb", "a\x9b1mb": r"a\x9b1mb", "a\u202eb": r"a\u202eb"}
SEEN = {payee: payee for payee in HARMLESS} | CONTROLS
UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def workspace(books):
    payees = (payee.replace("\\", "\\\\") for payee in SEEN)
    return books(
        "".join(f'2025-01-01 * "{p}" ""\n  Expenses:A -1 USD\n  Assets:B\n' for p in payees)
    )


@pytest.fixture
def trails(workspace, run_steps):
    """Each payee as a cell, a heading, part of a sentence, a reading and a warning."""
    found = {}
    for payee in SEEN:
        keep = SelectRow(f"payee = {written(payee)} AND kind = 'expenses'")
        trail = run_steps(workspace, keep, Pivot(["payee"], "payee", "number"))
        assert trail.status == "answered", trail.reason
        found[payee] = replace(trail, reading=payee, assumptions=(payee,), warnings=(payee,))
    return found


def test_on_a_terminal(trails, shown):
    for payee, trail in trails.items():
        text = shown(trail, width=200, colour=True, sql=True, alone=True)
        text = re.sub(r"\x1b\[[\d;]+m", "", text)
        assert text.count(SEEN[payee]) >= 5
        assert not UNSAFE.search(text)


def test_in_html(trails, shown):
    for payee, trail in trails.items():
        page = Page(shown(trail, "html"))
        assert page.texts.count(SEEN[payee]) >= 5
        assert not page.tags & {"script", "a", "img"}


def test_in_markdown(trails, shown):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for payee, trail in trails.items():
        page = Page(parser.render(shown(trail, "markdown", sql=True)))
        assert page.texts.count(SEEN[payee]) >= 5, payee
        assert not page.tags & {"script", "a", "img", "em", "s", "ol"}


def test_in_json(trails, shown):
    for payee, trail in trails.items():
        text = shown(trail, "json")
        assert json.loads(text)["answer"]["rows"][0][0] == payee
        assert not UNSAFE.search(text)


def test_in_sql(trails, shown):
    for payee, trail in trails.items():
        script = shown(trail, "sql")
        plain = duckdb.connect()
        plain.execute(
            "CREATE TABLE postings AS SELECT ? payee, 'expenses' kind, -1 number, 'USD' currency",
            [payee],
        )
        assert plain.execute(script).fetchall() == [(payee, -1, "USD")]
        assert not UNSAFE.search(script)


def test_a_line_break_cannot_end_a_comment_in_sql(trails, shown):
    script = shown(replace(trails["a|b"], reading="one\nDROP TABLE postings;"), "sql")
    assert script.startswith("-- one\\nDROP TABLE postings;\n")


def test_a_direction_mark_cannot_reorder_a_comment_in_sql(trails, shown):
    script = shown(replace(trails["a|b"], reading="a\u200fb\u2067c"), "sql")
    assert script.startswith("-- a\\u200fb\\u2067c\n")


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1"])
def test_csv_keeps_a_spreadsheet_from_running_text(answered, shown, text):
    trail = answered("=head tags:list amount:decimal", [text, [text], "-5.00"])
    assert list(csv.reader(io.StringIO(shown(trail, "csv")))) == [
        ["'=head", "tags", "amount"],
        [f"'{text}", f"'{text}", "-5.00"],
    ]


def test_csv_leaves_other_text_as_typed(workspace, run_steps, shown):
    trail = run_steps(workspace, SelectRow("kind = 'expenses'"), SelectColumn(["payee"]))
    cells = [cell for [cell] in csv.reader(io.StringIO(shown(trail, "csv")))]
    assert cells[1:] == [f"'{seen}" if seen == "=1+1" else seen for seen in SEEN.values()]


@pytest.mark.parametrize("width", [None, 30])
def test_wide_scripts_line_up(answered, shown, width):
    names = ["東京ラーメン 渋谷駅前店 本館", "Cafe\u0301", "🍜 bar", "plain"]
    trail = answered("name day amount:decimal", *([name, "x", "1.00"] for name in names))
    lines = shown(trail, width=width, quiet=True).splitlines()[1:]
    assert len({cell_len(line[: line.index("1.00")]) for line in lines if "x" in line}) == 1
