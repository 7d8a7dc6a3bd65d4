"""The canonical text and the JSON each give the query back."""

import json
from decimal import Decimal

import pytest

from beanchain.query import forms
from beanchain.query import tree as q
from beanchain.query.as_json import from_json, json_schema, to_json
from beanchain.query.dimensions import By, Dimension
from beanchain.query.measures import Measure
from beanchain.query.text import canonical, read_canonical
from tests.query.generating import Generator, seeds

ODD_NAMES = [
    'say "hi"', "O'Neil, Sons", "a) (b", "[x] {y}", "x; and y", '" or "', "back\\slash\\", "🙂",
    "全家便利店", "tab\there", "line\nbreak", "\x00\x1b\x7f", "\u2028", " padded ", "end.", "İß",
    "",
]  # fmt: skip


@pytest.fixture(scope="module")
def questions(judge):
    return [judge.sensible(Generator(f"text {seed}", wildness=0.1)) for seed in seeds(80)]


def test_the_text_gives_the_query_back_and_no_other_query_has_it(questions, untidy):
    by_text = {}
    for question in questions:
        text = canonical(question, untidy.calendar)
        assert read_canonical(text, untidy.calendar) == question, text
        assert by_text.setdefault(text, question) == question


def test_the_json_gives_the_query_back(questions):
    for question in questions:
        assert from_json(json.loads(json.dumps(to_json(question)))) == question


def test_the_json_fits_the_schema(questions):
    validator = pytest.importorskip("jsonschema").Draft202012Validator(json_schema())
    for question in questions:
        validator.validate(json.loads(json.dumps(to_json(question))))


@pytest.mark.parametrize("name", ODD_NAMES, ids=ascii)
def test_any_name_comes_back(name, untidy):
    fields = ("merchant", "payee", "tags", "links", "flag")
    filters = (
        *(q.OneOf(field, (name, "other")) for field in fields),
        q.OneOf("meta", (name,), name or "key"),
        q.Not(q.AnyOf((q.Mentions(name), q.Matching(name)))),
        q.Around("on", q.Event(name, name)),
    )
    query = q.Query(Measure.SPENT, filters, groups=(Dimension(By.METADATA, key=name or "key"),))
    text = canonical(query, untidy.calendar)
    assert read_canonical(text, untidy.calendar) == query
    assert from_json(json.loads(json.dumps(to_json(query)))) == query


def nested(depth):
    query = q.Query(Measure.SPENT)
    for _ in range(depth):
        query = q.Query(
            Measure.SPENT, having=(q.Threshold(">", query), q.Threshold("<", Decimal(9)))
        )
    return query


LONG_TEXTS = {
    "filters": lambda n: "net expenses " + "with a tag, " * n + "to date",
    "negations": lambda n: "net expenses " + "not " * n + "with a tag, to date",
    "brackets": lambda n: "net expenses " + "(either with a tag, or " * n,
    "limits": lambda n: "net expenses, to date, only those over (" * n,
    "inner queries": lambda n: "net expenses for each payee found by (" * n,
    "sides": lambda n: "net expenses, 2024; and " * n,
    "periods": lambda n: "net expenses " + "dated 2024, " * n,
}


@pytest.mark.parametrize("kind", LONG_TEXTS)
def test_the_work_of_reading_grows_only_with_the_length(kind, untidy, monkeypatch):
    looks, past = [], forms.Source.past
    monkeypatch.setattr(forms.Source, "past", lambda *given: looks.append(1) or past(*given))

    def work(size):
        looks.clear()
        read_canonical(LONG_TEXTS[kind](size), untidy.calendar)
        return len(looks)

    assert 0 < work(20) < 3 * work(10)
    assert work(80) < 12 * work(10)


def test_a_deeply_nested_query_comes_back(untidy):
    assert read_canonical(canonical(nested(15), untidy.calendar), untidy.calendar) == nested(15)


def test_a_query_that_is_nested_too_deeply_is_declined(judge):
    trail = judge.ask(nested(400))
    assert (trail.status, trail.steps) == ("declined", ())
