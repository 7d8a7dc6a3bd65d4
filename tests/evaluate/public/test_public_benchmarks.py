import json

import pytest

from beanchain.errors import Problem
from beanchain.evaluate.public import is_public_folder, run_public
from beanchain.evaluate.public.denotation import denotes
from beanchain.models import Reply
from beanchain.settings import Settings

TABLE = 'Name,Height\nGannet Rock,"1,041"\nTern Head,27\n'
TALLEST = {
    "question": "Which is tallest?",
    "answers": ["Gannet Rock"],
    "canonical": ["Gannet Rock"],
}
CLAIM = {"claim": "tern head is 27 tall", "verdict": True, "caption": "lighthouses"}
SENTENCE = "The tallest lighthouse is Gannet Rock."
FREE = {"question": "Which is tallest?", "answers": [SENTENCE], "caption": "lighthouses"}
SORT = {"next": "sort_by"}, {"keys": [{"column": "height", "descending": True}], "limit": 1}


class Scripted:
    name = "scripted"

    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []

    def complete(self, request):
        self.requests.append(request)
        if isinstance(reply := self.replies.pop(0), Exception):
            raise reply
        return Reply(json.dumps(reply), 10, 1)


@pytest.fixture
def folder(tmp_path):
    def write(*cases):
        (tmp_path / "t.csv").write_text(TABLE)
        lines = (json.dumps({"id": n, "table": "t.csv", **case}) for n, case in enumerate(cases))
        (tmp_path / "cases.jsonl").write_text("\n".join(lines))
        return tmp_path

    return write


def run(path, method, *replies, **options):
    return run_public(path, Settings(one_step=True), method, model=Scripted(*replies), **options)


@pytest.mark.parametrize(
    ("given", "answers", "canonical", "right"),
    [
        (["68"], ["68"], ["68.0"], True),
        (["1041.00"], ["1,041 m"], ["1041.0"], True),
        (["2001-03-04"], ["March 4, 2001"], ["2001-03-04"], True),
        (["1999"], ["the 1999 season"], ["1999-xx-xx"], True),
        (['"Café" (live)[2]'], ["cafe"], [], True),
        (["b", "A", "a"], ["a", "b"], [], True),
        (["a"], ["a", "b"], [], False),
        (["a", "b"], ["a"], [], False),
        (["68.1"], ["68"], ["68.0"], False),
        ([], ["a"], [], False),
    ],
)
def test_denotations(given, answers, canonical, right):
    assert denotes(given, answers, canonical) is right


def test_the_chain_is_split_by_size_and_length(folder):
    named = {"next": "answer"}, {"text": "It is {name}."}
    declined = {"next": "decline"}, {"reason": "No."}
    splits = run(folder(TALLEST, TALLEST), "chain", *SORT, *named, *declined).splits()
    assert list(splits) == ["all", "small table", "0 steps", "1 step"]
    assert [split["accuracy"] for split in splits.values()] == [50, 50, 0, 100]
    assert (splits["all"]["declined"], splits["all"]["calls"]) == (1, 6)


def test_a_claim_by_the_chain(folder):
    test = {"next": "verdict"}, {"rows": "any", "where": "name = 'Tern Head' AND height = 27"}
    keep = {"next": "select_column"}, {"columns": ["name", "height"]}
    assert run(folder(CLAIM), "chain", *keep, *test).splits()["all"]["right"] == 1


def test_answering_straight_from_the_table(folder):
    model = Scripted({"answer": True}, {"answer": False}, {"answer": None})
    report = run_public(folder(*[CLAIM] * 3), Settings(one_step=True), "direct", model=model)
    assert [outcome.right for outcome in report.outcomes] == [True, False, False]
    assert "Tern Head | 27" in model.requests[0].user
    assert "lighthouses" in model.requests[0].user


@pytest.mark.parametrize(
    ("sql", "status", "right"),
    [
        ("SELECT name FROM data ORDER BY height DESC LIMIT 1;", "answered", True),
        ("SELECT name FROM data -- all", "answered", False),
        ("SELECT nope FROM data", "declined", False),
        ("DROP TABLE data", "declined", False),
        ("SELECT 1; SELECT 2", "declined", False),
        ("SELECT repeat(name, 2) FROM data", "declined", False),
        ("SELECT * FROM range(3)", "declined", False),
    ],
)
def test_one_sql_statement(folder, sql, status, right):
    [outcome] = run(folder(TALLEST), "sql", {"sql": sql}).outcomes
    assert (outcome.status, outcome.right, outcome.calls) == (status, right, 1)


def test_free_form_answers_are_scored_by_overlap_and_labels_stay_back(folder):
    model = Scripted({"answer": SENTENCE}, {"answer": "Unknown"})
    path = folder(*[FREE | {"highlighted_cells": [[7777, 0]]}] * 2)
    report = run_public(path, Settings(one_step=True), "direct", model=model)
    figures = json.loads(report.as_json())["splits"]["all"]
    assert (figures["ROUGE-1"], figures["ROUGE-L"]) == (0.5, 0.5)
    assert 0 < figures["BLEU"] < 100
    assert "| all | 2 |" in report.as_markdown()
    assert "7777" not in model.requests[0].user


def test_crashes_stay_in_the_denominator_and_a_journal_resumes(folder, tmp_path):
    path, journal = folder(*[CLAIM] * 3), tmp_path / "journal.jsonl"
    replies = {"answer": True}, KeyError("a bug"), Problem("The server is down.")
    first = run(path, "direct", *replies, journal=journal).splits()["all"]
    assert (first["accuracy"], first["crashed"], first["failed"]) == (33.3, 1, 1)
    second = run(path, "direct", {"answer": True}, journal=journal).splits()["all"]
    assert (second["accuracy"], second["failed"]) == (66.7, 0)


def test_a_server_that_stays_down_stops_the_run(folder):
    with pytest.raises(Problem, match="5 cases in a row failed"):
        run(folder(*[CLAIM] * 9), "direct", *[Problem("The server is down.")] * 5)


def test_a_seed_repeats_a_sample(folder):
    path = folder(*[CLAIM] * 20)

    def ids(size, seed):
        report = run(path, "direct", *[{"answer": True}] * size, sample=size, seed=seed)
        return [outcome.id for outcome in report.outcomes]

    assert ids(3, seed=1) == ids(5, seed=1)[:3] != ids(3, seed=2)


def test_a_file_of_other_cases_is_told_apart(folder, fixtures):
    assert is_public_folder(folder(CLAIM))
    assert not is_public_folder(fixtures / "cases.jsonl")
    with pytest.raises(Problem, match=r"cases\.jsonl:2 lacks"):
        run(folder(TALLEST, {"question": "Why?"}), "direct")
