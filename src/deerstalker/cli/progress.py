"""Shows that long work is going on. Work that ends within a second shows nothing, and loads nothing."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_PATIENCE_S = 1.0
_LOG_AFTER_S, _LOG_EVERY_S = 2.0, 15.0


@contextmanager
def progress(status: Callable[[], str]) -> Iterator[None]:
    """While the block runs, keep `status()` and the time so far on standard error."""
    finished, start = threading.Event(), time.monotonic()

    def line() -> str:
        return f"{status()} ({time.monotonic() - start:.0f} s; Ctrl-C stops)"

    def show() -> None:
        if not sys.stderr.isatty():  # a log gets a line now and then
            wait = _LOG_AFTER_S
            while not finished.wait(wait):
                click.echo(line(), err=True)
                wait = _LOG_EVERY_S
        elif not finished.wait(_PATIENCE_S):
            from shutil import get_terminal_size

            while not finished.is_set():
                click.echo(f"\r{line()[: get_terminal_size().columns - 1]}\x1b[K", err=True, nl=False)
                finished.wait(0.2)
            click.echo("\r\x1b[K", err=True, nl=False)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
