"""A bank statement against the ledger: the pairs, the proof, and the entries that are missing."""

from beanchain.reconcile.options import Options
from beanchain.reconcile.pairing import COLUMNS, Pairing, pairing
from beanchain.reconcile.running import Reconciliation, reconcile

__all__ = [
    "COLUMNS",
    "Options",
    "Pairing",
    "Reconciliation",
    "pairing",
    "reconcile",
]
