"""Charts for the HTML page."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from html import escape
from math import ceil, floor

from beanchain.render.charts import Bars, Series, Trend

_TALL, _SHORT = 160, 80
_TOP, _BOTTOM = 8, 24
_MOST_TICKS = 4
_MOST_LABELS, _MOST_LABELS_ON_A_PHONE = 12, 4
_DIGIT_PIXELS = 7


def bars(chart: Bars) -> list[str]:
    """One for each row. They are plain boxes, since many mail readers drop SVG."""
    left, right = chart.reach
    percent = 100 / (left + right)
    return [
        f'<div class="bar {"below" if bar.length < 0 else f"scale{bar.scale % 3}"}" style="'
        f"margin-left:{(left + min(bar.length, Decimal(0))) * percent:.1f}%;"
        f'width:{abs(bar.length) * percent:.1f}%"></div>'
        if bar and bar.length
        else ""
        for bar in chart.rows
    ]


def trend(chart: Trend, together: bool = False) -> str:
    """A drawing for each series; or one for all, which must then be in one currency."""
    if together or len(chart.series) == 1:
        return _drawing(chart, chart.series, _TALL)
    return "\n".join(_drawing(chart, [series], _SHORT) for series in chart.series)


def _drawing(chart: Trend, group: Sequence[Series], height: int) -> str:
    """Across, it is measured in percent: so it fits any width, and its text keeps its size."""
    ticks = _ticks(min(series.low for series in group), max(series.high for series in group))

    def y(value: Decimal) -> Decimal:
        return _TOP + (ticks[-1] - value) / (ticks[-1] - ticks[0]) * height

    shapes = [
        f'<line x2="100%" y1="{y(tick):.1f}" y2="{y(tick):.1f}"/>'
        f'<text x="-8" y="{y(tick) + 4:.1f}" text-anchor="end">{tick:,f}</text>'
        for tick in ticks
    ]
    step, zero = Decimal(100) / chart.span, y(Decimal(0))
    width = step * 3 / 4 / len(group)
    shapes += [
        f'<rect class="{"below" if value < 0 and len(group) == 1 else f"scale{index}"}"'
        f' x="{step * position + step / 8 + width * index:.2f}%" y="{min(y(value), zero):.1f}"'
        f' width="{max(width, Decimal("0.1")):.2f}%"'
        f' height="{max(abs(y(value) - zero), Decimal(1)):.1f}">'
        f"<title>{escape(f'{chart.labels[position]}: {series.label(value)} {series.unit}')}</title>"
        "</rect>"
        for index, series in enumerate(group)
        for position, value in series.points.items()
        if value
    ]
    shapes += _periods(chart, step, _TOP + height + _BOTTOM - 6)
    title, drawn = escape("; ".join(series.title for series in group)), "\n".join(shapes)
    margin = max(len(f"{tick:,f}") for tick in ticks) * _DIGIT_PIXELS + 12
    return (
        f'<figure style="padding-left:{margin}px">'
        f"<figcaption>{title if len(group) == 1 else _legend(group)}</figcaption>\n"
        f'<svg role="img" aria-label="{title}" width="100%" height="{_TOP + height + _BOTTOM}">\n'
        f"{drawn}\n</svg></figure>"
    )


def _ticks(low: Decimal, high: Decimal) -> list[Decimal]:
    """Round numbers, zero among them, that take in both ends."""
    least = (high - low) / _MOST_TICKS
    steps = (Decimal(digit).scaleb(least.adjusted()) for digit in (1, 2, 5, 10))
    step = next(step for step in steps if step >= least).normalize()
    return [step * n or Decimal(0) for n in range(floor(low / step), ceil(high / step) + 1)]


def _legend(group: Sequence[Series]) -> str:
    keys = (
        f'<span class="key"><i class="scale{index}"></i>{escape(series.name)}</span>'
        for index, series in enumerate(group)
    )
    return " ".join([*keys, f'<span class="key">in {escape(group[0].unit)}</span>'])


def _periods(chart: Trend, step: Decimal, y: int) -> Iterator[str]:
    """As many labels as there is room for. A narrow screen hides the spare ones."""
    longest = max(map(len, chart.labels.values()))
    most = _MOST_LABELS if longest < len("2025-W01") else _MOST_LABELS // 2
    every, free, free_on_a_phone = ceil(chart.span / most), 0, 0
    for position, label in sorted(chart.labels.items()):
        if position < free:
            continue
        free, kind = position + every, ' class="spare"'
        if position >= free_on_a_phone:
            free_on_a_phone, kind = position + ceil(chart.span / _MOST_LABELS_ON_A_PHONE), ""
        x = step * position + step / 2
        yield f'<text{kind} x="{x:.2f}%" y="{y}" text-anchor="middle">{escape(label)}</text>'
