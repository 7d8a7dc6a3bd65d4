"""The headings of a comparison's sides, in words that hold next month too."""

from collections.abc import Sequence

from beanchain.query import tree as q
from beanchain.query.measures import Measure
from beanchain.query.text import SUMMARY, filter_text


def side_labels(sides: Sequence[q.Query]) -> list[str]:
    """What tells each side from the others; its number too, where that is not enough."""
    labels = [_label(side, sides) for side in sides]
    if len({label.lower() for label in labels}) == len(labels):
        return labels
    return [f"{label} ({number})" for number, label in enumerate(labels, 1)]


def _label(query: q.Query, sides: Sequence[q.Query]) -> str:
    def differ(part: str) -> bool:
        return len({getattr(side, part) for side in sides}) > 1

    own = [found for found in query.filters if not all(found in side.filters for side in sides)]
    parts = [_name(found) for found in own if not isinstance(found, q.OfKind) or len(own) == 1]
    if differ("measure") and all(isinstance(found, q.OfKind) for found in own):
        parts = [_MEASURE_LABELS.get(query.measure, query.measure.words)]
    if differ("count") or differ("summary"):
        summary = SUMMARY.write(query.summary, None)
        counted = query.count.by.plural if query.count else None
        parts.append(" ".join(filter(None, (counted, summary))) or "total")
    if differ("period"):
        parts.append(query.period or "now")
    if query.times != 1:
        parts.append(f"times {query.times:f}")
    return ", ".join(parts) or "all"


_MEASURE_LABELS = {
    Measure.SPENT: "expenses",
    Measure.NET_WORTH: Measure.WORTH.words,
    Measure.TRANSFERS: "transfers in",
}


def _name(found: q.Filter) -> str:
    match found:
        case q.Accounts(names):
            return " + ".join(names)
        case q.Alongside(other):
            return _name(other)
        case q.OneOf(_, values) if values:
            return " + ".join(values)
        case q.Mentions(text):
            return text
    return filter_text(found)
