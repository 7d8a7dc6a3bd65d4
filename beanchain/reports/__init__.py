"""Chains that are kept: saved from a question, written by hand, or shipped ready-made."""

from beanchain.reports.finding import find_chain, ready_made
from beanchain.reports.running import on_its_calendar, run_saved, settle_parameters
from beanchain.reports.saved import Alert, SavedChain, read_chain
from beanchain.reports.saving import chain_text, save_chain

__all__ = [
    "Alert",
    "SavedChain",
    "chain_text",
    "find_chain",
    "on_its_calendar",
    "read_chain",
    "ready_made",
    "run_saved",
    "save_chain",
    "settle_parameters",
]
