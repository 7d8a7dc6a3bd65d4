"""The loop that asks a planner for one operation at a time, and the trail that it leaves."""

from beanchain.chain.loop import run_chain
from beanchain.chain.planner import Finish, Planner
from beanchain.chain.steps import Chain
from beanchain.chain.trail import Answer, Check, Claim, Record, Rejection, Step, Trail, Usage, Why

__all__ = [
    "Answer",
    "Chain",
    "Check",
    "Claim",
    "Finish",
    "Planner",
    "Record",
    "Rejection",
    "Step",
    "Trail",
    "Usage",
    "Why",
    "run_chain",
]
