"""Exhibits as Markdown, with every label escaped so that it stays text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deerstalker.report.exhibit import Cell, Exhibit
from deerstalker.report.layout import Section
from deerstalker.report.terminal import bar
from deerstalker.text.prose import printable

_BAR = 16


def escape(text: str) -> str:
    r"""`text` with nothing in it that Markdown would act on.

    >>> print(escape("a|b <i> *c* 4.5%"))
    a\|b &lt;i&gt; \*c\* 4.5%
    """
    text = printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*_\[\]|#~$]|:(?=//)|(?<=www)\.|(?<=\w)@", r"\\\g<0>", text)


def render(sections: Sequence[Section]) -> str:
    parts = []
    for section in sections:
        parts.append(section.prose.strip("\n"))
        if section.document and section.code is not None:
            fence = "`" * max(3, *[len(ticks) + 1 for ticks in re.findall("`*", section.code)])
            parts.append(f"{fence}{section.document.language}\n{section.code}\n{fence}")
        parts += [part for exhibit in section.exhibits for part in _parts(exhibit)]
        parts += [f"> Note: {escape(note)}" for note in section.notes]
    return "\n\n".join(filter(None, parts)) + "\n"


def _parts(exhibit: Exhibit) -> list[str]:
    rules = ["---" if not i or exhibit.has_bars(i) else "--:" for i in range(len(exhibit.headers))]
    rows = [[*map(escape, exhibit.headers)], rules, *[[*map(_cell, row)] for row in exhibit.rows]]
    return [
        f"**{escape(exhibit.title.strip())}**" if exhibit.title.strip() else "",
        escape(exhibit.summary),
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        escape(exhibit.footnote),
    ]


def _cell(cell: Cell) -> str:
    return escape(cell.text) if cell.bar is None else bar(cell.bar, _BAR)
