"""Exhibits as SVG. Colours come from classes, so a page's strict content policy and dark mode both work."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, groupby
from math import ceil, floor, log10
from typing import Any, NamedTuple

from markupsafe import Markup

from deerstalker.report.exhibit import Chart, Exhibit
from deerstalker.report.templating import fill, style_sheet

PHONE_WIDTH = 330
_WIDTH, _PLOT_HEIGHT = 640, 200
_LEFT, _RIGHT, _TOP = 52, 14, 10
_LETTER, _LINE = 7.2, 24  # the room for a character and for a line, at the 12-pixel size used throughout
_LONGEST = 70


class Drawing(NamedTuple):
    width: float
    height: float
    body: Markup


def render(exhibits: Sequence[Exhibit]) -> str:
    """One image of all the exhibits, one under another."""
    panels, y = [], 16.0
    for exhibit in exhibits:
        drawing = plot(exhibit.chart) if exhibit.chart else _table(exhibit)
        heading = (24 if exhibit.title else 0) + (20 if exhibit.summary else 0)
        panels.append(
            {"y": y, "heading": heading, "exhibit": exhibit, "title": _cut(exhibit.title), "drawing": drawing}
        )
        y += heading + drawing.height + 24
    width = 32 + max([_WIDTH, *[panel["drawing"].width for panel in panels]])  # type: ignore[attr-defined]
    return str(fill("image.svg", panels=panels, width=width, height=y, css=style_sheet())) + "\n"


def _cut(text: str, longest: int = _LONGEST) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _ticks(low: float, high: float) -> list[float]:
    """About five round heights that take in `low` and `high`."""
    span = max(high - low, 1e-12)
    unit = 10 ** floor(log10(span / 5))
    step = next(unit * size for size in (1, 2, 2.5, 5, 10, 20) if span / (unit * size) <= 5.001)
    return [
        step * i for i in range(floor(low / step), max(ceil(high / step - 1e-9), floor(low / step) + 1) + 1)
    ]


def plot(chart: Chart, width: int = _WIDTH) -> Drawing:
    values = [point.value for _, points in chart.series for point in points if point]
    ticks = _ticks(min([0, *values]), max([0, *values]))
    slot = (width - _LEFT - _RIGHT) / len(chart.labels)
    bottom = _TOP + _PLOT_HEIGHT

    def x(i: int) -> float:
        return _LEFT + slot * (i + 0.5)

    def y(value: float) -> float:
        return bottom - _PLOT_HEIGHT * (value - ticks[0]) / (ticks[-1] - ticks[0])

    labels = [_cut(label, 14) for label in chart.labels]
    every = ceil((max(map(len, labels[1:-1] or labels)) + 1.5) * _LETTER / slot)
    if every > 1:  # a grouped tail's long label would run into its neighbour
        labels = [label if (len(label) + 1) * _LETTER <= every * slot else "" for label in labels]
    series = []
    for name, points in chart.series:
        marks = [
            point and {"x": x(i), "y": y(point.value), "says": f"{chart.labels[i]}: {point.text}"}
            for i, point in enumerate(points)
        ]
        runs = [list(run) for known, run in groupby(marks, bool) if known]
        series.append({"name": name, "marks": [mark for mark in marks if mark], "runs": runs})
    legend_top = bottom + (44 if chart.axis else 26)
    legend = _legend([name for name, _ in chart.series], legend_top, width) if len(series) > 1 else []
    body = fill(
        "chart.svg",
        chart=chart,
        series=series,
        legend=legend,
        ticks=[(y(tick), f"{tick * 100:.4g}%" if chart.percent else f"{tick:.4g}") for tick in ticks],
        labels=[(x(i), label) for i, label in enumerate(labels) if i % every == every // 2],
        slot=slot,
        box={"left": _LEFT, "right": width - _RIGHT, "bottom": bottom, "zero": y(0)},
    )
    return Drawing(width, legend[-1]["y"] + 12 if legend else legend_top, body)


def _legend(names: Sequence[str], top: float, width: int) -> list[dict[str, Any]]:
    entries, x, y = [], float(_LEFT), top + 12
    for name in [_cut(name, min(_LONGEST, int((width - _LEFT - 34) / _LETTER))) for name in names]:
        if x + 34 + len(name) * _LETTER > width and x > _LEFT:
            x, y = _LEFT, y + 20
        entries.append({"x": x, "y": y, "name": name})
        x += 50 + len(name) * _LETTER
    return entries


def _table(exhibit: Exhibit) -> Drawing:
    widths = [
        180 if exhibit.has_bars(i)
        else 16 + _LETTER * max(len(_cut(text)) for text in [header, *[row[i].text for row in exhibit.rows]])
        for i, header in enumerate(exhibit.headers)
    ]  # fmt: skip
    if any(cell.heat is not None for row in exhibit.rows for cell in row):
        widths[1:] = [max(widths[1:])] * len(widths[1:])
    columns = list(zip(accumulate(widths, initial=0.0), widths, strict=False))
    body = fill("table.svg", exhibit=exhibit, columns=columns, line=_LINE, cut=_cut)
    return Drawing(sum(widths), _LINE * (len(exhibit.rows) + 1), body)
