import pytest

from beanchain.errors import Declined
from beanchain.models import Reply, Unusable

KEY = "sk-test-0123456789"
MESSAGES = [{"role": "system", "content": "the rules"}, {"role": "user", "content": "the question"}]


def openai(content="{}", finish="stop", **message):
    return {
        "choices": [{"message": {"content": content, **message}, "finish_reason": finish}],
        "usage": {"prompt_tokens": 11, "completion_tokens": 3},
    }


def test_openai(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert server.will(openai('{"a": 1}')).ask("openai:small") == Reply('{"a": 1}', 11, 3)
    [(path, headers, body)] = server.requests
    assert (path, headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert headers["content-type"] == "application/json"
    schema = body.pop("response_format")
    assert body == {"model": "small", "temperature": 0, "max_tokens": 4096, "messages": MESSAGES}
    assert schema["type"] == "json_schema"
    assert (schema["json_schema"]["name"], schema["json_schema"]["strict"]) == ("move", True)
    assert schema["json_schema"]["schema"]["additionalProperties"] is False


def test_ollama_is_told_not_to_cut_the_prompt(server):
    server.will({"message": {"content": "{}"}, "prompt_eval_count": 7, "eval_count": 2})
    assert server.ask("ollama:small:8b", context_tokens=9000, varied=True) == Reply("{}", 7, 2)
    [(path, headers, body)] = server.requests
    assert (path, headers["authorization"]) == ("/api/chat", None)
    assert body.pop("format")["type"] == "object"
    assert body == {
        "model": "small:8b",
        "stream": False,
        "truncate": False,
        "shift": False,
        "think": False,
        "options": {"temperature": 0.8, "num_ctx": 9000, "num_predict": 4096},
        "messages": MESSAGES,
    }


def test_anthropic(server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    blocks = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "{}"}]
    usage = {"input_tokens": 5, "cache_read_input_tokens": 4, "output_tokens": 2}
    server.will({"content": blocks, "stop_reason": "end_turn", "usage": usage})
    assert server.ask("anthropic:small") == Reply("{}", 9, 2)
    [(path, headers, body)] = server.requests
    assert (path, headers["x-api-key"]) == ("/v1/messages", KEY)
    assert (headers["anthropic-version"], headers["anthropic-workspace-id"]) == ("2023-06-01", None)
    assert body.pop("output_config")["format"]["type"] == "json_schema"
    assert body == {
        "model": "small",
        "max_tokens": 4096,
        "system": [{"type": "text", "text": "the rules", "cache_control": {"type": "ephemeral"}}],
        "messages": MESSAGES[1:],
    }


@pytest.mark.parametrize(
    ("model", "body"),
    [
        ("openai:m", openai('{"a', "length")),
        ("ollama:m", {"message": {"content": '{"a'}, "done_reason": "length"}),
        ("anthropic:m", {"content": [], "stop_reason": "max_tokens"}),
    ],
)
def test_a_cut_reply_is_named(server, model, body):
    with pytest.raises(Unusable, match="cut off at the token limit"):
        server.will(body).ask(model).json()


@pytest.mark.parametrize(
    ("model", "body"),
    [
        ("openai:m", openai(None, refusal="I cannot")),
        ("openai:m", openai("", "content_filter")),
        ("anthropic:m", {"content": [], "stop_reason": "refusal"}),
    ],
)
def test_a_refusal_declines(server, model, body):
    with pytest.raises(Declined, match="refused"):
        server.will(body).ask(model).json()


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"a": 1}\n```',
        '<think>maybe {"a": 2}?</think>\n{"a": 1}',
        'maybe {"a": 2}</think>{"a": 1}',
        'Here it is: {"a": 1}. Enjoy!',
    ],
)
def test_json_is_found_in_its_wrapping(text):
    assert Reply(text).json() == {"a": 1}


@pytest.mark.parametrize("text", ["", "  ", "[1]", "{'a': 1}", '{"a": "\ud800"}', "{" * 9999 + "}"])
def test_anything_else_is_unusable(text):
    with pytest.raises(Unusable):
        Reply(text).json()


def test_a_refused_parameter_is_replaced_or_dropped(server):
    server.will({"error": {"message": "Use 'max_completion_tokens', not 'max_tokens'."}}, 400)
    server.will({"error": {"message": "Unsupported value", "param": "temperature"}}, 400)
    assert server.will(openai()).ask().text == "{}"
    assert set(server.requests[-1][2]) == {
        "model",
        "messages",
        "response_format",
        "max_completion_tokens",
    }


def test_what_is_shown_is_what_is_sent_and_has_no_key(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    shown = []
    server.will(openai()).ask(show=shown.append)
    address, settings, *messages = shown[0].splitlines()
    assert address == f"POST {server.url}/v1/chat/completions"
    assert '"strict": true' in settings
    assert messages == ["[system]", "the rules", "[user]", "the question"]
    assert KEY not in shown[0]


def test_a_local_server_is_not_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    server.will(openai()).ask()
    assert server.requests[0][0] == "/v1/chat/completions"  # a proxy is given the whole URL
