"""Writing an answered question as a chain file."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from beanchain.chain import Trail
from beanchain.errors import Misuse, Problem
from beanchain.reports.lifting import Lifted
from beanchain.reports.saved import VERSION

_WIDTH = 100


def chain_text(trail: Trail) -> str:
    if trail.status != "answered" or not trail.steps:
        raise Problem("There is no chain to save.", "Only an answered question has one.")
    if trail.given:
        hint = "To check a statement each month, use: beanchain reconcile"
        raise Problem("A chain on a statement's lines cannot be saved: they are not in it.", hint)
    lifted = Lifted(trail)
    head = {
        "version": VERSION,
        "question": trail.question,
        "reading": lifted.reading,
        # One with a figure or a date in it was true of that day only.
        "assumptions": [
            line for line in trail.assumptions if not re.search(r"(?<![:\w-])\d|today", line)
        ],
        "zero_if_empty": trail.zero_if_empty,
    }
    parts = [_section("# Run this with: beanchain run FILE", {k: v for k, v in head.items() if v})]
    if lifted.parameters:
        parts.append(
            _section("[parameters]  # change one with --set NAME=VALUE", lifted.parameters)
        )
    parts += [_section(f"[[steps]]  # t{n}", step) for n, step in enumerate(lifted.steps, 1)]
    if lifted.claim:
        parts.append(_section("[claim]", lifted.claim))
    return "\n".join(parts)


def save_chain(trail: Trail, path: Path) -> None:
    """Write it whole or not at all. Only another chain is ever written over."""
    text = chain_text(trail)
    draft = path.resolve().with_name(f".beanchain-{os.urandom(6).hex()}.tmp")
    try:
        if path.exists() and (not path.is_file() or not _is_chain(path.read_bytes())):
            raise Misuse(f"{path} is there already, and is not a chain.", "Choose another name.")
        try:
            draft.write_bytes(text.encode(errors="replace"))
            draft.replace(path.resolve())
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        hint = "Name a file in a folder that exists and that you may write to."
        raise Problem(f"Cannot write {path}: {error.strerror}.", hint) from error


def _is_chain(content: bytes) -> bool:
    return not content.strip() or re.search(rb"(?m)^\[\[steps\]\]", content) is not None


def _section(heading: str, values: Mapping[str, Any]) -> str:
    lines = [heading]
    for key, value in values.items():
        line = f"{_key(key)} = {_inline(value)}"
        if len(line) > _WIDTH and isinstance(value, list):
            line = f"{key} = [\n" + "".join(f"  {_inline(item)},\n" for item in value) + "]"
        elif len(line) > _WIDTH and isinstance(value, dict):
            line = "\n".join(_dotted(key, value))
        lines.append(line)
    return "\n".join(lines) + "\n"


def _dotted(prefix: str, values: Mapping[str, Any]) -> list[str]:
    """A line for each entry, so that a long table of labels can be edited and compared."""
    lines = []
    for key, value in values.items():
        name = f"{prefix}.{_key(key)}"
        lines += _dotted(name, value) if isinstance(value, dict) else [f"{name} = {_inline(value)}"]
    return lines


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {_inline(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _inline(key)
