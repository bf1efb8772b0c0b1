"""The workloads as `.dice` scripts, timed from source text to outputs. The sizes arrive as a, b, c and e."""

from workloads import JUMPS

from deerstalker import run

MIXED = (
    "pool = dice_pool(a, b[0])\nfor sides in b[1:]:\n    pool += dice_pool(a, sides)\noutput(pool.highest(c))"
)
SCRIPTS = {
    **dict.fromkeys(["drop_4d6", "keep_50d10", "keep_200d20"], "output(keep_highest(a, b, c))"),
    **dict.fromkeys(["sum_1000d6", "sum_100d100"], "output(sum(dice_pool(a, b)))"),
    **dict.fromkeys(["keep_mixed", "keep_mixed_wide"], MIXED),
    "ability_rank": """
scores = pool_of(a, keep_highest(b, c, e))
for rank in range(1, a + 1):
    output(str(rank), scores.order_stat(rank))""",
    "open_opposed": """
tail = explode(d(a), b, on=at_least(a - 4))
roll = d(a).map(lambda face: face + tail if face > a - 5 else face - tail if face <= 5 else face)
band = lambda x: 0 if x <= -100 else 1 if x < 0 else 2 if x == 0 else 3 if x < 100 else 4
output((roll + c - roll).map(band))""",
    "explode_sum": "output(sum(pool_of(a, explode(d(b), c))))",
    "success_100": """
die = d(b).map(lambda face: int(face >= c))
for _ in range(e):
    die = d(b).map(lambda face: die + 1 if face == b else int(face >= c))
output(sum(pool_of(a, die)))""",
    "set_30d10": "output(dice_pool(a, b).largest_set())",
    "straight_20d12": "output(dice_pool(a, b).longest_straight())",
    "risk_10v10": "output(paired_wins(dice_pool(a, c), dice_pool(b, c)))",
    "duel": """
def one_round(health, blow, reply):
    x, y = health
    if blow >= y:
        return x, 0
    return max(0, x - reply), y - blow
blows = [d5.map(lambda n: d8 + 3 if n <= 3 else 0), d2.map(lambda n: 2d6 + 1 if n == 1 else 0)]
output(repeat_until((a, a), blows, one_round, lambda s: 0 in s, lambda s: s[0] - s[1]))""",
    "sweep_1000": """
rows = []
for dice in range(1, a + 1):
    for sides in b:
        margin = keep_highest(dice, sides, c) - d20
        rows += [(f"{dice},{sides},{m}", margin.p_gt(-m)) for m in range(-10, 10)]
output(prob_table(rows))""",
    "map_8d6": """
spread = lambda faces: faces[-1] - faces[0] + len({face: 0 for face in faces})
output(pool_map(dice_pool(a, b), spread, ordered=False))""",
    "tiny_2d6": "output(dice_pool(a, b) + c)",
    "product": "total = sum(dice_pool(a, b))\noutput(total * total)",
    "middle": "output(dice_pool(a, b).middle_of(c))",
    "fold_user": "output(pool_fold(dice_pool(a, b), 0, lambda t, face, n: t + face * n if n >= c else t))",
    "map_ordered": """
rises = lambda faces: len([1 for i in range(1, a) if faces[i] > faces[i - 1]])
output(pool_map(dice_pool(a, b), rises))""",
    "board": f"""
jumps = {JUMPS}
output(repeat_until(0, [d(b)], lambda at, n: jumps.get(at + n, at + n), lambda at: at >= a))""",
    "stop": """
accepted = score = 4d6dl1
for _ in range(a - 1):
    least = -int(-accepted.mean() // 1)
    accepted = score.map(lambda n: n if n >= least else accepted)
output(accepted)""",
    "stop_by_best_play": """
score, sure = 4d6dl1, d1
def choices(state):
    showing, left = state
    return {"keep": (sure, lambda _: (showing, 0)), "again": (score, lambda n: (n, left - 1))} if left else {}
output(best_play((0, a), choices, lambda s: s[0]).map(lambda s: s[0]))""",
    "gaps": "output(d(a) * b + d(a))",
    "keep_weighted": """
die = weighted({face: 1 if face == 1 else 21 for face in range(1, b + 1)})
output(pool_of(a, die).highest(c))""",
    "lowest_3": "output(dice_pool(a, b).lowest(c))",
    "set_fold": "output(pool_fold(dice_pool(a, b), 0, lambda most, face, count: max(most, count)))",
}


def chances(value):
    return getattr(value, "rows", None) or value.chances()


def __getattr__(name):
    if name not in SCRIPTS:
        raise AttributeError(name)

    def workload(*sizes):
        outputs = run(
            "".join(f"{n} = {size}\n" for n, size in zip("abce", sizes, strict=False)) + SCRIPTS[name]
        ).outputs
        return {output.name: output.value for output in outputs} if outputs[1:] else outputs[0].value

    return workload
