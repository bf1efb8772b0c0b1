"""The workloads through deerstalker's public library."""

from math import ceil

from workloads import JUMPS, MODIFIERS, band, duel_round, rises, spread

import deerstalker as ds
from deerstalker import d, dice_pool, keep_highest, pool_of


def chances(roll):
    return roll.chances()


def drop_4d6(dice, sides, keep):
    return keep_highest(dice, sides, keep)


def ability_rank(scores, dice, sides, keep):
    pool = pool_of(scores, keep_highest(dice, sides, keep))
    return {rank: pool.order_stat(rank) for rank in range(1, scores + 1)}


def open_opposed(sides, depth, bonus):
    tail = ds.explode(d(sides), depth, on=ds.at_least(sides - 4))
    roll = d(sides).map(lambda face: face + tail if face > sides - 5 else face - tail if face <= 5 else face)
    return (roll + bonus - roll).map(band)


def sum_1000d6(dice, sides):
    return dice_pool(dice, sides).sum()


sum_100d100 = sum_1000d6
keep_50d10 = keep_200d20 = drop_4d6


def keep_mixed(each, kinds, keep):
    pools = [dice_pool(each, sides) for sides in kinds]
    return sum(pools[1:], pools[0]).highest(keep)


def explode_sum(dice, sides, depth):
    return pool_of(dice, ds.explode(d(sides), depth)).sum()


def success_100(dice, sides, target, depth):
    die = d(sides).map(lambda face: int(face >= target))
    for _ in range(depth):
        die = d(sides).map(lambda face, later=die: later + 1 if face == sides else int(face >= target))
    return pool_of(dice, die).sum()


def set_30d10(dice, sides):
    return dice_pool(dice, sides).largest_set()


def straight_20d12(dice, sides):
    return dice_pool(dice, sides).longest_straight()


def risk_10v10(attack, defence, sides):
    return ds.paired_wins(dice_pool(attack, sides), dice_pool(defence, sides))


def duel(health):
    blow = d(5).map(lambda n: d(8) + 3 if n <= 3 else 0)
    reply = d(2).map(lambda n: d(6) + d(6) + 1 if n == 1 else 0)
    return ds.repeat_until(
        (health, health), [blow, reply], duel_round, lambda s: 0 in s, lambda s: s[0] - s[1]
    )


def sweep_1000(most, kinds, keep):
    target, answers = d(20), {}
    for dice in range(1, most + 1):
        for sides in kinds:
            margin = keep_highest(dice, sides, keep) - target
            for modifier in MODIFIERS:
                answers[dice, sides, modifier] = margin.p_gt(-modifier)
    return answers


def map_8d6(dice, sides):
    return ds.pool_map(dice_pool(dice, sides), spread, ordered=False)


def tiny_2d6(dice, sides, bonus):
    return dice_pool(dice, sides).sum() + bonus


def product(dice, sides):
    total = dice_pool(dice, sides).sum()
    return total * total


def middle(dice, sides, keep):
    return dice_pool(dice, sides).middle_of(keep)


def fold_user(dice, sides, least):
    return ds.pool_fold(
        dice_pool(dice, sides), 0, lambda total, face, n: total + face * n if n >= least else total
    )


def map_ordered(dice, sides):
    return ds.pool_map(dice_pool(dice, sides), rises)


def board(end, sides):
    return ds.repeat_until(
        0, [d(sides)], lambda at, face: JUMPS.get(at + face, at + face), lambda at: at >= end
    )


def stop(tries):
    accepted = score = keep_highest(4, 6, 3)
    for _ in range(tries - 1):
        least = ceil(accepted.mean())
        accepted = score.map(lambda n, least=least, later=accepted: n if n >= least else later)
    return accepted


def stop_by_best_play(tries):
    score, sure = keep_highest(4, 6, 3), d(1)

    def choices(state):
        showing, left = state
        if not left:
            return {}
        again = (score, lambda n: (n, left - 1))
        return {"keep": (sure, lambda _: (showing, 0)), "again": again}

    return ds.best_play((0, tries), choices, lambda state: state[0]).map(lambda state: state[0])


def gaps(sides, factor):
    return d(sides) * factor + d(sides)


keep_mixed_wide = keep_mixed


def keep_weighted(dice, sides, keep):
    die = ds.weighted({face: 1 if face == 1 else 21 for face in range(1, sides + 1)})
    return pool_of(dice, die).highest(keep)


def lowest_3(dice, sides, keep):
    return dice_pool(dice, sides).lowest(keep)


def set_fold(dice, sides):
    return ds.pool_fold(dice_pool(dice, sides), 0, lambda most, face, count: max(most, count))
