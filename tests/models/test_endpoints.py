"""Addresses are compared as text. Nothing here opens a connection."""

import pytest

from beanchain.errors import Misuse, Problem
from beanchain.models.endpoint import find_endpoint
from beanchain.settings import Settings, load_settings


def endpoint(model, base_url=None):
    return find_endpoint(Settings(model=model, base_url=base_url))


@pytest.mark.parametrize(
    ("model", "base", "url"),
    [
        ("openai:m", None, "https://api.openai.com/v1/chat/completions"),
        ("anthropic:m", None, "https://api.anthropic.com/v1/messages"),
        ("ollama:m", None, "http://127.0.0.1:11434/api/chat"),
        ("openai:m", "http://box.test:8080", "http://box.test:8080/v1/chat/completions"),
        ("openai:m", "https://a.test/b/openai/", "https://a.test/b/openai/chat/completions"),
        ("openai:m", "https://a.test/chat/completions?v=1", "https://a.test/chat/completions?v=1"),
        ("anthropic:m", "https://a.test/v1", "https://a.test/v1/messages"),
        ("anthropic:m", "https://a.test/gate", "https://a.test/gate/v1/messages"),
        ("ollama:m", "box.test", "http://box.test:11434/api/chat"),
        ("ollama:m", "http://box.test:1/v1", "http://box.test:1/api/chat"),
    ],
)
def test_the_address(monkeypatch, model, base, url):
    monkeypatch.setenv("BEANCHAIN_API_KEY", "key")
    assert endpoint(model, base).url == url


@pytest.mark.parametrize(
    ("model", "base"),
    [
        (None, None),
        ("small", None),
        ("acme:small", None),
        ("openai:", None),
        ("openai:m", "box.test:8080"),
        ("openai:m", "file:///models"),
        ("openai:m", "http://box.test:port"),
    ],
)
def test_a_bad_name_or_address_is_misuse(model, base):
    with pytest.raises(Misuse):
        endpoint(model, base)


def test_a_vendor_is_not_asked_without_a_key():
    with pytest.raises(Problem, match="Set ANTHROPIC_API_KEY"):
        endpoint("anthropic:m")


def test_a_vendors_key_never_crosses_a_network_in_the_clear(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "vendor-key\n")
    assert endpoint("openai:m", "https://box.test").key == "vendor-key"
    assert endpoint("openai:m", "http://box.test").key is None
    monkeypatch.setenv("BEANCHAIN_API_KEY", "own-key")
    assert endpoint("openai:m", "http://box.test").key == "own-key"
    assert "own-key" not in repr(endpoint("openai:m", "http://box.test"))


def test_the_environment_comes_before_the_file(monkeypatch, tmp_path):
    (tmp_path / "settings.toml").write_text('model = "ollama:filed"\nmax_calls = 9\n')
    monkeypatch.setenv("BEANCHAIN_SETTINGS", str(tmp_path / "settings.toml"))
    monkeypatch.setenv("BEANCHAIN_MODEL", "ollama:exported")
    monkeypatch.setenv("OLLAMA_HOST", "box.test:7")
    found = find_endpoint(settings := load_settings())
    assert (found.model, found.url) == ("exported", "http://box.test:7/api/chat")
    assert settings.max_calls == 9
