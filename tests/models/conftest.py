import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from beanchain.models import Request, client, open_model
from beanchain.models.providers import PROVIDERS
from beanchain.settings import Settings

SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}


@dataclass
class Server:
    """Gives its replies in turn, and the last one from then on."""

    url: str = ""
    replies: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    listening: ThreadingHTTPServer | None = None
    closing: threading.Event = field(default_factory=threading.Event)

    def will(self, body, status=200, **headers):
        self.replies.append((body, status, headers))
        return self

    @property
    def bodies(self):
        return [body for _, _, body in self.requests]

    def open(self, model="openai:m", show=None, **settings):
        return open_model(Settings(model=model, base_url=self.url, **settings), show)

    def ask(self, model="openai:m", show=None, varied=False, **settings):
        return self.open(model, show, **settings).complete(
            Request("the rules", "the question", "move", SCHEMA, varied)
        )


def _handler(server):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = json.loads(self.rfile.read(int(self.headers["content-length"])))
            server.requests.append((self.path, self.headers, sent))
            body, status, headers = server.replies[
                min(len(server.requests), len(server.replies)) - 1
            ]
            if callable(body):
                return body(self)
            payload = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            for name, value in {"content_length": len(payload), **headers}.items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            return self.wfile.write(payload)

        def log_message(self, *_):
            pass

    return Handler


@pytest.fixture(autouse=True)
def no_other_servers(monkeypatch):
    for provider in PROVIDERS.values():
        monkeypatch.delenv(provider.url_variable, raising=False)
    monkeypatch.delenv("ANTHROPIC_WORKSPACE_ID", raising=False)


@pytest.fixture
def server():
    """A server on a loopback port that this test opened."""
    scripted = Server()
    with ThreadingHTTPServer(("127.0.0.1", 0), _handler(scripted)) as listening:
        listening.handle_error = lambda *_: None  # a client that hangs up is part of some tests
        scripted.listening = listening
        scripted.url = f"http://127.0.0.1:{listening.server_port}"
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        yield scripted
        scripted.closing.set()
        listening.shutdown()


@pytest.fixture
def waits(monkeypatch):
    """The pauses between tries, recorded and not taken."""
    taken = []
    clock = type("Clock", (), {"sleep": taken.append, "monotonic": time.monotonic})
    monkeypatch.setattr(client, "time", clock)
    return taken
