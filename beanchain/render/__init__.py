"""A trail as text, Markdown, HTML, CSV, JSON or SQL. Only the chosen format is imported."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from beanchain.render.lines import Screen

if TYPE_CHECKING:
    from beanchain.chain import Trail

__all__ = ["FOR_PEOPLE", "SUFFIXES", "Format", "View", "pieces_of", "render"]

Format = Literal["text", "markdown", "html", "csv", "json", "sql"]
FOR_PEOPLE: tuple[Format, ...] = ("text", "markdown", "html")
SUFFIXES: dict[str, Format] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".json": "json",
    ".sql": "sql",
}
_ROUNDED = "rounded to the ledger's display_precision; csv and json have every digit"


@dataclass(frozen=True)
class View:
    """How much of a trail to show, and on what."""

    screen: Screen = field(default_factory=Screen)
    quiet: bool = False
    sql: bool = False
    alone: bool = False  # it will be read without what went to standard error


def pieces_of(trails: Sequence["Trail"], format: Format, view: View) -> Iterator[str]:
    """The text as it is made, a row or so at a time, so that a long one is never held whole."""
    if format in FOR_PEOPLE:
        trails = list(map(_for_people, trails))
    pieces: Iterator[str] = import_module(f"beanchain.render.as_{format}").pieces(trails, view)
    return pieces


def render(trails: Sequence["Trail"], format: Format, view: View) -> str:
    return "".join(pieces_of(trails, format, view))


def _for_people(trail: "Trail") -> "Trail":
    if trail.answer and trail.brief:
        return replace(trail, answer=replace(trail.answer, rows=()), exhibits=trail.brief)
    if not (trail.answer and (displayed := trail.answer.displayed)):
        return trail
    rounded = [] if displayed.rows == trail.answer.rows else [_ROUNDED]
    return replace(trail, answer=displayed, assumptions=(*trail.assumptions, *rounded))
