"""A model behind HTTP: bounded in time, in size and in retries."""

import json
import random
import time
from collections.abc import Callable

import httpx

from beanchain import __version__, limits
from beanchain.errors import Problem
from beanchain.models.endpoint import Endpoint
from beanchain.models.exchange import Json, Reply, Request
from beanchain.models.failures import Failure
from beanchain.settings import Settings

FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 60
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
        self._refused: set[str] = set()  # parameters that this model has said it does not take
        self._client: httpx.Client | None = None

    def complete(self, request: Request) -> Reply:
        retries = 0
        while True:
            body = self._body(request)
            outcome = self._post(body)
            if isinstance(outcome, Reply):
                return outcome
            if parameter := self._refused_parameter(outcome, body):
                self._refused.add(parameter)
                continue
            wait = outcome.asked_wait
            if wait is None:
                wait = min(FIRST_WAIT_SECONDS * 2**retries, 30) * random.uniform(0.75, 1.25)
            spent = retries >= self._settings.model_retries or wait > LONGEST_WAIT_SECONDS
            if spent or not outcome.may_pass:
                raise outcome.problem(self._endpoint)
            time.sleep(wait)
            retries += 1

    def _body(self, request: Request) -> Json:
        provider = self._endpoint.provider
        body = provider.body(self._endpoint.model, request, self._settings)
        for parameter, instead in provider.dispensable.items():
            if parameter in self._refused:
                value = body.pop(parameter)
                body |= {instead: value} if instead else {}
        return body

    def _refused_parameter(self, failure: Failure, body: Json) -> str | None:
        """Each reply is checked here too, so even the schema can be done without."""
        if failure.status not in (400, 422) or failure.says("context"):
            return None
        dispensable = self._endpoint.provider.dispensable
        return next((p for p in dispensable if p in body and failure.says(rf"\b{p}\b")), None)

    def _post(self, body: Json) -> Reply | Failure:
        if self._show:
            self._show(f"POST {self._endpoint.address}\n{readable(body)}")
        address, seconds = self._endpoint.address, self._settings.model_seconds
        try:
            response, text = self._exchange(body)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            cause = self._endpoint.without_secrets(str(error))
            hint = "Check that the server is running, and that the base URL is right."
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
            if body.get("error"):  # gateways pass on a failure under status 200
                return Failure(502, text)
            return self._endpoint.provider.reply(body)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            reason = f"The reply of {self._endpoint.address} is not in the provider's format."
            raise Problem(reason, "Check the base URL and the provider.") from None


def readable(body: Json) -> str:
    """Every part of a request, with the messages as text and not as escaped JSON."""
    messages = [{"role": "system", "content": body["system"]}] if "system" in body else []
    rest = {key: value for key, value in body.items() if key not in ("system", "messages")}
    parts = [f"[{m['role']}]\n{m['content']}" for m in [*messages, *body["messages"]]]
    return "\n".join([json.dumps(rest, ensure_ascii=False), *parts]) + "\n"
