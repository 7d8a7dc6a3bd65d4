"""What overrides a guess: a flag, or else metadata on the account's `open` line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date
from typing import Any, Literal, Self

from beanchain.errors import Misuse, Problem, nearest
from beanchain.tables import StatementOptions
from beanchain.tables.dates import ORDERS

DEFAULT_WINDOW = 3
METADATA_PREFIX = "statement_"

_CHOICES: dict[str, dict[str, str]] = {
    "date_order": {order: order for order in ORDERS},
    "decimal_mark": {"point": ".", ".": ".", "comma": ",", ",": ","},
    "signs": {"normal": "normal", "reversed": "reversed"},
}
_SEPARATORS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "bar": "|"}
_DIRECTIONS = {"in": 1, "out": -1, "skip": 0}
_FLAGS = {"columns": "--column", "directions": "--direction"}
_READING_KEYS = tuple(each.name for each in fields(StatementOptions))
_KEYS = (*_READING_KEYS, "signs", "window")


@dataclass(frozen=True)
class Options:
    """`given` has the text of each flag that was used, under the name of its metadata key."""

    given: Mapping[str, str] = field(default_factory=dict)
    start: date | None = None
    end: date | None = None

    def __post_init__(self) -> None:
        for key, text in self.given.items():
            try:
                _parsed(key, text)
            except Problem as problem:
                raise Misuse(f"{self.flag(key)} {problem.reason}", problem.hint) from None
        if self.start and self.end and self.start > self.end:
            raise Misuse(f"--from {self.start} is after --to {self.end}.", "Swap them.")

    @staticmethod
    def flag(key: str) -> str:
        return _FLAGS.get(key) or f"--{key.replace('_', '-')}"

    def with_given(self, key: str, text: str) -> Self:
        return replace(self, given={**self.given, key: text})

    def over(self, account: str, meta: Mapping[str, str]) -> tuple[Self, list[str]]:
        """These options laid over the account's, and a warning for each key that looks mistyped."""
        kept, warnings = {}, []
        for written, text in meta.items():
            name = written.replace("-", "_")
            if not name.startswith(METADATA_PREFIX):
                continue
            key = name.removeprefix(METADATA_PREFIX)
            if key in _KEYS:
                kept[key] = _checked(key, text, f"On {account}, {written}")
            elif _is_near_a_key(key):
                meant = METADATA_PREFIX + nearest(key, _KEYS, 1)[0]
                warnings.append(f"On {account}, {written} is not used. Did you mean {meant}?")
        given = {**kept, **self.given}
        if "columns" in kept and "columns" in self.given:
            columns = _columns(kept["columns"]) | _columns(self.given["columns"])
            given["columns"] = ";".join(f"{r}={n}" for r, names in columns.items() for n in names)
        if "directions" in kept and "directions" in self.given:
            given["directions"] = f"{kept['directions']};{self.given['directions']}"
        return replace(self, given=given), warnings

    @property
    def reading(self) -> StatementOptions:
        return StatementOptions(
            **{key: _parsed(key, text) for key, text in self.given.items() if key in _READING_KEYS}
        )

    @property
    def signs(self) -> Literal["normal", "reversed"] | None:
        signs: Literal["normal", "reversed"] | None = self._value("signs")
        return signs

    @property
    def window(self) -> int:
        window: int | None = self._value("window")
        return DEFAULT_WINDOW if window is None else window

    def _value(self, key: str) -> Any:
        return _parsed(key, self.given[key]) if key in self.given else None


def _checked(key: str, text: str, where: str) -> str:
    try:
        _parsed(key, text)
    except Problem as problem:
        raise Problem(f"{where} {problem.reason}", problem.hint) from None
    return text


def _parsed(key: str, text: str) -> Any:
    def wrong(hint: str) -> Problem:
        return Problem(f'cannot be "{text}".', hint)

    if key in _CHOICES:
        if text.lower() not in _CHOICES[key]:
            raise wrong(f"Give {' or '.join(name for name in _CHOICES[key] if name.isalpha())}.")
        return _CHOICES[key][text.lower()]
    if key == "separator":
        separator = _SEPARATORS.get(text.lower(), text)
        if len(separator) != 1 or separator in '"\r\n ':
            raise wrong("Give one character, or tab.")
        return separator
    if key == "window":
        if not re.fullmatch(r"[0-9]{1,3}", text) or int(text) > 366:
            raise wrong("Give a number of days, from 0 to 366.")
        return int(text)
    if key == "currency":
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9'._-]{0,23}", text):
            raise wrong("Give the ledger's name for it, such as EUR.")
        return text.upper()
    if key == "directions":
        return _directions(text)
    return _columns(text) if key == "columns" else text


def _columns(text: str) -> dict[str, tuple[str, ...]]:
    """Read "date=Booked; description=Who; description=What"."""
    columns: dict[str, tuple[str, ...]] = {}
    for item in filter(str.strip, text.split(";")):
        role, _, heading = (part.strip() for part in item.partition("="))
        if not heading:
            raise Problem(f'cannot be "{item}".', "Write ROLE=HEADING, such as date=Booked.")
        columns[role.lower()] = (*columns.get(role.lower(), ()), heading)
    return columns


def _directions(text: str) -> dict[str, int]:
    """Read "K=in; D=out". An empty mark stands for an empty cell."""
    directions = {}
    for item in filter(str.strip, text.split(";")):
        mark, equals, way = (part.strip() for part in item.rpartition("="))
        if not equals or way.lower() not in _DIRECTIONS:
            raise Problem(f'cannot be "{item}".', "Write MARK=in, MARK=out or MARK=skip.")
        directions[mark] = _DIRECTIONS[way.lower()]
    return directions


def _is_near_a_key(key: str) -> bool:
    from difflib import get_close_matches

    return bool(get_close_matches(key, _KEYS, 1, 0.8))
