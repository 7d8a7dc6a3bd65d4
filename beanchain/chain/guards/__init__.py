"""Checks on each step after it has run. A guard raises a Problem, or says what it checked."""

from beanchain.chain.guards.candidate import Candidate, Guard

GUARDS: tuple[Guard, ...] = ()

__all__ = ["GUARDS", "Candidate", "Guard"]
