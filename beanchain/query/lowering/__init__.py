"""From a checked question to operations, one at a time.

Each builder is a generator: it yields an operation and is sent the table that it made. So it can
look before it chooses the next, and leave out a step that would change nothing.
"""

from beanchain.query.lowering.answers import answer_steps, inner_steps
from beanchain.query.lowering.bench import Bench, Steps

__all__ = ["Bench", "Steps", "answer_steps", "inner_steps"]
