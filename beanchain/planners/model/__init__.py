"""Chain-of-Table with a language model: it chooses each operation, having seen the last table."""

from beanchain.planners.model.planner import ModelPlanner

__all__ = ["ModelPlanner"]
