"""From an intent to operations, one at a time.

Each builder is a generator: it yields an operation and is sent the table that it made, so it can
look before it chooses the next (is there a second currency? did the ranking find anything?).
"""

from beanchain.planners.builtin.steps.bench import Bench, Steps
from beanchain.planners.builtin.steps.figures import answer_steps

__all__ = ["Bench", "Steps", "answer_steps"]
