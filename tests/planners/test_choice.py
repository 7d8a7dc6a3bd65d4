"""Which planner answers, and that no request is made unless a model is named."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from beanchain.cli.app import run

KEY = "sk-test-0123456789"
LEDGER = '2025-01-05 * "Bakery" ""\n  Expenses:Food  12.50 USD\n  Assets:Cash\n'
LEDGER += "2025-01-06 *\n  Expenses:Car:Gas  3 USD\n  Expenses:Home:Gas  4 USD\n  Assets:Cash\n"
UNREADABLE = "zork the frobnitz widdershins"
REPLIES = {  # by the name of the request's schema
    "query": {"move": "steps"},
    "moves": {
        "moves": [
            {
                "move": "sort_by",
                "arguments": {"keys": [{"column": "number", "descending": True}], "limit": 1},
            },
            {"move": "answer", "arguments": {"text": "It is {number}."}},
        ]
    },
    "choice": {"next": "decline"},
}


@pytest.fixture
def server(monkeypatch):
    """The address of a loopback server that plays the replies, and the requests that it got."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            name = requests[-1]["response_format"]["json_schema"]["name"]
            message = {"content": json.dumps(REPLIES[name])}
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
        ("How much did I spend on gas?", ["--model", "openai:m"], 3),
        ("Net expenses in Expenses:Yachts, 2024", ["--model", "openai:m"], 3),
        ("help", ["--model", "openai:m"], 3),
        (UNREADABLE, [], 3),
        (UNREADABLE, ["--model", "openai:m", "--planner", "builtin"], 3),
        (UNREADABLE, ["--planner", "model"], 2),
    ],
)
def test_otherwise_nothing_is_sent(server, ask, question, flags, code):
    assert ask(question, *flags)[0] == code
    assert server == []


@pytest.mark.parametrize("question", ["Should I spend less?", "What did I spend at Zorbo?"])
def test_a_refusal_for_any_other_reason_goes_to_the_model(server, ask, question):
    assert ask(question, "--model", "openai:m")[1]["planner"] == "model"


def test_the_model_is_given_the_readings_that_were_considered(server, ask):
    question = "How much did I spend on food frobly?"
    [guess] = ask(question)[1]["suggestions"]
    _, result, _ = ask(question, "--model", "openai:m", "--max-calls", "1")
    assert guess in server[0]["messages"][-1]["content"]
    assert result["suggestions"] == [guess]


def test_one_step_asks_for_no_query(server, ask):
    ask(UNREADABLE, "--model", "openai:m", "--one-step", "--max-calls", "1")
    assert server[0]["response_format"]["json_schema"]["name"] == "choice"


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
    code, result, _ = ask(UNREADABLE, "--model", "openai:m", "--private", "--max-calls", "1")
    assert (code, len(server)) == (3, 1)
    assert "limit of 1 calls" in result["reason"]
    assert "Bakery" not in json.dumps(server)
