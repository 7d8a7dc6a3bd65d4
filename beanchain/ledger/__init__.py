"""A Beancount ledger as base tables and a catalog. Beancount is imported only for a real load."""

from beanchain.ledger.opening import Ledger, open_ledger

__all__ = ["Ledger", "open_ledger"]
