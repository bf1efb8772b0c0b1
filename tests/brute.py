"""The slow, obvious twin of the dice engine: list every throw. Also the dice that property tests draw."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import prod

from hypothesis import strategies as st

from deerstalker import Hand, d, deal, pool_of, weighted


def chances(pairs):
    """A sorted list of (value, chance) from (value, weight) pairs."""
    ways = Counter()
    for value, weight in pairs:
        ways[value] += weight
    total = sum(ways.values())
    return sorted((value, Fraction(weight, total)) for value, weight in ways.items() if weight)


def throws_of(dice):
    """Every (faces, weight) of independent dice."""
    for throw in product(*(zip(die.values, die.weights, strict=True) for die in dice)):
        yield [face for face, _ in throw], prod(weight for _, weight in throw)


def throws(pool):
    if isinstance(pool, Hand):
        deck = pool.groups[0].die
        cards = [card for card, copies in zip(deck.values, deck.weights, strict=True) for _ in range(copies)]
        return [(list(hand), 1) for hand in combinations(cards, pool.size)]
    return list(throws_of([group.die for group in pool.in_order for _ in range(group.count)]))


def listed(pool, rule):
    """The chances of `rule(faces)`, with the faces sorted upwards."""
    return chances((rule(sorted(faces)), weight) for faces, weight in throws(pool))


def same(roll, expected):
    """Whether `roll` has these chances, and keeps the promises of its own form."""
    assert sum(roll.weights) == roll.denominator
    assert isinstance(roll.values, range) == (roll.max() - roll.min() + 1 == roll.support_size())
    assert roll.chances() == expected
    return True


def _loaded(faces):
    return st.dictionaries(faces, st.integers(1, 9), min_size=1, max_size=4).map(weighted)


fair_dice = st.builds(
    lambda sides, shift: d(sides) + shift, st.integers(1, 5), st.sampled_from([0, 0, 0, -2, 3])
)
dice = fair_dice | _loaded(st.integers(-3, 6)) | _loaded(st.sampled_from([-5000, 0, 1, 2, 1000, 10**9]))
_like = st.builds(pool_of, st.integers(1, 5), dice)
_mixed = st.lists(st.builds(pool_of, st.integers(1, 2), dice), min_size=2, max_size=3).map(
    lambda pools: sum(pools[1:], pools[0])
)
dice_pools = _like | _mixed
hands = st.lists(st.sampled_from([-1, 1, 2, 3, 4, 6, 900]), min_size=1, max_size=9).flatmap(
    lambda cards: st.builds(deal, st.just(cards), st.integers(1, len(cards)))
)
pools = st.one_of(_like, _mixed, hands)
