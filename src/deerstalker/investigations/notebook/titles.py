"""A title's cards and the Leads seen of them, as the arithmetic takes them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache, reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np

from deerstalker.deduction.facts import Array, Axes
from deerstalker.errors import TooMuchWork
from deerstalker.investigations.ideas import IDEAS, Settings
from deerstalker.investigations.reading.entries import Reading
from deerstalker.investigations.shapes.cards import Odds, odds

# Readings that must be of different cards.
Group = tuple[Reading, ...]

# For one title and deck, in steps of about one machine multiplication.
MAX_WORK = 400_000_000


class Make(NamedTuple):
    """How a card is made: its odds on each side, which is each Clue Type that it shows."""

    sides: tuple[Odds, ...]
    genuine: bool


class Title(NamedTuple):
    sizes: Axes
    cards: tuple[Make, ...]
    # Whether its cards say "not". That changes no likelihood.
    denies: bool = False

    @staticmethod
    def of(settings: Settings, title: str) -> Title:
        cards = settings.titles[title]
        sizes = tuple(len(settings.clue_types[kind]) for kind in cards[0].shows)
        makes = tuple(_make(sizes, tuple(card.shows.values()), card.genuine) for card in cards)
        return Title(sizes, makes, bool(cards[0].says))


@lru_cache(maxsize=1024)
def _make(sizes: Axes, picks: tuple[str, ...], genuine: bool) -> Make:
    return Make(tuple(map(odds, picks, sizes)), genuine)


def too_many_leads() -> TooMuchWork:
    return TooMuchWork("There are too many different Leads of one type to solve exactly. Leave some out.")


class Seen:
    """Groups of sightings of one title in one deck.

    Values that every sighting treats alike are merged into one class, so a large table costs no more.
    """

    def __init__(self, title: Title, groups: Sequence[Group]) -> None:
        self.title, self.groups = title, Counter(groups)
        self.readings = list(dict.fromkeys(reading for group in groups for reading in group))
        classes = [
            _classes(size, [reading.shown[side] for reading in self.readings])
            for side, size in enumerate(title.sizes)
        ]
        self.classes = list(map(np.array, classes))
        self.counts = list(map(np.bincount, self.classes))
        self.members = [list(map(each.index, range(max(each) + 1))) for each in classes]
        self.shape = tuple(map(len, self.counts))

    @cached_property
    def alike(self) -> Array:
        """How many readings each cell of a `likelihood.next_lead` stands for."""
        sides = len(self.shape)
        each = (np.array([*counts, 1.0]) - identity(len(counts), 1) for counts in self.counts)
        return reduce(np.multiply, (placed(a, [n, sides + n], 2 * sides) for n, a in enumerate(each)))

    def shows(self, reading: Reading, side: int) -> Array:
        """1 for each class that this side of a reading fits, and 0 for the others."""
        shown = reading.shown[side]
        return np.array([value in shown for value in self.members[side]], np.int64)

    def arrives(self, reading: Reading, card: Make) -> tuple[int, int]:
        """The weight with which a card arrives as this reading: if its values fit, and if they do not."""
        return _arrives(reading.marks, card.genuine, prod(self.title.sizes))

    def total(self, card: Make) -> int:
        """The weight of all the ways to make a card."""
        return prod(s.true + s.other * (n - 1) for s, n in zip(card.sides, self.title.sizes, strict=True))

    def spread(self, table: Array) -> Array:
        """A table over classes, as one over values."""
        for side, classes in enumerate(self.classes):
            table = table.take(classes, side)
        return table


def _classes(size: int, shown: Sequence[tuple[int, ...]]) -> list[int]:
    """A number for each value, which it shares with those that just the same sightings showed."""
    showing = [0] * size
    for sighting, values in enumerate(shown):
        for value in values:
            showing[value] |= 1 << sighting
    numbers: dict[int, int] = {}
    return [numbers.setdefault(bits, len(numbers)) for bits in showing]


@lru_cache(maxsize=1024)
def _arrives(marks: tuple[tuple[str, Any], ...], genuine: bool, cells: int) -> tuple[int, int]:
    def weight(fit: int) -> int:
        fits = np.broadcast_to(np.int64(fit), cells)
        for idea in IDEAS:
            fits = idea.weigh(dict(marks), fits, genuine)
        return int(fits[0])

    return weight(1), weight(0)


@lru_cache(maxsize=256)
def identity(size: int, more: int = 0) -> Array:
    """With so many more columns of zeros. It is shared: never change it."""
    return np.eye(size, size + more, dtype=np.int64)


def placed(array: Array, places: Sequence[int], dimensions: int) -> Array:
    """An array with its axes at these places, which ascend, among so many."""
    shape = [1] * dimensions
    for place, size in zip(places, array.shape, strict=True):
        shape[place] = size
    return array.reshape(shape)


def scaled(table: Array) -> Array:
    """Whole numbers of any size as floats, the largest of them 1."""
    return (table / (table.max() or 1)).astype(float)
