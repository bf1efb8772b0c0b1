"""A place in a line of notation, and the two ways in which reading it can stop."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from deerstalker.errors import BadInput
from deerstalker.notation.dialects import DIALECTS, Dialect
from deerstalker.text.prose import listed


class NotNotation(BadInput):
    """The line is not notation, though it may be an expression of the script language."""


class Choice(NamedTuple):
    """One reading of a disputed piece: what it does, a spelling that says so, and whose reading it is."""

    meaning: str
    spelling: str
    is_read_by: Callable[[Dialect], object] = lambda _: False


def inclusive(sign: str, number: object) -> tuple[str, str]:
    """A comparison as Roll20 reads it, which takes in the number: how to write that, and how to say it.

    >>> inclusive(">", 5)
    ('>=5', '5 or more')
    """
    beyond = {"=": "", "<": " or less", ">": " or more"}[sign[0]]
    return f"{sign.rstrip('=')}={number}", f"{number}{beyond}"


class Scanner:
    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text, self.dialect, self.at = text, dialect, 0
        self.notes: list[str] = []

    def peek(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.peek(pattern):
            self.at = found.end()
        return found

    def stuck(self, wanted: str) -> NotNotation:
        done, rest = self.text[: self.at].strip(), self.text[self.at :].strip()
        if not rest:
            return NotNotation(f"This ends too soon: {wanted} should follow {done}.")
        where = f"After {done} there should be" if done else "A roll should begin with"
        return NotNotation(f'{where} {wanted}, but "{rest[:40]}" cannot be read as that.')

    def disputed(self, start: int, end: int, *choices: Choice) -> BadInput:
        """The refusal of `text[start:end]`, with the whole line spelt out for each meaning."""
        sentences, named = [f"Dice rollers disagree about {self.text[:end].strip()}."], []
        for meaning, spelling, is_read_by in choices:
            names = [name for name, dialect in DIALECTS.items() if is_read_by(dialect)]
            who = f", as in {listed([DIALECTS[name].title for name in names])}" if names else ""
            sentences.append(f"{meaning}{who}, write `{self.text[:start]}{spelling}{self.text[end:]}`.")
            named += names
        if named:
            options = listed([name for name in DIALECTS if name in named], "or")
            sentences.append(f'Or name the roller: --dialect {options}, or "{named[0]}:" before the dice.')
        return BadInput(" ".join(sentences))
