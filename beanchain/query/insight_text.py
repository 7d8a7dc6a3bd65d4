"""The canonical text of the questions that explain the books."""

from beanchain.query import insights as i
from beanchain.query.forms import Form, Phrase, Words

_BASELINE = Words(
    {"period before": "the period before", "year before": "a year before", "usual": "the usual"}
)
_SELECTION = Words({"running": "still running", "stopped": "that stopped", "risen": "that rose"})


def insight_phrases(query: Form, period: Form, currency: Form, flag: Form) -> list[Form]:
    return [
        Phrase(i.Why, "what changed in {query}; against {against}", query=query, against=_BASELINE),
        Phrase(i.Unusual, "anything unusual in {query}", query=query),
        Phrase(i.Overview, "summary against a year before, {period}[, in {currency}]",
               period=period, currency=currency),
        Phrase(i.RegularPayments,
               "regular payments in {query}[; only those {only}][; as a monthly total{total}]",
               query=query, only=_SELECTION, total=flag),
        Phrase(i.MissingMonths, "missing months in {query}", query=query),
    ]  # fmt: skip
