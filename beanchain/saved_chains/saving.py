"""Writing an answered question as a chain file."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from beanchain.chain import Trail
from beanchain.errors import Misuse, Problem
from beanchain.query.as_json import from_json
from beanchain.query.text import QUESTION
from beanchain.saved_chains.lifting import Lifted
from beanchain.saved_chains.saved import VERSION
from beanchain.saved_chains.templates import template_of
from beanchain.saved_chains.toml_text import comment, nested_sections, section
from beanchain.workspace import BY_SETTING

_HEADING = "# Run this with: beanchain run FILE"


def chain_text(trail: Trail) -> str:
    if trail.status != "answered" or not trail.steps:
        raise Problem("There is no chain to save.", "Only an answered question has one.")
    if trail.given:
        hint = "To check a statement each month, use: beanchain reconcile"
        raise Problem("A chain on a statement's lines cannot be saved: they are not in it.", hint)
    return "\n".join(_as_a_query(trail) if trail.query else _as_steps(trail))


def _as_a_query(trail: Trail) -> list[str]:
    question = from_json(trail.query)
    template, parameters = template_of(question)
    head = {"version": VERSION, "question": trail.question, **_calendar(trail, parameters)}
    undated = QUESTION.write(question, None) or ""
    in_words = comment(undated[:1].upper() + undated[1:])
    return [*_opening(head, parameters), in_words + nested_sections("query", template)]


def _as_steps(trail: Trail) -> list[str]:
    lifted = Lifted(trail)
    calendar = _calendar(trail, lifted.parameters)
    head = {
        "version": VERSION if calendar else 1,  # the oldest format that can hold it
        "question": trail.question,
        **calendar,
        "reading": lifted.reading,
        # One with a figure or a date in it was true of that day only.
        "assumptions": [
            line for line in trail.assumptions if not re.search(r"(?<![:\w-])\d|today", line)
        ],
        "zero_if_empty": trail.zero_if_empty,
    }
    parts = _opening(head, lifted.parameters)
    parts += [section(f"[[steps]]  # t{n}", step) for n, step in enumerate(lifted.steps, 1)]
    if lifted.claim:
        parts.append(section("[claim]", lifted.claim))
    return parts


def _opening(head: Mapping[str, Any], parameters: Mapping[str, Any]) -> list[str]:
    parts = [section(_HEADING, {key: value for key, value in head.items() if value})]
    if parameters:
        parts.append(section("[parameters]  # change one with --set NAME=VALUE", parameters))
    return parts


def _calendar(trail: Trail, parameters: Mapping[str, object]) -> dict[str, Any]:
    """What flags or settings said of dates. A fiscal year that the ledger states stays its own."""
    calendar, kept = trail.calendar, dict[str, Any]()
    if calendar and calendar.fiscal_year.source == BY_SETTING:
        kept["fiscal_year_start"] = calendar.fiscal_year.start
    slashed = any("/" in str(value) for value in parameters.values())
    if calendar and (slashed or calendar.date_order != "mdy"):
        kept["date_order"] = calendar.date_order
    return kept


def save_chain(trail: Trail, path: Path) -> None:
    """Write it whole or not at all. Only another chain is ever written over."""
    text = chain_text(trail)
    draft = path.resolve().with_name(f".beanchain-{os.urandom(6).hex()}.tmp")
    refuse_another_file(path)
    try:
        try:
            draft.write_bytes(text.encode(errors="replace"))
            draft.replace(path.resolve())
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from error


def refuse_another_file(path: Path) -> None:
    try:
        if path.exists() and (not path.is_file() or not _is_chain(path.read_bytes())):
            raise Misuse(f"{path} is there already, and is not a chain.", "Choose another name.")
    except OSError as error:
        raise _unwritable(path, error) from error


def _unwritable(path: Path, error: OSError) -> Problem:
    hint = "Name a file in a folder that exists and that you may write to."
    return Problem(f"Cannot write {path}: {error.strerror}.", hint)


def _is_chain(content: bytes) -> bool:
    """Other programs' files have a [query] too, so that alone does not tell."""

    def has_line(start: bytes) -> bool:
        return re.search(rb"(?m)^(?:\xef\xbb\xbf)?" + start, content) is not None

    is_query = has_line(rb"version *= *2\b") and has_line(rb"\[query\]") and has_line(b"type *=")
    return not content.strip() or has_line(rb"\[\[steps\]\]") or is_query
