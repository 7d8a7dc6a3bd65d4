"""What is asked of a model, and what comes back."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

import msgspec

from beanchain.errors import Declined, Problem

Json = dict[str, Any]
Ending = Literal["complete", "cut", "refused", "off schema"]

# Some chat templates open the thinking block themselves, so only its end is in the reply.
_THINKING = re.compile(r"\A(?!\s*\{).*?</think(?:ing)?>", re.DOTALL)


class Unusable(Problem):
    """The server answered, but the reply is of no use. Asking again may help."""


@dataclass(frozen=True)
class Request:
    system: str
    user: str
    name: str  # of the schema
    schema: Json
    varied: bool = False  # a sample for a vote, which should differ from the likeliest reply
    earlier: tuple[tuple[str, str], ...] = ()  # each message before `user`, with its reply

    def followed_by(self, reply: str, user: str) -> "Request":
        """The conversation goes on, so that a server can reuse what it has read of it."""
        return replace(self, user=user, earlier=(*self.earlier, (self.user, reply)))


@dataclass(frozen=True)
class Reply:
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    ending: Ending = "complete"

    def json(self) -> Json:
        """The object in the reply, without any thinking, code fence or words around it."""
        if self.ending == "refused":
            raise Declined("The model refused to reply.", "Reword the question, or try another.")
        if self.ending == "cut":
            hint = "It must be shorter, or the setting reply_tokens higher, or effort lower."
            raise Unusable("The model's reply was cut off at the token limit.", hint)
        if self.ending == "off schema":
            raise Unusable("The model's reply did not fit its schema.", "Use its keys and values.")
        text = _THINKING.sub("", self.text).strip()
        if not text:
            raise Unusable("The model's reply was empty.", "It must be one JSON object.")
        try:
            inside = text[text.find("{") : text.rfind("}") + 1]
            return msgspec.json.decode(inside, type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            hint = "It must be one JSON object and nothing else."
            raise Unusable("The model's reply is not JSON.", hint) from None


class Model(Protocol):
    name: str

    def complete(self, request: Request) -> Reply:
        """One reply. Raises a Problem when the server cannot give one."""
