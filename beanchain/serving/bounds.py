"""A result as JSON of a size that clients take. Its key `cut` says what was left out."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from beanchain import limits
from beanchain.errors import Problem
from beanchain.render.as_json import VERSION, dumps

Json = dict[str, Any]
# Given the most rows that a table may show, returns the result and what that leaves out.
Pager = Callable[[int], tuple[Json, list[str]]]

_LONGEST_TEXT = 2_000
_MOST_WARNINGS = 20
_STEP_IN_BRIEF = ("name", "op", "sentence", "source", "row_count", "checks")


def bounded(paged: Pager, limit: int) -> str:
    """What does not fit is given up in this order: the steps' details, and then rows."""
    for document, cut in _ever_smaller(paged, limit):
        text = _encoded(document, cut)
        if len(text) <= limits.RESULT_CHARACTERS:
            return text
    reason = f"Even with one row, the result is over {limits.RESULT_CHARACTERS:,} characters."
    raise Problem(reason, "Ask for fewer columns, or take fewer steps.")


def failure(problem: Problem) -> str:
    refusal = {"status": "failed", "reason": problem.reason, "hint": problem.hint}
    return _encoded({"version": VERSION, **refusal}, [])


def page(name: str, rows: Any, offset: int, limit: int, more: str = "") -> tuple[Any, list[str]]:
    """Some of the rows, with a sentence if that is not all. `more` is how else to get the rest."""
    shown, total = rows[offset : offset + limit], len(rows)
    if len(shown) == total:
        return shown, []
    if not shown:
        return shown, [f"{name}: offset {offset} is past the last of its {total:,} rows."]
    last = offset + len(shown)
    rest = f" For more, call again with {more}offset {last}." if last < total else ""
    return shown, [f"{name}: only rows {offset + 1:,} to {last:,} of {total:,} are shown.{rest}"]


def _ever_smaller(paged: Pager, limit: int) -> Iterator[tuple[Json, list[str]]]:
    yield paged(limit)
    while limit:
        document, cut = paged(limit)
        if steps := document.get("steps"):
            brief = [{key: step[key] for key in _STEP_IN_BRIEF} for step in steps]
            document = document | {"steps": brief, "record": None}
            cut = [*cut, "steps: their arguments, SQL and columns are left out."]
        yield document, cut
        limit //= 2


def _encoded(document: Json, cut: list[str]) -> str:
    if len(warnings := document.get("warnings", ())) > _MOST_WARNINGS:
        half = _MOST_WARNINGS // 2  # the ledger's errors come first, the answer's own last
        document = document | {"warnings": [*warnings[:half], *warnings[-half:]]}
        cut = [*cut, f"warnings: only the first and last {half} of {len(warnings):,} are shown."]
    whole = json.loads(dumps(document))
    short = _shortened(whole)
    if short != whole:
        cut = [*cut, f"Texts that end in […] are cut at {_LONGEST_TEXT:,} characters."]
    text = json.dumps(short | {"cut": cut}, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace").decode()  # a file's name need not be Unicode


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_shortened, value))
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        return value[:_LONGEST_TEXT] + "[…]"
    return value
