"""What is sent to which model, and what changes when it is refused or the reply is cut."""

import pytest

from beanchain.models import Request, Unusable
from beanchain.models.providers import PROVIDERS, for_model
from beanchain.settings import Settings, load_settings

# Each provider finds its own keys in it.
GOOD = {
    "choices": [{"message": {"content": "{}"}}],
    "usage": {"prompt_tokens": 10, "completion_tokens": 1},
    "message": {"content": "{}"},
    "content": [{"type": "text", "text": "{}"}],
}
CUT = {
    "choices": [{"message": {"content": ""}, "finish_reason": "length"}],
    "usage": {"prompt_tokens": 10, "completion_tokens": 4096},
}


def refusal(message):
    return {"error": {"message": message}}, 400


def request(key="a"):
    return Request("the rules", "the question", "move", {"properties": {key: {}}})


@pytest.mark.parametrize(("model", "temperature"), [("gpt-5", None), ("o3", None), ("gpt-4.1", 0)])
def test_openai_s_own_models_get_a_first_request_that_they_take(server, model, temperature):
    server.will(GOOD).ask(f"openai:{model}")
    [body] = server.bodies
    assert (body["max_completion_tokens"], body["store"]) == (4096, False)
    assert (body.get("max_tokens"), body.get("temperature")) == (None, temperature)


@pytest.mark.parametrize(
    ("host", "model", "own"),
    [
        ("api.openai.com", "next", True),
        ("localhost", "gpt-oss", False),
        ("localhost", "olmo", False),
    ],
)
def test_only_they_are_told_not_to_store(host, model, own):
    body = for_model(PROVIDERS["openai"], host, model).body(model, request(), Settings(), 1)
    assert ("store" in body) is own


def test_effort_is_said_in_each_provider_s_words(server):
    server.will(GOOD)
    for model in ("openai:m", "ollama:m", "anthropic:m"):
        server.ask(model, effort="low")
    server.ask("anthropic:m", effort="none")
    openai, ollama, anthropic, unthinking = server.bodies
    assert (openai["reasoning_effort"], openai.get("temperature")) == ("low", None)
    assert (ollama["think"], ollama["options"].get("temperature")) == ("low", None)
    assert anthropic["output_config"]["effort"] == "low"
    assert unthinking["thinking"] == {"type": "disabled"}


def test_a_temperature_can_be_set(server, monkeypatch):
    monkeypatch.setenv("BEANCHAIN_TEMPERATURE", "0.6")
    server.will(GOOD).ask("ollama:m", effort="high", temperature=load_settings().temperature)
    assert server.bodies[0]["options"]["temperature"] == 0.6


def test_an_ollama_model_without_levels_is_just_told_to_think(server):
    server.will(*refusal('think value "low" is not supported')).will(GOOD)
    server.ask("ollama:m", effort="low")
    assert [body["think"] for body in server.bodies] == ["low", True]


def test_a_cut_reply_is_asked_for_again_with_more_room(server):
    model = server.will(CUT).will(GOOD).open()
    reply = model.complete(request())
    assert (reply.json(), reply.input_tokens, reply.output_tokens) == ({}, 20, 4097)
    model.complete(request())
    assert [body["max_tokens"] for body in server.bodies] == [4096, 16384, 16384]


@pytest.mark.parametrize("second", [(CUT, 200), refusal("max_tokens is too large")])
def test_more_room_is_tried_only_once(server, second):
    model = server.will(CUT).will(*second).will(CUT).open()
    assert [model.complete(request()).ending for _ in range(2)] == ["cut", "cut"]
    assert [body["max_tokens"] for body in server.bodies] == [4096, 16384, 4096]


def test_a_limit_that_was_set_holds(server):
    assert server.will(CUT).ask(reply_tokens=4096).ending == "cut"
    assert len(server.requests) == 1


def test_one_refused_schema_does_not_cost_the_others(server):
    model = server.will(*refusal("Invalid schema for response_format")).will(GOOD).open()
    for key in "aba":
        model.complete(request(key))
    assert ["response_format" in body for body in server.bodies] == [True, False, True, False]


def test_a_server_with_no_schemas_is_soon_sent_none(server):
    for _ in range(2):
        server.will(*refusal("response_format is not supported")).will(GOOD)
    model = server.open()
    for key in "abc":
        model.complete(request(key))
    assert ["response_format" in b for b in server.bodies] == [True, False, True, False, False]


def test_anthropic_s_effort_outlasts_its_schema_and_caching(server):
    server.will(*refusal("The compiled grammar is too large"))
    server.will(*refusal("cache_control: Extra inputs are not permitted"))
    server.will(GOOD).ask("anthropic:m", effort="low")
    last = server.bodies[-1]
    assert (last["output_config"], last["system"]) == ({"effort": "low"}, "the rules")


def test_anthropic_is_told_the_workspace(server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_1")
    shown = []
    server.will(GOOD).ask("anthropic:m", show=shown.append)
    assert server.requests[0][1]["anthropic-workspace-id"] == "wrkspc_1"
    assert "[system]\nthe rules\n" in shown[0]


def test_a_reply_that_failed_anthropic_s_schema_is_discarded(server):
    reply = server.will(GOOD | {"stop_reason": "schema_enforcement_failed"}).ask("anthropic:m")
    assert reply.text == ""
    with pytest.raises(Unusable, match="did not fit its schema"):
        reply.json()
