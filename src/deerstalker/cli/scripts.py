"""What `run`, `odds` and `roll` share: finding a script, limits, progress, and the ways to show a result."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from click.core import ParameterSource

from deerstalker import recipes
from deerstalker.cli.common import F, format_option
from deerstalker.errors import BadInput, DeerstalkerError
from deerstalker.languages import Program
from deerstalker.odds.meter import LIBRARY_STEPS, MEMORY
from deerstalker.script import Budget, Report
from deerstalker.script.runtime.budget import STEPS
from deerstalker.text.files import read_text
from deerstalker.text.names import did_you_mean
from deerstalker.text.prose import printable

_ENDINGS = {".txt": "text", ".json": "json", ".csv": "csv", ".md": "markdown", ".html": "html", ".svg": "svg"}


class _Count(click.ParamType):  # type: ignore[type-arg]
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            count = int(float(str(value).replace(",", "")))
        except (ValueError, OverflowError):
            count = 0
        if count < 1:
            self.fail(f"{value!r} is not a number above 0, such as 5000 or 5e9.", param, ctx)
        return count


def result_options(command: F) -> F:
    """The options for how much may be worked out and how it is shown."""
    options: list[Callable[[F], F]] = [
        format_option(*_ENDINGS.values()),
        click.option(
            "-o", "--output", "path", metavar="PATH", help="Write to a file, in the format of its ending."
        ),
        click.option(
            "--view",
            type=click.Choice(["exactly", "at-least", "at-most"], case_sensitive=False),
            default="exactly",
            help="Which chance to show for each result.",
        ),
        click.option(
            "--rows", type=_Count(), default=50, show_default=True, help="The most rows in a table."
        ),
        click.option(
            "--steps", type=_Count(), default=STEPS, help=f"The most work to do.  [default: {STEPS:.0e}]"
        ),
        click.option(
            "--memory",
            type=_Count(),
            default=MEMORY >> 20,
            show_default=True,
            help="The most MB for one result.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def source_of(file: str) -> str:
    """The text of a file, of a recipe, or of standard input for `-`."""
    if file != "-" and not os.path.isfile(file):
        if name := recipes.find(file):
            return recipes.source(name)
        if not os.path.exists(file):
            hint = did_you_mean(os.path.basename(file), _scripts_in(os.path.dirname(file)))
            raise BadInput(f"There is no file or recipe called {file}.{hint}")
    return read_text(file)


def _scripts_in(folder: str) -> list[str]:
    try:
        names = [name for name in os.listdir(folder or ".")[:1000] if re.search(r"(?i)\.(any)?dice", name)]
    except OSError:
        names = []
    return names if folder else names + recipes.names()


@contextmanager
def placed_in(file: str) -> Iterator[None]:
    """A mistake within this is one in that file."""
    try:
        yield
    except DeerstalkerError as error:
        error.file = "standard input" if file == "-" else file
        raise


def chosen_format(form: str, path: str | None) -> str:
    """The format that was asked for, or else the one that the output file's name implies."""
    if path and click.get_current_context().get_parameter_source("form") is ParameterSource.DEFAULT:
        return _ENDINGS.get(os.path.splitext(path)[1].lower(), form)
    return form


class Runner:
    """Runs scripts, each under a budget of its own, and can say how the one in hand is going."""

    def __init__(self, steps: int, memory: int, runs: int = 1) -> None:
        self._limits, self._runs, self._started = (steps, memory << 20), runs, 0
        self.memory = memory << 20
        self._budget: Budget | None = None

    def __call__(self, script: Program) -> Report:
        try:
            return script.run(self.budget())
        finally:
            self._budget = None

    def budget(self) -> Budget:
        """The budget for the next run."""
        self._started += 1
        self._budget = Budget(*self._limits)
        return self._budget

    def writing(self) -> Budget:
        """Showing a result can cost more than finding it did. The same options raise the limits on both."""
        self._budget, (steps, memory) = None, self._limits
        return Budget(max(steps, LIBRARY_STEPS), memory)

    def status(self) -> str:
        if self._runs > 1 and (self._budget or self._started < self._runs):
            return f"Working: run {self._started:,} of {self._runs:,}"
        if not (budget := self._budget):
            return "Working: writing the answer"
        if budget.done is not None and budget.done < 1:
            return f"Working: {budget.doing}, {budget.done:.0%} done"
        return (
            f"Working: {max(0, budget.steps - budget.left) * 100 // budget.steps}% of the allowed steps taken"
        )


def remark(text: str) -> None:
    click.echo(f"Note: {printable(text)}", err=True)
