"""`deerstalker lsp`."""

from __future__ import annotations

from importlib.util import find_spec

import click

from deerstalker.errors import BadInput


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors always pass it
def command() -> None:
    """Help an editor with .dice files, as a language server.

    Your editor starts this, and talks to it over standard input and output.
    """
    if not find_spec("pygls"):
        raise BadInput("The language server needs an extra: pip install 'deerstalker[lsp]'")
    from deerstalker.lsp import server

    server.start_io()
