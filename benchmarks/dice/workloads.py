"""The dice workloads and their sizes. Each library spells them in a module of its own, by the same names."""

HEADLINE = {
    # name: (the standard sizes, other sizes)
    "drop_4d6": ((4, 6, 3), (5, 8, 3)),
    "ability_rank": ((6, 4, 6, 3), (7, 5, 6, 3)),
    "open_opposed": ((100, 2, 20), (80, 3, 11)),
    "sum_1000d6": ((1000, 6), (600, 8)),
    "sum_100d100": ((100, 100), (120, 60)),
    "keep_50d10": ((50, 10, 10), (40, 12, 13)),
    "keep_200d20": ((200, 20, 20), (150, 24, 16)),
    "keep_mixed": ((10, (6, 8, 10, 12), 5), (8, (4, 6, 8, 12, 20), 6)),
    "explode_sum": ((20, 6, 9), (25, 8, 6)),
    "success_100": ((100, 10, 8, 5), (120, 8, 6, 4)),
    "set_30d10": ((30, 10), (36, 8)),
    "straight_20d12": ((20, 12), (16, 20)),
    "risk_10v10": ((10, 10, 6), (11, 8, 8)),
    "duel": ((30,), (37,)),
    "sweep_1000": ((10, (4, 6, 8, 10, 12), 3), (8, (4, 6, 8, 12, 20), 2)),
    "map_8d6": ((8, 6), (7, 8)),
}
GUARDS = {
    "tiny_2d6": ((2, 6, 3), (3, 4, 1)),
    "product": ((10, 20), (12, 12)),
    "middle": ((21, 20, 5), (25, 12, 7)),
    "fold_user": ((20, 10, 3), (26, 8, 4)),
    "map_ordered": ((6, 6), (5, 9)),
    "board": ((100, 6), (120, 8)),
    "stop": ((50,), (80,)),
}
# Cases that a fast engine is apt to lose. The sixth of them, a sorted map, is `map_8d6` above.
HARD = {
    "gaps": ((6, 100_000), (10, 777_777)),
    "keep_mixed_wide": ((30, (6, 8, 10, 12), 30), (24, (4, 8, 12, 20), 25)),
    "keep_weighted": ((200, 20, 20), (150, 12, 30)),
    "lowest_3": ((100, 10, 3), (80, 20, 4)),
    "set_fold": ((100, 10), (70, 12)),
    "stop_by_best_play": ((50,), (80,)),
}
WORKLOADS = HEADLINE | GUARDS | HARD

# Each is also run at ten times the first size.
GROWTH = {"sum_1000d6": (10_000, 6), "keep_200d20": (2000, 20, 20), "sum_100d100": (1000, 100)}

JUMPS = {4: 14, 9: 31, 17: 7, 21: 42, 28: 84, 51: 67, 54: 34, 62: 19, 64: 60, 72: 91, 87: 36, 93: 73}
MODIFIERS = range(-10, 10)


# The opaque rules, shared so that no library is given a quicker one.


def band(margin):
    return 0 if margin <= -100 else 1 if margin < 0 else 2 if margin == 0 else 3 if margin < 100 else 4


def duel_round(health, blow, reply):
    a, b = health
    if blow >= b:
        return a, 0
    return (a - reply if a > reply else 0), b - blow


def spread(faces):
    return faces[-1] - faces[0] + len(set(faces))


def rises(faces):
    count, before = 0, faces[0]
    for face in faces:
        if face > before:
            count += 1
        before = face
    return count
