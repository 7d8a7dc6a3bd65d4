import json
import shlex
from xml.etree import ElementTree

import pytest

from beanchain.cli.app import run
from beanchain.evaluate import trying

RIGHT = ("spending on groceries in 2024", "50.25")
WRONG = ("spending on books", "26.00")
DECLINED = ("spending on the yacht", "1.00")
REFUSED = ("spending on the yacht", {"decline": True})


@pytest.fixture
def evaluate(capsys):
    def command(*words):
        code = run(["eval", *map(str, words)])
        return code, *capsys.readouterr()

    return command


@pytest.fixture
def report(evaluate):
    return lambda *words: json.loads(evaluate(*words, "-f", "json")[1])


@pytest.fixture
def asked(monkeypatch):
    """The questions that reach a planner. One in capitals crashes it."""
    questions, ask = [], trying.choice.ask

    def recording(workspace, question, *rest):
        questions.append(question)
        if question.isupper():
            raise ZeroDivisionError
        return ask(workspace, question, *rest)

    monkeypatch.setattr(trying.choice, "ask", recording)
    return questions


def test_every_outcome_is_counted_and_a_crash_does_not_end_the_run(write_cases, report, asked):
    found = report(write_cases(("BOOM", "1"), RIGHT, WRONG, DECLINED, REFUSED))
    outcomes = [result["outcome"] for result in found["results"]]
    assert outcomes == ["crashed", "right", "wrong", "declined", "right"]
    assert found["originals"]["accuracy"] == found["families"]["total"]["accuracy"] == 40


@pytest.mark.parametrize(
    ("gate", "code"),
    [("", 0), ("--min-right 50", 0), ("--min-right 51", 4), ("--max-wrong 0", 4)],
)
def test_a_missed_gate_needs_attention(write_cases, evaluate, gate, code):
    assert evaluate(write_cases(RIGHT, WRONG), *gate.split())[0] == code


def test_a_crash_fails_any_gate(write_cases, evaluate, asked):
    code, _, said = evaluate(write_cases(RIGHT, ("BOOM", "1")), "--max-wrong", "100")
    assert (code, said) == (4, "1 of 2 crashed.\n")


def test_a_journal_resumes_even_after_a_line_was_cut(write_cases, report, asked, tmp_path):
    journal = tmp_path / "run.log"
    first = report(write_cases(RIGHT, WRONG), "--journal", journal)
    journal.write_bytes(journal.read_bytes()[:-9])
    asked.clear()
    again = report(write_cases(RIGHT, WRONG, REFUSED), "--journal", journal)
    assert asked == [WRONG[0], REFUSED[0]]
    assert again["results"][0] == first["results"][0]


def test_a_changed_key_is_not_taken_from_the_journal(write_cases, report, tmp_path):
    report(write_cases(WRONG), "--journal", tmp_path / "run.log")
    mended = report(write_cases((WRONG[0], "25.00")), "--journal", tmp_path / "run.log")
    assert mended["originals"]["right"] == 1


def test_variants_give_a_second_figure_and_count_what_they_skip(write_cases, report):
    gaps = report(write_cases(RIGHT, REFUSED), "--vary", "labels", "--vary", "amounts")["gaps"]
    counts = {kind: (gap["variants"]["right"], gap["skipped"]) for kind, gap in gaps.items()}
    assert counts["labels/accounts"] == (1, 1) and counts["values/amounts"] == (2, 0)
    assert counts["all"] == (3, 7)


def test_a_failed_variant_is_repeated_by_its_command(write_cases, report):
    failed = report(write_cases(RIGHT, WRONG), "--vary", "typo", "--seed", 5)["results"][-1]
    again = report(*shlex.split(failed["command"])[2:])["results"]
    assert [result["question"] for result in again] == [WRONG[0], failed["question"]]


def test_a_kept_variant_outlives_the_run(write_cases, report, capsys, tmp_path):
    kept = tmp_path / "kept"
    failed = report(write_cases(RIGHT, WRONG), "--vary", "amounts", "--keep", kept)["results"][-1]
    assert run([*shlex.split(failed["command"])[1:], "-q"]) == 0
    assert "250" in capsys.readouterr().out
    assert [result["id"] for result in report(kept)["results"]] == ["q2 values/amounts"]


def test_statements_are_reconciled_and_varied(fixtures, report):
    found = report(fixtures / "statements.json", "--vary", "german-headings", "--vary", "columns")
    assert [result["outcome"] for result in found["results"]] == ["right"] * 6


def test_one_run_writes_several_formats(write_cases, evaluate, tmp_path):
    outputs = ["-o", tmp_path / "r.json", "-o", tmp_path / "r.md"]
    _, shown, _ = evaluate(write_cases(RIGHT), "--vary", "case", *outputs)
    assert "A passed one proves nothing" in shown
    assert json.loads((tmp_path / "r.json").read_text())["version"] == 1
    assert "| total | 1 | 1 | 0 | 0 | 0 |" in (tmp_path / "r.md").read_text()


def test_faults_are_traced_with_guards_on_and_off(write_cases, report, evaluate, tmp_path):
    cases = write_cases(("spending on groceries in March 2024", "10.00"), WRONG, REFUSED)
    faults = report(cases, "--faults")["faults"]
    fates = {each["kind"]: (each["guarded"], each["unguarded"]) for each in faults}
    assert {each["id"] for each in faults} == {"q1"}
    assert fates["unknown name"] == ("caught", "unnoticed")
    assert fates["shifted period"] == ("unnoticed", "unnoticed")
    assert fates["wrong key"][0] != "caught"
    evaluate(cases, "--faults", "-o", tmp_path / "plot.svg")
    assert "unknown name (1)" in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--only totl", "Nearest: total"),
        ("--vary tpyo", "surface/typo"),
        ("--min-right 101", "from 0 to 100"),
        ("--baseline sql", "--baseline has no meaning"),
        ("--faults --max-wrong 0", "--max-wrong has no meaning"),
        ("-o cases.jsonl", "one of the files being read"),
        ("-o main.beancount", "one of the files being read"),
        ("--journal main.beancount", "one of the files being read"),
        ("--vary all --keep .", "is not an empty folder"),
        ("--keep failed", "Add --vary"),
        ("--planner model", "--model"),
    ],
)
def test_misuse_is_explained(write_cases, evaluate, monkeypatch, tmp_path, options, said):
    monkeypatch.chdir(tmp_path)
    code, _, complaint = evaluate(write_cases(RIGHT), *options.split())
    assert code == 2 and said in complaint


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"q2"', '"q1"', '2 cases have the id "q1"'),
        ('"26.00"', '"many"', "cases.jsonl:2 is not a case"),
        ('"rows"', '"row"', "cases.jsonl:1 is not a case"),
        ("main.beancount", "gone.beancount", "there is no such file"),
    ],
)
def test_a_bad_file_of_cases_is_explained(write_cases, evaluate, old, new, said):
    path = write_cases(RIGHT, WRONG)
    path.write_text(path.read_text().replace(old, new))
    code, _, complaint = evaluate(path)
    assert code == 1 and said in complaint


@pytest.mark.parametrize(
    ("form", "between"), [("{}", "\r"), ("\ufeff{}", "\r\n\r\n"), ("[{}]", ",")]
)
def test_cases_are_read_however_they_were_saved(write_cases, report, form, between):
    path = write_cases(RIGHT, REFUSED)
    path.write_bytes(form.format(between.join(path.read_text().splitlines())).encode())
    assert report(path)["originals"]["right"] == 2
