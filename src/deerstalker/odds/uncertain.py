"""What rolls and pools share: they have not been rolled, so they cannot be compared like numbers."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NoReturn

from deerstalker.errors import WrongType
from deerstalker.odds.meter import active


def _cannot_compare(self: Uncertain, other: object) -> NoReturn:
    raise WrongType(
        "A roll stands for all of its results at once, so it is neither above nor below a number. "
        "Ask for the chance with roll.p_ge(11), or decide for each result with roll.map(lambda n: …)."
    )


def _remark(message: str) -> None:
    if (meter := active.get()) is not None:
        meter.note(message)


class Uncertain:
    """Always true and equal only to itself. As that is seldom what was meant, either use leaves a note."""

    __slots__ = ()

    __lt__ = __le__ = __gt__ = __ge__ = _cannot_compare
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        if self is not other and isinstance(other, (int, Fraction, Uncertain)):
            _remark(
                "A roll is equal only to itself, whatever it might show. For the chance of a value write "
                "roll.pmf(7), and to decide for each result write roll.map(lambda n: …)."
            )
        return self is other

    def __bool__(self) -> bool:
        _remark(
            "A roll always counts as true in a condition, whatever it might show. "
            "To decide for each result, write roll.map(lambda n: …)."
        )
        return True

    def __truediv__(self, other: Any) -> NoReturn:
        raise WrongType("A roll holds whole numbers, so it cannot take /. Use // to divide and round down.")
