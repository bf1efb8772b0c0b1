"""The workloads in dyce, each at the quickest spelling that we found.

It has none for chains or paired pools.
"""

import warnings
from collections import Counter
from fractions import Fraction
from math import ceil

from dyce import H, P
from workloads import MODIFIERS, band, spread

warnings.simplefilter("ignore")  # it calls much of its interface experimental


def chances(h):
    return [(outcome, Fraction(ways, h.total)) for outcome, ways in h.items()]


def total(count, h):
    if count == 1:
        return h
    half = total(count // 2, h)
    return half + half + h if count % 2 else half + half


def mixed(h, rule):
    """`h` with some outcomes replaced by whole histograms of one total, which is quicker than `expand`."""
    results = [(rule(outcome), ways) for outcome, ways in h.items()]
    scale = max(result.total if isinstance(result, H) else 1 for result, _ in results)
    counts = Counter()
    for result, ways in results:
        for outcome, more in result.items() if isinstance(result, H) else [(result, scale)]:
            counts[outcome] += ways * more
    return H(counts)


def exploded(sides, least, depth):
    die = H(sides)
    for _ in range(depth):
        die = mixed(H(sides), lambda face, later=die: later + face if face >= least else face)
    return die


def drop_4d6(dice, sides, keep):
    return (dice @ P(sides)).at(slice(-keep, None))


def ability_rank(scores, dice, sides, keep):
    score = drop_4d6(dice, sides, keep)
    return {rank: score.order_stat_for_n_at_pos(scores, scores - rank) for rank in range(1, scores + 1)}


def open_opposed(sides, depth, bonus):
    tail = exploded(sides, sides - 4, depth)
    roll = mixed(
        H(sides), lambda face: face + tail if face > sides - 5 else face - tail if face <= 5 else face
    )
    return (roll + bonus - roll).apply(band)


def sum_1000d6(dice, sides):
    return total(dice, H(sides))


sum_100d100 = sum_1000d6
keep_50d10 = keep_200d20 = drop_4d6


def keep_mixed(each, kinds, keep):
    return P(*[each @ P(sides) for sides in kinds]).at(slice(-keep, None))


def explode_sum(dice, sides, depth):
    return total(dice, exploded(sides, sides, depth))


def success_100(dice, sides, target, depth):
    die = H(sides).apply(lambda face: int(face >= target))
    for _ in range(depth):
        die = mixed(H(sides), lambda face, later=die: later + 1 if face == sides else int(face >= target))
    return total(dice, die)


def set_30d10(dice, sides):
    return (dice @ P(sides)).survey(
        accumulate=lambda most, face, count: max(most, count), initial=0, order=sorted
    )


def straight_20d12(dice, sides):
    def extend(state, face, count):
        last, run, best = state
        run = 0 if not count else run + 1 if last == face - 1 else 1
        return face, run, max(best, run)

    return (dice @ P(sides)).survey(accumulate=extend, initial=(0, 0, 0), order=sorted, settle=lambda s: s[2])


def sweep_1000(most, kinds, keep):
    answers = {}
    for dice in range(1, most + 1):
        for sides in kinds:
            margin = drop_4d6(dice, sides, keep) - H(20)
            for modifier in MODIFIERS:
                wins = sum(ways for outcome, ways in margin.items() if outcome > -modifier)
                answers[dice, sides, modifier] = Fraction(wins, margin.total)
    return answers


def map_8d6(dice, sides):
    return H.from_counts((spread(faces), ways) for faces, ways in (dice @ P(sides)).rolls_with_counts())


def tiny_2d6(dice, sides, bonus):
    return dice @ H(sides) + bonus


def product(dice, sides):
    roll = dice @ H(sides)
    return roll * roll


def middle(dice, sides, keep):
    return (dice @ P(sides)).at(slice((dice - keep) // 2, (dice + keep) // 2))


def fold_user(dice, sides, least):
    def add(total, face, count):
        return total + face * count if count >= least else total

    return (dice @ P(sides)).survey(accumulate=add, initial=0, order=sorted)


def stop(tries):
    accepted = score = drop_4d6(4, 6, 3)
    for _ in range(tries - 1):
        least = ceil(Fraction(sum(outcome * ways for outcome, ways in accepted.items()), accepted.total))
        accepted = mixed(score, lambda n, least=least, later=accepted: n if n >= least else later)
    return accepted


def gaps(sides, factor):
    return H(sides) * factor + H(sides)


def lowest_3(dice, sides, keep):
    return (dice @ P(sides)).at(slice(keep))


set_fold = set_30d10
