"""`deerstalker roll`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from random import Random
from typing import Any

import click

from deerstalker import notation, recipes
from deerstalker.cli.common import set_option
from deerstalker.cli.odds import TAKES_DICE, dialect_option, rejoined, require_no_options
from deerstalker.cli.scripts import placed_in, remark, source_of
from deerstalker.errors import BadInput
from deerstalker.languages import language_of, named_by
from deerstalker.odds.outcome import label
from deerstalker.script import Budget, Script
from deerstalker.script.procedures.once import MAX_WATCHED
from deerstalker.script.rolling import roll
from deerstalker.text.prose import printable

MAX_TIMES = 10_000


@click.command("roll", context_settings=TAKES_DICE)
@click.argument("what", nargs=-1, required=True)
@click.option("--times", type=click.IntRange(1, MAX_TIMES), default=1, help="How many times to play.")
@click.option("--seed", type=int, help="A number that makes the same rolls each time.")
@set_option("Change one of the script's inputs.")
@dialect_option
def command(
    what: tuple[str, ...], times: int, seed: int | None, settings: dict[str, Any], dialect: str | None
) -> None:
    """Roll some dice, or play a script's procedures, and show each die, card and choice.

    WHAT is dice, a .dice file, the name of a recipe, or - for standard input. Dropped dice are in brackets.

    \b
      deerstalker roll 4d6kh3 --times 6
      deerstalker roll attack.dice --seed 1
    """
    require_no_options(what)
    random = Random(seed)
    if len(what) == 1 and _is_a_script(what[0]):
        lines = [*_of_a_script(what[0], settings, random, times)]
    elif settings:
        raise BadInput("--set changes a script's inputs, and these are only dice.")
    else:
        lines = [line for typed in rejoined(what) for line in _of_dice(typed, dialect, random, times)]
    click.echo("\n".join(map(printable, lines)))


def _is_a_script(word: str) -> bool:
    if word == "-" or re.search(r"(?i)\.(?:any)?dice$", word):
        return True
    return not notation.is_notation(word) and (os.path.exists(word) or bool(recipes.find(word)))


def _of_dice(typed: str, dialect: str | None, random: Random, times: int) -> Iterator[str]:
    line = notation.read(typed, dialect)
    for note in line.notes:
        remark(note)
    yield f"{typed} is {line.words}."
    with Budget() as budget:
        budget.way_out = "Roll fewer dice, or fewer times."
        for _ in range(times):
            steps, result = line.roll(random)
            budget.tick(20 * sum(map(len, steps)))
            is_said = len(steps) == 1 and re.search(rf"[:=] {result}$", steps[0])
            yield "; ".join(steps if is_said or isinstance(result, bool) else [*steps, f"in all {result}"])


def _of_a_script(file: str, settings: dict[str, Any], random: Random, times: int) -> Iterator[str]:
    source = source_of(file)
    if language_of(source, named_by(file)) != "dice":
        raise BadInput("An AnyDice program has odds, but no plays. Use `deerstalker run` for it.")
    budget = Budget()
    budget.way_out = "Use smaller numbers, or play fewer times."
    with placed_in(file):
        rolled = roll(Script(source).with_inputs(settings), random, times, budget)
    if not rolled.plays:
        raise BadInput(
            "This script has nothing to roll. Call a procedure, as in output(attack(5)), or output a roll."
        )
    if rolled.is_cut_short:
        remark(f"Only the first {MAX_WATCHED} different calls are played.")
    for title, plays in rolled.plays:
        for steps, result in plays:
            if steps:
                yield title
                yield from (f"  line {step.line:<4}{'  ' * step.depth}{step.text}" for step in steps)
            yield f"{'  ' if steps else ''}{title} gives {label(result)}"
