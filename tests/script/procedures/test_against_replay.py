"""Generated procedures, beside a slow twin that runs them as plain Python down every path."""

import random
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest

from deerstalker import run
from deerstalker.script.procedures import answers

HELPERS = """
LEAST = 2
def hits(faces, least):
    return len([f for f in faces if f >= least])
def best_two(faces):
    return sum(sorted(faces)[-2:])
def grow(entries):
    entries.append(1)
    return len(entries)
def same(entries):
    return entries
def pair(n):
    if roll(d2) == 1:
        return n
    return roll(d2) + 1
"""


class Stop(Exception):
    """Play has come to a verb that the path so far does not settle."""


def replayed(source, argument):
    """The chance of each result of `rule(argument)`."""
    source = re.sub(r"\b(\d?)d(\d)\b", lambda m: f"Dice({m[1] or 1}, {m[2]})", source)
    source = re.sub(r"(\w+)\.count\((\d)\.\.\)", r"len([e for e in \1 if e >= \2])", source)
    path = []

    def pick(kind, options):
        if not path:
            raise Stop(kind, options)
        return path.pop()

    def throw(*dice):
        dice = [dice[1]] * dice[0] if isinstance(dice[0], int) else dice
        faces = product(*[range(1, sides + 1) for count, sides in dice for _ in range(count)])
        return list(pick("chance", Counter(tuple(sorted(each)) for each in faces)))

    def roll(*dice):
        return dice[0] if len(dice) == 1 and isinstance(dice[0], int) else sum(throw(*dice))

    def draw(bag, count=None):
        cards = pick("chance", Counter(combinations(sorted(bag), 1 if count is None else count)))
        for card in cards:
            bag.remove(card)
        return cards[0] if count is None else list(cards)

    def require(test):
        if not test:
            raise Stop("chance", {})

    names = {"Dice": lambda *dice: dice, "deck": list, "roll": roll, "throw": throw, "draw": draw}
    names |= {
        "choose": lambda options, aim="high": options[pick(aim, range(len(options)))],
        "require": require,
    }
    exec(source, names)

    def onward(taken):
        path[:] = reversed(taken)
        try:
            return {names["rule"](argument): Fraction(1)}
        except Stop as stop:
            kind, options = stop.args
        if kind != "chance":
            plans = [onward([*taken, option]) for option in options]
            return (max if kind == "high" else min)(
                plans, key=lambda plan: sum(r * p for r, p in plan.items())
            )
        chances = Counter()
        for option, ways in options.items():
            for result, chance in onward([*taken, option]).items():
                chances[result] += chance * Fraction(ways, options.total())
        return chances

    chances = onward([])
    return {result: chance / sum(chances.values()) for result, chance in chances.items()}


def assert_matches_replay(source):
    assert dict(run(source + '\noutput("r", rule(2))')["r"].chances()) == replayed(source, 2), source


class Author:
    """Writes a procedure with ints a and b, lists xs and ys, and a deck. `paths` bounds the twin's work."""

    def __init__(self, seed):
        self.rng, self.paths, self.turns = random.Random(seed), 400, 1
        self.chooses, self.shares, self.cards = seed % 3 == 0, seed % 4 == 0, 6

    def one(self, *forms):
        """One of `forms`, with its {blanks} filled in."""
        return re.sub(r"\{(\w+)\}", lambda blank: getattr(self, blank[1])(), self.rng.choice(forms))

    def afford(self, otherwise, *verbs):
        text, ways, cards = self.rng.choice(verbs)
        if ways**self.turns > self.paths or cards * self.turns > self.cards:
            return self.one(otherwise)
        self.paths, self.cards = self.paths // ways**self.turns, self.cards - cards * self.turns
        return self.one(text)

    def k(self):
        return self.one("1", "2", "3", "n", "LEAST")

    def v(self):
        return self.one("a", "b")

    def s(self):
        return self.one("xs", "ys")

    def verb(self):
        verbs = [("roll(d3)", 3, 0), ("roll(2d2)", 3, 0), ("roll({v} % 3, d2)", 3, 0), ("draw(bag)", 3, 1)]
        verbs += [("roll(pair({k}))", 3, 0), ("sum({new})", 1, 0), ("max({new} + [0])", 1, 0)]
        verbs += [("sum([roll(d2) for f in range(2) if f or {v}])", 4, 0), ("sum(throw(3d3)[-2:])", 10, 0)]
        verbs += [("throw(3d3)[1]", 10, 0), ("min(throw(d2, d3))", 5, 0), ("sum(draw(bag, 2))", 6, 2)]
        choices = [("choose([{v}, 1, 2])", 3, 0), ('choose([0, 1], aim="low")', 2, 0)]
        return self.afford("{k}", *verbs, *choices * 2 * self.chooses)

    def new(self):
        verbs = [
            ("throw(2d4)", 10, 0),
            ("throw(3d3)", 10, 0),
            ("throw(4d3)", 15, 0),
            ("throw(2d2, d3)", 8, 0),
        ]
        verbs += [
            ("throw({v} % 3, d3)", 6, 0),
            ("draw(bag, 2)", 6, 2),
            ("[roll(d3) for _ in range(2)]", 9, 0),
        ]
        return self.afford("[{k}, 1]", *verbs)

    def asked(self):
        return self.one(
            *("{s}.count({k})", "{s}.count(3..)", "len({s})", "sum({s})", "hits({s}, {k})", "best_two({s})"),
            *("max({s} + [0])", "sum({s}[:1])", "sum(sorted({s}, reverse=True)[:2])", "({s} + [0])[0]"),
            *("sum([f * f for f in {s} if f > 1])", "xs.count(1) - 2 * xs.count(3)", "{s}.count({v})"),
            *("sum([f for f in {s} if f != 2][:1])", "sum(sorted(xs + ys)[-1:])", "sum({s}[1:])", "len(bag)"),
            *("sum([int(f > {v}) for f in {s}])", "sum(list(reversed({s}))[:1])", "bag.count(1)"),
            *("sum(sorted({s}, key=lambda f: (f - b) % 3)[:1])", "sum([i * f for i, f in enumerate({s})])"),
        )

    def number(self):
        return self.one(
            *("{v}", "{k}", "{verb}", "{verb}", "{asked}", "{asked}", "{v} + {verb}", "{asked} - {verb}"),
            *("int({test})", "({verb} if {test} else {v})", "({v} % 2 or {verb})", "min({v}, {verb})"),
        )

    def test(self):
        return self.one(
            *("{verb} >= 2", "{v} > {k}", "{k} in {s}", "3 not in {s}", "({v} > 1 and {verb} < 3)"),
            *("(not {v} or {verb} == 2)", "{v} < 2 < {verb}", "any([f == 3 for f in {s}])", "{asked} > 1"),
            "all([f < 3 for f in {s}])",
        )

    def block(self, depth, in_loop=False, size=0):
        lines = [self.statement(depth, in_loop) for _ in range(size or self.rng.randint(1, 2))]
        return "".join(f"    {line}\n" for statement in lines for line in statement.splitlines())

    def statement(self, depth, in_loop):
        kind = self.rng.choice(["plain"] * 4 + ["if", "loop"] * (depth < 2))
        if kind == "if":
            head = self.one("if {test}:\n") + self.block(depth + 1, in_loop)
            ending = self.one("", "", "    return {number}\n", *["    break\n", "    continue\n"] * in_loop)
            return head + ending + ("else:\n" + self.block(depth + 1, in_loop)) * self.rng.randint(0, 1)
        if kind == "loop":
            self.turns *= 2
            head = self.one(
                *("for _ in range({v} % 3):\n", "for i in range(2):\n    a += i\n", "for b in {s}[:2]:\n"),
                *("for i, j in [(1, 2), (0, 1)]:\n    b += i * j\n", "for _ in range(2):\n"),
                f"w{depth} = 0\nwhile w{depth} < 2 and {{test}}:\n    w{depth} += 1\n",
            )
            body = self.block(depth + 1, True)
            self.turns //= 2
            return head + body
        return self.one(
            *("{v} = {number}", "{v} += {number}", "a, b = b, {number}", "{s} = {new}", "{s} = {new}"),
            *(
                "{s} += {new}",
                "{s}.append({number})",
                "{s} = sorted({s} + {new})",
                "xs = [f for f in {s} if f > 1]",
            ),
            "for f in {s}:\n    if f >= 3:\n        a += 1\n    elif f == 1:\n        b -= f",
            "for f in {s}:\n    a = 2 * a + int(f != 2)",
            "if xs:\n    xs[0] += {verb}",
            "if {v} > 1:\n    c = {verb}\n    b += int(c > 1)",
            *["ys = xs", "xs = same(ys)", "a += grow({s})", "get = lambda: a + len(xs)"] * self.shares,
            *["xs = choose([ys, [1]])"] * (self.chooses and self.turns == 1),
            *["require({verb} + {v} != 3)"] * (not self.chooses),
        )

    def procedure(self):
        start = "def rule(n):\n    a, b, ys = 0, n, [2]\n    bag = deck([1, 1, 1, 2, 2, 3, 3])\n"
        start += self.one("    get = lambda: b\n" * self.shares + "    xs = {new}\n    a = roll(d2)\n")
        body = self.block(0, size=self.rng.randint(1, 4))
        end = self.one("    return 100 * ({asked}) + {number}", "    return a + 10 * b + 100 * ({asked})")
        return HELPERS + start + body + end + " + get()" * self.shares + "\n"


@pytest.mark.parametrize("seeds", range(0, 140, 20))
def test_generated_procedures_match_replaying_every_path(seeds):
    for seed in range(seeds, seeds + 20):
        source = Author(seed).procedure()
        if expected := replayed(source, 2):
            assert dict(run(source + 'output("r", rule(2))')["r"].chances()) == expected, f"{seed}:\n{source}"


SORTING_OUT = [
    "    ks = []\n    for g in xs:\n        if g > 2:\n            ks.append(g)\n    return sum(ks)\n",
    "    kept = [0]\n    for g in xs:\n        if g < 4:\n            kept.append(g)\n    return max(kept)\n",
    "    xs = [roll(d2) if g == 3 else g for g in xs]\n",
    "    for _ in range(2):\n        xs.append(roll(d2))\n",
    "    xs, b = sorted(xs)[-2:], 1\n",
    "    best = sorted(xs)[-2:]\n    return sum(best)\n",
]


@pytest.mark.parametrize("seeds", range(0, 120, 20))
def test_throws_that_are_asked_little_match_replaying_every_path(seeds):
    sources = ["throw(5d4)", "throw(2d3, 2d5)", "draw(bag, 4)", "draw(bag, 2) + draw(bag, 1) + [draw(bag)]"]
    sources += ["throw(3d4) + throw(2d3)", "[roll(d4) for _ in range(3)]", "[2] + throw(4d4)"]
    for seed in range(seeds, seeds + 20):
        author = Author(seed)
        body = author.one("", "", "", "    for f in xs:\n        a = 2 * a + int(f > 2)\n")
        body += author.one("", "", "    for f in xs:\n        if f > 2:\n            a += f // 2\n")
        body += author.one(*[""] * 6, *SORTING_OUT)
        asked = author.one("{asked}", "{asked} + 100 * ({asked})", "int({k} in xs) + 2 * ({asked})")
        source = (
            f"{HELPERS}def rule(n):\n    a, b, bag = 0, n, deck([1, 1, 1, 2, 2, 3, 4, 4, 5])\n"
            f"    xs = {sources[seed % len(sources)]}\n{body}    return a + {asked.replace('ys', 'xs')}\n"
        )
        assert_matches_replay(source)


@pytest.mark.parametrize("seeds", range(0, 80, 20))
def test_loops_whose_turns_are_played_apart_match_replaying_every_path(seeds):
    for seed in range(seeds, seeds + 20):
        author = Author(seed)
        lines = [
            author.one(
                *("if roll(d2) == 1:\n            {v} += roll(d2)", "{v} -= throw({v} % 3, d2).count(2)"),
                *(
                    "c = roll(d2) + roll(d2)",
                    "{v} += c",
                    "xs = throw(2d2)",
                    "{v} += sum(xs)",
                    "b = min(b, c)",
                ),
                *("if roll(d2) > {v} % 3 and roll(d2) > 1:\n            c = 1", "{v} += roll(d3)"),
                *(
                    "a += sum([roll(d2) for _ in range(2)])",
                    "if a > 2:\n            break",
                    "if roll(d2) == 1:\n            continue",
                    "a = a - roll(d2) + 1",
                ),
            )
            for _ in range(1 + seed % 3)
        ]
        loop = author.one(
            "for _ in range(2):",
            "for _ in range(roll(d3) - 1):",
            "for c in throw(2d2):",
            "for c in throw(a, d2):",
            "while (w < 2):\n        w += 1",
        )
        body = "".join(f"        {line}\n" for line in lines)
        end = author.one("a + 10 * b", "a", "a + 10 * b + 100 * c + xs[0]", "a * choose([1, b - 2])")
        source = (
            f"def rule(n):\n    a, b, c, w, xs = roll(d2), n, 0, 0, [1]\n    {loop}\n{body}    return {end}\n"
        )
        assert_matches_replay(source)


def indented(lines):
    return "".join(f"    {line}\n" for text in lines for line in text.splitlines())


def with_settled_variables(seed):
    """A throw, in among lines that give and change the variables which its questions read."""
    author = Author(seed)
    meddling = (
        "{v} = roll(d3)",
        "{v} = roll(d2) + 1",
        "{v} += 1",
        "ys = throw(2d2)",
        "c = {v}",
        "c += {asks}",
    )
    author.asks = lambda: author.one(
        *("xs.count({v})", "hits(xs, {v})", "len([f for f in xs if f > max(ys)])", "sum(xs[-{v}:])"),
        *("int({v} in xs)", "len([f for f in xs if f in ys])", "xs.count(max(xs + [0]))", "hits(zs, {v})"),
    )
    lines = [author.one(*meddling, "pass") for _ in range(seed % 2)]
    lines += [author.one("xs = throw(2d3)", "xs = [f for f in throw(2d4) if f > 1]", "xs = throw(a % 3, d3)")]
    lines += [author.one(*meddling, "if c % 2:\n    zs = xs", "zs = xs") for _ in range(seed % 3)]
    lines += [
        author.one("c += 10 * {asks}", "{v} = {asks}", "for f in xs:\n    if f >= {v}:\n        c += f")
    ]
    head = author.one("if a:", "for _ in range(2):" if len(lines) < 4 else "if b:", "")
    body = indented([head, indented(lines)] if head else lines)
    start = "def rule(n):\n    a, b, c, ys, xs, zs = roll(d2), n, 0, [2], [1], [3]\n"
    if seed % 5:  # so that the faces are not read outside
        start, body = start.replace(", xs, zs", "").replace(", [1], [3]", ""), body.replace("(zs", "(xs")
        start += "    xs = [1]\n"
    return (
        HELPERS
        + start
        + body
        + author.one("    return c + 100 * a", "    return c + {asks}").replace("zs", "xs")
    )


@pytest.mark.parametrize("seeds", range(0, 120, 40))
def test_throws_whose_questions_read_variables_match_replaying_every_path(seeds, monkeypatch):
    monkeypatch.setattr(answers, "are_many", lambda groups: True)  # the twin can afford only a few dice
    for seed in range(seeds, seeds + 40):
        assert_matches_replay(with_settled_variables(seed))


def with_rerolls(seed):
    author = Author(seed)
    author.again = lambda: author.one(
        *("roll(d3) if f == 1 else f", "f if f > {v} else roll(d2)", "f + roll(d2) if f == 3 else f"),
        *("max(f, roll(d2))", "roll(pair(1)) if f < {k} else 0", "f - roll(d2)", "f * roll(d2)"),
    )
    author.dice = lambda: author.one("throw(3d3)", "throw(a, d3)", "throw(d2, d3)", "throw(a - 1, d4)")
    lines = author.one(
        *("xs = [{again} for f in {dice}]", "xs = {dice}\nxs = [{again} for f in xs]"),
        *("ys = {dice}\nxs = sorted([{again} for f in ys])", "xs = {dice}\nb += sum([{again} for f in xs])"),
        *(
            "xs = {dice}\nxs = [roll(d2) if f < len(xs) else f for f in xs]",
            "b = sum([{again} for f in {dice}])",
        ),
        *("ys = {dice}\nfor f in ys:\n    b += {again}", "ys = {dice}\nb = max([{again} for f in ys] + [0])"),
    )
    start = "def rule(n):\n    a, b, xs, ys, bag = roll(d2), n, [1], [2], deck([1])\n"
    return HELPERS + start + indented([lines, author.one("return b + 100 * ({asked})", "return {asked}")])


@pytest.mark.parametrize("seeds", range(0, 120, 40))
def test_dice_that_are_each_rolled_again_match_replaying_every_path(seeds):
    for seed in range(seeds, seeds + 40):
        assert_matches_replay(with_rerolls(seed))


def with_readings(seed):
    """Lists that are only asked for numbers, with dice thrown before and after them."""
    author = Author(seed)
    author.read = lambda: author.one(
        *("{s}.count({k})", "{s}.count(2..)", "hits({s}, n)", "best_two({s})", "int({k} in {s})", "sum({s})"),
        *("(max(xs) if xs else 0)", "(xs[0] if a > 1 and xs else b)", "(min(ys) if len(ys) * b else 1)"),
        *(
            "int(any([f > 2 for f in {s}]))",
            "xs.count(1) * ys.count(2)",
            "len([f for f in xs if f > sum(ys)])",
        ),
    )
    author.fresh = lambda: author.one(
        *("throw(2d2)", "throw(a - 1, d3)", "sorted(throw(2d2), reverse=True)", "[1] + throw(d3)"),
        *("draw(bag, 1)", "[roll(d2) for _ in range(2)]"),
    )
    lines = [author.one("xs = {fresh}"), author.one("ys = {fresh}")]
    lines += [author.one("b += {read}", "if {read} > 1:\n    {s} = {fresh}", "b += roll(d2)", "xs = [2]")]
    lines += [author.one("b += 10 * {read}", "b += choose([{read}, 1])", "if {read}:\n    return b")]
    if seed % 4 == 0:
        lines = ["for _ in range(a):", indented([lines[0], "ys = [a]", lines[3], "b += roll(d2)"])]
    end = author.one("return b" if seed % 4 == 0 else "return b + 100 * {read}")
    return (
        HELPERS + "def rule(n):\n    a, b, bag = roll(d2), n, deck([1, 2, 2, 3])\n" + indented([*lines, end])
    )


@pytest.mark.parametrize("seeds", range(0, 120, 40))
def test_numbers_that_are_read_early_match_replaying_every_path(seeds):
    for seed in range(seeds, seeds + 40):
        assert_matches_replay(with_readings(seed))


class Asker(Author):
    """Writes questions about lists, by putting transformations and arithmetic together at random."""

    def __init__(self, seed):
        super().__init__(seed)
        self.depth, self.lists, self.paths = 0, ["xs"], 300

    def deeper(self, plain, *forms):
        self.depth += 1
        text = self.one(*plain) if self.rng.random() < self.depth / 5 else self.one(*forms)
        self.depth -= 1
        return text

    def s(self):
        return self.rng.choice(self.lists) if self.lists and self.rng.random() < 0.85 else self.new()

    def fits(self):
        return self.one("f > {k}", "f == {k}", "f != {k}", "f % 2", "f <= {v}", "f in [1, 3]", "1 < f < 4")

    def entries(self):
        return self.deeper(
            ["{s}"],
            *("{s}", "{s}", "{s}", "sorted({entries})", "sorted({entries}, reverse=True)", "{entries}[::-1]"),
            *("[f for f in {entries} if {fits}]", "[f // 2 for f in {entries}]", "({entries} + {entries})"),
            *("{entries}[{end}:]", "{entries}[:{end}]", "({entries} + [{k}])", "list(reversed({entries}))"),
            *("({entries} if {v} > 1 else {entries})", "same({entries})", "[3 - f for f in {entries}]"),
            *(
                "[xs.count(g) for g in range(1, 4)]",
                "sorted([xs.count(g) for g in xs])",
                "({entries} or [2])",
            ),
        )

    def end(self):
        return self.one("1", "2", "-1", "-2", "n", "{v}")

    def asked(self):
        return self.deeper(
            ["{s}.count({k})", "sum({s})", "len({s})"],
            *("{entries}.count({k})", "sum({entries})", "sum({entries})", "len({entries})", "{s}.count({v})"),
            *(
                "max({entries} + [0])",
                "min({entries} or [9])",
                "int({k} in {entries})",
                "({entries} + [0])[0]",
            ),
            *("hits({entries}, {k})", "hits({entries}, {v})", "best_two({entries})", "([0] + {entries})[-1]"),
            *("int(any([{fits} for f in {entries}]))", "sum([int({fits}) for f in {entries}])", "{v}"),
            *(
                "({asked} + {asked})",
                "({asked} - {asked})",
                "2 * {asked}",
                "{asked} * 3",
                "{asked} * {asked}",
            ),
            *("{asked} + 2 * {asked}", "({asked}) // 2", "max({asked}, {asked})", "int({asked} > {asked})"),
            *(
                "({asked} if {asked} > 1 else {asked})",
                "-{asked}",
                "int({entries} == [1, 2])",
                "int(not {entries})",
                "(1 if {entries} else 0)",
            ),
        )

    def step(self):
        return self.one(
            *("{v} = {asked}", "{v} += {asked}", "{v} += {asked}", "{v} = {verb}", "{s_} = {entries}"),
            *("{s_} = {new}", "{s_} += {new}", "{s_}.append({verb})", "if {asked} > 1:\n    return {asked}"),
            *("if {asked} > 2:\n    {s_} = {new}", "if {verb} > 1:\n    {v} -= {asked}"),
            "for f in sorted({entries}):\n    if {fits}:\n        {v} += {k}",
            "for f in list({entries}):\n    if {fits}:\n        a += f\n        break",
        )

    def s_(self):
        return self.rng.choice(self.lists)

    def procedure(self):
        lines = [
            "a, b, bag = 1, n, deck([1, 1, 2, 2, 3, 4, 4])",
            self.one("xs = {new}", "xs = {new}", "xs = [roll(d2)]"),
        ]
        if self.rng.random() < 0.5:
            lines.append(self.one("ys = {new}", "ys = {entries}"))
            self.lists.append("ys")
        lines += [self.step() for _ in range(self.rng.randint(0, 2))]
        if self.rng.random() < 0.2:
            self.turns = 2
            lines += ["for _ in range(2):", indented([self.step() for _ in range(self.rng.randint(1, 3))])]
            self.turns = 1
        return HELPERS + "def rule(n):\n" + indented([*lines, self.one("return {asked}", "return a + 9 * b")])


@pytest.mark.parametrize("seeds", range(0, 300, 100))
def test_any_questions_about_lists_match_replaying_every_path(seeds):
    for seed in range(seeds, seeds + 100):
        assert_matches_replay(Asker(seed).procedure())
