"""Remake the generated part of docs/commands.md: python -m tests.cli.reference"""

from pathlib import Path

import click

from beanchain.cli.app import COMMANDS, program

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
MARK = "<!-- The rest is generated: python -m tests.cli.reference -->\n"


def remade(page: str) -> str:
    top = click.Context(program, None, "beanchain", terminal_width=96, **program.context_settings)
    sections = []
    for name in COMMANDS:
        text = click.Context(program.get_command(top, name), top, name).get_help()
        sections.append(f"\n### {name}\n\n```text\n{text}\n```\n")
    return page.partition(MARK)[0] + MARK + "".join(sections)


if __name__ == "__main__":
    PAGE.write_text(remade(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
