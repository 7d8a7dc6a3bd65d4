"""From `PROVIDER:NAME`, a base URL and the environment to an address and a key."""

import os
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from beanchain.errors import Misuse, Problem
from beanchain.models.providers import PROVIDERS, Provider, for_model
from beanchain.settings import Settings

OWN_KEY_VARIABLE = "BEANCHAIN_API_KEY"
_OLLAMA_PORT = 11434
_SHORTEST_SECRET = 8  # local servers take any word as a key; hiding "x" would garble a message


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    model: str
    url: str = field(repr=False)
    key: str | None = field(repr=False)
    key_variable: str

    @property
    def address(self) -> str:
        """The URL without the parts in which people put secrets."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    @property
    def is_local(self) -> bool:
        return _is_loopback(urlsplit(self.url))

    def without_secrets(self, text: str) -> str:
        """Servers quote the key that they were sent."""
        parts = urlsplit(self.url)
        in_query = [pair.partition("=")[2] for pair in parts.query.split("&") if "key" in pair]
        for secret in (self.key, parts.password, *in_query):
            if secret and len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[key]")
        return text


def find_endpoint(settings: Settings) -> Endpoint:
    if not settings.model:
        hint = "Name one with --model PROVIDER:NAME, or with the setting model."
        raise Misuse("No model is named.", hint)
    kind, _, model = settings.model.partition(":")
    if kind not in PROVIDERS or not model.strip():
        hint = f"Write PROVIDER:NAME, where PROVIDER is one of {', '.join(PROVIDERS)}."
        raise Misuse(f'"{settings.model}" does not name a model.', hint)
    provider = PROVIDERS[kind]
    base = settings.base_url or os.environ.get(provider.url_variable) or provider.default_url
    url = _whole_url(base.strip(), provider)
    variable = _key_variable(provider, url)
    key = os.environ.get(variable, "").strip() or None
    if key and not (key.isascii() and key.isprintable()):
        raise Problem(f"{variable} holds a character that no key has.", "Copy the key again.")
    if key is None and provider.needs_key and url.hostname == urlsplit(provider.default_url).netloc:
        hint = f"Set {variable}, or give the address of another server with --base-url."
        raise Problem(f"There is no API key for {kind}.", hint)
    return Endpoint(
        for_model(provider, url.hostname or "", model), model, url.geturl(), key, variable
    )


def _whole_url(base: str, provider: Provider) -> SplitResult:
    bare = "://" not in base and provider is PROVIDERS["ollama"]  # as OLLAMA_HOST is written
    try:
        url = urlsplit(f"http://{base}" if bare else base)
        if url.port is None and bare:
            url = url._replace(netloc=f"{url.netloc}:{_OLLAMA_PORT}")
        if url.scheme not in ("http", "https") or not url.hostname or not base.isprintable():
            raise ValueError(base)
    except ValueError:
        hint = "Write it like http://127.0.0.1:8080/v1."
        raise Misuse("The model's base URL is not an HTTP address.", hint) from None
    return url._replace(path=_whole_path(url.path.rstrip("/"), provider), fragment="")


def _whole_path(given: str, provider: Provider) -> str:
    """People give the host alone, the host and its version, or the whole path."""
    version, _, rest = provider.path[1:].partition("/")
    if given.endswith(f"/{rest}"):
        return given
    if provider is PROVIDERS["openai"] and given:  # compatible servers have prefixes of their own
        return f"{given}/{rest}"
    return given.removesuffix("/v1").removesuffix(f"/{version}") + provider.path


def _key_variable(provider: Provider, url: SplitResult) -> str:
    """A vendor's key is never sent over a network in the clear."""
    exposed = url.scheme == "http" and not _is_loopback(url)
    own = exposed or os.environ.get(OWN_KEY_VARIABLE)
    return OWN_KEY_VARIABLE if own else provider.key_variable


def _is_loopback(url: SplitResult) -> bool:
    try:
        address = ip_address(url.hostname or "")
    except ValueError:
        return url.hostname == "localhost"
    return address.is_loopback or address.is_unspecified
