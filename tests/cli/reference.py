"""Remake the generated part of docs/commands.md: python -m tests.cli.reference"""

from pathlib import Path

import typer

from beanchain.cli.app import COMMANDS, app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
MARK = "<!-- The rest is generated: python -m tests.cli.reference -->\n"


def remade(page: str) -> str:
    program = typer.main.get_command(app)
    top = typer.Context(program, None, "beanchain", terminal_width=96, **program.context_settings)
    sections = []
    for name in COMMANDS:
        text = typer.Context(program.get_command(top, name), top, name).get_help()
        sections.append(f"\n### {name}\n\n```text\n{text}\n```\n")
    return page.partition(MARK)[0] + MARK + "".join(sections)


if __name__ == "__main__":
    PAGE.write_text(remade(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
