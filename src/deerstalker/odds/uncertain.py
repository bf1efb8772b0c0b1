"""What rolls and pools share: they have not been rolled, so they are neither equal to a number nor false."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NoReturn

from deerstalker.errors import WrongType
from deerstalker.odds.meter import active, are_alike


def remark(message: str) -> None:
    if (meter := active.get()) is not None:
        meter.note(message)


class Uncertain:
    """Always true and equal only to itself. As that is seldom what was meant, either use leaves a note."""

    __slots__ = ("_origin",)  # unset, unless a language has recorded how this was written

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        if self is not other and are_alike(self, other):
            remark(
                "Inside a procedure, dice of the same kind are equal, whatever they might show. "
                "To compare what they show, roll them: if roll(d6) == roll(d6): …"
            )
            return True
        if self is not other and isinstance(other, (int, str, Fraction, Uncertain)):
            remark(
                "A roll is equal only to itself, whatever it might show. For the chance of a value write "
                "roll.pmf(7), and to decide by what it shows, roll it inside a function: if roll(d6) == 6: …"
            )
        return self is other

    def __bool__(self) -> bool:
        remark(
            "A roll always counts as true in a condition, whatever it might show. "
            "To decide by what it shows, roll it inside a function: if roll(d6) > 3: …"
        )
        return True

    def __truediv__(self, other: Any) -> NoReturn:
        raise WrongType("A roll holds whole numbers, so it cannot take /. Use // to divide and round down.")
