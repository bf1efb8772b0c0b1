"""One thing to show, whatever the format: a titled table, and the chart that goes with it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from deerstalker.text.numbers import Number


class Cell(NamedTuple):
    """A table's entry. `bar` draws a bar in place of the text, and `heat` shades it; both run from 0 to 1."""

    text: str = ""
    bar: float | None = None
    heat: float | None = None
    faint: bool = False
    exact: Number | None = None  # the number that the text rounds


class Point(NamedTuple):
    """A height on a chart, and the words that go with it."""

    value: float
    text: str


class Chart(NamedTuple):
    """Named series over shared labels, drawn as upright columns or as lines. A missing point is None."""

    style: Literal["columns", "lines"]
    labels: Sequence[str]
    series: Sequence[tuple[str, Sequence[Point | None]]]
    percent: bool = True
    axis: str = ""


class Exhibit(NamedTuple):
    """The first cell of each row is its label. With no chart, the table is drawn as the picture."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    summary: str = ""
    footnote: str = ""
    chart: Chart | None = None
    block: int = 0  # the block of a literate document that it stands under

    def has_bars(self, column: int) -> bool:
        return any(row[column].bar is not None for row in self.rows)
