"""The planner that needs no model: `language/` reads the question, and `query/` lowers it."""

from beanchain.language.mentions import Mention, mentions
from beanchain.language.terms import Unread
from beanchain.planners.builtin.examples import examples_of
from beanchain.planners.builtin.follow_ups import Unclear, follow_up
from beanchain.planners.builtin.planner import BuiltinPlanner

__all__ = ["BuiltinPlanner", "Mention", "Unclear", "Unread", "examples_of", "follow_up", "mentions"]
