"""A typed function as a Typer command, with each dataclass among its parameters spread out."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand

# Plain help reads the same in a terminal, a pipe and the manual, and needs no Rich.
PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}


def Option(*flags: str, help: str, metavar: str | None = None, min: int | None = None) -> Any:
    """Marks a parameter as an option, named after it unless flags are given."""

    def at_least(value: int | None) -> int | None:  # Typer's own would add "[x>=1]" to the help
        if value is not None and min is not None and value < min:
            raise typer.BadParameter(f"the least is {min}")
        return value

    check = None if min is None else at_least
    # Whoever opens a file explains what is wrong with it, and that is no misuse.
    return typer.Option(*flags or [...], help=help, metavar=metavar, callback=check, readable=False)


def Argument(metavar: str) -> Any:
    """Marks a parameter as positional. `metavar` is what the usage line shows."""
    return typer.Argument(metavar=metavar, hidden=True, readable=False)


class _Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [each for each in self.params if isinstance(each, TyperArgument)]
        shown = [(str(each.metavar), each.required) for each in arguments]
        return ["[OPTIONS]", *(m if required or "[" in m else f"[{m}]" for m, required in shown)]

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        formatter.write(f"\n{self.epilog}\n")


def command_from(name: str, function: Callable[..., int]) -> Any:
    """What follows "Example" in the docstring is shown as written, under the options."""
    about, heading, examples = inspect.cleandoc(function.__doc__ or "").partition("Example")
    summary, epilog = about.partition("\n")[0], heading + examples
    single = typer.Typer(add_completion=False, **PLAIN)
    single.command(name, cls=_Command, help=about, short_help=summary, epilog=epilog)(
        _spread(function)
    )
    return typer.main.get_command(single)


def _spread(function: Callable[..., int]) -> Callable[..., int]:
    """Typer cannot share options between commands; this lets a group be declared once."""
    own = inspect.signature(function).parameters
    groups = {
        name: (parameter.annotation, inspect.signature(parameter.annotation).parameters)
        for name, parameter in own.items()
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation)
    }

    def call(**values: Any) -> int:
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
