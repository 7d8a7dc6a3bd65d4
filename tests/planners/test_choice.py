"""Which planner answers, and that no request is made unless a model is named."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from beanchain.cli.app import run

KEY = "sk-test-0123456789"
LEDGER = '2025-01-05 * "Bakery" ""\n  Expenses:Food  12.50 USD\n  Assets:Cash\n'
UNREADABLE = "zork the frobnitz widdershins"
REPLIES = [
    {"why": "keep one row", "next": "sort_by"},
    {"keys": [{"column": "number", "descending": True}], "limit": 1},
    {"why": "done", "next": "answer"},
    {"text": "It is {number}."},
]


@pytest.fixture
def server(monkeypatch):
    """The address of a loopback server that plays the replies, and the requests that it got."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            message = {"content": json.dumps(REPLIES[len(requests) - 1])}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("BEANCHAIN_BASE_URL", f"http://127.0.0.1:{listening.server_port}")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield requests
        listening.shutdown()


@pytest.fixture
def ask(write_ledger, capsys):
    def ask(question, *flags, on=None):
        path = on or write_ledger(LEDGER)
        code = run(["ask", str(path), question, "--today", "2025-02-01", "-f", "json", *flags])
        printed = capsys.readouterr()
        return code, json.loads(printed.out or "{}"), printed.err

    return ask


def test_auto_gives_the_model_what_the_built_in_planner_cannot_read(server, ask):
    code, result, _ = ask(UNREADABLE, "--model", "openai:m")
    assert (code, result["planner"], result["answer"]["text"]) == (0, "model", "It is 12.50 USD.")
    assert "openai:m planned it" in result["assumptions"][0]


@pytest.mark.parametrize(
    ("question", "flags", "code"),
    [
        ("How much did I spend on food?", ["--model", "openai:m"], 0),
        ("How much did I spend on #yachting?", ["--model", "openai:m"], 3),
        (UNREADABLE, [], 3),
        (UNREADABLE, ["--model", "openai:m", "--planner", "builtin"], 3),
        (UNREADABLE, ["--planner", "model"], 2),
    ],
)
def test_otherwise_nothing_is_sent(server, ask, question, flags, code):
    assert ask(question, *flags)[0] == code
    assert server == []


def test_a_plain_table_needs_a_model(server, ask, tmp_path):
    (table := tmp_path / "table.csv").write_text("Name,Number\nA,5\nB,7\n")
    code, result, _ = ask("Which is highest?", on=table)
    assert (code, server) == (3, [])
    assert "needs a model" in result["reason"]
    assert (
        ask("Which is highest?", "--model", "openai:m", on=table)[1]["answer"]["text"] == "It is 7."
    )


def test_prompts_are_shown_as_sent_and_the_key_is_kept_nowhere(server, ask, tmp_path, private_home):
    flags = "--model", "openai:m", "--show-prompts", "--save", str(tmp_path / "chain.toml")
    _, result, shown = ask(UNREADABLE, *flags)
    for message in (message for request in server for message in request["messages"]):
        assert message["content"] in shown
    assert KEY not in shown + json.dumps(result)
    files = [*tmp_path.rglob("*"), *private_home.rglob("*")]
    assert not any(KEY.encode() in file.read_bytes() for file in files if file.is_file())


def test_flags_reach_the_planner(server, ask):
    code, result, _ = ask(UNREADABLE, "--model", "openai:m", "--private", "--max-calls", "2")
    assert (code, len(server)) == (3, 2)
    assert "limit of 2 calls" in result["reason"]
    assert "Bakery" not in json.dumps(server)
