"""What a server's error means, in plain words, and whether waiting can mend it."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from beanchain.errors import Problem
from beanchain.models.endpoint import Endpoint
from beanchain.models.exchange import Json
from beanchain.models.providers import WORKSPACE_VARIABLE

_PASSING = (408, 409, 429, *range(500, 600))
_QUOTA = r"insufficient_quota|billing_error|credit balance|spend(ing)? limit|usage limits?\b"
_DAILY_QUOTA = r'"quotaId":\s*"\w*PerDay'  # Gemini, whose retryDelay does not allow for it
_BAD_KEY = r"api[ _-]?key.{0,20}(invalid|not valid|expired)|invalid.{0,10}api[ _-]?key"
_NO_MODEL = (
    r"model_not_found|\bmodel: |model\b.{0,100}(not found|not exist)|(unknown|invalid) model"
)
_TOO_LONG = r"context[ _](length|size|window)|prompt is too long"
_QUOTED_CHARACTERS = 700


@dataclass(frozen=True)
class Failure:
    """An HTTP error. `text` is its body, already without secrets."""

    status: int
    text: str
    retry_after: str | None = None

    @property
    def message(self) -> str:
        """The server's own words, out of whichever envelope it uses."""
        return " ".join(_words_in(self.text).split())[:_QUOTED_CHARACTERS]

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.text, re.IGNORECASE) is not None

    @property
    def may_pass(self) -> bool:
        return self.status in _PASSING and not self.says(f"{_QUOTA}|{_DAILY_QUOTA}|{_TOO_LONG}")

    @property
    def asked_wait(self) -> float | None:
        """Retry-After, which is a number of seconds or a date; or Gemini's retryDelay."""
        if self.retry_after is None:
            delay = re.search(r'retryDelay\\?":\s*\\?"(\d{1,9})', self.text)
            return int(delay[1]) + 1 if delay else None  # it is rounded down
        try:
            if re.fullmatch(r"\d+(\.\d+)?", self.retry_after):
                return float(self.retry_after)
            moment = parsedate_to_datetime(self.retry_after)
            return max(0, (moment - datetime.now(UTC)).total_seconds())
        except (ValueError, TypeError):
            return None

    def problem(self, endpoint: Endpoint) -> Problem:
        server, said = endpoint.address, f' It said: "{self.message}"' if self.message else ""
        if self.says("anthropic-workspace-id|not scoped to a workspace"):
            hint = f"Set {WORKSPACE_VARIABLE} to its id, or use a key that belongs to one."
            return Problem(f"{server} wants to know the key's workspace.{said}", hint)
        if self.status == 401 or self.says(_BAD_KEY):
            # Not the server's words: they quote a part of the key.
            what = "refused the API key" if endpoint.key else "wants an API key"
            return Problem(f"{server} {what}.", f"Set {endpoint.key_variable} to a valid one.")
        if self.status == 402 or self.says(_QUOTA):
            hint = "Add credit with the provider, or name another model."
            return Problem(f"The account's quota at {server} is spent.", hint)
        if self.says(_DAILY_QUOTA):
            hint = "Try again tomorrow, or name another model."
            return Problem(f"Today's quota at {server} is spent.{said}", hint)
        if self.says("organization must be verified|verify your organization"):
            hint = "Verify it with the provider, or name another model."
            return Problem(f'"{endpoint.model}" is only for verified organizations.{said}', hint)
        if self.says(_TOO_LONG) or self.status == 413:
            hint = "Give the server a larger context, and set context_tokens to its size."
            return Problem(f"The prompt is too long for the model's context.{said}", hint)
        if self.status in (400, 404) and self.says(_NO_MODEL):
            hint = "Check the name, and that the server has the model (ollama pull fetches one)."
            return Problem(f'{server} has no model "{endpoint.model}".{said}', hint)
        reason, hint = self._by_status(endpoint)
        return Problem(f"{server} {reason} (HTTP {self.status}).{said}", hint)

    def _by_status(self, endpoint: Endpoint) -> tuple[str, str]:
        if self.status == 403:
            return "denied access", f"Check that {endpoint.key_variable} may use this model."
        if self.status in (404, 405):
            return "is not a model's address", "Check the base URL and the provider."
        if self.status == 429:
            wait = f"in {self.asked_wait:,.0f} seconds" if self.asked_wait else "in a minute"
            return "is limiting the rate of requests", f"Try again {wait}."
        if self.status >= 500:
            return "is overloaded or failing", "Try again later."
        if self.status < 400:
            return "redirects, which is not followed", "Give the final address as the base URL."
        if self.says("effort|think|reasoning"):
            return "rejected the request", "Give the setting effort a value that this model takes."
        return "rejected the request", "Check that the model takes chat messages."


def failure_within(body: Json) -> Failure | None:
    """Gateways pass on a failure under status 200: in place of the reply, or as its ending."""
    choice = (body.get("choices") or [{}])[0]
    error = body.get("error") or choice.get("error")
    if not error and choice.get("finish_reason") != "error":
        return None
    code = error.get("code") if isinstance(error, dict) else None
    status = code if isinstance(code, int) and 400 <= code < 600 else 502
    return Failure(status, json.dumps({"error": error or "It failed in the middle of the reply."}))


def _words_in(text: str, nested: bool = False) -> str:
    try:
        found: Any = json.loads(text)
    except (ValueError, RecursionError):
        return re.sub(r"<[^<>]*>", " ", text)
    if isinstance(found, list) and found:  # Gemini
        found = found[0]
    cause = ""
    match found:
        case {"error": {"metadata": {"raw": raw}}} if raw and not nested:  # OpenRouter
            cause = f": {_words_in(raw if isinstance(raw, str) else json.dumps(raw), True)}"
        case {"error": {"metadata": {"reasons": list(reasons)}}}:  # its moderation
            cause = f": {', '.join(map(str, reasons))}"
    for key in ("error", "message", "detail"):
        if isinstance(found, dict):
            found = found.get(key, found)
    return f"{found}{cause}"
