"""Error propagation: one fault is put into a right chain, and followed to the answer."""

from beanchain.evaluate.propagation.injecting import propagate
from beanchain.evaluate.propagation.plot import plot
from beanchain.evaluate.propagation.spread import Spread

__all__ = ["Spread", "plot", "propagate"]
