"""Making a table fit a screen. Words give way, and figures and dates never do."""

import re
from collections.abc import Sequence
from itertools import chain, takewhile

from msgspec import Struct
from msgspec.structs import replace

from beanchain.render.grid import Field, Figure
from beanchain.render.lines import shortened, width_of
from beanchain.store.packing import packed

GAP = 2
TIER_INDENT = 4
_LEAST_TEXT = 12
_FAIR_TEXT = 15  # what a text keeps where a column can be left out or moved down instead
_MOST_FIELDS_BESIDE_PROSE = 3


class Fit(Struct, frozen=True):
    """The fields in groups that each fit the width."""

    groups: list[list[Field]]
    tiered: bool = False  # each row has a line in every group; else each group is a table


def fitted(fields: Sequence[Field], width: int | None) -> Fit:
    """Each remedy is tried only when the milder ones before it are not enough."""
    if width is not None and table_width(fields) <= width:
        return Fit([list(fields)])
    fields = [field for field in fields if not field.spare]
    if width is None or table_width(fields) <= width:
        return Fit([fields])
    for minor in sorted((field for field in fields if field.minor), key=lambda f: -f.minor):
        if _least_width(fields, _FAIR_TEXT) > width:
            fields.remove(minor)
    stacked = [stacked_heading(field) for field in fields]
    for choice in (fields, stacked):
        if len(choice) == 1 or _least_width(choice, _LEAST_TEXT) <= width:
            return Fit([_squeezed(choice, width, len(choice) <= _MOST_FIELDS_BESIDE_PROSE)])
    if keys := _labels_of_periods(fields):
        shorter = [*_squeezed(keys, width // 2 - GAP), *fields[len(keys) :]]
        return Fit([_squeezed(panel, width) for panel in panels_of(shorter, width)])
    return Fit(min(_tiers(fields, width), _tiers(stacked, width), key=len), tiered=True)


def panels_of(fields: Sequence[Field], width: int) -> list[list[Field]]:
    """A wide table of periods goes on below, with its labels and the currency repeated."""
    keys = _labels_of_periods(fields)
    if not keys or table_width(fields) <= width:
        return [list(fields)]
    return panels(keys, fields[len(keys) :], width)


def panels(keys: Sequence[Field], rest: Sequence[Field], width: int) -> list[list[Field]]:
    """The keys stand in each. Of the rest, so does what is not a figure."""
    unit = [field for field in rest if not field.numeric]
    runs: list[list[Field]] = [[]]
    for field in (field for field in rest if field.numeric):
        if runs[-1] and table_width([*keys, *runs[-1], field, *unit]) > width:
            runs.append([])
        runs[-1].append(field)
    return [[*keys, *run, *unit] for run in runs]


def table_width(fields: Sequence[Field]) -> int:
    return _total([field_width(field) for field in fields])


def field_width(field: Field) -> int:
    if field.numeric:
        return sum(figure_widths(field))
    texts = chain(field.heading.split("\n"), map(str, field.cells))
    return field.wrap or max(map(width_of, texts))


def figure_widths(field: Field) -> tuple[int, int, int]:
    """The room for the whole part, the fraction, and the currency with its space."""
    shapes = {(len(c.whole), len(c.fraction), c.unit) for c in field.cells if isinstance(c, Figure)}
    whole = max((digits for digits, _, _ in shapes), default=0)
    fraction = max((digits for _, digits, _ in shapes), default=0)
    unit = max((width_of(name) + 1 for _, _, name in shapes if name), default=0)
    heading = max(map(width_of, field.heading.split("\n")))
    return max(whole, heading - fraction - unit), fraction, unit


def _total(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def _least_width(fields: Sequence[Field], text: int) -> int:
    return _total([field_width(f) if f.rigid else min(field_width(f), text) for f in fields])


def stacked_heading(field: Field) -> Field:
    """With its heading on two lines, if that is what makes it wide."""
    breaks = [found.end() for found in re.finditer(r"[_ ]", field.heading)]
    if not breaks or not field.rigid:
        return field
    cut = min(breaks, key=lambda at: max(at, len(field.heading) - at))
    stacked = replace(field, heading=f"{field.heading[:cut].rstrip()}\n{field.heading[cut:]}")
    return stacked if field_width(stacked) + GAP < field_width(field) else field


def _labels_of_periods(fields: Sequence[Field]) -> list[Field]:
    """The first one or two columns, if the rest is a run of figures, as in a pivot."""
    keys = list(takewhile(lambda field: not field.numeric, fields)) or list(fields[:1])
    rest = fields[len(keys) :]
    figures = all(field.numeric or field.heading == "currency" for field in rest)
    return keys if figures and len(keys) <= 2 < len(rest) else []


def _tiers(fields: Sequence[Field], width: int) -> list[list[Field]]:
    """In a listing, what belongs to one row stays together."""
    rooms, tiers = [width], [[fields[0]]]
    for field in fields[1:]:
        if _least_width([*tiers[-1], field], _FAIR_TEXT) > rooms[-1]:
            rooms.append(width - TIER_INDENT)
            tiers.append([])
        tiers[-1].append(field)
    return [_squeezed(tier, room) for tier, room in zip(tiers, rooms, strict=True)]


def _squeezed(fields: Sequence[Field], width: int, may_wrap: bool = False) -> list[Field]:
    """Take room from the widest words until all fits."""
    widths = [field_width(f) if f.rigid else min(field_width(f), width) for f in fields]
    loose = [index for index, field in enumerate(fields) if not field.rigid]
    while loose and _total(widths) > width:
        widest = max(loose, key=widths.__getitem__)
        if widths[widest] <= _LEAST_TEXT:
            break
        widths[widest] -= 1
    return [_narrowed(field, room, may_wrap) for field, room in zip(fields, widths, strict=True)]


def _narrowed(field: Field, width: int, may_wrap: bool) -> Field:
    if field.rigid:
        return field
    field = replace(field, heading=shortened(field.heading, width))
    if not (may_wrap and any(" " in str(cell) for cell in field.cells)):
        return replace(field, cells=packed(_abridged(str(cell), width) for cell in field.cells))
    words = (str(cell).split(" ") for cell in field.cells)
    cells = packed(" ".join(_abridged(word, width) for word in each) for each in words)
    return replace(field, cells=cells, wrap=width)


def _abridged(text: str, width: int) -> str:
    """Accounts and places in a file are known by their ends, and other texts by their starts."""
    if width_of(text) <= width or not re.fullmatch(r"\S+:\S+|.+:\d+", text):
        return shortened(text, width)
    ends = (f"…{text[cut.start() :]}" for cut in re.finditer(r"[:/](?!\d+$)", text))
    if fitting := next((end for end in ends if width_of(end) <= width), None):
        return fitting
    if re.search(r":\d+$", text):
        return shortened(text[::-1], width)[::-1]
    return shortened(f"…:{text.rpartition(':')[2]}", width)
