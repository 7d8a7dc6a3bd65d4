"""A tree that nobody has checked is declined before any step, or else answered rightly."""

from decimal import Decimal

import pytest
from msgspec import Struct
from msgspec.structs import replace

from beanchain.query import tree as q
from beanchain.query.dimensions import Dimension
from tests.query.generating import Generator, parts_of, seeds

TEXTS = ["", " ", "soon", "Expenses:Fod", "(", "'; --", "\x00", "٣", "9" * 30]
JUNK = {
    "period": TEXTS, "currency": TEXTS, "key": TEXTS, "pattern": ["(", "[", "zzz"],
    "text": ["", "\x00", "'"],
    "first": TEXTS, "last": TEXTS, "commodity": TEXTS, "description": TEXTS,
    "names": [(), *((text,) for text in TEXTS)], "values": [(text,) for text in TEXTS],
    "filters": [()], "sides": [()], "tests": [()], "kinds": [()], "roles": [()], "groups": [()],
    "days": [-1, 0, 10**9], "limit": [-1, 0, None, 999_999, 10**12], "depth": [-1, 0, 99, 10**12],
    "times": list(map(Decimal, ["0", "NaN", "1e17", "1e30", "1e-30"])),
    "value": list(map(Decimal, ["NaN", "-Infinity", "1e17", "1e30", "1e-17"])),
}  # fmt: skip


def spoilt(question, generator):
    """With junk in one of its fields."""
    nodes = [part for part in parts_of(question) if isinstance(part, Struct)]
    places = [(node, name) for node in nodes for name in node.__struct_fields__ if name in JUNK]
    places = [
        (n, name) for n, name in places if not isinstance(n, Dimension) or generator.chance(0.3)
    ]
    if not places:
        return question
    target, name = generator.pick(places)
    changed = replace(target, **{name: generator.pick(JUNK[name])})
    return q.rebuilt(question, lambda node: changed if node == target else node)


@pytest.mark.parametrize("seed", seeds(40))
def test_it_is_declined_with_a_reason_and_a_hint_or_answered_rightly(judge, seed):
    generator = Generator(f"senseless {seed}", wildness=0.5)
    question = spoilt(judge.sensible(generator), generator) if seed % 2 else generator.question()
    trail = judge.ask(question)
    if judge.makes_sense(question):
        assert not judge.fault(question, trail), trail.reading or question
    else:
        assert (trail.status, trail.steps) == ("declined", ())
    assert trail.answer or (trail.reason and trail.hint)
