"""Lines of styled text. Nothing in a text is ever read as markup or sent as a control code."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

# Control characters, line separators, the overrides that reverse text, and undecodable bytes.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f]")
# Latin letters and the trail's own marks take one column each, which spares importing Rich.
_NARROW = re.compile("[ -\xac\xae-\u024f€…→≥≤≠×−–—✓✗]*")


class Span(NamedTuple):
    text: str  # already `visible`
    style: str = ""  # as Rich writes one: "bold red"


Line = list[Span]


@dataclass(frozen=True)
class Screen:
    """Where lines go. A pipe or a file has no width, so nothing is cut or wrapped there."""

    width: int | None = None
    colour: bool = False

    def paint(self, lines: Iterable[Line]) -> str:
        return "".join(self.painted(lines))

    def painted(self, lines: Iterable[Line]) -> Iterator[str]:
        join = _in_colour if self.colour else plain
        return (join(line).rstrip(" ") + "\n" for line in lines)


def plain(line: Line) -> str:
    return "".join(span.text for span in line)


def _in_colour(line: Line) -> str:
    return "".join(
        _styled(*span) if span.style and span.text.strip() else span.text for span in line
    )


def _styled(text: str, style: str) -> str:
    from rich.color import ColorSystem
    from rich.style import Style

    return Style.parse(style).render(text, color_system=ColorSystem.STANDARD)


def visible(text: str) -> str:
    """The text with each control character spelled out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def in_source(text: str) -> str:
    """As `visible`, and without the marks that would reorder the code around it in an editor."""
    return _DIRECTION_MARKS.sub(lambda found: ascii(found[0])[1:-1], visible(text))


def width_of(text: str) -> int:
    if text.isascii() or _NARROW.fullmatch(text):
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def padded(text: str, width: int, right: bool = False) -> str:
    space = " " * (width - width_of(text))
    return space + text if right else text + space


def shortened(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    kept = text[: 2 * width]
    while kept and width_of(kept) >= width:
        kept = kept[:-1]
    return kept.rstrip() + "…"


def wrapped(text: str, width: int | None) -> list[str]:
    """Broken at spaces alone, so a figure, a path or an account's name stays whole."""
    if width is None or width_of(text) <= width:
        return [text]
    first, *words = text.split(" ")
    lines = [first]
    for word in words:
        if lines[-1].strip() and width_of(f"{lines[-1]} {word}") > width:
            lines.append(word)
        else:
            lines[-1] += f" {word}"
    return lines


def prose(text: str, style: str = "", width: int | None = None, indent: int = 0) -> list[Line]:
    parts = wrapped(visible(text), width and width - indent)
    return [[Span(" " * indent), Span(part, style)] for part in parts]
