"""A function as a command, with each dataclass among its parameters spread into options."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any

import typer

# Rich's boxed help takes longer to import than an answer takes to compute.
PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}


def command_from(name: str, declared: Callable[..., int | None] | typer.Typer) -> Any:
    """What follows "Example" in the docstring is shown as written, under the options."""
    if isinstance(declared, typer.Typer):
        group = typer.main.get_group(declared)
        group.name, group.rich_markup_mode = name, None
        return group
    about, example, lines = inspect.cleandoc(declared.__doc__ or "").partition("Example")
    single = typer.Typer(add_completion=False, **PLAIN)
    single.command(name, help=about, epilog=f"\b\n{example}{lines}")(_spread(declared))
    return typer.main.get_command(single)


def _spread(function: Callable[..., int | None]) -> Callable[..., int | None]:
    """Typer cannot share options between commands; this lets them be declared once."""
    own = inspect.signature(function, eval_str=True).parameters
    groups = {
        name: (parameter.annotation, inspect.signature(parameter.annotation).parameters)
        for name, parameter in own.items()
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation)
    }

    def call(**values: Any) -> int | None:
        for name, (group, fields) in groups.items():
            values[name] = group(**{field: values.pop(field) for field in fields})
        return function(**values)

    flat = [parameter for name, parameter in own.items() if name not in groups]
    flat += [parameter for _, fields in groups.values() for parameter in fields.values()]
    call.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat]
    )
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return call
