"""Variants of a case, each with one thing changed and the same meaning.

No model takes part, and an expected answer is transformed along with its input, never recomputed.
"""

from beanchain.evaluate.variants.kinds import KINDS, kinds_named
from beanchain.evaluate.variants.making import Generator

__all__ = ["KINDS", "Generator", "kinds_named"]
