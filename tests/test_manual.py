"""Every `console` example in the README and docs/ is run, and every link leads somewhere.

In an example's output, a line that is only "…" stands for any lines.
"""

import re
import shlex
from pathlib import Path

import pytest

from beanchain.cli.app import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "fixtures/README.md"]


def examples():
    for page in PAGES:
        for block in re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                command, _, shown = example.partition("\n")
                yield pytest.param(command, shown, id=f"{page.name}: {command[10:70]}")


def lines(text):
    return [line.rstrip() for line in text.strip("\n").splitlines()]


@pytest.mark.parametrize(("command", "shown"), list(examples()))
def test_an_example_prints_what_is_shown(command, shown, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    program, *arguments = shlex.split(command)
    assert program == "beanchain"
    assert run(arguments) in (0, 3, 4)
    captured = capsys.readouterr()
    printed = "".join(f"{line}\n" for line in lines(captured.out + captured.err))
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "…" else re.escape(line) + r"\n" for line in lines(shown)
    )
    assert re.fullmatch(pattern, printed), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
