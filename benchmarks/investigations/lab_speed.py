"""Games a second on one core, for four max-posterior players: the lab beside a game-at-a-time numpy loop.

The loop shares no code with the lab, so their agreement is a check on both. Exits with 1 if they disagree, or
the lab is under three times as fast. Also shows that memory does not grow with the number of games.

Then vague Leads and a last call, beside the real rules: it exits with 1 if the fast path is under 20 times as
fast. Last, the draft's deck written out as `cards`, which shows what its own shortcut is worth.
"""

import random
import sys
import time
import tracemalloc
from functools import cache
from itertools import product
from math import hypot, sqrt
from statistics import fmean, median, stdev

import numpy as np

from deerstalker.investigations import Settings, simulate

PLAYERS, GAMES, ROUNDS = 4, 2000, 5
ADVISED = {"vague_rate": "1/2", "on_solve": "last_call"}
PAIRS = ((0, 1), (0, 2), (0, 3), (1, 2))
CRIMES = np.array(list(product(range(6), repeat=4)))
CELLS = [6 * CRIMES[:, a] + CRIMES[:, b] for a, b in PAIRS]
REPLIES = np.array([0, 1, 2, 2, 3], np.int8)[(CRIMES[:, None] == CRIMES).sum(axis=2)]


@cache
def likelihood(kind, sightings):
    """For each Crime, the chance of these Leads of one type, one from each Investigation."""
    a, b, x, y = np.indices((6, 6, 6, 6), sparse=True)
    ways = np.ones((6, 6, 6, 6))
    for u, v in sightings:
        ways *= 1 * ((a == u) & (b == v)) + ((x == u) & (b == v)) + ((a == u) & (y == v))
    return ways.sum(axis=(2, 3)).ravel()[CELLS[kind]]


def one_game(rng):
    crime = rng.randrange(1296)
    truth, deck = CRIMES[crime].tolist(), []
    for kind, (first, second) in enumerate(PAIRS):
        a, b = truth[first], truth[second]
        deck += [(kind, (a, b)), (kind, (rng.randrange(6), b)), (kind, (a, rng.randrange(6)))]
    hands = [[[] for _ in PAIRS] for _ in range(PLAYERS)]
    fits = [np.ones(1296, bool) for _ in range(PLAYERS)]
    for day in range(1, 1000):
        for hand, (kind, card) in zip(hands, rng.sample(deck, PLAYERS), strict=True):
            hand[kind].append(card)
        if day % 2 == 0:
            continue
        solved = False
        for hand, possible in zip(hands, fits, strict=True):
            weights = possible
            for kind, seen in enumerate(hand):
                if seen:
                    weights = weights * likelihood(kind, tuple(sorted(seen)))
            best = np.flatnonzero(weights >= weights.max() * (1 - 1e-9))
            guess = best[rng.randrange(len(best))]
            solved |= guess == crime
            possible &= REPLIES[guess] == REPLIES[guess, crime]
        if solved:
            return day
    raise AssertionError("A consistent player always finishes.")


def loop(seed):
    rng = random.Random(seed)
    days = [one_game(rng) for _ in range(GAMES)]
    return fmean(days), stdev(days) / sqrt(GAMES)


def lab(seed, games=GAMES, **options):
    return simulate(players=PLAYERS, games=games, seed=seed, workers=1, **options).days


def timed(work, *arguments, **options):
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def megabytes_held(games):
    """The most memory in use between one lot of games and the next."""
    most = [0]

    def look(_):
        most[0] = max(most[0], tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    lab(0, games, progress=look)
    tracemalloc.stop()
    return most[0] / 1e6


def rate(games, **options):
    return games / timed(lab, 1, games, **options)[1]


def main():
    # This comes first, so that the fast path starts with nothing remembered, as a command does.
    advised = rate(2000, settings=ADVISED), rate(100, settings=ADVISED, real_rules=True)
    loop(0), lab(0)  # both fill their caches first
    rounds = [(timed(loop, seed), timed(lab, seed)) for seed in range(1, ROUNDS + 1)]
    ratio = median(theirs[1] / ours[1] for theirs, ours in rounds)
    for name, runs in zip(("numpy loop", "lab"), zip(*rounds, strict=True), strict=True):
        print(f"{name:<16}{GAMES / median(seconds for _, seconds in runs):>8,.0f} games/s")
    print(f"{'lab, real rules':<16}{rate(100, real_rules=True):>8,.0f} games/s")
    print(f"The lab is {ratio:.1f} times as fast as the loop.")
    cards = [{"shows": card.shows} for card in Settings().deck]
    print(f"The same deck as cards: {rate(2000, settings={'cards': cards}):,.0f} games/s.")
    print("Vague Leads and a last call: {:,.0f} games/s, and {:,.0f} on the real rules.".format(*advised))
    print(f"The fast path is {advised[0] / advised[1]:.0f} times as fast there.")
    print(f"Held: {megabytes_held(1000):.2f} MB for 1,000 games, {megabytes_held(10_000):.2f} for 10,000.")
    apart = max(abs(a[0] - b[0]) / hypot(a[1], b[1]) for (a, _), (b, _) in rounds)
    print(f"In mean days, the lab and the loop differ by at most {apart:.1f} standard errors.")
    return 0 if ratio >= 3 and apart < 4 and advised[0] >= 20 * advised[1] else 1


if __name__ == "__main__":
    sys.exit(main())
