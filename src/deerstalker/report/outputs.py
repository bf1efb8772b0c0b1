"""A script's outputs as exhibits."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from heapq import nlargest
from itertools import accumulate, count, pairwise
from math import isqrt, lcm
from operator import itemgetter
from typing import Any, NamedTuple

from deerstalker.odds import DieRoll, Outcomes, ProbTable, Roll
from deerstalker.odds.outcome import TRUE, written
from deerstalker.odds.symbol_dice import SymbolRoll
from deerstalker.report.exhibit import Cell, Chart, Exhibit, Point
from deerstalker.results import Amount, Chance, NoResults, Output, marked
from deerstalker.text.numbers import Number, digits, fraction, percent, rounded

VIEWS = ("exactly", "at-least", "at-most")
ROWS = 50

_CHART_COLUMNS = 130
_GRID_COLUMNS = 25
_TAIL = Fraction(1, 2000)
_WIDTH = 25  # the longest fraction shown
_SHORTENED = "Rows are grouped to fit; JSON and CSV have every one."
_TOO_LONG = "… is a fraction too long to show; JSON and CSV have it in full."


class Style(NamedTuple):
    """How to show results: which of `VIEWS`, in how many rows at most, and whether rolls share one chart."""

    view: str = "exactly"
    rows: int = ROWS
    compare: bool = False


def exhibits(outputs: Sequence[Output], style: Style) -> list[Exhibit]:
    """Each output's exhibit. Numbers that follow one another share a table."""
    outputs = [*map(as_one_chance, outputs)]
    rolls = [(name, value) for name, value, _ in outputs if isinstance(value, DieRoll)]
    compared = style.compare and len(rolls) > 1
    last_roll = next((output for output in reversed(outputs) if isinstance(output.value, DieRoll)), None)
    groups: list[list[Output]] = []
    for output in outputs:
        if groups and output.kind == groups[-1][0].kind == "number" and output.block == groups[-1][0].block:
            groups[-1].append(output)
        elif not compared or not isinstance(output.value, DieRoll) or output is last_roll:
            groups.append([output])
    found = []
    for group in groups:
        name, value, block = group[0]
        if isinstance(value, DieRoll):
            shown = comparison(rolls, style) if compared else [_roll(name, value, style)]
        elif isinstance(value, Roll):
            shown = [pair_grid(name, value, style) or _named(name, value, style)]
        elif isinstance(value, NoResults):
            shown = [Exhibit(name, [""], [[Cell("No results are possible.", faint=True)]])]
        elif isinstance(value, Outcomes):
            shown = [_outcomes(name, value, style)]
        elif isinstance(value, ProbTable):
            shown = [_numbers(name, value.rows, chances_among(value), style)]
        else:
            numbers = [(output.name, output.rows()[0][1]) for output in group]
            shown = [_numbers("", numbers, [is_chance(number) for _, number in numbers], style)]
        found += [exhibit._replace(block=block) for exhibit in shown]
    return found


def as_one_chance(output: Output) -> Output:
    """A roll of True and False is shown as the chance of True."""
    if type(roll := output.value) is Roll and roll.is_yes_or_no:
        return Output(output.name or "True", marked(roll.pmf(TRUE), Chance, roll.denominator), output.block)
    return output


def is_pairs(roll: Roll) -> bool:
    return all(type(pair) is tuple and [*map(type, pair)] == [int, int] for pair in roll.values)


def means(roll: Roll) -> dict[str, Fraction]:
    """The mean count of each symbol, or the mean of each side of a pair. Other rolls have none."""
    if isinstance(roll, SymbolRoll):
        return {name: roll.count(name).mean() for name in roll.names}
    if is_pairs(roll):
        return {"first": roll.map(itemgetter(0)).mean(), "second": roll.map(itemgetter(1)).mean()}
    return {}


def name_of(result: Any, roll: Roll) -> str:
    """A result as a row is headed."""
    if isinstance(roll, SymbolRoll):
        return ", ".join(f"{count} {symbol}" for symbol, count in Counter(result).items()) or "nothing"
    if type(result) is not str:
        return written(result)
    all_words = type(roll.values[0]) is str is type(roll.values[-1])
    return (
        written(result) if re.fullmatch(r"\s*" if all_words else r"\s*|True|False|-?\d+", result) else result
    )


def likeliest(roll: Roll, most: int) -> list[int]:
    """The places of so many of the likeliest results, in order."""
    return sorted(nlargest(most, range(len(roll.weights)), roll.weights.__getitem__))


def is_chance(number: Number) -> bool:
    """Whether a script got `number` as a chance. Nothing else is shown as a percentage."""
    return type(number) is Chance and 0 <= number <= 1


def chances_among(table: ProbTable) -> list[bool]:
    """Which rows are chances: all of them, if nothing in a table of fractions says otherwise."""
    numbers = [number for _, number in table.rows]
    plausible = all(type(number) is not Amount and 0 <= number <= 1 for number in numbers)
    if plausible and any(type(number) is not int for number in numbers):
        return [True] * len(numbers)
    return [is_chance(number) for number in numbers]


def deviation(roll: DieRoll) -> Fraction:
    """The standard deviation, to nine places."""
    return Fraction(isqrt(int(roll.variance() * 10**18)), 10**9)


def in_view(weights: Sequence[int], view: str) -> Sequence[int]:
    """The ways of exactly, at least or at most each result.

    >>> in_view([1, 2, 1], "at-least")
    [4, 3, 1]
    """
    if view == "exactly":
        return weights
    step = 1 if view == "at-most" else -1
    return [*accumulate(weights[::step])][::step]


def _exact(number: Number) -> Cell:
    text = fraction(number, _WIDTH)
    return Cell("…", faint=True) if text.startswith("about") else Cell(text)


def _ways(chance: Number, out_of: int) -> Cell:
    fits = out_of < 10 ** (_WIDTH // 2)
    return Cell(f"{chance * out_of}/{out_of}") if fits else Cell("…", faint=True)


def _finish(exhibit: Exhibit, shortened: bool = False) -> Exhibit:
    """Drop the columns that say nothing, and own up to whatever was left out."""
    wanted = [
        i == 0 or any(row[i].text not in ("", "…") or row[i].bar is not None for row in exhibit.rows)
        for i in range(len(exhibit.headers))
    ]
    elided = any(row[-2].text == "…" or (wanted[-1] and row[-1].text == "…") for row in exhibit.rows)
    too_long = _TOO_LONG if wanted[-2] else "The exact fractions are long; JSON and CSV have them."
    return exhibit._replace(
        headers=[header for header, keep in zip(exhibit.headers, wanted, strict=True) if keep],
        rows=[[cell for cell, keep in zip(row, wanted, strict=True) if keep] for row in exhibit.rows],
        footnote=" ".join([_SHORTENED] * shortened + [too_long] * elided),
    )


def _chance_rows(
    labels: Sequence[str], chances: Sequence[Fraction], out_of: int, full: Number
) -> list[list[Cell]]:
    return [
        [
            Cell(label),
            Cell(bar=_length(chance, full)),
            Cell(percent(chance), exact=chance),
            _exact(chance),
            _ways(chance, out_of),
        ]
        for label, chance in zip(labels, chances, strict=True)
    ]


def _length(number: Number, full: Number) -> float:
    return max(float(number / full), 1e-9) if number > 0 else 0.0  # so that a rare result still shows


def _heading(view: str) -> str:
    return "Chance" if view == "exactly" else view.replace("-", " ").capitalize()


def _ends(rows: list[list[Cell]], limit: int) -> list[list[Cell]]:
    """The first and last rows of a table that has too many."""
    if len(rows) <= limit:
        return rows
    gap = [Cell(f"({len(rows) - limit:,} more rows)", faint=True), *[Cell()] * (len(rows[0]) - 1)]
    return [*rows[: limit - limit // 3], gap, *rows[len(rows) - limit // 3 :]]


def _outcomes(name: str, outcomes: Outcomes, style: Style) -> Exhibit:
    chances = [Fraction(ways, outcomes.denominator) for ways in in_view(outcomes.weights, style.view)]
    rows = _ends(_chance_rows(outcomes.scale.labels, chances, outcomes.denominator, 1), style.rows)
    return _finish(Exhibit(name, ["Result", "", _heading(style.view), "Fraction", "Ways"], rows))


def _means(roll: Roll) -> str:
    figures = [f"{name} {rounded(mean)}" for name, mean in means(roll).items()]
    return f"means: {', '.join(figures)}" if figures else ""


def _named(name: str, roll: Roll, style: Style) -> Exhibit:
    """A row for each result. Words have no rank, so every view gives the chance of exactly that one."""
    places = likeliest(roll, style.rows if len(roll.values) <= style.rows else max(style.rows - 1, 1))
    if isinstance(roll, SymbolRoll):
        places.sort(key=lambda i: len(roll.values[i]))
    labels, weights = [name_of(roll.values[i], roll) for i in places], [roll.weights[i] for i in places]
    if others := len(roll.values) - len(places):
        labels.append(f"({others:,} rarer results)")
        weights.append(roll.denominator - sum(weights))
    chances = [Fraction(ways, roll.denominator) for ways in weights]
    rows = _chance_rows(labels, chances, roll.denominator, max(chances))
    exhibit = Exhibit(name, ["Result", "", "Chance", "Fraction", "Ways"], rows, _means(roll))
    return _finish(exhibit, shortened=bool(others))


def pair_grid(name: str, roll: Roll, style: Style) -> Exhibit | None:
    """Pairs of ints with the first down and the second across, if they fit."""
    if not is_pairs(roll):
        return None
    down, across = (sorted(set(side)) for side in zip(*roll.values, strict=True))
    if len(down) > style.rows or len(across) > max(_GRID_COLUMNS, style.rows // 2):
        return None
    ways = dict(zip(roll.values, roll.weights, strict=True))
    grid = [[ways.get((first, second), 0) for second in across] for first in down]
    for _ in range(2):  # along the rows, and then along the columns
        grid = [*map(list, zip(*[in_view(row, style.view) for row in grid], strict=True))]
    top = max(map(max, grid))

    def cell(weight: int, shaded: bool = True) -> Cell:
        chance = Fraction(weight, roll.denominator)
        return Cell(percent(chance), heat=weight / top if shaded else None, faint=not weight, exact=chance)

    headers = ["", *map(digits, across)]
    rows = [[Cell(digits(first)), *map(cell, row)] for first, row in zip(down, grid, strict=True)]
    if style.view == "exactly":
        headers.append("Any")
        rows = [[*cells, cell(sum(row), False)] for cells, row in zip(rows, grid, strict=True)]
        rows.append(
            [
                Cell("Any", faint=True),
                *[cell(sum(column), False) for column in zip(*grid, strict=True)],
                Cell(),
            ]
        )
    both = "" if style.view == "exactly" else f", {style.view.replace('-', ' ')} both"
    return Exhibit(name, headers, rows, f"first down, second across{both}; {_means(roll)}")


def _numbers(name: str, numbers: Sequence[tuple[str, Number]], chances: list[bool], style: Style) -> Exhibit:
    own = [lcm(getattr(number, "out_of", 1), number.denominator) for _, number in numbers]
    shared = 1
    for out_of, chance in zip(own, chances, strict=True):
        shared = lcm(shared, out_of) if chance and shared < 10**6 else shared
    alike = bool(name) and not any(chances) and all(number >= 0 for _, number in numbers)
    top = max(Fraction(number) for _, number in numbers)
    rows = []
    for (label, number), chance, out_of in zip(numbers, chances, own, strict=True):
        if chance:
            rows += _chance_rows(
                [label], [Fraction(number)], shared if name and shared < 10**6 else out_of, 1
            )
        else:
            bar = Cell(bar=_length(number, top)) if alike else Cell()
            whole = number.denominator == 1 and abs(number.numerator) < 10**24
            rows.append(
                [
                    Cell(label),
                    bar,
                    Cell(rounded(number), exact=number),
                    Cell() if whole else _exact(number),
                    Cell(),
                ]
            )
    headers = ["", "", "Chance" if all(chances) else "Value", "Fraction", "Ways"]
    return _finish(Exhibit(name, headers, _ends(rows, style.rows)))


class _Bin(NamedTuple):
    low: int
    high: int

    def label(self, view: str) -> str:
        if view == "exactly" and self.low < self.high:
            return f"{self.low}..{self.high}"
        return str(self.high if view == "at-most" else self.low)

    def chance(self, roll: DieRoll, view: str) -> Fraction:
        start = 0 if view == "at-most" else bisect_left(roll.values, self.low)
        stop = len(roll.values) if view == "at-least" else bisect_right(roll.values, self.high)
        running = roll.running()
        return Fraction(running[stop] - running[start], roll.denominator)


def _bins(rolls: Sequence[DieRoll], limit: int, gaps: bool) -> list[_Bin]:
    """At most `limit` stretches that cover every value: one each if they fit, and perhaps the `gaps` too."""
    low, high = min(roll.min() for roll in rolls), max(roll.max() for roll in rolls)
    if gaps and high - low < limit:
        return [_Bin(value, value) for value in range(low, high + 1)]
    if max(roll.support_size() for roll in rolls) <= limit:
        values = sorted({value for roll in rolls for value in roll.values})
        if len(values) <= limit:
            return [_Bin(value, value) for value in values]
    first, last = min(roll.quantile(_TAIL) for roll in rolls), max(roll.quantile(1 - _TAIL) for roll in rolls)
    widths = (step * 10**power for power in count() for step in (1, 2, 5))
    width = next(width for width in widths if (last - first) // width + 4 <= max(limit, 5))
    first = max(low, first - first % width) if first > low else low
    edges = sorted(
        {low, *range(first, last + 1, width), min(last + width - (last - first) % width, high + 1), high + 1}
    )
    return [_Bin(start, stop - 1) for start, stop in pairwise(edges)]


def roll_chart(rolls: Sequence[tuple[str, DieRoll]], view: str) -> Chart:
    bins = _bins([roll for _, roll in rolls], _CHART_COLUMNS, gaps=True)
    series = [
        (name, [Point(float(chance := part.chance(roll, view)), percent(chance)) for part in bins])
        for name, roll in rolls
    ]
    axis = "" if view == "exactly" else _heading(view)
    return Chart(
        "lines" if len(rolls) > 1 else "columns", [part.label(view) for part in bins], series, axis=axis
    )


def _statistics(roll: DieRoll) -> dict[str, str]:
    low, middle, high = (roll.quantile(Fraction(tenths, 10)) for tenths in (1, 5, 9))
    return {
        "mean": rounded(roll.mean()),
        "deviation": rounded(deviation(roll)),
        "median": str(middle),
        "10th to 90th percentile": f"{low} to {high}",
    }


def _roll(name: str, roll: DieRoll, style: Style) -> Exhibit:
    bins = [part for part in _bins([roll], style.rows, gaps=False) if part.chance(roll, "exactly")]
    chances = [part.chance(roll, style.view) for part in bins]
    exhibit = Exhibit(
        name,
        ["Result", "", _heading(style.view), "Fraction", "Ways"],
        _chance_rows([part.label(style.view) for part in bins], chances, roll.denominator, max(chances)),
        summary=", ".join(f"{figure} {text}" for figure, text in _statistics(roll).items()),
        chart=roll_chart([(name, roll)], style.view),
    )
    return _finish(exhibit, shortened=len(bins) < roll.support_size())


def comparison(rolls: Sequence[tuple[str, DieRoll]], style: Style) -> list[Exhibit]:
    """Several rolls side by side on one chart, and then their figures."""
    bins = _bins([roll for _, roll in rolls], style.rows, gaps=False)
    chances = [[part.chance(roll, style.view) for _, roll in rolls] for part in bins]
    top = max(map(max, chances))
    rows = [
        [
            Cell(part.label(style.view)),
            *[c for p in row for c in (Cell(percent(p), faint=not p, exact=p), Cell(bar=_length(p, top)))],
        ]
        for part, row in zip(bins, chances, strict=True)
    ]
    figures = [_statistics(roll) for _, roll in rolls]
    return [
        Exhibit(
            f"Compared: the chance of {style.view.replace('-', ' ')} each result",
            ["Result", *[header for name, _ in rolls for header in (name, "")]],
            rows,
            footnote=_SHORTENED if any(part.low < part.high for part in bins) else "",
            chart=roll_chart(rolls, style.view),
        ),
        Exhibit(
            "",
            ["", *[figure.capitalize() for figure in figures[0]]],
            [[Cell(name), *map(Cell, row.values())] for (name, _), row in zip(rolls, figures, strict=True)],
        ),
    ]
