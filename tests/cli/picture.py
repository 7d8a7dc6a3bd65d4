"""Remake docs/trail.svg from a real trail: python -m tests.cli.picture"""

from datetime import date
from html import escape
from pathlib import Path

from beanchain.planners.choice import ask
from beanchain.render import View
from beanchain.render.as_text import report_lines
from beanchain.render.lines import Line, Screen, Span
from beanchain.settings import Settings
from beanchain.workspace import Workspace

ROOT = Path(__file__).parents[2]
PICTURE = ROOT / "docs" / "trail.svg"
LEDGER = "fixtures/household/main.beancount"
QUESTION = "net expenses by category in Q1, excluding transactions tagged :ignore"
TODAY = date(2025, 11, 14)
COLUMNS, CELL, LINE, MARGIN = 94, 8, 17, 18
INKS = {"cyan": "#5cc0dc", "green": "#6cc784", "red": "#ff8b80", "dim": "#8f9aa6"}
BARS = " ▏▎▍▌▋▊▉█"


def drawn() -> str:
    workspace = Workspace.open(ROOT / LEDGER, Settings(), TODAY)
    workspace.preview_rows = 2
    lines: list[Line] = [
        [Span("$ ", "dim"), Span(f"beanchain ask {LEDGER} --today {TODAY} --rows 2 \\")],
        [Span(f'    "{QUESTION}"')],
        *report_lines(ask(workspace, QUESTION, "builtin"), View(Screen(COLUMNS))),
    ]
    width, height = COLUMNS * CELL + 2 * MARGIN, len(lines) * LINE + 2 * MARGIN
    shapes = "\n".join(filter(None, (_line(line, row) for row, line in enumerate(lines))))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="13.3">\n'
        f'<rect width="{width}" height="{height}" rx="8" fill="#14181d"/>\n{shapes}\n</svg>\n'
    )


def _line(line: Line, row: int) -> str:
    """Each span is held to its columns, since viewers' fonts differ in width."""
    shapes, column, y = [], 0, MARGIN + row * LINE
    for text, style in line:
        words = text.strip()
        x = MARGIN + (column + len(text) - len(text.lstrip())) * CELL
        ink = next((INKS[word] for word in style.split() if word in INKS), "#e4e9ee")
        if words and set(words) <= set(BARS):
            length = sum(map(BARS.index, words)) * CELL / 8
            shapes.append(f'<rect x="{x}" y="{y + 2}" width="{length}" height="13" fill="{ink}"/>')
        elif words:
            weight = ' font-weight="bold"' if "bold" in style else ""
            shapes.append(
                f'<text x="{x}" y="{y + 13}" textLength="{len(words) * CELL}" fill="{ink}"{weight}>'
                f"{escape(words)}</text>"
            )
        column += len(text)
    return "".join(shapes)


if __name__ == "__main__":
    PICTURE.write_text(drawn(), encoding="utf-8")
