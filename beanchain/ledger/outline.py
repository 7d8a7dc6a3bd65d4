"""Where a file's directives are, found far faster than Beancount's parser could read them."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from beanchain.ledger.inputs import digest

# These say what exists, whatever their date, so a replay always parses them.
LASTING = frozenset({"open", "close", "commodity", "document"})

# The rest of a line as Beancount's lexer reads it: a string may hold line breaks and semicolons.
_REST = r'(?:[^"\n;]++|"(?:[^"\\]++|\\.)*+")*+(?:;.*+)?+'
_PIECE = re.compile(
    rf"(?P<dated>(?P<day>\d{{4}}[-/]\d+[-/]\d+)[ \t]*(?P<kind>[a-z]*){_REST}(?:\n[ \t]{_REST})*+)"
    rf"|(?P<undated>(?P<keyword>option|plugin|include|pushtag|poptag|pushmeta|popmeta)\b{_REST})"
    r"|(?:[*#:!&?%].*|[ \t]*(?:;.*)?)$"  # a heading, a comment or a blank line
    r"|(?P<unknown>.+)",
    re.MULTILINE,
)


class Unproven(Exception):
    """A replay cannot be shown to give what a full load would."""


def require(condition: object) -> None:
    if not condition:
        raise Unproven


class Directive(NamedTuple):
    day: date
    kind: str  # "open", "price" and so on; "txn" or nothing for a transaction
    text: str
    context: str  # stands for the options, tags and metadata that were set above it
    line: int
    start: int


class Outline:
    """A text's dated directives, and the lines that set the ledger up."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.includes: list[str] = []
        self.settings: list[str] = []  # its `option` and `plugin` lines
        self.directives = list(self._scan())

    def kept(self, since: date) -> list[Directive]:
        return [each for each in self.directives if each.day >= since or each.kind in LASTING]

    def text_since(self, since: date) -> str:
        """The text with a comment for each earlier directive, and every line where it was."""
        pieces, position = [], 0
        for each in self.directives:
            if each.day < since and each.kind not in LASTING:
                pieces += [self._text[position : each.start], ";", "\n" * each.text.count("\n")]
                position = each.start + len(each.text)
        return "".join([*pieces, self._text[position:]])

    def _scan(self) -> Iterator[Directive]:
        context, line, counted = "", 1, 0
        for piece in _PIECE.finditer(self._text):
            found = piece.lastgroup
            if found == "dated":
                start = piece.start()
                line += self._text.count("\n", counted, start)
                counted = start
                yield Directive(_day(piece["day"]), piece["kind"], piece[0], context, line, start)
            elif found == "undated":
                keyword = piece["keyword"]
                if keyword == "include":
                    self.includes.append(piece[0])
                    continue
                if keyword in ("option", "plugin"):
                    self.settings.append(piece[0])
                context = digest(f"{context}{piece[0]}".encode())
            elif found == "unknown":
                raise Unproven


@cache
def _day(text: str) -> date:
    try:
        return date(*map(int, text.replace("/", "-").split("-")))
    except (ValueError, OverflowError) as error:
        raise Unproven from error
