"""What the user has set, from the environment and then the settings file.

Flags come before both: a command lays them over the result with `msgspec.structs.replace`.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta
from platformdirs import user_config_path

from beanchain.errors import Problem

if TYPE_CHECKING:
    from msgspec.inspect import Type

Positive = Annotated[int, Meta(ge=1)]
# A month, or a day as MM-DD. No year starts after the 28th, which some months lack.
_FIRST_DAY = r"^(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])$"
YearStart = Annotated[int, Meta(ge=1, le=12)] | Annotated[str, Meta(pattern=_FIRST_DAY)]


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each key can also be given in the environment: `base_url` as `BEANCHAIN_BASE_URL`."""

    version: Literal[1] = 1
    fiscal_year_start: YearStart | None = None
    date_order: Literal["mdy", "dmy"] = "mdy"
    aliases: dict[str, str] = {}
    step_seconds: Positive = 60
    memory_mib: Annotated[int, Meta(ge=16)] = 2048
    cache: bool = True
    cache_mib: Positive = 1024
    model: str | None = None
    base_url: str | None = None
    private: bool = False
    max_calls: Positive = 25
    samples: Positive = 1
    one_step: bool = False
    model_seconds: Positive = 120
    model_retries: Annotated[int, Meta(ge=0, le=10)] = 3
    context_tokens: Positive = 16384
    reply_tokens: Positive | None = None
    effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None


def settings_path() -> Path | None:
    """Where the settings file is looked for; None when there is no home folder."""
    if named := os.environ.get("BEANCHAIN_SETTINGS"):
        return Path(named)
    try:
        return user_config_path("beanchain") / "settings.toml"
    except (RuntimeError, KeyError):
        return None


def load_settings() -> Settings:
    path = settings_path()
    stored = _read(path) if path and (path.exists() or "BEANCHAIN_SETTINGS" in os.environ) else {}
    _convert(stored, f"The settings file {path}")
    for key in Settings.__struct_fields__:
        variable = f"BEANCHAIN_{key.upper()}"
        if key != "version" and (value := os.environ.get(variable)):
            _convert({key: value}, f"The variable {variable}")
            stored[key] = value
    return _convert(stored, "A setting")


def remember_alias(words: str, target: str) -> Path:
    """Add an alias to the settings file, and leave the rest of it as the user wrote it."""
    import re
    import tomllib

    import tomli_w

    from beanchain.decoding import read_text

    line = tomli_w.dumps({words: target})
    by_hand = f"Add this under [aliases] yourself: {line.strip()}"
    if (path := settings_path()) is None:
        raise Problem("There is no home folder to keep the settings in.", by_hand)
    text = read_text(path, "settings file").text if path.exists() else "version = 1\n"
    text = text.replace("\r\n", "\n").rstrip("\n") + "\n"
    if heading := re.search(r"(?m)^[ \t]*\[aliases\].*\n", text):
        text = text[: heading.end()] + line + text[heading.end() :]
    else:
        text += f"\n[aliases]\n{line}"
    draft = path.resolve().with_name(f".beanchain-{os.urandom(6).hex()}.tmp")
    try:
        tomllib.loads(text)  # it has that alias already, or its aliases in another form
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(mode=path.stat().st_mode if path.exists() else 0o600)
        draft.write_text(text, encoding="utf-8")
        draft.replace(path.resolve())
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise Problem(f"Cannot add the alias to {path}: {error}.", by_hand) from error
    finally:
        draft.unlink(missing_ok=True)
    return path


def _read(path: Path) -> dict[str, object]:
    import tomllib

    from beanchain.decoding import read_text

    try:
        return tomllib.loads(read_text(path, "settings file").text)
    except tomllib.TOMLDecodeError as error:
        raise Problem(f"The settings file {path} is not TOML: {error}.", "Mend it.") from error


def _convert(values: dict[str, object], where: str) -> Settings:
    if isinstance(start := values.get("fiscal_year_start"), str) and start.isdecimal():
        values = values | {"fiscal_year_start": int(start)}  # a variable is always text
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise Problem(f"{where} has a mistake: {error}.", _hint(str(error))) from error


def _hint(complaint: str) -> str:
    """What the setting that msgspec complains of may be; or else which settings there are."""
    from msgspec.inspect import StructType, type_info

    settings = type_info(Settings)
    assert isinstance(settings, StructType)
    for field in settings.fields:
        if complaint.endswith((f"at `$.{field.name}`", f"at `$.{field.name}[...]`")):
            return f"Set {field.name} to {_allowed(field.type)}."
    return f"The settings are: {', '.join(Settings.__struct_fields__)}."


def _allowed(kind: "Type") -> str:
    from msgspec import inspect

    match kind:
        case inspect.UnionType(types=kinds):
            return ", or ".join(_allowed(k) for k in kinds if not isinstance(k, inspect.NoneType))
        case inspect.LiteralType(values=values):
            *others, last = (msgspec.json.encode(value).decode() for value in values)
            return f"{', '.join(others)} or {last}" if others else last
        case inspect.IntType(ge=least, le=most) | inspect.FloatType(ge=least, le=most):
            number = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            return f"{number} from {least} " + ("up" if most is None else f"to {most}")
        case inspect.BoolType():
            return "true or false"
        case inspect.DictType():
            return 'a table of texts, such as treats = "Expenses:Food" under [aliases]'
        case inspect.StrType(pattern=pattern) if pattern == _FIRST_DAY:
            return 'a day up to the 28th as "MM-DD"'
    return "a text in quotes"
