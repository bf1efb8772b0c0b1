"""What Jupyter shows for a roll, a pool, outcomes, a table or a whole report."""

from __future__ import annotations

from html import escape
from typing import Any

from deerstalker.odds import DieRoll
from deerstalker.odds.pool import Pool
from deerstalker.odds.symbol_dice import SymbolRoll
from deerstalker.report.html import fragment
from deerstalker.report.layout import Section, sections
from deerstalker.report.outputs import Style, exhibits
from deerstalker.report.templating import style_sheet
from deerstalker.results import Output, Report, Sweep, to_show


def draw(value: Any) -> str:
    if isinstance(value, (Report, Sweep)):
        shown = [section._replace(code=None) for section in sections(value, Style())]
    else:
        name = f"The total of {value!r}" if isinstance(value, Pool) else ""
        if isinstance(value, Pool) and not all(
            type(group.die) in (DieRoll, SymbolRoll) for group in value.groups
        ):
            return escape(repr(value))  # words have no total
        output = Output(name, to_show(value))
        shown = [Section(exhibits=exhibits([output], Style()))]
    return f"<style>{style_sheet()}</style>{fragment(shown)}"
