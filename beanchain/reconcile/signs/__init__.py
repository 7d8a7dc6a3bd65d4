"""Turns a statement to the ledger's signs. A card's statement often counts spending as positive."""

from beanchain.reconcile.signs.settling import with_ledger_signs

__all__ = ["with_ledger_signs"]
