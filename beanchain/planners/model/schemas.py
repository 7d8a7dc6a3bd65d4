"""From an argument type to its strict JSON schema, its lines in a prompt, and back from a reply.

Strict is what every provider takes: no references, every key required, no bounds on values.
"""

import inspect
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec import inspect as types

from beanchain.models import Json, Unusable
from beanchain.ops import Labels
from beanchain.planners.model.moves import LabelRequest

S = TypeVar("S", bound=Struct)
_SCALARS: dict[type, str] = {
    types.StrType: "string",
    types.DateType: "string",
    types.DecimalType: "string",
    types.IntType: "integer",
    types.BoolType: "boolean",
    types.NoneType: "null",
}


def paragraphs(kind: type) -> list[str]:
    """Of its docstring. The first is in every prompt; the others come with the arguments."""
    return [" ".join(part.split()) for part in inspect.cleandoc(kind.__doc__ or "").split("\n\n")]


def object_schema(properties: Mapping[str, Json]) -> Json:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(properties),
        "additionalProperties": False,
    }


def text_schema(options: Sequence[str] = ()) -> Json:
    return {"type": "string"} | ({"enum": list(options)} if options else {})


def schema_of(kind: type[Struct], options: Mapping[str, Sequence[str]] | None = None) -> Json:
    """`options` narrows some of the text fields to a few values."""
    narrowed = options or {}
    return object_schema(
        {field.name: _schema(field.type, narrowed.get(field.name, ())) for field in _fields(kind)}
    )


def field_lines(kind: type[Struct], indent: str = "") -> Iterator[str]:
    """The schema in words: a server that enforces one does not always show it to the model."""
    for field in _fields(kind):
        nested = next((t for t in _within(field.type) if isinstance(t, types.StructType)), None)
        notes = [*_descriptions(field.type), paragraphs(_asked(nested.cls))[0] if nested else ""]
        if not field.required:
            notes.append(f"If not needed: {json.dumps(_default(field))}.")
        said = " ".join(filter(None, notes))
        yield f"{indent}- {field.name} ({_in_words(field.type)}){said and ': '}{said}"
        if nested:
            yield from field_lines(nested.cls, indent + "  ")


def spelled_out(value: Any) -> Any:
    """A value with every key that its schema requires."""
    if isinstance(value, Struct):
        fields = _fields(type(value))
        return {f.name: spelled_out(getattr(value, f.name, _default(f))) for f in fields}
    return [spelled_out(item) for item in value] if isinstance(value, list) else value


def read(kind: type[S], reply: Json) -> S:
    """The reply as its type. Null and "" mean "not needed", which is how models write it."""
    needed = {field.name for field in _fields(kind) if field.required}
    try:
        given = {name: None for name in needed if name in reply} | _without_blanks(reply)
        return msgspec.convert(given, kind, strict=False)
    except (msgspec.ValidationError, RecursionError) as error:
        raise Unusable(f"The reply does not fit its form: {error}.", "Use its keys.") from None


def respelled(value: Any, schema: Json) -> Any:
    """With each enum value in the schema's letter case, which Anthropic does not guarantee."""
    for member in schema.get("anyOf", ()):
        value = respelled(value, member)
    if isinstance(value, dict) and (known := schema.get("properties")):
        return {key: respelled(item, known.get(key, {})) for key, item in value.items()}
    if isinstance(value, list) and "items" in schema:
        return [respelled(item, schema["items"]) for item in value]
    options = schema.get("enum", ())
    if isinstance(value, str) and value not in options:
        return next((option for option in options if option.casefold() == value.casefold()), value)
    return value


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: _without_blanks(item) for k, item in value.items() if item not in (None, "")}
    return [_without_blanks(item) for item in value] if isinstance(value, list) else value


def _asked(kind: type[Struct]) -> type[Struct]:
    """A model does not write labels among its arguments; it asks for them."""
    return LabelRequest if kind is Labels else kind


def _fields(kind: type[Struct]) -> list[types.Field]:
    described = types.type_info(_asked(kind))
    assert isinstance(described, types.StructType)
    return sorted(described.fields, key=lambda field: field.name == "source")


def _default(field: types.Field) -> Any:
    if field.default_factory is not msgspec.NODEFAULT:
        return field.default_factory()
    return None if field.required else msgspec.to_builtins(field.default)


def _within(kind: types.Type) -> Iterator[types.Type]:
    yield kind
    match kind:
        case types.Metadata(type=inner) | types.CollectionType(item_type=inner):
            yield from _within(inner)
        case types.UnionType(types=members):
            for member in members:
                yield from _within(member)


def _descriptions(kind: types.Type) -> list[str]:
    extras = [t.extra_json_schema or {} for t in _within(kind) if isinstance(t, types.Metadata)]
    return [extra["description"] for extra in extras if "description" in extra]


def _schema(kind: types.Type, options: Sequence[str] = ()) -> Json:
    match kind:
        case types.Metadata(type=inner):
            return _schema(inner, options)
        case types.UnionType(types=members):
            return {"anyOf": [_schema(member, options) for member in members]}
        case types.CollectionType(item_type=item):
            return {"type": "array", "items": _schema(item, options)}
        case types.StructType(cls=nested):
            return schema_of(nested)
        case types.LiteralType(values=values):
            return text_schema([str(value) for value in values])
        case types.StrType():
            return text_schema(options)
    return {"type": _SCALARS[type(kind)]}


def _in_words(kind: types.Type) -> str:
    match kind:
        case types.Metadata(type=inner):
            return _in_words(inner)
        case types.UnionType(types=members):
            return " or ".join(map(_in_words, members))
        case types.CollectionType(item_type=item):
            return f"list of {_in_words(item)}s"
        case types.StructType():
            return "object"
        case types.LiteralType(values=values):
            return " | ".join(json.dumps(value) for value in values)
    return _SCALARS[type(kind)]
