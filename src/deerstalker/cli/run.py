"""`deerstalker run`."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from math import prod
from typing import Any

import click

from deerstalker.cli.common import complain, deliver, set_option, sweep_option
from deerstalker.cli.progress import progress
from deerstalker.cli.scripts import Runner, chosen_format, placed_in, remark, result_options, source_of
from deerstalker.errors import BadInput, DeerstalkerError
from deerstalker.languages import LANGUAGES, named_by, read
from deerstalker.languages.sweeps import sweep
from deerstalker.results import Sweep
from deerstalker.script import Report

_POLL_S = 0.2


@click.command("run")
@click.argument("file")
@set_option("Change one of the script's inputs.")
@sweep_option("Run for each value of an input: 3..9, 0..1:0.25 or a,b,c. Two make a grid.")
@click.option("--compare", is_flag=True, help="Show all the script's rolls side by side, on one chart.")
@click.option("--watch", is_flag=True, help="Run again whenever the file is saved.")
@click.option(
    "--language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="Without this, the file's ending or its text decides.",
)
@result_options
def command(
    file: str,
    settings: dict[str, Any],
    axes: dict[str, list[Any]],
    compare: bool,
    watch: bool,
    language: str | None,
    form: str,
    path: str | None,
    view: str,
    rows: int,
    steps: int,
    memory: int,
) -> None:
    """Work out the odds in a .dice script or an AnyDice program.

    FILE is a script, the name of a recipe (see `deerstalker recipes`), or - for standard input.
    """
    form = chosen_format(form, path)
    if path and os.path.exists(path) and os.path.exists(file) and os.path.samefile(path, file):
        raise BadInput(f"That would write over {file}, which is the script. Choose another name after -o.")

    def written(result: Report | Sweep) -> str | dict[str, Any]:
        if form == "json" and view == "exactly" and isinstance(result, Report):
            return result.to_dict()  # with no need of what follows, which is slow to load
        from deerstalker.report.figures import to_json
        from deerstalker.report.outputs import Style

        if form == "json":
            return to_json(result, Style(view, rows))
        from deerstalker.report.formats import render

        return render(result, form, Style(view, rows, compare), os.path.basename(file), bool(path))

    def once() -> None:
        runner = Runner(steps, memory, prod(map(len, axes.values())))
        with progress(runner.status):
            result = _work_out(file, language, settings, axes, runner)
            with runner.writing():
                answer = written(result)
        deliver(answer, form, path)
        if isinstance(result, Report) and not result.outputs:
            line = 'output("two dice", 2d6)' if result.document.language == "dice" else "output 2d6"
            remark(f"This script outputs nothing. To see a result, add a line such as {line}.")
        for note in result.remarks:
            remark(note)

    if watch:
        _watch(file, once)
    else:
        once()


def _work_out(
    file: str, language: str | None, settings: dict[str, Any], axes: dict[str, list[Any]], runner: Runner
) -> Report | Sweep:
    source = source_of(file)
    with placed_in(file):
        script = read(source, language or named_by(file))
        if axes:
            return sweep(script, axes, settings, runner, runner.memory)
        return runner(script.with_inputs(settings))


def _watch(file: str, once: Callable[[], None]) -> None:
    if not os.path.isfile(file):
        raise BadInput(f"--watch needs a file that you can edit, and there is none called {file}.")
    seen = None
    while True:
        stamp = _stamp(file)
        time.sleep(_POLL_S)
        if stamp and stamp != seen and stamp == _stamp(file):  # an editor saves in several steps
            seen = stamp
            click.clear()
            try:
                once()
            except DeerstalkerError as error:
                complain(error)
            click.echo(f"Watching {file}. Save it to run again; Ctrl-C stops.", err=True)


def _stamp(file: str) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
