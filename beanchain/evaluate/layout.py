"""A report as paragraphs, tables and commands, and those as text or Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from beanchain.render.lines import visible


@dataclass(frozen=True)
class Grid:
    """The first row is the heading. All but the first column hold figures."""

    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Verbatim:
    lines: Sequence[str]


Block = str | Grid | Verbatim


def laid_out(blocks: Iterable[Block], markdown: bool) -> str:
    write = _as_markdown if markdown else _as_text
    return "\n\n".join("\n".join(write(block)) for block in blocks) + "\n"


def _as_text(block: Block) -> list[str]:
    if not isinstance(block, Grid):
        return [visible(line) for line in ([block] if isinstance(block, str) else block.lines)]
    rows = [[visible(_cell(cell)) for cell in row] for row in block.rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in rows]


def _as_markdown(block: Block) -> list[str]:
    if isinstance(block, str):
        return [_escaped(block)]
    if isinstance(block, Verbatim):
        return [f"    {visible(line)}" for line in block.lines]
    heading, *rows = [[_escaped(_cell(cell)) for cell in row] for row in block.rows]
    rule = ["---", *["---:"] * (len(heading) - 1)]
    return [f"| {' | '.join(row)} |" for row in (heading, rule, *rows)]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.1f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", visible(text))
