"""A variant keeps its question's meaning, or it is skipped."""

import itertools
import re
from pathlib import Path

import pytest
from rapidfuzz.distance import OSA

from beanchain.evaluate.cases import read_cases
from beanchain.evaluate.variants import KINDS, Generator


@pytest.fixture
def vary(write_cases, tmp_path):
    folders = (tmp_path / f"varied-{n}" for n in itertools.count())

    def variant(kind, question, key="50.25", seed=0):
        (folder := next(folders)).mkdir()
        [case] = read_cases([write_cases((question, key))])
        return Generator(folder, seed).variant(kind, case)

    return variant


def questions(vary, kind, question):
    return {vary(kind, question, seed=seed).question for seed in range(25)}


def test_a_renamed_account_is_renamed_in_the_question_in_its_own_number(vary):
    varied = vary("labels/accounts", "average grocery bill, of all Groceries")
    name = re.fullmatch(r"average (\w+) bill, of all (\w+)s", varied.question)
    assert name[1] == name[2].lower() != "grocery"
    assert f"open Expenses:{name[2]}s\n" in Path(varied.ledger).read_text()


@pytest.mark.parametrize(
    ("kind", "question", "key"),
    [
        ("labels/accounts", "books and supermarket spending", "1"),  # a synonym
        ("labels/accounts", "books last month", {"decline": True}),
        ("labels/payees", "spent at Quill and Pantyr Lane", "1"),  # a typo
        ("labels/payees", "total spending", "1"),  # it would pass for nothing
        ("values/amounts", "purchases over 20", "1"),  # money, or a count?
        ("values/amounts", "average spending", {"rows": [[{"n": "3"}]]}),
        ("values/years", "spending last week", "1"),
        ("values/years", "spending on Saturdays", "1"),
        ("order/clauses", "what do we owe on the card that we used most in 2024", "1"),
        ("values/date-spelling", "spending in 2024-25", "1"),  # a fiscal year, and no month
        ("order/columns", "a question with no statement", "1"),
        ("surface/typo", "top 100000 in #picnics", "1"),
        ("surface/typo", "grocerie", {"decline": True}),  # it has its slip already
    ],
)
def test_what_would_not_be_fair_is_skipped(vary, kind, question, key):
    assert vary(kind, question, key) is None


def test_amounts_grow_in_question_and_key_but_counts_do_not(vary):
    varied = vary("values/amounts", "top 5 purchases over $2,000 in 2024")
    assert varied.question == "top 5 purchases over $20,000 in 2024"
    assert varied.accept[0].rows[0][0].n == "502.5"
    counted = vary("values/amounts", "how many purchases", {"rows": [[{"n": "3"}]]})
    assert counted.accept[0].rows[0][0].n == "3"


def test_years_move_in_every_spelling_but_amounts_do_not(vary):
    varied = vary("values/years", "over $2024 from 1 Feb 24 to 3/8/2024, and in Q1 '24")
    year = varied.today.year
    short = year % 100
    assert year != 2024
    assert varied.question == f"over $2024 from 1 Feb {short} to 3/8/{year}, and in Q1 '{short}"


def test_a_respelt_date_is_the_same_day(vary):
    spellings = ["2024-03-08", "08.03.2024", "8 March 2024", "March 8, 2024", "Mar 8th 2024"]
    assert questions(vary, "values/date-spelling", "on 3/8/2024") <= {f"on {s}" for s in spellings}


def test_a_closing_period_moves_to_the_front(vary):
    assert vary("order/clauses", "what did I spend last month?").question == (
        "last month, what did I spend?"
    )


def test_a_typo_is_one_slip_and_never_in_a_number(vary):
    question = "groceries between 20240101 and today"
    for slipped in questions(vary, "surface/typo", question):
        assert OSA.distance(slipped, question) == 1 and "20240101" in slipped


def test_a_ledger_in_another_encoding_has_the_same_text(vary, tmp_path):
    data = Path(vary("surface/encoding", "groceries").ledger).read_bytes()
    text = data.decode("utf-16" if b"\0" in data else "utf-8-sig")
    assert text == (tmp_path / "main.beancount").read_text().replace("\n", "\r\n")


def test_a_seed_repeats_a_variant(vary):
    def made(kind, seed):
        varied = vary(kind, "spending on groceries at Quill in March 2024", seed=seed)
        return varied and (varied.question, varied.accept, Path(varied.ledger).read_bytes())

    first = [made(kind, 3) for kind in KINDS]
    assert first == [made(kind, 3) for kind in KINDS]
    assert first != [made(kind, 4) for kind in KINDS]
