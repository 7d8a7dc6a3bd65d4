"""The trail as a report."""

from collections.abc import Sequence

from beanchain.chain import Trail
from beanchain.render import View
from beanchain.render.lines import prose


def render(trails: Sequence[Trail], view: View) -> str:
    texts = [trail.answer.text for trail in trails if trail.answer]
    return view.screen.paint(line for text in texts for line in prose(text))
