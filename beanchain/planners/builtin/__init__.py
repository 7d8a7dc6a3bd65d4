"""The planner that needs no model.

scanning/   text to terms, with vocabulary/ (data) and linking/ (this ledger's names)
reading/    terms to a query; every term is used, or the question is declined
"""

from beanchain.planners.builtin.follow_ups import follow_up
from beanchain.planners.builtin.mentions import Mention, mentions
from beanchain.planners.builtin.planner import BuiltinPlanner
from beanchain.planners.builtin.terms import Unread

__all__ = ["BuiltinPlanner", "Mention", "Unread", "follow_up", "mentions"]
