"""The canonical text's grammar, written out from the same forms that read it."""

import re
from collections.abc import Iterator

from beanchain.query import text as t
from beanchain.query.dating import PeriodForm
from beanchain.query.forms import Choice, Form, Phrase, Several, Words
from beanchain.query.measures import Measure

# Forms that are written by name wherever another has them in it.
_SPELLED_OUT = {
    "FILTER": t.FILTER, "ACCOUNTS": t.ACCOUNTS, "DIMENSION": t.DIMENSION, "TEST": t.TEST,
    "RANK": t.RANK, "OP": t.OPERATOR, "END": t.END, "RELATION": t.RELATION,
}  # fmt: skip
_NAMED: list[tuple[str, Form]] = [
    *_SPELLED_OUT.items(), ("QUERY", t.QUERY), ("COMPARISON", t.COMPARISON), ("FIGURE", t.FIGURE),
    ("MEASURE", t.MEASURE), ("DIMENSIONs", t.PLURAL), ("PERIOD", t.FLOW_PERIOD),
    ("PERIOD", t.LEVEL_PERIOD), ('"…"', t.QUOTED), ("Account:Name", t.ACCOUNT), ("CODE", t.CODE),
    ("N", t.DIGITS), ("N", t.COUNT), ("N", t.NUMBER), ("KEY", t.KEY), ("#tag", t.TAG),
    ("^link", t.LINK), ("Monday", t.WEEKDAY),
]  # fmt: skip
_PERIODS = (
    "2021 | March 2021 | Q2 2021 | last month | this fiscal year | fiscal year 2021 | last 90 days"
    " | May to July 2021 | 2021-05-03 to 2021-05-09 | since 2020 | before 2020 | the end of 2021"
    " | Q2 2021 a year earlier"
)


def notation() -> Iterator[str]:
    queries = _alternatives(t.QUERY)
    shape = queries[0][queries[0].index(", PERIOD") :]
    subjects = dict.fromkeys(re.split(r" FILTER|\[ by", query)[0] for query in queries)
    yield f"QUERY = <{'|'.join(subjects)}>[ FILTER, …][, by DIMENSION and …]{shape}"
    for level, heading in ((False, "MEASURE, in a period:"), (True, "MEASURE, on a date:")):
        yield heading
        yield from (f"{m.words} = {m.meaning}" for m in Measure if m.level is level)
    for name, form in _SPELLED_OUT.items():
        yield f"{name} = {' | '.join(_alternatives(form))}"
    yield f"PERIOD = {_PERIODS} | …"
    yield f"COMPARISON = {' | '.join(_alternatives(t.COMPARISON))}"
    yield "FIGURE ="
    yield from _alternatives(t.FIGURE)
    yield f"Yes or no = {' | '.join(_alternatives(t.QUESTION)[1:])}"


def _alternatives(form: Form) -> list[str]:
    if isinstance(form, Words):
        return list(form.words.values())
    assert isinstance(form, Choice)
    inner = (_alternatives(f) if isinstance(f, Words) else [_written(f)] for f in form.forms)
    return list(dict.fromkeys(text for texts in inner for text in texts))


def _written(form: Form) -> str:
    if name := next((name for name, named in _NAMED if named is form), None):
        return name
    if isinstance(form, Phrase):
        return form.template.format_map({key: _written(f) for key, f in form.forms.items()})
    if isinstance(form, Several):
        return f"{_written(form.item)}{form.joint}…"
    if isinstance(form, Words | Choice):
        options = _alternatives(form)
        return options[0] if len(options) == 1 else f"<{'|'.join(options)}>"
    return "PERIOD" if isinstance(form, PeriodForm) else "…"
