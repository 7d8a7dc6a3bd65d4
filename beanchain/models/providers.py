"""The three wire formats."""

from collections.abc import Callable
from dataclasses import dataclass

from beanchain.models.exchange import Ending, Json, Reply, Request
from beanchain.settings import Settings

_VARIED_TEMPERATURE = 0.8
_ENDINGS: dict[object, Ending] = {
    "length": "cut",
    "max_tokens": "cut",
    "model_context_window_exceeded": "cut",
    "content_filter": "refused",
    "refusal": "refused",
}


@dataclass(frozen=True)
class Provider:
    default_url: str
    path: str
    url_variable: str
    key_variable: str
    needs_key: bool  # at its default address
    headers: Callable[[str | None], dict[str, str]]
    body: Callable[[str, Request, Settings], Json]
    reply: Callable[[Json], Reply]
    # Parameters that some models refuse, each with the name that they want instead, if any.
    dispensable: dict[str, str | None]


def _bearer(key: str | None) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def _messages(request: Request) -> list[Json]:
    return [
        {"role": "system", "content": request.system},
        {"role": "user", "content": request.user},
    ]


def _temperature(request: Request) -> float:
    return _VARIED_TEMPERATURE if request.varied else 0


def _text(content: str | list[Json] | None) -> str:
    """A message's content is a text, or blocks of which some are thinking."""
    if isinstance(content, list):
        return "".join(block["text"] for block in content if block["type"] == "text")
    return str(content or "")


def _count(usage: Json | None, *keys: str) -> int:
    return sum(int((usage or {}).get(key) or 0) for key in keys)


def _openai_body(model: str, request: Request, settings: Settings) -> Json:
    schema = {"name": request.name, "strict": True, "schema": request.schema}
    return {
        "model": model,
        "temperature": _temperature(request),
        "max_tokens": settings.reply_tokens,
        "messages": _messages(request),
        "response_format": {"type": "json_schema", "json_schema": schema},
    }


def _openai_reply(body: Json) -> Reply:
    choice, usage = body["choices"][0], body.get("usage")
    reason = "refusal" if choice["message"].get("refusal") else choice.get("finish_reason")
    return Reply(
        _text(choice["message"].get("content")),
        _count(usage, "prompt_tokens"),
        _count(usage, "completion_tokens"),
        _ENDINGS.get(reason, "complete"),
    )


def _ollama_body(model: str, request: Request, settings: Settings) -> Json:
    return {
        "model": model,
        "stream": False,
        # Left to itself, Ollama drops what does not fit its context and says nothing.
        "truncate": False,
        "shift": False,
        "options": {
            "temperature": _temperature(request),
            "num_ctx": settings.context_tokens,
            "num_predict": settings.reply_tokens,
        },
        "messages": _messages(request),
        "format": request.schema,
    }


def _ollama_reply(body: Json) -> Reply:
    return Reply(
        _text(body["message"].get("content")),
        _count(body, "prompt_eval_count"),
        _count(body, "eval_count"),
        _ENDINGS.get(body.get("done_reason"), "complete"),
    )


def _anthropic_headers(key: str | None) -> dict[str, str]:
    return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})


def _anthropic_body(model: str, request: Request, settings: Settings) -> Json:
    """There is no temperature: the API has dropped it, and its samples vary as they are."""
    return {
        "model": model,
        "max_tokens": settings.reply_tokens,
        "system": request.system,
        "messages": [{"role": "user", "content": request.user}],
        "output_config": {"format": {"type": "json_schema", "schema": request.schema}},
    }


def _anthropic_reply(body: Json) -> Reply:
    usage = body.get("usage")
    return Reply(
        _text(body["content"]),
        _count(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
        _count(usage, "output_tokens"),
        _ENDINGS.get(body.get("stop_reason"), "complete"),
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
        dispensable={
            "max_tokens": "max_completion_tokens",
            "max_completion_tokens": None,
            "temperature": None,
            "response_format": None,
        },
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
        dispensable={},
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
        dispensable={"output_config": None},
    ),
}
