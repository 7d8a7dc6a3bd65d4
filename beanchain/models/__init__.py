"""Language models behind one method: messages and a schema in, text and usage out."""

from beanchain.models.exchange import Json, Model, Reply, Request, Unusable
from beanchain.models.opening import open_model

__all__ = ["Json", "Model", "Reply", "Request", "Unusable", "open_model"]
