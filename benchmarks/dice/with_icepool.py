"""The workloads in icepool, each at the quickest spelling that we found."""

from fractions import Fraction
from functools import cache
from math import ceil

import icepool
from icepool import Die, MultisetEvaluator, Order, Pool, UnsupportedOrder, d
from workloads import JUMPS, MODIFIERS, band, duel_round, rises, spread


def chances(die):
    return [(outcome, Fraction(ways, die.denominator())) for outcome, ways in die.items()]


def total(count, die):
    """Repeated doubling, which beats `count @ die` and does not overflow the stack."""
    if count == 1:
        return die
    half = total(count // 2, die)
    return half + half + die if count % 2 else half + half


def drop_4d6(dice, sides, keep):
    return d(sides).highest(dice, keep)


def ability_rank(scores, dice, sides, keep):
    pool = d(sides).highest(dice, keep).pool(scores)
    return {rank: pool[-rank] for rank in range(1, scores + 1)}


def open_opposed(sides, depth, bonus):
    tail = d(sides).explode(range(sides - 4, sides + 1), depth=depth)
    roll = d(sides).map(
        lambda face: face + tail if face > sides - 5 else face - tail if face <= 5 else face, star=False
    )
    return (roll + bonus - roll).map(band, star=False)


def sum_1000d6(dice, sides):
    return total(dice, d(sides))


sum_100d100 = sum_1000d6
keep_50d10 = keep_200d20 = drop_4d6


def keep_mixed(each, kinds, keep):
    return Pool({d(sides): each for sides in kinds}).highest(keep).sum()


def explode_sum(dice, sides, depth):
    return total(dice, d(sides).explode(depth=depth))


def success_100(dice, sides, target, depth):
    die = d(sides).map(lambda face: int(face >= target), star=False)
    for _ in range(depth):
        die = d(sides).map(
            lambda face, later=die: later + 1 if face == sides else int(face >= target), star=False
        )
    return total(dice, die)


def set_30d10(dice, sides):
    return d(sides).pool(dice).largest_count()


def straight_20d12(dice, sides):
    return d(sides).pool(dice).largest_straight()


class Paired(MultisetEvaluator):
    def initial_state(self, order, outcomes, *sizes):
        if order != Order.Descending:
            raise UnsupportedOrder
        return 0, 0

    def next_state(self, state, order, outcome, attack, defence):
        wins, waiting = state
        return wins + min(max(waiting, 0), defence), waiting + attack - defence

    def final_outcome(self, state, *_):
        return state[0]


def risk_10v10(attack, defence, sides):
    return Paired().evaluate(d(sides).pool(attack), d(sides).pool(defence))


def duel(health):
    """Memoised recursion, with the round in which both miss conditioned away.

    `repeat="inf"` is far slower.
    """
    blow = d(5).map(lambda n: d(8) + 3 if n <= 3 else 0, star=False)
    reply = d(2).map(lambda n: 2 @ d(6) + 1 if n == 1 else 0, star=False)
    rounds = [(x, y, p * q) for x, p in blow.items() for y, q in reply.items() if x or y]

    @cache
    def ending(state):
        if 0 in state:
            return state[0] - state[1]
        following = {}
        for x, y, ways in rounds:
            after = duel_round(state, x, y)
            following[after] = following.get(after, 0) + ways
        return Die([*map(ending, following)], times=[*following.values()]).simplify()

    return ending((health, health))


def sweep_1000(most, kinds, keep):
    answers = {}
    for dice in range(1, most + 1):
        for sides in kinds:
            margin = d(sides).highest(dice, min(dice, keep)) - d(20)
            for modifier in MODIFIERS:
                answers[dice, sides, modifier] = margin.probability(">", -modifier)
    return answers


def map_8d6(dice, sides):
    return icepool.map(spread, d(sides).pool(dice), star=False)


def tiny_2d6(dice, sides, bonus):
    return dice @ d(sides) + bonus


def product(dice, sides):
    roll = dice @ d(sides)
    return roll * roll


def middle(dice, sides, keep):
    return d(sides).middle(dice, keep)


class Fold(MultisetEvaluator):
    def __init__(self, step):
        self.step = step

    def initial_state(self, *_):
        return 0

    def next_state(self, state, order, outcome, count):
        return self.step(state, outcome, count)


def fold_user(dice, sides, least):
    return Fold(lambda total, face, n: total + face * n if n >= least else total).evaluate(
        d(sides).pool(dice)
    )


def map_ordered(dice, sides):
    return icepool.map(lambda *faces: rises(faces), *[d(sides)] * dice, star=False)


def board(end, sides):
    def move(at, face):
        return at if at >= end else JUMPS.get(at + face, at + face)

    return icepool.map(move, 0, d(sides), star=False, repeat="inf")


def stop(tries):
    accepted = score = d(6).highest(4, 3)
    for _ in range(tries - 1):
        least = ceil(accepted.mean())
        accepted = score.map(lambda n, least=least, later=accepted: n if n >= least else later, star=False)
    return accepted


stop_by_best_play = stop  # icepool has no solver, so it is handed the policy


def gaps(sides, factor):
    return d(sides) * factor + d(sides)


keep_mixed_wide = keep_mixed


def keep_weighted(dice, sides, keep):
    return Die({face: 1 if face == 1 else 21 for face in range(1, sides + 1)}).highest(dice, keep)


def lowest_3(dice, sides, keep):
    return d(sides).lowest(dice, keep)


def set_fold(dice, sides):
    return Fold(lambda most, face, count: max(most, count)).evaluate(d(sides).pool(dice))
