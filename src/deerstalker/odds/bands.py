"""Bands of whole numbers, and the specs that pick values out of a roll."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from typing import Any, TypeAlias

from deerstalker.errors import DiceError
from deerstalker.odds.checks import brief, items, whole, wholes, wrong
from deerstalker.odds.meter import are_alike, spend
from deerstalker.text.numbers import digits


class IntBand:
    """A range of whole numbers with both ends included, perhaps open at one end: `7..9`, `..6`, `10..`."""

    __slots__ = ("hi", "lo")

    def __init__(self, lo: int | None, hi: int | None) -> None:
        self.lo, self.hi = lo, hi

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other or are_alike(self, other)

    def __contains__(self, value: object) -> bool:
        if not isinstance(value, int):
            return False
        return (self.lo is None or self.lo <= value) and (self.hi is None or value <= self.hi)

    def __repr__(self) -> str:
        return "IntBand({}..{})".format(*("" if end is None else digits(end) for end in (self.lo, self.hi)))

    def stretch(self, values: Sequence[int]) -> tuple[int, int]:
        """Where this band starts and stops among ascending `values`."""
        start = 0 if self.lo is None else bisect_left(values, self.lo)
        return start, len(values) if self.hi is None else bisect_right(values, self.hi)


Spec: TypeAlias = int | str | Sequence[Any] | IntBand


def through(lo: int, hi: int) -> IntBand:
    """The band from `lo` to `hi`, both included. With plain numbers, write `7..9`."""
    if (lo := whole(lo, "lo")) > (hi := whole(hi, "hi")):
        raise DiceError(f"A band runs upwards, but {brief(lo)} is above {brief(hi)}.")
    return IntBand(lo, hi)


def at_most(hi: int) -> IntBand:
    """The band of `hi` and everything below. With a plain number, write `..6`."""
    return IntBand(None, whole(hi, "hi"))


def at_least(lo: int) -> IntBand:
    """The band of `lo` and everything above. With a plain number, write `10..`."""
    return IntBand(whole(lo, "lo"), None)


def matcher(spec: object, name: str = "spec") -> Container[int]:
    """The values that a spec picks out."""
    if isinstance(spec, IntBand):
        return spec
    if isinstance(spec, (list, tuple, range, set)):
        values = items(spec, name)
        spend(2 * len(values), "reading this list")
        return frozenset(wholes(values, f"Each entry of {name}"))
    if isinstance(spec, bool) or not hasattr(spec, "__index__"):
        wrong(name, "an int, a list of ints or a band such as 5..6", spec)
    return (whole(spec, name),)
