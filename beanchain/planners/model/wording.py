"""A model's sentence, with each figure taken from a cell of the answer."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from beanchain.models import Unusable
from beanchain.planners.model.numerals import FIGURE, value_of
from beanchain.planners.model.views import cell_text
from beanchain.store import Cell, Row, Table

MOST_CELLS_IN_A_SLOT = 12
_LONGEST = 1000
_SLOT = r"\{(?P<slot>[^{}]*)\}"
# Chinese, Japanese, Korean and Thai words touch a number without changing it, unless they are
# numerals, signs or scales themselves.
_UNSPACED = r"\u0e01-\u0e4f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_NUMERALS = "〇零一二两兩三四五六七八九十百千万萬亿億兆半负負십백천만억"
_JOINING = rf"(?:[^\W{_UNSPACED}]|[{_NUMERALS}])"
_SYMBOL_BEFORE = re.compile(r"(?:(?:\b[A-Z]{1,2})?[$€£¥₹]|\b[A-Z]{3}) ?$")
_UNIT_AFTER = re.compile(
    r" ?(?:[$€£¥₹円원]|[美欧歐日港]?元|块钱?|英镑|(?:[A-Z]{3}|dollars?|euros?|pounds?)\b)",
)
_CONDITION = re.compile(
    r"\b(?:in|during|before|after|since|until|from|between|top|first|last|over|under|above|below"
    r"|than|at least|at most) (?:the )?[$€£]?\d+(?:[.,–-]\d+)*(?: (?:and|to) \d+(?:[.,]\d+)*)?",
    re.IGNORECASE,
)
# A year or a decade, unless what stands before it makes it a quantity.
_YEAR = re.compile(
    r"(?P<quantity>(?:[$€£¥₹]|\b(?:than|over|under|above|below|least|most|exactly)) ?)?"
    r"(?<![\d.,])(?P<year>(?:1[5-9]|20)\d\d(?:['’]?s\b)?)(?![.,]?\d)",
    re.IGNORECASE,
)
_USE_SLOTS = "Write no number yourself; name its cell, as {column} or {column:row}."


@dataclass(frozen=True)
class Wording:
    text: str
    cells: tuple[Cell, ...]  # those that it cites


@dataclass(frozen=True)
class _Piece:
    text: str
    cells: tuple[Cell, ...] = ()
    money: bool = False

    @property
    def is_figure(self) -> bool:
        return any(isinstance(cell, Decimal | int) for cell in self.cells)


def conditions_in(question: str) -> list[str]:
    """Phrases such as "before 1860" and "top 5", which an answer may repeat word for word."""
    return [found[0] for found in _CONDITION.finditer(question)]


def years_in(question: str) -> list[str]:
    """Such as "2024" and "1800s"."""
    return [found["year"] for found in _YEAR.finditer(question) if not found["quantity"]]


def fill(sentence: str, table: Table, rows: Sequence[Row], phrases: Iterable[str] = ()) -> Wording:
    """`phrases` may stand as they are, digits and all: the question's periods and names."""
    sentence = " ".join(sentence.split())
    if len(sentence) > _LONGEST:
        raise Unusable("The wording is too long.", "Write a sentence or two.")
    if re.match(r"(yes|no|true|false)\b[,.:;!]", sentence, re.IGNORECASE):
        raise Unusable("The wording gives a verdict that no step tested.", "State the cells.")
    cells = _Cells(table, rows)
    texts = cells.texts_in(sentence)
    names = [name for name in (*phrases, *table.names) if FIGURE.search(name)]
    verbatim = "|".join(map(re.escape, sorted({*texts, *names}, key=len, reverse=True))) or "(?!)"
    whole = rf"(?<!{_JOINING})(?<![.,])(?P<verbatim>{verbatim})(?!{_JOINING}|[.,]\d)"
    pattern = rf"{_SLOT}|{whole}|{FIGURE.pattern}"
    pieces, at = [], 0
    for found in re.finditer(pattern, sentence, re.IGNORECASE):
        pieces += [_Piece(sentence[at : found.start()]), cells.piece(found, texts)]
        at = found.end()
    pieces.append(_Piece(sentence[at:]))
    return Wording(_joined(pieces), tuple(cell for piece in pieces for cell in piece.cells))


class _Cells:
    def __init__(self, table: Table, rows: Sequence[Row]) -> None:
        self._table, self._rows = table, rows

    def texts_in(self, sentence: str) -> dict[str, Cell]:
        """The cells that are not numbers and that the sentence spells out, in lower case."""
        lower = sentence.lower()
        cells = (c for row in self._rows for c in row if not isinstance(c, Decimal | int))
        return {text: cell for cell in cells if (text := cell_text(cell).lower()) and text in lower}

    def piece(self, found: re.Match[str], texts: dict[str, Cell]) -> _Piece:
        if found["slot"] is not None:
            return self._slot(found["slot"].strip())
        if found["verbatim"] is not None:
            if found[0].isdecimal() and _stands_as_money(found):
                return self._figure(value_of(found[0]))
            lower = found[0].lower()
            return _Piece(found[0], (texts[lower],) if lower in texts else ())
        return self._figure(value_of(found[0]))

    def _slot(self, slot: str) -> _Piece:
        names, rows = self._table.names, self._rows
        name, _, number = (slot, "", "") if slot in names else slot.rpartition(":")
        if name not in names:
            raise Unusable("The wording has a slot that names no column.", "Use the table's.")
        if number:
            if not (number.strip().isdecimal() and 1 <= int(number) <= len(rows)):
                raise Unusable("A slot names no row.", f"The rows are 1 to {len(rows)}.")
            rows = [rows[int(number) - 1]]
        if len(rows) > MOST_CELLS_IN_A_SLOT:
            raise Unusable("A slot stands for too many rows.", "Name a row: {column:1}.")
        return self._cited(names.index(name), rows)

    def _figure(self, number: Decimal | None) -> _Piece:
        """A number that the model typed is replaced by the cell that has it, currency and all."""
        for row in self._rows:
            for place, cell in enumerate(row):
                if type(cell) in (Decimal, int) and cell == number:
                    return self._cited(place, [row])
        # The figure is not quoted: the trail shows this, and someone might act on it.
        raise Unusable("The wording has a figure that is in no cell.", _USE_SLOTS)

    def _cited(self, place: int, rows: Sequence[Row]) -> _Piece:
        unit = self._table.columns[place].unit
        said = []
        for row in rows:
            text = cell_text(cell := row[place]) or "(none)"
            if isinstance(cell, Decimal):
                currency = row[self._table.names.index(unit)] if unit else None
                text = f"{cell:,f} {currency or ''}".rstrip()
            said.append(text)
        if self._table.names[place] in self._table.units.values():
            said = list(dict.fromkeys(said))
        text = " and ".join(filter(None, [", ".join(said[:-1]), said[-1]]))
        return _Piece(text, tuple(row[place] for row in rows), money=bool(unit))


def _stands_as_money(found: re.Match[str]) -> bool:
    before, after = found.string[: found.start()], found.string[found.end() :]
    return bool(_SYMBOL_BEFORE.search(before) or _UNIT_AFTER.match(after))


def _joined(pieces: Sequence[_Piece]) -> str:
    """Nothing beside a figure may change it: a sign, a digit, a "k", another currency."""
    text = ""
    for place, piece in enumerate(pieces):
        if not piece.cells and re.search("[{}]", piece.text):
            raise Unusable("The wording has a brace that is no slot.", _USE_SLOTS)
        if not piece.is_figure:
            text += piece.text
            continue
        text = _SYMBOL_BEFORE.sub("", text) if piece.money else text
        after = "".join(later.text for later in pieces[place + 1 :])
        signed = re.search(rf"(?:^|[\s{_UNSPACED}])[-−]$|(?:{_JOINING}|[.,])$", text)
        if signed or re.match(rf"(?!st\b|nd\b|rd\b|th\b){_JOINING}|[.,]\d", after):
            raise Unusable("The wording joins something to a figure.", _USE_SLOTS)
        text += piece.text + "\0" * piece.money
    first, *rest = text.split("\0")
    return first + "".join(_without_unit(part, pieces) for part in rest)


def _without_unit(after_money: str, pieces: Sequence[_Piece]) -> str:
    """Money is given with its currency, so one that the model wrote after it goes."""
    for unit in (f" {p.text.rpartition(' ')[2]}" for p in pieces if p.money):
        if re.match(rf"{re.escape(unit)}\b", after_money):
            return after_money.removeprefix(unit)
    written = _UNIT_AFTER.match(after_money)
    return after_money[written.end() :] if written else after_money
