"""What a page shows beyond each result's own chance, for the files that must hold it too."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from deerstalker.odds import DieRoll, Outcomes, Roll
from deerstalker.odds.weights.exact import ratios
from deerstalker.report.outputs import Style, deviation, in_view, means, pair_grid
from deerstalker.results import Output, Report, Sweep
from deerstalker.text.numbers import Number, exact


def statistics(output: Output) -> dict[str, Number]:
    """A roll's mean, deviation and median, or the mean of each of its symbols or sides."""
    if isinstance(roll := output.value, DieRoll):
        return {"mean": roll.mean(), "deviation": deviation(roll), "median": roll.median()}
    return {f"mean {name}": mean for name, mean in means(roll).items()} if isinstance(roll, Roll) else {}


def running_chances(output: Output, style: Style) -> Sequence[Number] | None:
    """For each row, its chance of at least or at most that, if the output is shown so."""
    roll = output.value
    if style.view == "exactly":
        return None
    if isinstance(roll, (DieRoll, Outcomes)):
        output.in_digits()  # these are as long to write, so they are paid for alike
        return [*ratios(in_view(roll.weights, style.view), roll.denominator)]
    if isinstance(roll, Roll) and (grid := pair_grid(output.name, roll, style)):
        down, across = (sorted(set(side)) for side in zip(*roll.values, strict=True))
        return [grid.rows[down.index(a)][1 + across.index(b)].exact or Fraction(0) for a, b in roll.values]
    return None


def to_json(result: Report | Sweep, style: Style) -> dict[str, Any]:
    """The result's own JSON, with the chances in this view, and the figures that a sweep shows."""
    answer = result.to_dict()
    if isinstance(result, Report):
        add_view(answer["outputs"], result.outputs, style)
        return answer
    for written, (_, report) in zip(answer["runs"], result.runs, strict=True):
        if isinstance(report, Report):
            add_view(written["outputs"], report.outputs, style)
            for entry, output in zip(written["outputs"], report.outputs, strict=True):
                entry |= {name: exact(number) for name, number in statistics(output).items()}
    return answer


def add_view(entries: Sequence[dict[str, Any]], outputs: Sequence[Output], style: Style) -> None:
    for entry, output in zip(entries, outputs, strict=True):
        if chances := running_chances(output, style):
            rows = [[label, exact(chance)] for (label, _), chance in zip(entry["rows"], chances, strict=True)]
            entry |= {"shown_as": style.view, "shown": rows}
