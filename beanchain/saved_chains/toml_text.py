"""Values as TOML that is pleasant to read: small tables on one line, and long ones spread out."""

import re
import textwrap
from collections.abc import Mapping
from typing import Any

import tomli_w

_WIDTH = 100


def comment(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    lines = textwrap.wrap(printable, _WIDTH - 2, break_long_words=False, break_on_hyphens=False)
    return "".join(f"# {line}\n" for line in lines)


def section(heading: str, values: Mapping[str, Any]) -> str:
    lines = [heading]
    for key, value in values.items():
        line = f"{_key(key)} = {_inline(value)}"
        if len(line) > _WIDTH and isinstance(value, list):
            line = f"{key} = [\n" + "".join(f"  {_inline(item)},\n" for item in value) + "]"
        elif len(line) > _WIDTH and isinstance(value, dict):
            line = "\n".join(_dotted(key, value))
        lines.append(line)
    return "\n".join(lines) + "\n"


def nested_sections(path: str, values: Mapping[str, Any], in_a_list: bool = False) -> str:
    """A tree, in which each table that is too long for a line has a section of its own."""
    own, below = {}, []
    for key, value in values.items():
        items = value if isinstance(value, list) else [value]
        if any(isinstance(i, dict) and len(f"{key} = {_inline(i)}") > _WIDTH for i in items):
            below += [nested_sections(f"{path}.{key}", item, items is value) for item in items]
        else:
            own[key] = value
    return "\n".join([section(f"[[{path}]]" if in_a_list else f"[{path}]", own), *below])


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
