"""Every rolled move is two dice and a modifier, read on the same four bands."""

from __future__ import annotations

from bisect import bisect_right
from functools import lru_cache

from deerstalker.odds import DieRoll, dice_pool

MODES = ("plain", "advantage", "disadvantage")
TOTALS = ("6 or less", "7-9", "10-11", "12 or more")
TOP_BAND = 3


def band(total: int) -> int:
    """The band of a total, from 0 (the worst) to 3.

    >>> [band(total) for total in (6, 7, 9, 10, 11, 12)]
    [0, 1, 1, 2, 2, 3]
    """
    return bisect_right((7, 10, 12), total)


def raised(band: int) -> int:
    """The band after a Crown."""
    return min(band + 1, TOP_BAND)


@lru_cache(maxsize=256)
def move(modifier: int, mode: str = "plain") -> DieRoll:
    """The band that a move lands in. Advantage is the best two of three dice, and disadvantage the worst."""
    dice = dice_pool(2 if mode == "plain" else 3, 6)
    return (dice.lowest(2) if mode == "disadvantage" else dice.highest(2)).map(
        lambda total: band(total + modifier)
    )
