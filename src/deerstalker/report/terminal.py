"""Exhibits for a terminal: any width, with or without colour, in UTF-8 or not."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from deerstalker.report.exhibit import Cell, Exhibit
from deerstalker.text.prose import printable

_EIGHTHS = " ▏▎▍▌▋▊▉"
_SHADES = "·░▒▓█"
_PIPE_WIDTH = 120
_BAR, _LEAST_BAR = 24, 4
_INDENT = _GAP = 2


def bar(length: float, width: int, fancy: bool = True) -> str:
    """A bar that fills this share of `width` characters. Only nothing at all draws nothing.

    >>> bar(0.5, 5), bar(0.5, 4, fancy=False)
    ('██▌', '##')
    """
    eighths = max(round(length * width * 8), int(length > 0))
    if not fancy:
        return "#" * ((eighths + 4) // 8) or ("." if eighths else "")
    return ("█" * (eighths // 8) + _EIGHTHS[eighths % 8]).rstrip()


def render(parts: Iterable[Exhibit | str], for_file: bool = False) -> str:
    """Exhibits and paragraphs as standard output can show them, or else as plain text for a file."""
    screen = Console(highlight=False)
    on_screen = screen.is_terminal and not for_file
    fancy = for_file or (sys.stdout.encoding or "").lower().startswith("utf")
    console = Console(
        file=(buffer := io.StringIO()),
        width=screen.width if on_screen or "COLUMNS" in os.environ else _PIPE_WIDTH,
        force_terminal=on_screen,
        color_system=screen.color_system if on_screen else None,  # type: ignore[arg-type]
    )
    for i, part in enumerate(parts):
        if i:
            console.print()
        if isinstance(part, str):
            console.print(Text("\n".join(map(printable, part.split("\n")))))
        else:
            _draw(part, console, fancy)
    text = "".join(line.rstrip(" ") + "\n" for line in buffer.getvalue().split("\n")[:-1])
    return text if fancy else text.replace("…", "~").replace("–", "-")


def _draw(exhibit: Exhibit, console: Console, fancy: bool) -> None:
    if exhibit.title:
        console.print(Text(printable(exhibit.title), "bold"))
    if exhibit.summary:
        console.print(Text(printable(exhibit.summary), "dim"))
    for i, columns in enumerate(_panels(exhibit, console.width)):
        if i:
            console.print()
        console.print(
            Padding(_table(exhibit, columns, console.width, fancy), (0, 0, 0, _INDENT), expand=False)
        )
    if exhibit.footnote:
        console.print(Padding(Text(printable(exhibit.footnote), "dim"), (0, 0, 0, _INDENT), expand=False))


def _width(exhibit: Exhibit, column: int) -> int:
    """The room that a column needs if only its heading may wrap."""
    cells = [
        cell_len(printable(row[column].text)) + (0 if row[column].heat is None else 2) for row in exhibit.rows
    ]
    return max([*cells, *map(cell_len, exhibit.headers[column].split())], default=0) + _GAP


def _panels(exhibit: Exhibit, width: int) -> list[list[int]]:
    """The columns, in as many tables as it takes for no number to be cut. Each repeats the labels."""
    room = width - _INDENT + _GAP - min(_width(exhibit, 0), max(width // 3, 8))
    panels, used = [[0]], 0
    for column in range(1, len(exhibit.headers)):
        needed = 0 if exhibit.has_bars(column) else _width(exhibit, column)
        if used and used + needed > room:
            panels, used = [*panels, [0]], 0
        panels[-1].append(column)
        used += needed
    return panels


def _table(exhibit: Exhibit, columns: list[int], width: int, fancy: bool) -> Table:
    bars = [column for column in columns if exhibit.has_bars(column)]
    taken = sum(
        max(_width(exhibit, c), min(cell_len(exhibit.headers[c]), 20) + _GAP)
        for c in columns
        if c not in bars
    )
    bar_width = min(_BAR, (width - _INDENT + _GAP - taken) // max(len(bars), 1) - _GAP)
    if bar_width < _LEAST_BAR:
        columns = [column for column in columns if column not in bars]
    numbered = all(
        row[0].faint or (row[0].text.lstrip("-")[:1].isdigit() and " " not in row[0].text)
        for row in exhibit.rows
    )
    table = Table(box=None, pad_edge=False, header_style="dim", show_header=any(exhibit.headers))
    for column in columns:
        table.add_column(
            Text(printable(exhibit.headers[column])),
            justify="left" if column in bars or not (column or numbered) else "right",
            overflow="fold",
            min_width=_width(exhibit, column) - _GAP if column else None,
            no_wrap=bool(column) and " " not in exhibit.headers[column],
        )
    for row in exhibit.rows:
        table.add_row(*[_cell(row[column], bar_width, fancy) for column in columns])
    return table


def _cell(cell: Cell, bar_width: int, fancy: bool) -> Text:
    if cell.bar is not None:
        return Text(bar(cell.bar, bar_width, fancy), "cyan")
    text = Text(printable(cell.text), "dim" if cell.faint else "")
    if cell.heat is not None:
        text.append(" " + (_SHADES if fancy else "_.:*#")[round(cell.heat * 4)], "cyan")
    return text
