"""`deerstalker odds`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import click

from deerstalker.cli.common import deliver
from deerstalker.cli.progress import progress
from deerstalker.cli.scripts import Runner, chosen_format, remark, result_options
from deerstalker.errors import BadInput
from deerstalker.notation import DIALECTS
from deerstalker.odds import DieRoll
from deerstalker.results import Chance, marked
from deerstalker.script import Output
from deerstalker.script.expressions import Reading, evaluate

# Unknown options are let through so that `-d4` and `-1` can be dice. `require_no_options` stops the rest.
TAKES_DICE = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
dialect_option = click.option(
    "--dialect",
    type=click.Choice([*DIALECTS], case_sensitive=False),
    help="Whose notation this is, for the forms that dice rollers disagree about.",
)

# A word that carries on the expression before it, and an expression that cannot end where it does.
_CARRIES_ON = re.compile(
    r"(?i)[+*/<>=!×≥≤#]|\[[a-z]|-\d*$|[)}]|(?!d[\d%(]|df\b|d[fF][-+*])[a-z]+(?:[<>=]*\d.*|\W?)$"
)
_UNFINISHED = re.compile(
    r"(?i)(?:[-+*/<>=×≥≤,({:]|^[/!][a-z]+|\b(?:x|of|roll|plus|minus|times|vs|dc|ac|keep|drop|reroll))$| #$"
)
_STARTS_ANEW = re.compile(r"(?i)[/!][a-z]|\[\[")


@click.command("odds", context_settings=TAKES_DICE)
@click.argument("expressions", nargs=-1, required=True)
@click.option("--at-least", "target", type=int, metavar="N", help="Also give the chance of N or more.")
@dialect_option
@result_options
def command(
    expressions: tuple[str, ...],
    target: int | None,
    dialect: str | None,
    form: str,
    path: str | None,
    view: str,
    rows: int,
    steps: int,
    memory: int,
) -> None:
    """Give the odds of dice such as 4d6dl1, or compare several.

    Put quotes round anything with < > ! * or brackets, which the shell would take for itself:

    \b
      deerstalker odds 2d6+1 --at-least 7
      deerstalker odds 3d6 4d6dl1 d20
      deerstalker odds 'd20+5 >= 15'
      deerstalker odds '/roll 5d10!>9' --dialect roll20
    """
    form = chosen_format(form, path)
    require_no_options(expressions)
    runner = Runner(steps, memory)
    with progress(runner.status):
        readings = [evaluate(typed, runner, dialect, runner.budget) for typed in rejoined(expressions)]
        outputs = [reading.output for reading in readings]
        with runner.writing():
            if target is not None:
                outputs += [_at_least(output, target) for output in outputs]
            text = _written(readings, outputs, form, view, rows, bool(path))
    deliver(text, form, path)
    for reading in readings:
        for note in reading.notes:
            remark(f"{reading.output.name}: {note.text}")


def require_no_options(words: Sequence[str]) -> None:
    if unknown := [word for word in words if word.startswith("--") or word == "-h"]:
        raise click.NoSuchOption(unknown[0], ctx=click.get_current_context())


def rejoined(words: Sequence[str]) -> list[str]:
    """The expressions among `words`, where the shell has split one at its spaces.

    >>> rejoined(["2d6", "+", "3", "d20", "-1", "4d6", "kh3", "-d4"])
    ['2d6 + 3', 'd20 -1', '4d6 kh3', '-d4']
    >>> rejoined("/roll d20+5 adv 2d6 x 10 4d6 keep highest 3 dF".split())
    ['/roll d20+5 adv', '2d6 x 10', '4d6 keep highest 3', 'dF']
    """
    found: list[str] = []
    for word in words:
        amount = found and word.isdigit() and re.search(r"(?i) [a-z]+$", found[-1])
        carries_on = _CARRIES_ON.match(word) and not _STARTS_ANEW.match(word)
        if found and (amount or carries_on or _UNFINISHED.search(found[-1])):
            found[-1] += " " + word
        else:
            found.append(word)
    return found


def _at_least(output: Output, target: int) -> Output:
    if not isinstance(roll := output.value, DieRoll):
        raise BadInput(f"--at-least needs dice, and {output.name} is not a roll.")
    return Output(f"{output.name} at least {target}", marked(roll.p_ge(target), Chance, roll.denominator))


def _written(
    readings: list[Reading], outputs: list[Output], form: str, view: str, rows: int, for_file: bool
) -> str | dict[str, Any]:
    said = [f"{reading.output.name} is {reading.words}." for reading in readings]
    notes = [f"{reading.output.name}: {note.text}" for reading in readings for note in reading.notes]
    if form == "json":
        entries = [output.to_dict() for output in outputs]
        if view != "exactly":
            from deerstalker.report.figures import add_view
            from deerstalker.report.outputs import Style

            add_view(entries, outputs, Style(view, rows))
        answer = {"outputs": entries, "readings": said}
        return answer | ({"notes": [{"message": note} for note in notes]} if notes else {})
    from deerstalker.report import formats, layout, markdown, spreadsheet, terminal
    from deerstalker.report import outputs as results

    if form == "csv":
        return spreadsheet.outputs_csv(outputs, results.Style(view, rows))
    shown = results.exhibits(outputs, results.Style(view, rows, compare=True))
    if form == "text":
        return terminal.render(["\n".join(said), *shown], for_file)
    section = layout.Section("\n\n".join(map(markdown.escape, said)), None, shown, notes)
    return formats.render_sections([section], form, ", ".join(reading.output.name for reading in readings))
