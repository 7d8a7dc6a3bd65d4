"""The model, under one question's limit on calls."""

import time
from dataclasses import replace

from beanchain.chain import Usage
from beanchain.errors import Declined
from beanchain.models import Json, Model, Request
from beanchain.planners.model.schemas import respelled


class Calls:
    def __init__(self, model: Model, limit: int) -> None:
        self._model = model
        self._limit = limit
        self.usage = Usage(model.name)
        self.last_reply = ""

    @property
    def left(self) -> int:
        return self._limit - self.usage.calls

    def ask(self, request: Request) -> Json:
        if self.left <= 0:
            raise Declined(
                f"The model did not finish within its limit of {self._limit} calls.",
                "Ask a simpler question, or raise the limit with --max-calls.",
            )
        started = time.monotonic()
        try:
            reply = self._model.complete(request)
        finally:
            seconds = round(self.usage.seconds + time.monotonic() - started, 3)
            self.usage = replace(self.usage, calls=self.usage.calls + 1, seconds=seconds)
        self.usage = replace(
            self.usage,
            input_tokens=self.usage.input_tokens + reply.input_tokens,
            output_tokens=self.usage.output_tokens + reply.output_tokens,
        )
        self.last_reply = reply.text
        given: Json = respelled(reply.json(), request.schema)
        return given
