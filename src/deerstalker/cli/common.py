"""What the commands share: options, and how results and errors leave the program."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import Any, TypeVar

import click

from deerstalker.errors import BadInput, DeerstalkerError
from deerstalker.text.prose import printable
from deerstalker.text.values import read_value, read_values

F = TypeVar("F", bound=Callable[..., Any])

_EXCERPT_WIDTH = 100


def format_option(*formats: str) -> Callable[[F], F]:
    """`--format`, passed as `form`. The first format is the default."""

    def remember(ctx: click.Context, _: click.Parameter, form: str) -> str:
        ctx.meta["format"] = form  # so that an error is printed in the same format
        return form

    choice = click.Choice(formats, case_sensitive=False)
    return click.option(
        "--format",
        "form",
        type=choice,
        default=formats[0],
        is_eager=True,
        callback=remember,
        help="How to answer.",
    )


def set_option(help: str) -> Callable[[F], F]:
    """`--set NAME=VALUE`, any number of times, passed as the dict `settings`."""

    def read(ctx: click.Context, _: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
        typed = {name: read_value(value) for name, value in map(split_pair, pairs)}
        return {**ctx.meta.get("rules", {}), **typed}

    return click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, callback=read, help=help)


def rules_option() -> Callable[[F], F]:
    """`--rules FILE`, whose settings lie under those of `set_option`."""

    def read(ctx: click.Context, _: click.Parameter, name: str | None) -> None:
        if name is not None:
            from deerstalker.investigations.settings.files import open_rules  # dice have no need of it

            ctx.meta["rules"] = open_rules(name)

    help = "Settings from a TOML or JSON file, or one of draft, alibis, two-culprits and mastermind."
    return click.option(
        "--rules", metavar="FILE", is_eager=True, expose_value=False, callback=read, help=help
    )


def sweep_option(help: str) -> Callable[[F], F]:
    """`--sweep NAME=VALUES`, any number of times, passed as the dict `axes`."""

    def read(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, list[Any]]:
        axes = {name: read_values(values) for name, values in map(split_pair, pairs)}
        if len(axes) < len(pairs):
            raise click.BadParameter("Each name can be swept only once.")
        return axes

    return click.option("--sweep", "axes", metavar="NAME=A..B", multiple=True, callback=read, help=help)


def split_pair(pair: str) -> tuple[str, str]:
    """The two sides of `NAME=VALUE`."""
    name, equals, value = pair.partition("=")
    if not equals or not name.strip():
        raise click.BadParameter(f"{pair!r} should look like NAME=VALUE.")
    return name.strip(), value.strip()


def print_json(answer: object) -> None:
    """Print `answer` in ASCII, which is the same JSON whatever the terminal's encoding."""
    click.echo(json.dumps(answer))


def print_document(text: str | Iterable[str], path: str | None = None) -> None:
    """Write a file's worth of text, whole or in pieces, in UTF-8: to `path`, or else to standard output."""
    pieces = iter([text] if isinstance(text, str) else text)
    data = (batch.encode("utf-8", "replace") for batch in iter(lambda: "".join(islice(pieces, 1000)), ""))
    if path in (None, "-"):
        sys.stdout.flush()
        for batch in data:
            click.echo(batch, nl=False)
        return
    try:
        with open(str(path), "wb") as file:
            file.writelines(data)
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None


def deliver(text: str | dict[str, Any], form: str, path: str | None) -> None:
    """Send out an answer. JSON goes in pieces, because a large table's can run to hundreds of megabytes."""
    if isinstance(text, dict):
        print_document(chain(json.JSONEncoder().iterencode(text), "\n"), path)
    elif form == "text" and path in (None, "-"):
        click.echo(text, nl=False)
    elif form == "csv" and path not in (None, "-"):
        from deerstalker.report.spreadsheet import for_saving

        print_document(for_saving(text), path)
    else:
        print_document(text, path)


def complain(error: DeerstalkerError) -> None:
    """Show an error in the format that the command was asked for."""
    if click.get_current_context().meta.get("format") == "json":
        print_json(error.to_dict())
    else:
        click.echo(describe(error), err=True)


def describe(error: DeerstalkerError) -> str:
    """An error for a terminal: where it is, the line with a caret under the place, and the message."""
    place = [error.file, error.line and f"line {error.line}", error.column and f"column {error.column}"]
    where = ", ".join(part for part in place if part)
    lines = [f"Error in {where}:"] if where else []
    if error.excerpt is not None:
        before = (error.column or 1) - 1
        start = max(0, before - _EXCERPT_WIDTH // 2) if len(error.excerpt) > _EXCERPT_WIDTH else 0
        lines.append("    " + error.excerpt[start : start + _EXCERPT_WIDTH])
        if error.column:
            lines.append("    " + " " * len(printable(error.excerpt[start:before])) + "^")
    lines += (error.message if where else f"Error: {error.message}").split("\n")
    return "\n".join(map(printable, lines))
