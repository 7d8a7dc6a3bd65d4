"""A typed function as a Click command, with each dataclass among its parameters spread out.

Typer does much the same, but takes a third of a cached answer's time to import, and cannot
share a group of options between commands.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, Union, get_args, get_origin

import click

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class Option:
    """Marks a parameter as an option: `Annotated[int, Option(help=...)]`. It is named after it."""

    def __init__(
        self, *flags: str, help: str, metavar: str | None = None, min: int | None = None
    ) -> None:
        self.flags, self.help, self.metavar, self.min = flags, help, metavar, min


@dataclass(frozen=True)
class Argument:
    """Marks a parameter as positional. `metavar` is what the usage line shows."""

    metavar: str


class _Option(click.Option):
    def get_help_extra(self, ctx: click.Context) -> Any:
        return {key: item for key, item in super().get_help_extra(ctx).items() if key != "range"}


class _Argument(click.Argument):
    def make_metavar(self, ctx: click.Context) -> str:
        shown = str(self.metavar)
        return shown if self.required or "[" in shown else f"[{shown}]"


def command_from(name: str, function: Callable[..., int]) -> click.Command:
    """What follows "Example" in the docstring is shown as written, under the options."""
    own = inspect.signature(function).parameters
    groups = {
        key: (parameter.annotation, inspect.signature(parameter.annotation).parameters)
        for key, parameter in own.items()
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation)
    }

    def call(**given: Any) -> int:
        values = {k: (list(v) or None) if isinstance(v, tuple) else v for k, v in given.items()}
        for key, (group, fields) in groups.items():
            values[key] = group(**{field: values.pop(field) for field in fields})
        return function(**values)

    flat = [parameter for key, parameter in own.items() if key not in groups]
    flat += [parameter for _, fields in groups.values() for parameter in fields.values()]
    about, heading, examples = inspect.cleandoc(function.__doc__ or "").partition("Example")
    return Command(
        name,
        callback=call,
        params=[_parameter(parameter) for parameter in flat],
        help=about,
        short_help=about.partition("\n")[0],
        epilog=heading + examples,
    )


class Command(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(f"\n{self.epilog}\n")


def _parameter(parameter: inspect.Parameter) -> click.Parameter:
    kind, mark = get_args(parameter.annotation)
    if get_origin(kind) in (Union, UnionType):
        [kind] = [each for each in get_args(kind) if each is not NoneType]
    many = get_origin(kind) is list
    kind = get_args(kind)[0] if many else kind
    required = parameter.default is parameter.empty
    shared: dict[str, Any] = {"type": _type(kind), "metavar": mark.metavar, "required": required}
    if not required and parameter.default is not None:
        shared["default"] = parameter.default
    if isinstance(mark, Argument):
        completer = _complete_file if kind is str else None
        return _Argument(
            [parameter.name], nargs=-1 if many else 1, shell_complete=completer, **shared
        )
    names = [*(mark.flags or [f"--{parameter.name.replace('_', '-')}"]), parameter.name]
    if kind is bool:
        return _Option(names, is_flag=True, default=False, help=mark.help)
    if mark.min is not None:
        shared["type"] = click.IntRange(min=mark.min)
    return _Option(names, multiple=many, help=mark.help, show_default=True, **shared)


def _type(kind: Any) -> Any:
    if get_origin(kind) is Literal:
        return click.Choice(get_args(kind))
    # Whoever opens the file explains what is wrong with it, and that is no misuse.
    return click.Path(path_type=Path, readable=False) if kind is Path else kind


def _complete_file(
    context: click.Context, _: click.Parameter, typed: str
) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    return [CompletionItem(typed, type="file")]
