"""What the model writes back: the canonical text of a query, and the words behind each part."""

import re
from contextlib import suppress
from typing import Literal

from beanchain.errors import Declined
from beanchain.models import Unusable
from beanchain.periods import Calendar, read_period
from beanchain.planners.model.moves import Move
from beanchain.query.forms import Source
from beanchain.query.measures import Measure
from beanchain.query.text import FILTER, QUESTION, read_canonical
from beanchain.query.tree import Question

SMALL_TALK = "small talk"
_OUTSIDE_QUOTES = r'(?=(?:[^"]*"[^"]*")*[^"]*$)(?![^(]*\))'  # and brackets
_IN_A_CURRENCY = r"in [A-Z][A-Z0-9]+"
_UNDATED = r", (?:now|to date)(?=[,;]|$)"  # a level takes the one, and a flow the other
_LONGEST = 2000
_MEASURES = "|".join(sorted((measure.words for measure in Measure), key=len, reverse=True))


class Citation(Move, frozen=True):
    words: str = ""
    part: str = ""


class Proposal(Move, frozen=True):
    """Flat, so that every server can enforce it. The keys are in the order of the work."""

    english: str = ""
    cites: list[Citation] = []
    query: str = ""
    move: Literal["query", "look", "confirm", "steps", "decline"] = "query"
    say: str = ""


def read_query(text: str, calendar: Calendar) -> Question:
    """The canonical text, in which a plain query's parts may stand in any order."""
    text = " ".join(text.split()).rstrip(".")
    if len(text) <= _LONGEST:
        text = re.sub(rf"(?i)(\((?:{_MEASURES})), by ", r"\1 by ", text)
        ordered = "; ".join(_in_order(each, calendar) for each in text.split("; "))
        undated = (re.sub(_UNDATED, words, text) for words in (", now", ", to date"))
        for tried in (text, ordered, *undated):
            if question := read_canonical(tried, calendar):
                return question
    hint = "Write MEASURE FILTERS, by DIMENSION, PERIOD in the notation's own words."
    raise Unusable(f"The query does not follow the notation{_from_where(text, calendar)}.", hint)


def _from_where(text: str, calendar: Calendar) -> str:
    source = Source(text, calendar)
    with suppress(RecursionError):
        source.readings(QUESTION, 0)
    rest = text[source.furthest :].strip(" ,;")
    if len(text) > _LONGEST or not source.furthest:
        return ""
    return f' at "{rest[:40]}"' if rest else ": it ends too soon"


def _in_order(text: str, calendar: Calendar) -> str:
    subject = rf"(?:and |as a percentage of )?(?:number of \w+ with |number of \w+|(?={_MEASURES}))"
    if not (head := re.match(rf"{subject}(?P<measure>{_MEASURES})?(?![^ ,])", text, re.IGNORECASE)):
        return text
    filters, groups, periods, rest = [], [], [], []
    for piece in re.split(rf"(?:, | (?=by )){_OUTSIDE_QUOTES}", text[head.end() :]):
        if not (piece := piece.strip()):
            continue
        if re.fullmatch(_IN_A_CURRENCY, piece):
            rest.append(piece)
        elif any(end == len(piece) for _, end in Source(piece, calendar).readings(FILTER, 0)):
            filters.append(piece)
        elif piece.startswith("by "):
            groups.append(piece)
        elif _is_a_period(piece, calendar):
            periods.append(piece)
        else:
            rest.append(piece)
    level = bool(head["measure"]) and Measure(head["measure"].lower()).level
    start = f"{head[0]} {', '.join([*filters, *groups])}".strip()
    dated = [period for period in periods if period not in ("now", "to date")]
    return ", ".join([start, *(dated or ["now" if level and not groups else "to date"]), *rest])


def _is_a_period(text: str, calendar: Calendar) -> bool:
    try:
        read_period(text, calendar)
    except Declined:
        return text in ("now", "to date")
    return True
