"""Turning steps that no query stands behind into a chain whose periods are parameters."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from beanchain.chain import Trail
from beanchain.errors import Declined
from beanchain.periods import Calendar, Period, read_period
from beanchain.saved_chains.period_names import named_periods
from beanchain.store.expressions import written

_EXPRESSIONS = ("where", "expression", "of", "at", "optional")
# Other texts are matched too, so that nothing inside one is taken for a call.
_PHRASE = re.compile(
    r"""(?P<call>\b(?:during\(\s*(?:[\w.]+|"[^"]*")\s*,|first_day\(|last_day\()\s*)"""
    r"""'(?P<phrase>(?:[^']|'')*)'(?=\s*\))|'(?:[^']|'')*'""",
    re.IGNORECASE,
)
_DATED = re.compile(
    r"\b(?:19|20)\d\d\b(?:-\d\d){0,2}"
    r"|\b(?:last|this|next|past) (?:\d+ )?(?:day|week|month|quarter|year)",
    re.IGNORECASE,
)


class Lifted:
    """A trail's steps, claim and reading, with parameters where they had periods."""

    def __init__(self, trail: Trail) -> None:
        self._calendar = trail.calendar or Calendar(trail.today)
        parts = [msgspec.to_builtins(step.operation) for step in trail.steps]
        claim = msgspec.to_builtins(trail.claim)
        found: list[str] = []
        _rewritten([parts, claim], lambda phrase: found.append(phrase) or phrase)  # type: ignore[func-returns-value]
        periods, self._forms = named_periods(found, trail.parameters)
        self.parameters = {**trail.parameters, **periods}
        self.steps: list[dict[str, Any]] = _rewritten(parts, self._forms.__getitem__)
        self.claim: dict[str, Any] | None = _rewritten(claim, self._forms.__getitem__)
        self.reading = self._reading(trail)

    def _periods(self) -> Iterator[tuple[str, Period]]:
        for form in self._forms.values():
            phrase = re.sub(r"\$(\w+)", lambda name: str(self.parameters[name[1]]), form)
            try:
                yield form, read_period(phrase, self._calendar)
            except Declined:
                continue

    def _reading(self, trail: Trail) -> str:
        """The reading with no date left in it that could go stale."""
        periods = list(self._periods())
        marks: dict[str, str] = {}
        for form, period in periods:
            what = "last day" if f"through {form}" in self._forms.values() else "days"
            marks.setdefault(str(period.end if what != "days" else period), f"{{{what}: {form}}}")
        for form, period in sorted(periods, key=lambda pair: pair[0].startswith("through ")):
            marks.setdefault(str(period.start), f"{{first day: {form}}}")
            marks.setdefault(str(period.end), f"{{last day: {form}}}")
        marks.setdefault(str(trail.today), "{days: today}")
        marks |= {
            str(v): f"{{${n}}}"
            for n, v in self.parameters.items()
            if n.startswith("period") and str(v) not in marks
        }
        marks.pop("None", None)
        pattern = "|".join(
            rf"(?<![\w-]){re.escape(t)}(?![\w-])" for t in sorted(marks, key=len, reverse=True)
        )
        reading = re.sub(pattern, lambda found: marks[found[0]], trail.reading)
        fixed = str(self.steps)
        plain = re.sub(r"\{[^{}]*\}", "", reading)
        if not reading or any(found not in fixed for found in _DATED.findall(plain)):
            reading = "Saved chain"
        if periods and "$" not in reading:
            reading += f", {{days: {periods[0][0]}}}"
        return reading


def _rewritten(data: Any, change: Callable[[str], str], key: str = "") -> Any:
    if isinstance(data, dict):
        labels = "question" in data  # its keys and values are the user's own
        return data if labels else {k: _rewritten(v, change, k) for k, v in data.items()}
    if isinstance(data, list):
        return [_rewritten(item, change) for item in data]
    if key == "period" and isinstance(data, str):
        return change(data)
    if key in _EXPRESSIONS and isinstance(data, str):
        return _PHRASE.sub(lambda found: _argument(found, change), data)
    return data


def _argument(found: re.Match[str], change: Callable[[str], str]) -> str:
    if not found["call"]:
        return found[0]
    form = change(found["phrase"].replace("''", "'"))
    return found["call"] + (form if re.fullmatch(r"\$\w+", form) else written(form))
