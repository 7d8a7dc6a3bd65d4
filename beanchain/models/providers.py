"""The three wire formats."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from beanchain.errors import Problem
from beanchain.models.exchange import Ending, Json, Reply, Request
from beanchain.settings import Settings

WORKSPACE_VARIABLE = "ANTHROPIC_WORKSPACE_ID"
Change = Callable[[Json], Json]  # of a request's body
_VARIED_TEMPERATURE = 0.8
_OPENAI_HOST = re.compile(r"(.+\.)?api\.openai\.com|.+\.openai\.azure\.com")
_OPENAI_MODEL = re.compile(r"(ft:)?(gpt-\d|o\d)")
_OPENAI_WITHOUT_REASONING = re.compile(r"(ft:)?gpt-[34]")
_ENDINGS: dict[object, Ending] = {
    "length": "cut",
    "max_tokens": "cut",
    "model_context_window_exceeded": "cut",
    "content_filter": "refused",
    "refusal": "refused",
    "schema_enforcement_failed": "off schema",
}


@dataclass(frozen=True)
class Provider:
    default_url: str
    path: str
    url_variable: str
    key_variable: str
    needs_key: bool  # at its default address
    headers: Callable[[str | None], dict[str, str]]
    body: Callable[[str, Request, Settings, int], Json]  # the last is the reply's most tokens
    reply: Callable[[Json], Reply]
    fallbacks: dict[str, Change]  # for each parameter that some models refuse, what to send instead
    without_schema: Change


def _without(parameter: str) -> Change:
    return lambda body: {key: value for key, value in body.items() if key != parameter}


def _renamed(parameter: str, name: str) -> Change:
    return lambda body: {name if key == parameter else key: value for key, value in body.items()}


def _bearer(key: str | None) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def _turns(request: Request) -> list[Json]:
    turns: list[Json] = []
    for user, reply in request.earlier:
        turns += [{"role": "user", "content": user}, {"role": "assistant", "content": reply}]
    return [*turns, {"role": "user", "content": request.user}]


def _messages(request: Request) -> list[Json]:
    return [{"role": "system", "content": request.system}, *_turns(request)]


def _temperature(request: Request, settings: Settings, thinks: bool) -> Json:
    """A model that thinks keeps its own: some refuse any other, and some loop at 0."""
    if thinks and settings.temperature is None:
        return {}
    return {
        "temperature": max(settings.temperature or 0, _VARIED_TEMPERATURE if request.varied else 0)
    }


def _asked_to_think(settings: Settings) -> bool:
    return settings.effort not in (None, "none")


def text_of(content: str | list[Json] | None) -> str:
    """A message's content is a text, or blocks of which some are thinking."""
    if isinstance(content, list):
        return "".join(block["text"] for block in content if block["type"] == "text")
    return str(content or "")


def _count(usage: Json | None, *keys: str) -> int:
    return sum(int((usage or {}).get(key) or 0) for key in keys)


def _openai_body(model: str, request: Request, settings: Settings, tokens: int) -> Json:
    schema = {"name": request.name, "strict": True, "schema": request.schema}
    return {
        "model": model,
        **_temperature(request, settings, _asked_to_think(settings)),
        **({"reasoning_effort": settings.effort} if settings.effort else {}),
        "max_tokens": tokens,
        "messages": _messages(request),
        "response_format": {"type": "json_schema", "json_schema": schema},
    }


def _openai_own_body(model: str, request: Request, settings: Settings, tokens: int) -> Json:
    """Compatible servers differ: Gemini refuses `store`, and others know only `max_tokens`."""
    body = _openai_body(model, request, settings, tokens)
    body["max_completion_tokens"] = body.pop("max_tokens")
    if settings.temperature is None and not _OPENAI_WITHOUT_REASONING.match(model):
        body.pop("temperature", None)
    return body | {"store": False}


def _openai_reply(body: Json) -> Reply:
    choice, usage = body["choices"][0], body.get("usage")
    reason = "refusal" if choice["message"].get("refusal") else choice.get("finish_reason")
    return Reply(
        text_of(choice["message"].get("content")),
        _count(usage, "prompt_tokens"),
        _count(usage, "completion_tokens"),
        _ENDINGS.get(reason, "complete"),
    )


def _ollama_body(model: str, request: Request, settings: Settings, tokens: int) -> Json:
    return {
        "model": model,
        "stream": False,
        # Left to itself, Ollama drops what does not fit its context and says nothing.
        "truncate": False,
        "shift": False,
        "think": settings.effort if _asked_to_think(settings) else False,
        "options": {
            **_temperature(request, settings, _asked_to_think(settings)),
            "num_ctx": settings.context_tokens,
            "num_predict": tokens,
        },
        "messages": _messages(request),
        "format": request.schema,
    }


def _ollama_without_levels(body: Json) -> Json:
    """Most models can only be told whether to think."""
    return body | {"think": bool(body["think"])}


def _ollama_reply(body: Json) -> Reply:
    return Reply(
        text_of(body["message"].get("content")),
        _count(body, "prompt_eval_count"),
        _count(body, "eval_count"),
        _ENDINGS.get(body.get("done_reason"), "complete"),
    )


def _anthropic_headers(key: str | None) -> dict[str, str]:
    workspace = os.environ.get(WORKSPACE_VARIABLE, "").strip()
    if not (workspace.isascii() and workspace.isprintable()):
        raise Problem(f"{WORKSPACE_VARIABLE} holds a character that no id has.", "Copy it again.")
    given = {
        "anthropic-version": "2023-06-01",
        "x-api-key": key,
        "anthropic-workspace-id": workspace,
    }
    return {name: value for name, value in given.items() if value}


def _anthropic_body(model: str, request: Request, settings: Settings, tokens: int) -> Json:
    """There is no temperature: the API has dropped it, and its samples vary as they are."""
    output = {"format": {"type": "json_schema", "schema": request.schema}}
    effort = {"effort": settings.effort} if _asked_to_think(settings) else {}
    return {
        "model": model,
        "max_tokens": tokens,
        **({"thinking": {"type": "disabled"}} if settings.effort == "none" else {}),
        "system": [
            {"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}
        ],
        "messages": _turns(request),
        "output_config": output | effort,
    }


def _anthropic_without_caching(body: Json) -> Json:
    return body | {"system": text_of(body["system"])}


def _anthropic_without_schema(body: Json) -> Json:
    rest = _without("format")(body["output_config"])
    return body | {"output_config": rest} if rest else _without("output_config")(body)


def _anthropic_reply(body: Json) -> Reply:
    usage, ending = body.get("usage"), _ENDINGS.get(body.get("stop_reason"), "complete")
    return Reply(
        "" if ending == "off schema" else text_of(body["content"]),
        _count(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
        _count(usage, "output_tokens"),
        ending,
    )


PROVIDERS = {
    "openai": Provider(
        default_url="https://api.openai.com/v1",
        path="/v1/chat/completions",
        url_variable="OPENAI_BASE_URL",
        key_variable="OPENAI_API_KEY",
        needs_key=True,
        headers=_bearer,
        body=_openai_body,
        reply=_openai_reply,
        fallbacks={
            "max_tokens": _renamed("max_tokens", "max_completion_tokens"),
            "max_completion_tokens": _without("max_completion_tokens"),
            "temperature": _without("temperature"),
            "store": _without("store"),
        },
        without_schema=_without("response_format"),
    ),
    "ollama": Provider(
        default_url="http://127.0.0.1:11434",
        path="/api/chat",
        url_variable="OLLAMA_HOST",
        key_variable="OLLAMA_API_KEY",
        needs_key=False,
        headers=_bearer,
        body=_ollama_body,
        reply=_ollama_reply,
        fallbacks={"think": _ollama_without_levels},
        without_schema=_without("format"),
    ),
    "anthropic": Provider(
        default_url="https://api.anthropic.com",
        path="/v1/messages",
        url_variable="ANTHROPIC_BASE_URL",
        key_variable="ANTHROPIC_API_KEY",
        needs_key=True,
        headers=_anthropic_headers,
        body=_anthropic_body,
        reply=_anthropic_reply,
        fallbacks={"cache_control": _anthropic_without_caching},
        without_schema=_anthropic_without_schema,
    ),
}


def for_model(provider: Provider, host: str, model: str) -> Provider:
    """OpenAI's own models are known by their address or, behind a gateway, by their name."""
    own = _OPENAI_HOST.fullmatch(host) or _OPENAI_MODEL.match(model)
    return (
        replace(provider, body=_openai_own_body)
        if own and provider is PROVIDERS["openai"]
        else provider
    )
