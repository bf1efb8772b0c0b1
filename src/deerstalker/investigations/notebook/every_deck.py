"""Summing over every deck at once. It suits a few cards, however often and however vaguely they were seen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from itertools import count, permutations
from math import perm, prod

import numpy as np

from deerstalker.deduction.facts import BIG, Array, whole_numbers
from deerstalker.investigations.notebook.titles import Seen, identity, placed, scaled
from deerstalker.investigations.reading.entries import Reading

# numpy's own limit.
MAX_AXES = 32


class EveryDeck:
    """Its arrays have an axis for each side of the truth, and then one for each value picked by chance."""

    def __init__(self, seen: Seen) -> None:
        self.seen, self.cards, self.sides = seen, seen.title.cards, len(seen.shape)
        fresh = count(self.sides)
        # For each card, the axis that holds each of its values. One that is always true has the truth's.
        self.axes = [[next(fresh) if s.other else n for n, s in enumerate(c.sides)] for c in self.cards]
        shape = {axis: seen.shape[side] for axes in self.axes for side, axis in enumerate(axes)}
        self.shape = (*seen.shape, *(shape[axis] for axis in range(self.sides, next(fresh))))
        self._arrivals: dict[tuple[Reading, int], Array] = {}

    @cached_property
    def dtype(self) -> type:
        seen, makes = self.seen, set(self.cards)
        most = {r: max(1, *(max(seen.arrives(r, card)) for card in makes)) for r in seen.readings}
        ways = (
            (perm(len(self.cards), len(group)) * prod(most[r] for r in group)) ** times
            for group, times in seen.groups.items()
        )
        return whole_numbers(prod(ways) * prod(map(seen.total, self.cards)))  # type: ignore[no-any-return]

    @cached_property
    def work(self) -> float:
        if len(self.shape) > MAX_AXES:
            return float("inf")
        cells, groups = prod(self.shape), self.seen.groups
        products = sum(perm(len(self.cards), len(group)) * len(group) for group in groups)
        return products * (cells + 2000) + cells * (len(groups) or 1) * 17 * (
            BIG if self.dtype is object else 1
        )

    def _arrival(self, reading: Reading, card: int) -> Array:
        if (reading, card) not in self._arrivals:
            sides = enumerate(self.axes[card])
            fits = (placed(self.seen.shows(reading, n), [axis], len(self.shape)) for n, axis in sides)
            fitting, other = self.seen.arrives(reading, self.cards[card])
            both = reduce(np.multiply, fits)
            arrival = both if (fitting, other) == (1, 0) else np.where(both, fitting, other)
            # Only a Forgery's weights can be large.
            self._arrivals[reading, card] = arrival.astype(self.dtype) if reading.marks else arrival
        return self._arrivals[reading, card]

    def _ways(self, cards: Sequence[int]) -> Array:
        """For each deck, in how many ways the sightings could be of these cards."""
        weights: Array = np.ones(self.shape, self.dtype)
        for group, times in self.seen.groups.items():
            deals = permutations(cards, len(group))
            each = (reduce(np.multiply, map(self._arrival, group, deal)) for deal in deals)
            ways: Array = sum(each, np.zeros(1, np.int64)).astype(self.dtype, copy=False)
            weights *= ways if times == 1 else ways**times
        return weights

    def _summed(self, weights: Array, cards: Iterable[int]) -> Array:
        """These weights, summed over the ways to make these cards."""
        for card in cards:
            for side, (axis, odds) in enumerate(zip(self.axes[card], self.cards[card].sides, strict=True)):
                if odds.other:
                    counts = self.seen.counts[side]
                    made = odds.other * counts + (odds.true - odds.other) * identity(len(counts))
                    weights = weights * placed(made, [side, axis], len(self.shape))
                    weights = weights.sum(axis, keepdims=True)
        return weights

    def likelihood(self) -> Array:
        every = range(len(self.cards))
        return self._summed(self._ways(every), every).reshape(self.seen.shape)

    def next_lead(self, unseen: bool) -> Array:
        """See `likelihood.next_lead`."""
        every, shape, sides = range(len(self.cards)), self.seen.shape, self.sides
        others = [[other for other in every if other != card] for card in every]
        ways = scaled(np.stack([self._ways(cards) for cards in (others if unseen else [every])]))
        found = np.zeros((*shape, *(size + 1 for size in shape)))
        for card, make in enumerate(self.cards):
            picked = [size if odds.other else 1 for size, odds in zip(shape, make.sides, strict=True)]
            table = self._summed(ways[card if unseen else 0], others[card]).reshape(*shape, *picked)
            # Where each of this card's sides can fall among the readings.
            places = [slice(None)] * sides
            for side, odds in enumerate(make.sides):
                if odds.other:
                    same = placed(identity(shape[side]), [side, sides + side], 2 * sides)
                    own = (table * same).sum(sides + side, keepdims=True)
                    table = np.concatenate([table * odds.other, own * odds.true], sides + side)
                places.append(slice(0 if odds.other else -1, None))
            found[tuple(places)] += table
        return found
