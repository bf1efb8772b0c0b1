from fractions import Fraction as F

import pytest

from deerstalker import d, load, run
from deerstalker.errors import DeerstalkerError, TooMuchWork
from deerstalker.script import Budget, Script


def script(body, before=""):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"{before}\ndef f(n=2):\n{lines}"


HALVES = {1: F(1, 2), 2: F(1, 2)}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return roll(0, d6), throw(0, d6)", {(0, ()): 1}),
        ("return d2 if roll(d2) else 0", HALVES),
        ("return throw(d1 + 2d1), throw(d1, 2d1), throw(2, 2d1)", {((1, 1, 1), (1, 1, 1), (2, 2)): 1}),
        ('return throw(die_faces(["a"]), d1)', {(1, "a"): 1}),
        ('return f"{roll(d2)}{roll(d1)}"', {"11": F(1, 2), "21": F(1, 2)}),
        ("return {roll(d2): 5 for _ in [0]}.keys()[0]", HALVES),
        ("while roll(d6) < 6:\n    pass\nreturn roll(d2)", HALVES),
        ("while n > 0:\n    n -= 1\nreturn n + roll(d2)", HALVES),
        ("while 0 < n < 3:\n    n += 2 * roll(d2) - 3\nreturn n", {0: F(1, 3), 3: F(2, 3)}),
        (
            "while True:\n    for _ in range(2):\n        if roll(d3) == 1:\n            return roll(d2)",
            HALVES,
        ),
        ("x = roll(d4)\nrequire(x < 3)\nreturn x", HALVES),
        ("bag = deck({1: 1, 2: 1})\ndraw(bag)\nreturn bag.count(1) + len(bag) * int(3 not in bag)", HALVES),
        ("bag = deck([1, 2])\nx = draw(bag)\ndraw(bag)\nreturn x + len(draw(bag, 0)) + len(bag)", HALVES),
        ("xs = throw(n - 2, d6)\nx = roll(d2)\nreturn max(xs) if x > 2 else x", HALVES),
        ("return 2 * throw(d2).count(2) // 2 + 1", HALVES),
        ("xs = throw(2d3)\nreturn int(sum(xs) + xs.count(1) == 4)", {0: F(5, 9), 1: F(4, 9)}),
        ("roll(d2)\nxs = throw(d2)\nreturn ([1] + xs).count(1)", HALVES),
        ("xs = throw(d2)\nreturn 1 + int(any([f % 2 for f in xs + [f for f in xs if f == 3]]))", HALVES),
        ("xs = throw(2d3)\nreturn int(xs.count(2) == 2 and sum(xs + xs) == 8)", {0: F(8, 9), 1: F(1, 9)}),
        ("twos = [f for f in throw(d2) if f == 2]\nif twos:\n    return 2\nreturn 1", HALVES),
        ("bag = deck([1, 2])\nsame = bag\nreturn draw(bag) + draw(same)", {3: 1}),
        ("for _ in range(3):\n    bag = deck([1, 2])\n    x = draw(bag)\nreturn x", HALVES),
        ("a = []\nb = [a, a]\nroll(d2)\nb[0].append(roll(d2))\nreturn b[1][0]", HALVES),
        ("t = {'hp': 0}\nt['hp'] += roll(d2)\nroll(d2)\nreturn t['hp']", HALVES),
        ("get = lambda: x\nx = 0\nroll(d2)\nx = roll(d2)\nroll(d2)\nreturn get()", HALVES),
        ("x = roll(d2)\ndef g():\n    return x * roll(d1)\nreturn roll(g())", HALVES),
        ("die = d(roll(d1) + 1)\nwhile roll(die) == 1:\n    die = d(2)\nreturn die", HALVES),
        ("x = 1 if roll(d2) == 1 else 1.0\nroll(d2)\nreturn 1 if type(x) == 'int' else 2", HALVES),
        ("for _ in range(7):\n    n = n * n * roll(d1)\nreturn n", {2**128: 1}),
        ("return len(throw(300, d1) + [0] * roll(d2)) - 300", HALVES),
        ("return roll(f(n + 1)) if n < 400 else d2", HALVES),
        ("return choose([d2, d(1), d2 * 3 - 3])", HALVES),  # a tie goes to the earlier
        ("while choose([True, False]):\n    pass\nreturn roll(d2)", HALVES),  # unless it never ends
        ("while True:\n    x = roll(d6)\n    if choose([0, 1], aim='low'):\n        return x", {1: 1}),
        ("if choose([1, 0]):\n    while True:\n        pass\nreturn d2", HALVES),
    ],
)
def test_a_procedure_gives_the_roll_of_what_it_returns(body, expected):
    assert dict(load(script(body)).f().chances()) == expected


HITS = "def hits(faces, least):\n    return len([n for n in faces if n >= least])"


@pytest.mark.parametrize(
    ("body", "mean"),
    [
        ("xs = throw(6d3)\nreturn hits(xs, n) + xs.count(3)", 6),
        ("m = 1\nxs = [1]\nm = 2\nif roll(d2) > 2:\n    xs = [2]\nreturn xs.count(m)", 0),
        ("ys = [6, 3]\nxs = throw(len(ys) * 5, d6)\nt = ys.pop()\nreturn hits(xs, t + 1)", 5),
        ("return sum([f + roll(d2) if f == 4 else f for f in throw(100, d4)])", F(575, 2)),
        ("xs = [roll(d2) for _ in range(2)]\ns = ''\nfor f in xs:\n    s += str(f)\nreturn int(s)", F(33, 2)),
        ("xs = [roll(d2) for _ in range(2)]\nys = [1, 10]\nreturn sum([f * ys.pop() for f in xs])", F(33, 2)),
        ("xs = throw(2d2)\nfor f in xs:\n    n += roll(d2)\nxs += [1]\nreturn n", 5),
        ("xs, ys = throw(2d3), []\n(xs if n else ys).append(0)\nreturn xs[-2]", F(22, 9)),
        ("return sum(draw(deck(range(1, 101)), 5))", F(505, 2)),
        ("return draw(deck(['a', 'b']), n - 2).count('a')", 0),
        ("t = roll(d2) + 4\nreturn hits(throw(100, d6), t)", 25),
        ("xs = throw(60, d3)\nt = roll(d2) + 1\nreturn hits(xs, t)", 30),
    ],
)
def test_a_short_way_keeps_the_meaning_of_names_and_the_order_of_lines(body, mean):
    assert load(script(body, HITS)).f().mean() == mean


COSTLY = """
def fib(k): return 1 if k < 2 else fib(k - 1) + fib(k - 2)
def dice(k): return dice_pool(k, 6).sum()
def steps(k): return 0 if k == 0 else roll(d1) + roll(steps(k - 1))
def worth(k): return int(steps(k).mean())
"""


@pytest.mark.parametrize(
    ("body", "mean"),
    [
        ("roll(d2)\nx = roll(d(100))\nreturn fib(x) if x <= 3 else 0", F(6, 100)),
        ("x = roll(d(1000))\nreturn dice(x) if x == 2 else 0", F(7, 1000)),
        (
            "xs = []\nfor f in throw(2d4):\n    if f > 2:\n        xs.append(f)\n"
            "return sum([worth(f - 3) for f in xs])",
            F(1, 2),
        ),
        ("x = roll(d(4))\nreturn worth(x - 3) if x > 2 else 0", F(1, 4)),
        ("xs = throw(2d50)\nreturn 1 + fib(sum(xs)) if roll(d2) > 1 and sum(xs) < 3 else 0", F(3, 5000)),
    ],
)
def test_costly_work_is_not_tried_on_a_face_that_play_keeps_from_it(body, mean):
    assert load(script(body, COSTLY), steps=2_000_000).f().mean() == mean


def test_a_list_that_is_rolled_face_by_face_keeps_its_order():
    body = "s = ''\nfor w in ['odd' if f % 2 and roll(d1) else 'even' for f in throw(2d3)]:\n"
    body += "    if w == 'odd':\n        s += 'O'\n    elif w == 'even':\n        s += 'E'\nreturn s"
    assert load(script(body)).f().pmf("EO") == F(2, 9)


def test_true_and_one_are_different_results():
    assert len(load(script("return roll(d2) == 1 or 1")).f().chances()) == 2


@pytest.mark.parametrize(
    ("body", "line", "complaint"),
    [
        ("return (lambda: roll(d6))()", 1, "in a lambda.*def"),
        ("return [roll][0](d6)", 1, "only be called"),
        ("roll = roll(d6)\nreturn roll", 1, "hides the function"),
        ("return roll(6)", 1, r"d\(n\)"),
        ("return throw(4d6kh3)", 1, r"\[-3:\]"),
        ("return draw([1])", 1, "needs a deck"),
        ("return draw(BAG)", 1, "deck that it has made"),
        ("bag = deck([1])\ndraw(bag)\nreturn draw(bag)", 3, "is empty"),
        ("roll(d2)\nSEEN.append(1)\nreturn 1", 2, "from outside"),
        ("mine = SEEN\nroll(d2)\nmine += [1]\nreturn 1", 3, "from outside"),
        ("xs = [1]\nfor x in xs:\n    xs.append(roll(d2))\nreturn 1", 2, "cannot change while"),
        ("output(roll(d2))\nreturn 1", 1, "Return the value"),
        ("if roll(d2) == 1:\n    return 1", 0, "no result"),
        ("if roll(d2) == 1:\n    x = 1\nroll(d2)\nreturn x", 4, "x has no value yet"),
        ("return roll(d2) / 2", 1, "float"),
        ("x = roll(d2)\nreturn 1 // (x - 1)", 2, "divides by zero"),
        ("x = throw(2, die_faces([1, 'a']))\nreturn sum(x)", 2, "not a string"),
        ("return sum(throw(2, die_faces([1, 'a'])))", 1, "not a string"),
        ("require(roll(d2) > 2)\nreturn 1", 0, "No play gets past require"),
        ("require(choose([1]))\nreturn 1", 1, "beside choose"),
        ("return choose(['a'])", 1, "no mean"),
        ("return choose([])", 1, "nothing to choose"),
        ("return choose([1], aim='up')", 1, '"high" or "low"'),
        ("n = roll(d2)\nwhile n > 1:\n    roll(d2)\nreturn 1", 2, "never end: when n is 2"),
        ("while choose([1, 2]):\n    pass\nreturn 1", 1, "however it is played"),
        ("return roll(d2) + roll(f(n))", 0, "same arguments"),
        ("return roll(f(n + 1))", 0, "3,000 deep"),
        (
            "hp = 5\nwhile roll(d6) < 6:\n    n += 1\n    hp = roll(d2)\nreturn n + hp",
            2,
            "n can grow.*range.30",
        ),
        ("xs = []\nwhile roll(d6) < 6:\n    xs.append(1)\nreturn xs", None, "xs can grow"),
        ("return throw(40d10)", 1, "only counted"),
        ("for _ in range(10 ** 12):\n    n = roll(d2)\nreturn n", None, "limit of"),
    ],
)
def test_mistakes_are_placed_and_explained(body, line, complaint):
    source = script(body, "BAG, SEEN = deck([1]), []") + "f()"
    with pytest.raises(DeerstalkerError, match=complaint) as caught:
        Script(source).run(Budget(30_000_000 if line is not None else 5_000_000, 16 << 20))
    assert line is None or caught.value.line == line + 2


@pytest.mark.parametrize(
    ("source", "complaint"),
    [("x = roll(d6)", "only inside a function"), ("def f():\n    while 1: pass", "no while here")],
)
def test_verbs_and_while_need_a_procedure(source, complaint):
    with pytest.raises(DeerstalkerError, match=complaint):
        run(source)


def test_a_scripts_own_names_hide_the_verbs():
    assert (
        run('def roll(n): return n + 1\ndeck = [1]\ndef f(): return roll(deck[0])\noutput("x", f())')["x"]
        == 2
    )


def test_a_roll_is_remembered_until_something_that_it_reads_changes():
    printed = []
    source = """
table = [0]
def bonus(): return table[0]
def f(n):
    print("played")
    return roll(d1) + bonus() + len(n)
for step in [0, 0, 5]:
    table[0] = step
    output(f([]).mean())
output(f([1]).mean())"""
    outputs = Script(source).run(write=printed.append).outputs
    assert ([output.value for output in outputs], len(printed)) == ([1, 1, 6, 7], 3)


@pytest.mark.parametrize(
    "body",
    [
        "faces = throw(40d10)\nreturn faces.count(7..) + faces.count(10) - faces.count(1)",
        "return sum(sorted([roll(d10) for _ in range(40)])[-3:])",
        "faces = throw(20d10)\nreturn max(faces) - min(faces)",
        "n = 0\nfor face in throw(90d6):\n    if face > 3:\n        n += roll(face, d2)\nreturn n",
        "xs = []\nfor _ in range(12):\n    xs.append(roll(d10))\nreturn sum(sorted(xs)[-3:])",
        "a, b = throw(9d6), throw(9d6)\nreturn max(a) > max(b)",
        "return over([roll(d6) if face == 1 else face for face in throw(12d6)], 4)",
        "return over(throw(40d10), n + 3)",
        "for face in throw(40d10):\n    if face > 5:\n        n += face\nreturn n",
        "hand = draw(deck(range(52)), 13)\nreturn len([c for c in hand if c % 13 == 0]), 7 in hand",
        "for _ in range(300):\n    if roll(d6) > 2 and roll(d6) > 3:\n        n += roll(d3)\nreturn n",
    ],
)
def test_what_is_not_looked_at_is_not_listed(body):
    source = script(body, "def over(faces, least): return len([f for f in faces if f >= least])")
    assert run(source + "output(f())", steps=3_000_000).outputs


def test_memory_follows_the_states_that_are_alive_at_once():
    source = script("for turn in range(300):\n    n = (n * turn + roll(d2)) % 101\nreturn n") + "output(f())"
    assert Script(source).run(Budget(memory=1 << 20)).outputs


def test_load_gives_a_scripts_functions_to_python():
    source = (
        "ac = 15\ndef hit(bonus, lucky=False): return lucky or roll(d20) + bonus >= ac\nsame = lambda x: x"
    )
    loaded = load(source)
    assert (loaded.hit(4).pmf(True), loaded.hit(0, lucky=True).pmf(True), loaded.ac) == (F(1, 2), 1, 15)
    assert load(source, {"ac": 20}).hit(0).mean() == F(1, 20)
    assert loaded.same([True, {"a": 0.1}]) == [True, {"a": F(1, 10)}]
    assert loaded.same(d(6)).mean() == F(7, 2)
    with pytest.raises(DeerstalkerError, match=r"line 2: \+ cannot be used"):
        loaded.hit("a")
    with pytest.raises(AttributeError, match="Did you mean hit"):
        loaded.hitt  # noqa: B018


def test_each_call_from_python_has_a_budget_of_its_own():
    loaded = load("def f(n): return len([0 for _ in range(n)])", steps=100_000)
    assert [loaded.f(5000) for _ in range(9)] == [5000] * 9
    with pytest.raises(TooMuchWork):
        loaded.f(100_000)


@pytest.mark.parametrize(
    "dice",
    [
        "throw(4d4)",
        "throw(4, weighted({1: 1, 2: 3, 4: 2, 7: 1}))",
        "throw(2d4, 2d3)",
        "draw(deck([1, 2, 3, 4] * 3 + [5]), 4)",
        "[1] + throw(3d4)",
    ],
)
@pytest.mark.parametrize(
    "asked",
    [
        "max([faces.count(n) for n in faces])",
        "sorted([faces.count(n) for n in range(1, 4)])",
        "len([1 for n in [1, 1, 2, 4] if faces.count(n) == 2]), faces.count(1), sum(faces)",
        "3 in [faces.count(n) for n in range(9)], max(faces)",
        "[faces.count(n) for n in range(1, 5)]",
        "sum([faces.count(n) * n for n in faces])",
        "sorted([faces.count(band) for band in [1..2, 2..4]])",
        "max(range(1, 5), key=lambda n: faces.count(n)), min(faces, key=lambda n: faces.count(n) - n)",
    ],
)
def test_sets_are_as_if_every_throw_were_listed(dice, asked):
    quick = load(script(f"faces = {dice}\nreturn {asked}")).f()
    listed = load(script(f"return {dice}")).f()
    ask = load(f"def ask(faces):\n    return {asked}").ask
    expected = {}
    for faces, chance in listed.chances():
        answer = as_tuples(ask(list(faces)))
        expected[answer] = expected.get(answer, 0) + chance
    assert dict(quick.chances()) == expected


def as_tuples(value):
    return tuple(map(as_tuples, value)) if isinstance(value, (list, tuple)) else value


def test_sets_among_many_dice_are_never_listed():
    source = script("faces = throw(20d20)\nreturn max([faces.count(n) for n in faces])")
    assert load(source).f().pmf(20) == F(1, 20**19)
