"""Checking an answer: the postings behind it, a replay of it, and its tables for other tools."""

from beanchain.audit.fingerprints import fingerprinted
from beanchain.audit.why import explained

__all__ = ["explained", "fingerprinted"]
