"""A language model as the planner: it writes a whole query, or else chooses table operations."""

from beanchain.planners.model.planner import ModelPlanner

__all__ = ["ModelPlanner"]
