"""The throws of some dice, or the hands from a deck, that give different answers: one of each, with its ways.

Each face has a code, and a throw's code is the sum of its faces' codes. Throws differ if their codes do, or
if their highest `top` or lowest `bottom` faces do. Here only the sixes of two d6 are counted:

>>> from deerstalker.odds import d
>>> distinct([Group(d(6), 2)], {1: 0, 2: 0, 3: 0, 4: 0, 5: 0, 6: 1}, 1, 0, 0, {})
([(1, 1), (1, 6), (6, 6)], [25, 10, 1])
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, compress, repeat
from math import comb
from operator import mul
from typing import Any, TypeAlias

from deerstalker.odds import DicePool, Hand
from deerstalker.odds.kernels.faces import Group, bits
from deerstalker.odds.kernels.slices import total_of
from deerstalker.odds.meter import arithmetic, spend
from deerstalker.odds.outcome import Outcome, in_order
from deerstalker.odds.roll import from_ways
from deerstalker.odds.weights.packing import slot_bytes, unpack
from deerstalker.odds.weights.tables import Table, from_run

Throw: TypeAlias = tuple[Outcome, ...]
Throws: TypeAlias = tuple[list[Throw], list[int]]
Lot: TypeAlias = tuple[Outcome, int, int]  # a face, its weight or number of cards, and its code

_FEW = 1000  # hands
_DOING = "listing the throws that differ"
_INSTEAD = (
    "A throw that is only counted, summed or asked for its highest few is never listed, "
    "so ask less of this one, or throw fewer dice."
)


def _pay(throws: int, size: int, bits: int, kept: int) -> None:
    steps = throws * (25 + size // 4) + arithmetic(throws, bits, bits // 4)
    spend(steps, _DOING, kept * (150 + 8 * size + bits // 8), _INSTEAD)


def distinct(
    groups: Sequence[Group],
    codes: Mapping[Outcome, int],
    tallies: int,
    top: int,
    bottom: int,
    reached: dict[Any, Any],
) -> Throws:
    """`tallies` is how many independent numbers the codes hold."""
    throws, weights = _of_group(groups[0], codes, tallies, top, bottom, reached)
    for at, group in enumerate(groups[1:], 2):
        more, more_weights = _of_group(group, codes, tallies, top, bottom, reached)
        pairs = len(throws) * len(more)
        _pay(4 * pairs, len(throws[0] + more[0]), bits(groups[:at]), pairs // 8)
        others = [(throw, _code(throw, codes), ways) for throw, ways in zip(more, more_weights, strict=True)]
        found: dict[Any, list[Any]] = {}
        for throw, ways in zip(throws, weights, strict=True):
            code = _code(throw, codes)
            for other, other_code, other_ways in others:
                both = in_order(throw + other)
                key = code + other_code, *both[:bottom], *(both[-top:] if top else ())
                found.setdefault(key, [tuple(both), 0])[1] += ways * other_ways
        throws, weights = [throw for throw, _ in found.values()], [ways for _, ways in found.values()]
    return throws, weights


def _code(throw: Throw, codes: Mapping[Outcome, int]) -> int:
    return sum(map(codes.__getitem__, throw))


def _of_group(
    group: Group, codes: Mapping[Outcome, int], tallies: int, top: int, bottom: int, reached: dict[Any, Any]
) -> Throws:
    lots = [
        (face, weight, codes[face]) for face, weight in zip(group.die.values, group.die.weights, strict=True)
    ]
    size = bits([group])
    if top + bottom >= group.count:
        return every(lots, group.count, group.cards, size)
    if top or bottom:
        return _face_by_face(lots, group, top, bottom)
    lots = alike(lots)
    if len(lots) <= tallies + 1:  # so no two throws have one code
        return every(lots, group.count, group.cards, size)
    return _face_by_face(lots, group, 0, 0) if group.cards else _die_by_die(lots, group, reached)


def alike(lots: Sequence[Lot]) -> list[Lot]:
    """Faces with one code become the first of them."""
    kinds: dict[int, Lot] = {}
    for face, weight, code in lots:
        first, before, _ = kinds.get(code) or (face, 0, code)
        kinds[code] = first, before + weight, code
    return [*kinds.values()]


def every(lots: Sequence[Lot], size: int, cards: bool, bits: int) -> Throws:
    """Every sorted throw of `size` dice, or hand of `size` cards."""
    if not size:
        return [()], [1]
    if cards and len(lots) * size < 200 and (most := comb(size + len(lots) - 1, size)) < _FEW:
        _pay(most * (1 + len(lots) // 4), size, bits, most)
        return _few_hands(lots, size)
    count = _how_many(lots, size, cards)
    _pay(count * (1 + len(lots) // (size + 1)), size, bits, count)
    tables: list[Throws] = [([()], [1]), *[([], [])] * size]  # by size, of the faces passed so far
    before = (
        sum([weight for _, weight, _ in lots]) if cards else size
    )  # the most that the other faces can take
    for at in reversed(range(len(lots))):
        face, weight, _ = lots[at]
        before -= weight if cards else 0 if at else size
        passed, tables = tables, [([], [])] * max(0, size - before)
        for total in range(len(tables), size + 1):
            throws: list[Throw] = []
            weights: list[int] = []
            for shown in range(min(total, weight) if cards else total, -1, -1):
                rests, rest_weights = passed[total - shown]
                if rests:
                    first = (face,) * shown
                    ways = comb(weight, shown) if cards else comb(total, shown) * weight**shown
                    throws += [first + rest for rest in rests]
                    weights += [ways * more for more in rest_weights]
            tables.append((throws, weights))
    return tables[size]


def _few_hands(lots: Sequence[Lot], size: int) -> Throws:
    """What is left of a deck has mostly the same cards from state to state, and only the ways differ."""
    hands, columns = _any_hands(tuple([card for card, _, _ in lots]), size)
    weights: Iterable[int] = repeat(1, len(hands))
    for (_, copies, _), column in zip(lots, columns, strict=True):
        weights = map(mul, weights, map(comb, repeat(copies), column))
    weights = [*weights]
    return [*compress(hands, weights)], [*filter(None, weights)]


@lru_cache(maxsize=64)
def _any_hands(cards: tuple[Outcome, ...], size: int) -> tuple[list[Throw], list[list[int]]]:
    """The hands that endless copies of these cards would give, and how often each card is in each."""
    hands = [*combinations_with_replacement(cards, size)]
    return hands, [[*map(tuple.count, hands, repeat(card))] for card in cards]


def _how_many(lots: Sequence[Lot], size: int, cards: bool) -> int:
    spend(5 * len(lots) * size, _DOING, 0, _INSTEAD)
    most = comb(size + len(lots) - 1, size) if min(size, len(lots)) < 100 else 10**30
    if not cards:
        return most
    hands = [1] + [0] * size
    for _, copies, _ in lots:
        hands = [sum(hands[max(0, total - copies) : total + 1]) for total in range(size + 1)]
    return hands[size]


def _die_by_die(lots: Sequence[Lot], group: Group, reached: dict[Any, Any]) -> Throws:
    """`reached` has the last answer for each kind of die, which a larger throw can go on from."""
    start, ways, throws = reached.get(key := tuple(lots)) or (0, {0: 1}, {0: ()})
    start, ways, throws = (start, ways, throws) if start <= group.count else (0, {0: 1}, {0: ()})
    size = bits([group])
    for done in range(start, group.count):
        _pay(len(ways) * len(lots) // 3, done, size, len(ways) // 8)
        after: dict[int, int] = {}
        longer: dict[int, Any] = {}
        for face, weight, step in lots:
            for code, before in ways.items():
                if (to := code + step) in after:
                    after[to] += before * weight
                else:
                    after[to], longer[to] = before * weight, (*throws[code], face)
        ways, throws = after, longer
    reached[key] = group.count, ways, throws
    return [tuple(in_order(throw)) for throw in throws.values()], [*ways.values()]


def _face_by_face(lots: Sequence[Lot], group: Group, top: int, bottom: int) -> Throws:
    """From the end that is looked at. Once that is filled, the faces that are left need only their codes."""
    count, cards, size = group.count, group.cards, bits([group])
    first, last = (bottom, top) if not top else (top, bottom)
    lots = lots[::-1] if top else lots
    spare = sum([weight for _, weight, _ in lots])
    states: dict[tuple[int, int, Throw], list[Any]] = {(count, 0, ()): [(), 1]}
    found: dict[Any, list[Any]] = {}
    for at, (face, weight, step) in enumerate(lots):
        spare -= weight
        _pay(
            2 * sum([min(left, weight if cards else left) + 1 for left, _, _ in states]),
            count,
            size,
            len(states),
        )
        rest = [] if last or not first else alike(lots[at + 1 :])
        after: dict[tuple[int, int, Throw], list[Any]] = {}
        for (left, code, ends), (throw, before) in states.items():
            least = max(0, left - spare) if cards else 0 if spare else left
            for shown in range(least, (min(left, weight) if cards else left) + 1):
                ways = before * (comb(weight, shown) if cards else comb(left, shown) * weight**shown)
                seen = max(0, min(shown, first - count + left)) + max(0, min(shown, last - left + shown))
                more, longer, to = left - shown, throw + (face,) * shown, code + step * shown
                if len(rest) == 1 and count - more >= first:
                    other, others, each = rest[0]
                    ways *= comb(others, more) if cards else others**more
                    more, longer, to = 0, longer + (other,) * more, to + each * more
                key = more, to, ends + (face,) * seen
                if entry := (table := after if more else found).get(key):
                    entry[1] += ways
                else:
                    table[key] = [longer, ways]
        states = after
    return [throw[::-1] if top else throw for throw, _ in found.values()], [
        ways for _, ways in found.values()
    ]


def by_sets(group: Group, codes: Mapping[Outcome, int]) -> Throws:
    """One throw for each pattern, such as a full house, among the faces of each code."""
    die, count, cards, size = group.die, group.count, group.cards, bits([group])
    if len({*codes.values()}) == len(codes):
        return _of_group(group, codes, 0, count, 0, {})
    spare = sum(die.weights)
    states: dict[tuple[int, tuple[Any, ...]], list[Any]] = {(count, ()): [(), 1]}
    for face, weight in zip(die.values, die.weights, strict=True):
        spare -= weight
        _pay(
            4 * sum([min(left, weight if cards else left) + 1 for left, _ in states]),
            count,
            size,
            len(states),
        )
        after: dict[tuple[int, tuple[Any, ...]], list[Any]] = {}
        for (left, sets), (throw, before) in states.items():
            least = max(0, left - spare) if cards else 0 if spare else left
            for shown in range(least, (min(left, weight) if cards else left) + 1):
                ways = before * (comb(weight, shown) if cards else comb(left, shown) * weight**shown)
                key = left - shown, tuple(sorted([*sets, (codes[face], shown)])) if shown else sets
                if entry := after.get(key):
                    entry[1] += ways
                else:
                    after[key] = [throw + (face,) * shown, ways]
        states = after
    return [throw for throw, _ in states.values()], [ways for _, ways in states.values()]


def total_of_hand(lots: Sequence[tuple[int, int]], size: int) -> Table:
    """The total of a hand, from each number with its copies. The ways for all totals share one int."""
    low, cards = lots[0][0], sum([copies for _, copies in lots])
    width, length = slot_bytes(comb(cards, min(size, cards // 2))), size * (lots[-1][0] - low) + 1
    if length * width > 2000 or len(lots) > 60:
        return Hand([Group(from_ways(dict(lots)), size, cards=True)], size).sum().table
    spend(size * min(size * len(lots), cards) * (3 + length * width // 200), _DOING)
    *others, (step, copies) = [(8 * width * (number - low), copies) for number, copies in lots]
    tables = _packed_totals(tuple(others), size)
    total = sum(
        [comb(copies, shown) * tables[size - shown] << step * shown for shown in range(min(copies, size) + 1)]
    )
    return from_run(size * low, unpack(total, width, length))


@lru_cache(maxsize=64)  # the decks that are left after one draw differ mostly in their last cards
def _packed_totals(lots: tuple[tuple[int, int], ...], size: int) -> list[int]:
    if not lots:
        return [1] + [0] * size
    (step, copies), tables = lots[-1], (before := _packed_totals(lots[:-1], size))
    for shown in range(1, min(copies, size) + 1):
        ways, shift = comb(copies, shown), step * shown
        more = zip(tables[shown:], before, strict=False)
        tables = tables[:shown] + [table + (ways * fewer << shift) for table, fewer in more]
    return tables


def totalled(groups: Sequence[Group], places: range) -> Throws:
    """A throw for each total of these places in the sorted list. Its faces are made up, but are in order."""
    size = sum([group.count for group in groups])
    pool = Hand(groups, size) if groups[0].cards else DicePool(groups)
    if (keep := len(places)) and places.start and places.stop < size:
        roll = (
            pool.order_stat(size - places.start) if keep == 1 else total_of(groups, size - places.stop, keep)
        )
    else:
        roll = pool.highest(keep) if places.stop == size else pool.lowest(keep)
    _pay(len(roll.values), size, 0, len(roll.values))
    throws = []
    for total in roll.values:
        low, higher = divmod(total, keep or 1)
        throws.append((low,) * (places.stop - higher) + (low + 1,) * (size - places.stop + higher))
    return throws, [*roll.weights]
