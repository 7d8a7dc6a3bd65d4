"""Each worked example of the prompts, given as a model's replies, gives the right answer."""

import pytest

from beanchain.planners.model.examples import LEDGER_EXAMPLES, TABLE_EXAMPLES
from beanchain.planners.model.schemas import spelled_out

ON_THE_LEDGER = [
    "Moorings cost 947.67 NOK last month.",
    "Zorbik Charters paid most: 4,219.83 NOK.",
    "In that month you paid Havnvik Council and O'Klewe Sailmakers.",
    "Sails cost 201.46 NOK a month.",  # 2417.53 / 12
    "You were worth 17,854.10 NOK.",  # 17359.23 in the bank, and 47.13 EUR at 10.5
    True,
    "The public bodies are Havnvik Council.",
    None,
]
ON_THE_TABLE = [
    "2 were lit before 1860.",
    "The tallest is Gannet Rock.",
    "Tern Head comes next.",
    "It is 8 taller.",
    True,
]


def script(example):
    for draft in example.steps:
        arguments = spelled_out(draft.operation)
        yield draft.operation.op_name(), arguments
        if draft.choices:  # the payees come in alphabetical order
            yield {str(n): "yes" if n == 3 else "no" for n in range(1, 8)}
    yield type(example.ending).__name__.lower(), spelled_out(example.ending)


def outcome(trail):
    assert (trail.rejections, trail.warnings) == ((), ())
    if trail.answer is None:
        return None
    return trail.answer.text if trail.answer.verdict is None else trail.answer.verdict


@pytest.mark.parametrize(
    ("example", "right"), list(zip(LEDGER_EXAMPLES, ON_THE_LEDGER, strict=True))
)
def test_on_the_ledger(play, example, right):
    trail, _ = play(example.question, *script(example))
    assert outcome(trail) == right


@pytest.mark.parametrize(("example", "right"), list(zip(TABLE_EXAMPLES, ON_THE_TABLE, strict=True)))
def test_on_the_table(play, lighthouses, example, right):
    trail, _ = play(example.question, *script(example), on=lighthouses)
    assert outcome(trail) == right
