"""The kinds of value that a setting has, as a host types them and as a page writes them."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from deerstalker.errors import BadInput
from deerstalker.investigations.settings.cells import joined, read_table, split
from deerstalker.investigations.settings.rows import read_deck
from deerstalker.investigations.shapes import title_of
from deerstalker.investigations.shapes.cards import in_words, percentage
from deerstalker.text.prose import counted

_UNITS = {"days": 24.0, "hours": 1.0, "hrs": 1.0, "minutes": 1 / 60, "mins": 1 / 60, "seconds": 1 / 3600}
_UNITS |= {"secs": 1 / 3600, "weeks": 168.0}
_AMOUNT = r"(\d{1,9}(?:\.\d{1,9}|,\d\d?)?) ?([a-z]*)"


def span(hours: float) -> str:
    """
    >>> span(48), span(72), span(1.5), span(2 / 60)
    ('48 hours', '3 days', '90 minutes', '2 minutes')
    """
    seconds, units = round(hours * 3600), {"hour": 3600, "minute": 60, "second": 1}
    if hours > 48:
        units = {"day": 86400} | units
    unit = next(unit for unit, size in units.items() if seconds % size == 0)
    return counted(seconds // units[unit], unit)


def read_span(text: str) -> float:
    """A length of time, in hours. A bare number could be minutes or hours, so only 0 may be one.

    >>> read_span("1h 30 min"), read_span("2 Days"), read_span("0")
    (1.5, 48.0, 0.0)
    """
    text = re.sub(r"(?<=\d),(?=\d{3})", "", " ".join(text.lower().split()))
    unreadable = BadInput("Give a number and its unit, such as 10 minutes, 24 hours or 3 days.")
    if not re.fullmatch(rf"(?:{_AMOUNT}(?:,| and)? ?){{1,4}}", text[:60]):
        raise unreadable
    hours = 0.0
    for amount, unit in re.findall(_AMOUNT, text):
        size = next((size for name, size in _UNITS.items() if unit and name.startswith(unit)), None)
        if size is None and amount != "0":
            raise unreadable
        hours += float(amount.replace(",", ".")) * (size or 0)
    return hours


def _read_chance(text: str) -> str:
    """A number above 1 can only be a percentage.

    >>> [_read_chance(text) for text in ("50", "0,25", "12,5 %", "1", "1%", "1 in 3")]
    ['1/2', '1/4', '1/8', '1', '1/100', '1/3']
    """
    if found := re.fullmatch(r"(?i)(\d{1,3}|\d{0,3}[.,]\d{1,20}) ?(%|per ?cent)?", text.strip()):
        number = Fraction(found[1].replace(",", "."))
        if number <= 100:
            return str(number / 100 if found[2] or number > 1 else number)
    found = re.fullmatch(r"(?i)(\d{1,20}) ?(?:/|in) ?(0*[1-9]\d{0,20})", text.strip())
    if found and int(found[1]) <= int(found[2]):
        return f"{found[1]}/{found[2]}"
    raise BadInput("Give a chance from 0% to 100%, such as 25%, 1/4 or 0.25.")


def _write_table(table: Any) -> str:
    return "\n".join(f"{kind}: {joined(values, column=True)}" for kind, values in dict(table).items())


def _read_groups(text: str) -> list[list[str]]:
    return [re.split(r"(?i),? and | ?[&+,/\t] ?", line.strip()) for line in text.splitlines()]


def _write_groups(groups: Any) -> str:
    return "\n".join(map(title_of, groups))


def _read_combinations(text: str) -> list[dict[str, str]]:
    lines = [[part.partition(":") for part in split(line)] for line in text.splitlines()]
    found = [{kind.strip(): value.strip() for kind, _, value in parts} for parts in lines]
    if any(
        len(each) < len(parts) or not all(each.values()) for each, parts in zip(found, lines, strict=True)
    ):
        raise BadInput("Each line names its Clue Types once, like this: Suspect: Ada, Location: Pub")
    return found


def _write_combinations(combinations: Any) -> str:
    return "\n".join(joined([f"{kind}: {value}" for kind, value in each.items()]) for each in combinations)


def _read_pairs(text: str) -> list[list[str]]:
    pairs = _read_groups(text)
    if any(len(pair) != 2 for pair in pairs):
        raise BadInput("Each line pairs two Clue Types, such as Suspect and Item.")
    return pairs


class Typed(NamedTuple):
    """How to read what a host typed as JSON, and to write that back."""

    read: Callable[[str], Any]
    write: Callable[[Any], str]
    # The box that it is typed in.
    wide: bool = False
    lines: int = 1


PLAIN = Typed(str.strip, str)
SPAN = Typed(read_span, span)
CHANCE = Typed(_read_chance, percentage)
LIST = Typed(split, joined, wide=True)
TABLE = Typed(read_table, _write_table, wide=True, lines=7)
PAIRS = Typed(_read_pairs, _write_groups, wide=True, lines=4)
SETS = Typed(_read_groups, _write_groups, wide=True, lines=2)
COMBINATIONS = Typed(_read_combinations, _write_combinations, wide=True, lines=2)
CARDS = Typed(read_deck, lambda cards: "\n".join(map(in_words, cards)), wide=True, lines=8)
