"""A text with all of its spans."""

from typing import NamedTuple

from beanchain.language.chart import Item
from beanchain.language.context import Context
from beanchain.language.spans import Spans
from beanchain.language.tokens import Token


class Piece(NamedTuple):
    start: int  # in the text
    end: int
    span: Item | None  # None for a word that nothing explains


class Cut:
    def __init__(self, text: str, context: Context) -> None:
        finder = Spans(text, context)
        self.text, self.tokens, self.spans = text, finder.tokens, finder.all()

    def _explaining(self) -> list[Item]:
        """Anyone can be a speaker, so that explains no word."""
        return [span for span in self.spans if span.category != "speaker"]

    def unknown(self) -> list[Token]:
        known = {index for span in self._explaining() for index in range(span.start, span.end)}
        return [token for index, token in enumerate(self.tokens) if index not in known]

    def longest(self) -> list[Piece]:
        """From left to right, the longest span each time. It needs no parse."""
        pieces: list[Piece] = []
        index, spans = 0, self._explaining()
        while index < len(self.tokens):
            here = [span for span in spans if span.start == index]
            span = min(here, key=lambda s: (-s.end, s.cost, not s.terms), default=None)
            last = span.end if span else index + 1
            pieces.append(Piece(self.tokens[index].start, self.tokens[last - 1].end, span))
            index = last
        return pieces
