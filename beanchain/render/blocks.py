"""Charts in block characters, for a terminal."""

from decimal import Decimal

from beanchain.render.charts import Bar, Bars, Series, Trend
from beanchain.render.lines import Line, Span, shortened

_ACROSS = " ▏▎▍▌▋▊▉█"
_UPWARD = " ▁▂▃▄▅▆▇█"
_DOWNWARD = " ▔▔▀▀▀███"
_SHADES = "▒░"  # other currencies differ in texture, as there may be no colour
_COLOURS = ("cyan", "magenta", "blue")
_TALL, _SHORT = 6, 3
_WIDEST_COLUMN = 8


def bar_lines(bars: Bars, width: int) -> list[Line]:
    """One for each row, on both sides of a common zero."""
    left, right = bars.reach
    cells = (width - 1) / (left + right)
    zero = max(round(left * cells), 1) if left else 0
    return [_bar(bar, cells, zero) if bar and bar.length else [] for bar in bars.rows]


def _bar(bar: Bar, cells: Decimal, zero: int) -> Line:
    size = abs(bar.length) * cells
    if bar.scale:
        text = _SHADES[(bar.scale - 1) % len(_SHADES)] * max(round(size), 1)
    elif bar.length < 0:
        text = "█" * round(size) or "▕"
    else:
        whole, eighths = divmod(max(round(size * 8), 1), 8)
        text = "█" * whole + _ACROSS[eighths].strip()
    if bar.length < 0:
        return [Span(text.rjust(zero), "red")]
    return [Span(" " * zero + text, _COLOURS[bar.scale % len(_COLOURS)])]


def trend_lines(trend: Trend, width: int) -> list[Line]:
    """A column for each period, and a chart for each series, over one axis of time."""
    margin = max(len(s.label(end)) for s in trend.series for end in (s.low, s.high))
    room = max(width - margin - 2, 1)
    slots = min(trend.span, room)
    step = min(room // slots, _WIDEST_COLUMN)
    lines: list[Line] = []
    height = _TALL if len(trend.series) == 1 else _SHORT
    for series in trend.series:
        lines.append([Span(" " * (margin + 2) + shortened(series.title, room), "dim")])
        lines += _columns(series, _slotted(series, trend.span, slots), height, step, margin)
    return [*lines, [Span(" " * (margin + 2) + _axis(trend, slots, step, room), "dim")]]


def _axis(trend: Trend, slots: int, step: int, room: int) -> str:
    """As many periods as there is room to name, each starting under its column."""
    axis = ""
    for position, label in sorted(trend.labels.items()):
        start = position * slots // trend.span * step
        if (not axis or start > len(axis)) and start + len(label) <= room:
            axis = axis.ljust(start) + label
    return axis


def _slotted(series: Series, span: int, slots: int) -> list[Decimal]:
    """Where periods outnumber the columns, each column shows the most extreme of its own."""
    values = [Decimal(0)] * slots
    for position, value in series.points.items():
        slot = position * slots // span
        values[slot] = max(values[slot], value, key=abs)
    return values


def _columns(
    series: Series, values: list[Decimal], height: int, step: int, margin: int
) -> list[Line]:
    above = round(height * series.high / (series.high - series.low))
    above = min(max(above, bool(series.high)), height - bool(series.low))
    below = height - above
    per_line = max(series.high / (above or 1), -series.low / (below or 1))
    labels = {above - 1: "0", 0: series.label(series.high), height - 1: series.label(series.low)}
    lines = []
    for line, level in enumerate([*reversed(range(above)), *range(below)]):
        sign, glyphs, colour = (1, _UPWARD, "cyan") if line < above else (-1, _DOWNWARD, "red")
        filled = [_eighths(sign * value / per_line) - 8 * level for value in values]
        text = "".join(
            (glyphs[min(max(eighths, 0), 8)] * max(step - 1, 1)).ljust(step) for eighths in filled
        )
        axis = f"{labels.get(line, ''):>{margin}} {'┤' if line in labels else '│'}"
        lines.append([Span(axis, "dim"), Span(text, colour)])
    return lines


def _eighths(lines: Decimal) -> int:
    """Never none for a value that is not zero."""
    return max(round(lines * 8), 1) if lines > 0 else 0
