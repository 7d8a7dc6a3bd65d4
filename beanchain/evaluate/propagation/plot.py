"""The table of faults as stacked bars in SVG, with guards on and off side by side."""

from collections.abc import Iterator, Mapping

from beanchain.evaluate.propagation.faults import FAULTS
from beanchain.evaluate.propagation.spread import Fate, Spread

# Told apart in lightness as well as hue. The worst comes first, so that it shares a baseline.
_COLOURS: dict[Fate, str] = {
    "unnoticed": "#b8402a",
    "warned": "#f0b64d",
    "caught": "#2f6fa8",
    "invalid": "#9cc3e0",
    "harmless": "#e2e2e2",
}
_LEFT, _BAR, _GUTTER, _ROW, _TOP = 150, 260, 20, 22, 62
_WIDTH = _LEFT + 2 * (_BAR + _GUTTER)
_LABELLED = 9  # the least percentage that has room for its figure


def plot(spread: Spread) -> str:
    marks, y, last = list(_legend()), _TOP, ""
    for name, shares in spread.shares().items():
        y += _ROW // 2 * (name == "all" or (last in FAULTS and name not in FAULTS))
        marks.append(_text(_LEFT - 8, y + 13, f"{name} ({shares.faults:,})", 'text-anchor="end"'))
        marks += [
            *_bar(_LEFT, y, shares.guarded),
            *_bar(_LEFT + _BAR + _GUTTER, y, shares.unguarded),
        ]
        y, last = y + _ROW, name
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{y + 10}" role="img"'
            ' font-family="sans-serif" font-size="12" fill="#222">',
            "<title>What becomes of one fault in a right chain, in percent</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *marks,
            "</svg>\n",
        ]
    )


def _legend() -> Iterator[str]:
    for i, (fate, colour) in enumerate(_COLOURS.items()):
        yield f'<rect x="{_LEFT + 100 * i}" y="12" width="12" height="12" fill="{colour}"/>'
        yield _text(_LEFT + 100 * i + 17, 22, fate)
    for i, title in enumerate(("Guards on, %", "Guards off, %")):
        yield _text(_LEFT + i * (_BAR + _GUTTER), _TOP - 9, title, 'font-weight="bold"')


def _bar(x: float, y: int, shares: Mapping[Fate, float]) -> Iterator[str]:
    for fate, colour in _COLOURS.items():
        if width := shares[fate] * _BAR / 100:
            yield f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="18" fill="{colour}"/>'
        if shares[fate] >= _LABELLED:
            ink = 'fill="#fff"' if fate in ("unnoticed", "caught") else ""
            yield _text(x + 4, y + 13, f"{shares[fate]:.0f}", ink)
        x += width


def _text(x: float, y: int, text: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}"{style and " "}{style}>{text}</text>'
