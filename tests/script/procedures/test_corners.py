"""Scripts that lie just outside what a short cut assumes, beside the same script as plain Python."""

from textwrap import dedent, indent

import pytest
from script.procedures.test_against_replay import assert_matches_replay

from deerstalker import load
from deerstalker.errors import BadInput, ScriptError, TooMuchWork
from deerstalker.script.runner import Script
from deerstalker.script.runtime.budget import Budget

CORNERS = {
    "a count of dice that changes in an inner loop": """
        a, k = 0, 0
        for _ in range(1):
            for _ in range(2):
                k = roll(d2)
                a += roll(k + 1, d2)
        return a""",
    "a count of dice that reads an inner loop's variable": """
        a = 0
        for t in range(2):
            for i in range(2):
                a += roll(t * i, d2) + roll(d2)
        return a""",
    "a total that a throw is later measured against": """
        hits = 0
        for _ in range(1):
            n += roll(d2)
            faces = throw(4, d6)
            hits += faces.count(n)
        return hits""",
    "an inner loop that takes over the outer one's variable": """
        a = 0
        for i in range(2):
            for i in range(3):
                a += roll(d2)
            a += 10 * i
        return a""",
    "a comprehension with a variable named as its loop's": """
        for i in range(2):
            n += sum([i * roll(d2) for i in range(3)])
        return n""",
    "a lambda that reads the variable of a later loop": """
        for i in range(2):
            get = lambda: i
        for i in range(3):
            n += roll(d2)
        return n + 10 * get()""",
    "a face that is added to, and read after its loop": """
        for n in throw(2d3):
            n += roll(d2)
        return n""",
    "lists that are unpacked and kept in a tuple": """
        a, b = both = [], []
        a.append(roll(d2))
        return len(both[0])""",
    "an entry that the right side changes": """
        xs = [1, 2]
        xs[-1] += xs.pop() + roll(d2)
        return xs[0]""",
    "lambdas that read a comprehension's variable": """
        gets = [lambda: i for i in range(2) if roll(d2) > 1]
        return sum([get() for get in gets])""",
    "a list that is spread before it changes": """
        xs = [1, 5]
        return max(*xs, xs.pop() - roll(d2))""",
    "a list that is written out before it changes": """
        xs = [1, 2]
        return f"{xs} {xs.pop()} {roll(d2)}".strip()""",
    "no turns, and no die to look at": """
        dice = [d4, d6]
        return max([roll(dice[n]) for _ in range(n - 2)] + [0])""",
    "a total that has no value unless it is added to": """
        if n > 5:
            bonus = 0
        for _ in range(2):
            if n > 5:
                bonus += roll(d2) + roll(d2)
        return bonus if n > 5 else 0""",
    "a function of its own that is compared": """
        def bold(x): return x + 1
        def shy(x): return x
        way = bold if roll(d2) == 1 else shy
        face = roll(d2)
        return bold(face) if way == bold else shy(face)""",
    "a key and a value that each change a list": """
        xs = [1, 2]
        return max({xs.pop(): xs.pop() for _ in range(1) if roll(d2)})""",
}


@pytest.mark.parametrize("body", CORNERS.values(), ids=CORNERS)
def test_a_corner_matches_replaying_every_path(body):
    assert_matches_replay(f"def rule(n):{indent(dedent(body), '    ')}\n")


def test_a_hot_function_may_give_a_number_to_a_parameter_that_held_none():
    rules = load(
        "def at_least_3(x, is_fixed):\n    if is_fixed:\n        x = 1\n    return max(x, 3)\n"
        "means = [at_least_3(d6, False).mean() for _ in range(300)]"
    )
    assert {*rules.means} == {4}


def test_a_verb_is_refused_in_what_a_loop_assigns_to():
    with pytest.raises(ScriptError, match="roll cannot be used between `for` and `in`"):
        load("def rule(seen):\n    for seen[roll(d2)] in range(2):\n        pass")


@pytest.mark.parametrize("faces", ["throw(2, die_faces([0, 2**70]))", "draw(deck([0, 2**70] * 2), 2)"])
def test_a_total_may_be_very_large(faces):
    assert load(f"def rule(): return sum({faces}) + 1").rule().mean() == 2**70 + 1


@pytest.mark.parametrize("targets", ["n, xs[n + roll(d2)]", "n = xs[n + roll(d2)]", "a, (xs[roll(d2)], b)"])
def test_a_verb_is_refused_once_a_line_has_begun_to_assign(targets):
    with pytest.raises(ScriptError, match="Put it on the line before"):
        load(f"def rule(n, xs):\n    {targets} = 1, 2")


def test_a_verb_may_stand_in_the_first_thing_that_is_assigned_to():
    rules = load("def rule():\n    xs = [0, 0, 0]\n    xs[roll(d2)], n = 5, 1\n    return xs[n]")
    assert rules.rule().mean() == 2.5


def test_a_great_many_ifs_may_each_hold_a_verb():
    ifs = "".join([f"    if n == {at}: total += roll(d2)\n" for at in range(1100)])
    assert load(f"def rule(n):\n    total = 0\n{ifs}    return total").rule(1099).mean() == 1.5


def test_a_loop_may_go_through_equal_dice_that_it_is_given():
    rules = load(
        "def rule(dice):\n    rows = [[]]\n    for die in dice:\n        rows[0].append(roll(die))\n"
        "    return sum(rows[0])\ntotal = rule([d2, d2])"
    )
    assert rules.total.mean() == 3


@pytest.mark.parametrize(("depth", "x"), [(40, 10**6), (600, 10**30)], ids=["overflows", "another kind"])
def test_a_hot_function_that_calls_itself_gives_way_to_its_old_code_once(depth, x):
    rules = load(
        "def f(n, x):\n    if n == 0:\n        return 0\n    below = f(n - 1, x)\n"
        "    power = x * x * x * x\n    return below + power\nwarm = [f(1, 2) for _ in range(150)]",
        steps=10**6,
    )
    assert rules.f(depth, x) == depth * x**4


def test_dice_of_the_same_kind_are_equal_only_inside_a_procedure():
    rules = load(
        "SPARE, LADDER = d(6), [d(4), d(6), d(8)]\n"
        "def rule(n):\n    die, band = LADDER[n], through(1, 2)\n    kept = band\n    if roll(d2) == 1:\n"
        "        die, kept = d(4), kept\n    roll(SPARE)\n    return LADDER.index(die), kept == band\n"
        "outside = [SPARE == LADDER[1], through(1, 2) == through(1, 2)]"
    )
    assert [rules.rule(n).pmf((n, True)) for n in (1, 2)] == [0.5, 0.5]
    assert rules.outside == [False, False]


def test_a_count_of_cards_cannot_be_none():
    with pytest.raises(BadInput, match="draw has no count"):
        load('def hand(count): return draw(deck(["ace"]), count)\nhand(None)')


@pytest.mark.parametrize(
    "below",
    ["sum([f(n - k) for k in STEPS])", "{k: f(n - k) for k in STEPS}[1]", "[f(n - 1) for k in STEPS][0]"],
)
def test_a_function_may_call_itself_deeply_through_a_comprehension(below):
    assert load(f"STEPS = [1]\ndef f(n): return 1 + {below} if n else 0").f(400) == 400


def test_what_such_a_comprehension_gathers_counts_as_memory():
    source = "def row(n): return [n] * 10000\ndef rows(ns): return [row(n) for n in ns]\nrows(range(1000))"
    with pytest.raises(TooMuchWork, match="memory"):
        Script(source).run(Budget(memory=1 << 24))
