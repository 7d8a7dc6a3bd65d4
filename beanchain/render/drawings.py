"""Charts for the HTML page."""

from decimal import Decimal
from html import escape

from beanchain.render.charts import Bars, Series, Trend

_WIDTH, _MARGIN = 720, 92
_TALL, _SHORT = 150, 80
_TOP, _BOTTOM = 8, 24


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


def trend(chart: Trend) -> str:
    height = _TALL if len(chart.series) == 1 else _SHORT
    return "\n".join(_series(chart, series, height) for series in chart.series)


def _series(chart: Trend, series: Series, height: int) -> str:
    step = Decimal(_WIDTH - _MARGIN) / chart.span

    def y(value: Decimal) -> Decimal:
        return _TOP + (series.high - value) / (series.high - series.low) * height

    zero = y(Decimal(0))
    shapes = [
        f'<line x1="{_MARGIN}" x2="{_WIDTH}" y1="{y(level):.1f}" y2="{y(level):.1f}"/>'
        for level in dict.fromkeys([series.low, Decimal(0), series.high])
    ]
    shapes += [
        f'<text x="{_MARGIN - 8}" y="{y(end) + 4:.1f}" text-anchor="end">{series.label(end)}</text>'
        for end in (series.low, series.high)
    ]
    shapes += [
        f'<rect class="{"below" if value < 0 else "scale0"}"'
        f' x="{_MARGIN + step * position + step / 8:.2f}" y="{min(y(value), zero):.1f}"'
        f' width="{max(step * 3 / 4, Decimal("0.6")):.2f}"'
        f' height="{max(abs(y(value) - zero), Decimal(1)):.1f}">'
        f"<title>{escape(f'{chart.labels[position]}: {series.label(value)} {series.unit}')}</title>"
        "</rect>"
        for position, value in series.points.items()
        if value
    ]
    shapes += _periods(chart, step, _TOP + height + _BOTTOM - 6)
    title, drawn = escape(series.title), "\n".join(shapes)
    return (
        f'<figure><figcaption>{title}</figcaption>\n<svg role="img" aria-label="{title}"'
        f' viewBox="0 0 {_WIDTH} {_TOP + height + _BOTTOM}">\n{drawn}\n</svg></figure>'
    )


def _periods(chart: Trend, step: Decimal, y: int) -> list[str]:
    """As many labels as there is room for."""
    labels, free = [], Decimal(0)
    for position, label in sorted(chart.labels.items()):
        x = _MARGIN + step * position + step / 2
        half = len(label) * 4
        if free <= x <= _WIDTH - half + 8:
            labels.append(f'<text x="{x:.1f}" y="{y}" text-anchor="middle">{escape(label)}</text>')
            free = x + 2 * half
    return labels
