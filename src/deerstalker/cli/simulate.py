"""`deerstalker simulate`: the lab."""

from __future__ import annotations

import os
import secrets
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import click

from deerstalker.cli.common import (
    deliver,
    format_option,
    rules_option,
    set_option,
    sweep_option,
)
from deerstalker.cli.progress import progress
from deerstalker.errors import BadInput
from deerstalker.investigations import BOTS, simulate
from deerstalker.investigations.lab import report, sweeps
from deerstalker.investigations.lab.plan import Plan
from deerstalker.investigations.lab.simulation import planned
from deerstalker.text.values import read_values

MAX_RUNS = 200


@click.command("simulate")
@click.option("--players", type=int, default=4, show_default=True, metavar="N", help="How many bots play.")
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="NAME",
    help=f"One of {', '.join(BOTS)}. Several take the seats in turn.  [default: max-posterior]",
)
@click.option(
    "--games", type=int, default=2000, show_default=True, metavar="N", help="How many games they play."
)
@click.option("--whole-games", is_flag=True, help="Play until someone wins. Otherwise a game is one Crime.")
@click.option("--sharing", is_flag=True, help="Everyone sees every Lead.")
@click.option(
    "--alliances", default="0", metavar="N+N", help="The sizes of groups who share Leads among themselves."
)
@click.option(
    "--absence", default="0", metavar="CHANCE", help="How often a player misses a day, such as 1/4."
)
@click.option(
    "--first-guess-day", type=int, default=1, show_default=True, metavar="N", help="When guessing starts."
)
@rules_option()
@set_option("Change a setting, such as decoys=distinct.")
@sweep_option(
    f"Compare values, such as 2..8 or any,distinct, of a setting or of {', '.join(sweeps.OPTIONS)}, rules, "
    "or the table's number of types or values. Write replies as Cold/Cold/Warm/Hot/Solved,pegs."
)
@click.option(
    "--spread",
    "spreads",
    multiple=True,
    metavar="I,L,C",
    help="Insight, Legwork and Clout, by seat in turn.  [default: random]",
)
@click.option(
    "--seed", type=int, metavar="N", help="Repeat a run. One seed gives the same figures on any workers."
)
@click.option("--workers", type=int, metavar="N", help="How many processes play.  [default: every core]")
@click.option("--cluster", metavar="ADDRESS", help="Play on the Dask cluster whose scheduler is here.")
@click.option("--real-rules", is_flag=True, help="Do not take the fast path.")
@format_option("text", "json", "csv", "html")
@click.option("-o", "--output", metavar="PATH", help="Write to this file.")
def command(
    bots: tuple[str, ...],
    spreads: tuple[str, ...],
    settings: dict[str, Any],
    axes: dict[str, list[Any]],
    form: str,
    output: str | None,
    **options: Any,
) -> None:
    """Have bots play Investigations.

    See how long it lasts, whom it favours, and what each setting changes.
    """
    options["bot"] = [name.strip() for each in bots for name in each.split(",")] or ["max-posterior"]
    options["spreads"] = [read_values(spread) for spread in spreads]
    options["alliances"] = sweeps.alliances_in(options["alliances"])
    if "rules" in axes and "rules" in click.get_current_context().meta:
        raise BadInput("Give --rules or --sweep rules, not both.")
    options["seed"] = secrets.randbelow(1_000_000) if options["seed"] is None else options["seed"]
    if prod(map(len, axes.values())) > MAX_RUNS:
        raise BadInput(f"A sweep may have {MAX_RUNS} runs at most. Sweep fewer values.")
    sweep = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    calls = [options | sweeps.arguments(settings | inputs) for inputs in sweep]
    sweeps.require_a_difference([(inputs, _plan(call)) for inputs, call in zip(sweep, calls, strict=True)])
    if output:
        _require_writable(output)
    for call in calls[1:]:  # so that a slip in a late run does not cost the earlier ones
        trial: dict[str, Any] = call | {"games": 1, "cluster": None}
        simulate(**trial)

    played: list[int] = [0]

    def count(games: int) -> None:
        played[0] += games

    with progress(lambda: f"Played {played[0]:,} of {options['games'] * len(calls):,} games"):
        runs = [(inputs, simulate(**call, progress=count)) for inputs, call in zip(sweep, calls, strict=True)]
    deliver(_written(runs, form, bool(output)), form, output)


def _plan(call: dict[str, Any]) -> Plan:
    how = ("games", "workers", "cluster", "real_rules")
    return planned(**{name: value for name, value in call.items() if name not in how})


def _require_writable(path: str) -> None:
    """Refuse now, rather than after a long run, without touching what is there."""
    target = Path(path)
    if path != "-" and (
        target.is_dir() or not os.access(target if target.exists() else target.parent, os.W_OK)
    ):
        raise BadInput(f"{path} cannot be written. Name a file in a folder that you can write to.")


def _written(runs: report.Runs, form: str, for_file: bool) -> str | dict[str, Any]:
    if form == "json":
        answers = [{"inputs": report.plain(inputs), **figures.to_dict()} for inputs, figures in runs]
        return {"runs": answers} if runs[0][0] else runs[0][1].to_dict()
    if form == "text":
        return report.text(runs, for_file)
    return report.csv(runs) if form == "csv" else report.html(runs)
