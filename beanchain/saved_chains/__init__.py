"""Chains that are kept: saved from a question, written by hand, or shipped ready-made."""

from beanchain.saved_chains.finding import find_chain, ready_made, ready_made_chains
from beanchain.saved_chains.running import on_its_calendar, run_saved, settle_parameters
from beanchain.saved_chains.saved import Alert, SavedChain, read_chain
from beanchain.saved_chains.saving import chain_text, refuse_another_file, save_chain

__all__ = [
    "Alert",
    "SavedChain",
    "chain_text",
    "find_chain",
    "on_its_calendar",
    "read_chain",
    "ready_made",
    "ready_made_chains",
    "refuse_another_file",
    "run_saved",
    "save_chain",
    "settle_parameters",
]
