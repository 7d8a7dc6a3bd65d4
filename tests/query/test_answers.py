"""Generated questions get the answers that the plain evaluator gives."""

from functools import cache
from typing import get_args

import pytest

from beanchain.query import tree as q
from beanchain.query.dimensions import By
from beanchain.query.measures import Measure
from tests.query.generating import Generator, parts_of, seeds
from tests.sampling import sampled

# Any other figure needs tests of its own.
FIGURES = [q.Query, q.Comparison, q.Share, q.Register, q.Unpaired, q.DaysToSettle, q.Price,
           q.Directives, q.Verdict]  # fmt: skip
FEATURES = [
    *Measure, *By, *FIGURES, *get_args(q.Filter), q.Event, q.Mean, *get_args(q.Outcome),
    *(f"Query.{name}" for name in q.Query.__struct_fields__[1:]),
]  # fmt: skip


def features_of(question):
    parts = list(parts_of(question))
    found = {*parts, *map(type, parts)}
    for query in (part for part in parts if isinstance(part, q.Query)):
        plain = q.Query(query.measure)
        names = query.__struct_fields__
        found |= {f"Query.{n}" for n in names if getattr(query, n) != getattr(plain, n)}
    return found


@cache
def drawn(seed):
    question = Generator(f"coverage {seed}").question()
    return question, features_of(question)


@pytest.fixture(scope="module")
def covered():
    """The features of the questions that have had a right answer with figures in it."""
    return set()


@pytest.mark.parametrize(
    "feature", sampled(FEATURES, every=10), ids=lambda f: getattr(f, "__name__", str(f))
)
def test_every_measure_dimension_and_node_is_in_a_right_answer(judge, covered, feature):
    for question, features in map(drawn, range(5000)):
        if feature in covered:
            break
        if feature in features and judge.makes_sense(question):
            trail = judge.ask(question)
            assert not judge.fault(question, trail), trail.reading or question
            if trail.answer and trail.steps[-1].table.row_count:
                covered |= features
    assert feature in covered, "teach it to generating.py and evaluator/"


@pytest.mark.parametrize("seed", seeds(10))
def test_a_generated_question_is_answered_rightly(judge, seed):
    question = judge.sensible(Generator(seed))
    trail = judge.ask(question)
    assert not judge.fault(question, trail), trail.reading or question


def test_the_judge_notices_another_question_s_answer(judge):
    spent, before_refunds = q.Query(Measure.SPENT), q.Query(Measure.PURCHASES)
    assert judge.fault(spent, judge.ask(before_refunds))
