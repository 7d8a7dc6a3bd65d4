import json
import socket

import pytest

from beanchain.errors import Problem

KEY = "sk-test-0123456789"
UNVERIFIED = "Your organization must be verified to use the model `m`."
GOOD = {"choices": [{"message": {"content": "{}"}}]}


def error(message, **more):
    return {"error": {"message": message, **more}}


def gemini_limit(quota):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": "41s"}]
    return [error(f"You exceeded your quota. {'See the manual. ' * 20} limit: 5", details=details)]


def routed(code):
    """As OpenRouter passes on another server's error."""
    raw = json.dumps(error("No such role"))
    return error("Provider returned error", code=code, metadata={"raw": raw})


@pytest.mark.parametrize(
    ("model", "status", "body", "said"),
    [
        ("openai:m", 401, error(f"Incorrect API key: {KEY}"), "refused the API key"),
        ("openai:m", 400, [error("API key not valid.")], "refused the API key"),
        ("anthropic:m", 401, error("invalid x-api-key"), "refused the API key"),
        ("openai:m", 404, error("No access", code="model_not_found"), 'has no model "m"'),
        ("ollama:m", 404, {"error": "model 'm' not found"}, 'has no model "m"'),
        ("anthropic:m", 404, error("model: m", type="not_found_error"), 'has no model "m"'),
        ("openai:m", 429, error("Over your plan", code="insufficient_quota"), "quota"),
        ("anthropic:m", 400, error("Your credit balance is too low"), "quota"),
        ("openai:m", 404, error(UNVERIFIED, code="model_not_found"), "Verify it with the provider"),
        ("openai:m", 404, error("Retired in May", code="model_not_found"), "Retired in May"),
        ("anthropic:m", 400, error("anthropic-workspace-id is required"), "ANTHROPIC_WORKSPACE_ID"),
        ("anthropic:m", 400, error("output_config.effort: not for this model"), "setting effort"),
        ("openai:m", 429, gemini_limit("RequestsPerDayPerProject"), "Today's quota"),
        ("openai:m", 400, routed(400), "Provider returned error: No such role"),
        ("openai:m", 200, routed(400), "Provider returned error: No such role"),
        ("openai:m", 402, error("Pay first"), "quota"),
        ("openai:m", 400, error("exceeds the available context size"), "prompt is too long"),
        ("ollama:m", 400, {"error": "input exceeds the context length"}, "prompt is too long"),
        ("openai:m", 404, "<html><h1>Not Found</h1></html>", "Check the base URL"),
        ("openai:m", 403, error("Not in your region"), "denied access"),
        ("openai:m", 400, error(f"Odd request from {KEY}"), "Odd request from [key]"),
        ("openai:m", 200, "<html>Welcome</html>", "not in the provider's format"),
        ("openai:m", 200, {"choices": []}, "not in the provider's format"),
        ("anthropic:m", 200, GOOD, "not in the provider's format"),
        pytest.param("openai:m", 200, "x" * 2**21, "is over 1 MiB", id="huge"),
    ],
)
def test_a_lasting_failure_is_plain_and_not_retried(server, monkeypatch, model, status, body, said):
    monkeypatch.setenv("BEANCHAIN_API_KEY", KEY)
    with pytest.raises(Problem) as raised:
        server.will(body, status).ask(model)
    assert said in str(raised.value)
    assert raised.value.hint
    assert KEY not in str(raised.value)
    assert len(server.requests) == 1


def test_passing_failures_are_retried_with_longer_waits(server, waits):
    server.will(error("Overloaded"), 529).will(lambda handler: None).will(error("Upstream"), 200)
    assert server.will(GOOD).ask().text == "{}"
    assert len(waits) == 3
    assert waits == sorted(waits)


@pytest.mark.parametrize("status", [500, 520, 524])
def test_every_server_error_is_retried(server, waits, status):
    assert server.will("<h1>Unknown error</h1>", status).will(GOOD).ask().text == "{}"


def test_a_wait_in_the_body_is_honoured_and_the_reason_is_given_whole(server, waits):
    with pytest.raises(Problem, match=r"limit: 5.*Try again in 42 seconds"):
        server.will(gemini_limit("RequestsPerMinutePerProject"), 429).ask()
    assert waits == [42, 42, 42]


@pytest.mark.parametrize(("cause", "said"), [(routed(502), "No such role"), ({}, "in the middle")])
def test_a_reply_that_ends_in_an_error_is_the_servers_failure(server, waits, cause, said):
    broken = {"choices": [{"message": {"content": "{}"}, "finish_reason": "error", **cause}]}
    with pytest.raises(Problem, match=f"overloaded or failing.*{said}"):
        server.will(broken).ask(model_retries=1)
    assert len(server.requests) == 2


def test_retries_are_bounded(server, waits):
    with pytest.raises(Problem, match="overloaded or failing"):
        server.will(error("Down"), 503).ask(model_retries=2)
    assert len(server.requests) == 3


@pytest.mark.parametrize(("header", "wait"), [("7", 7), ("Wed, 21 Oct 2015 07:28:00 GMT", 0)])
def test_retry_after_is_honoured(server, waits, header, wait):
    server.will(error("Slow down"), 429, retry_after=header).will(GOOD).ask()
    assert waits == [wait]


def test_a_long_retry_after_is_reported_and_not_waited_for(server, waits):
    with pytest.raises(Problem, match="Try again in 3,600 seconds"):
        server.will(error("Slow down"), 429, retry_after=3600).ask()
    assert waits == []


def test_a_redirect_is_not_followed(server):
    with pytest.raises(Problem, match="redirects"):
        server.will("", 307, location=f"{server.url}/elsewhere").ask()
    assert len(server.requests) == 1


def test_a_refused_connection(server):
    with socket.socket() as held:  # bound, so that it is nobody else's, and not listening
        held.bind(("127.0.0.1", 0))
        server.url = f"http://user:hunter2hunter2@127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(Problem, match=r"Cannot connect.*server is running") as raised:
            server.ask()
    assert "hunter2" not in str(raised.value)


def test_a_silent_server_times_out(server):
    with pytest.raises(Problem, match="did not reply within 1 seconds"):
        server.will(lambda handler: server.closing.wait()).ask(model_seconds=1)


def test_a_trickling_server_times_out(server):
    def trickle(handler):
        handler.send_response(200)
        handler.end_headers()
        while not server.closing.wait(0.1):
            handler.wfile.write(b" ")

    with pytest.raises(Problem, match="did not reply within"):
        server.will(trickle).ask(model_seconds=1)
