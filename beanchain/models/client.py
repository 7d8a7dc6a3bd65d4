"""A model behind HTTP: bounded in time, in size and in retries."""

import json
import os
import random
import ssl
import time
from collections.abc import Callable
from dataclasses import replace

import certifi
import httpx
import truststore

from beanchain import __version__, limits
from beanchain.errors import Problem
from beanchain.models.endpoint import Endpoint
from beanchain.models.exchange import Json, Reply, Request
from beanchain.models.failures import Failure, failure_within
from beanchain.models.providers import text_of
from beanchain.models.refusals import Refusals
from beanchain.settings import Settings

FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 60
FIRST_REPLY_TOKENS, LONGER_REPLY_TOKENS = 4096, 16384
_CONNECT_SECONDS = 10
_DROPPED = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)


class HttpModel:
    def __init__(
        self, endpoint: Endpoint, settings: Settings, show: Callable[[str], None] | None = None
    ) -> None:
        self.name = str(settings.model)
        self._endpoint = endpoint
        self._settings = settings
        self._show = show
        self._refusals = Refusals(endpoint.provider)
        self._tokens = settings.reply_tokens or FIRST_REPLY_TOKENS
        self._may_grow = settings.reply_tokens is None  # a limit that the user has set holds
        self._client: httpx.Client | None = None

    def complete(self, request: Request) -> Reply:
        reply = self._patiently(request)
        if reply.ending != "cut" or not self._may_grow:
            return reply
        self._may_grow = False  # thinking counts against the limit, so it gets more room, once
        longer = self._post(self._body(request, LONGER_REPLY_TOKENS))
        if isinstance(longer, Failure):  # most likely, the model has no such room
            self._may_grow = longer.may_pass
            return reply
        if longer.ending != "cut":  # a model that loops would use up any limit
            self._tokens = LONGER_REPLY_TOKENS
        return replace(
            longer,
            input_tokens=reply.input_tokens + longer.input_tokens,
            output_tokens=reply.output_tokens + longer.output_tokens,
        )

    def _patiently(self, request: Request) -> Reply:
        retries = 0
        while True:
            body = self._body(request, self._tokens)
            outcome = self._post(body)
            if isinstance(outcome, Reply):
                self._refusals.accepted(request.schema)
                return outcome
            if self._refusals.learn(outcome, body, request.schema):
                continue
            wait = outcome.asked_wait
            if wait is None:
                wait = min(FIRST_WAIT_SECONDS * 2**retries, 30) * random.uniform(0.75, 1.25)
            spent = retries >= self._settings.model_retries or wait > LONGEST_WAIT_SECONDS
            if spent or not outcome.may_pass:
                raise outcome.problem(self._endpoint)
            time.sleep(wait)
            retries += 1

    def _body(self, request: Request, tokens: int) -> Json:
        body = self._endpoint.provider.body(self._endpoint.model, request, self._settings, tokens)
        return self._refusals.applied(body, request.schema)

    def _post(self, body: Json) -> Reply | Failure:
        if self._show:
            self._show(f"POST {self._endpoint.address}\n{readable(body)}")
        address, seconds = self._endpoint.address, self._settings.model_seconds
        try:
            response, text = self._exchange(body)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            cause = self._endpoint.without_secrets(str(error))
            hint = "Check that the server is running, and that the base URL is right."
            if "certificate" in cause.lower():
                hint = "Add its issuer to the system's certificates, or name it in SSL_CERT_FILE."
            raise Problem(f"Cannot connect to {address}: {cause}.", hint) from None
        except httpx.TimeoutException:
            hint = "Raise the setting model_seconds, or name a faster model."
            raise Problem(f"{address} did not reply within {seconds} seconds.", hint) from None
        except _DROPPED:
            return Failure(502, "The connection was closed before the reply was whole.")
        except (httpx.HTTPError, httpx.InvalidURL, ImportError, OSError, ValueError) as error:
            cause = self._endpoint.without_secrets(str(error)).rstrip(".")
            hint = "Check the base URL, and any proxy or certificate variables."
            raise Problem(f"Cannot ask {address}: {cause}.", hint) from None
        text = self._endpoint.without_secrets(text)
        if not response.is_success:
            return Failure(response.status_code, text, response.headers.get("retry-after"))
        return self._reply(text)

    def _exchange(self, body: Json) -> tuple[httpx.Response, str]:
        seconds = self._settings.model_seconds
        deadline = time.monotonic() + seconds  # httpx times each read, and a server may trickle
        self._client = self._client or httpx.Client(
            headers={"user-agent": f"beanchain/{__version__}", "content-type": "application/json"}
            | self._endpoint.provider.headers(self._endpoint.key),
            timeout=httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)),
            limits=httpx.Limits(max_keepalive_connections=0),  # so there is nothing to close
            verify=_certificates(),
            trust_env=not self._endpoint.is_local,  # a proxy would take a local prompt elsewhere
        )
        received = bytearray()
        with self._client.stream("POST", self._endpoint.url, content=json.dumps(body)) as response:
            for chunk in response.iter_bytes():
                received += chunk
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The reply is too slow.")
                if len(received) > limits.MODEL_REPLY_BYTES:
                    size = f"{limits.MODEL_REPLY_BYTES // 2**20} MiB"
                    reason = f"The reply of {self._endpoint.address} is over {size}."
                    raise Problem(reason, "Check the base URL.")
        return response, received.decode(errors="replace")

    def _reply(self, text: str) -> Reply | Failure:
        try:
            body = json.loads(text)
            return failure_within(body) or self._endpoint.provider.reply(body)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            reason = f"The reply of {self._endpoint.address} is not in the provider's format."
            raise Problem(reason, "Check the base URL and the provider.") from None


def _certificates() -> ssl.SSLContext:
    """Those that a variable names; else certifi's and the system's, which has a company's own."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return httpx.create_ssl_context()
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    return context


def readable(body: Json) -> str:
    """Every part of a request, with the messages as text and not as escaped JSON."""
    messages = [{"role": "system", "content": text_of(body["system"])}] if "system" in body else []
    rest = {key: value for key, value in body.items() if key not in ("system", "messages")}
    parts = [f"[{m['role']}]\n{m['content']}" for m in [*messages, *body["messages"]]]
    return "\n".join([json.dumps(rest, ensure_ascii=False), *parts]) + "\n"
