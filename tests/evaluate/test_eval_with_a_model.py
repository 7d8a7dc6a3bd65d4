import json

import pytest

from beanchain import models
from beanchain.cli.app import run
from beanchain.evaluate.public import running


class Declining:
    """A model that declines whatever it is asked, and has one word for a baseline."""

    name = "declining"

    def complete(self, request):
        known = {
            "why": "so",
            "next": "decline",
            "move": "decline",
            "reason": "No.",
            "answer": ["Tern Head"],
        }
        reply = {key: known[key] for key in request.schema["properties"] if key in known}
        return models.Reply(json.dumps(reply), 100, 10)


@pytest.fixture
def report(monkeypatch, capsys):
    for module in (models, running):
        monkeypatch.setattr(module, "open_model", lambda *_: Declining())

    def command(*words):
        assert run(["eval", *map(str, words), "--model", "ollama:small", "-f", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    return command


def test_calls_and_tokens_are_counted_and_the_command_names_the_model(write_cases, report):
    found = report(write_cases(("spending on books", "25.00")), "--planner", "model")
    total = found["originals"]
    assert (found["planner"], total["declined"]) == ("ollama:small", 1)
    assert total["tokens"] == 110 * total["calls"] > 0
    assert found["results"][0]["command"].endswith("--planner=model --model=ollama:small")


def test_a_sample_of_the_cases_is_seeded_and_counts_prompt_tokens(write_cases, report):
    cases = write_cases(*((f"spending on books in {year}", "0") for year in range(2015, 2025)))
    first, again = (report(cases, "--planner", "model", "--sample", 3)["results"] for _ in "12")
    assert [result["id"] for result in first] == [result["id"] for result in again]
    assert [result["prompt_tokens"] for result in first] == [100] * 3


@pytest.mark.parametrize(("options", "accuracy"), [([], 0), (["--baseline", "direct"], 100)])
def test_a_folder_of_tables_is_a_public_benchmark(tmp_path, report, options, accuracy):
    (tmp_path / "t.csv").write_text("Name,Height\nTern Head,27\n")
    case = {"table": "t.csv", "question": "Which?", "answers": ["Tern Head"], "canonical": []}
    lines = [json.dumps({"id": number, **case}) for number in range(3)]
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    figures = report(tmp_path, "--sample", 2, *options)["splits"]["all"]
    assert (figures["cases"], figures["accuracy"]) == (2, accuracy)
