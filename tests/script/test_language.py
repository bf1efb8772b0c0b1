"""The dialect, one line of data for each rule."""

from fractions import Fraction

import pytest

from deerstalker import Meter, run
from deerstalker.errors import DeerstalkerError, ScriptFailed
from deerstalker.script import Script


def shown(expression, before=""):
    printed = []
    Script(f"{before}\nprint(repr(\n{expression}\n))").run(write=printed.append)
    return printed[-1]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("0.1 + 0.2 == 0.3, 1 / 3, 4 / 2, 7.0 // 2, -7 % 3.0", "(True, 0.3333333333333333, 2.0, 3.0, 2.0)"),
        ("2 ** -2, 2 ** 70, 0.5 ** 2, (-1) ** (10 ** 30 + 1)", "(0.25, 1180591620717411303424, 0.25, -1)"),
        (
            "1., .5, 25e-3, 0x1F, 0o17, 0b11, ~5, 1 << 4, 6 & 3 ^ 1 | 8",
            "(1.0, 0.5, 0.025, 31, 15, 3, -6, 16, 11)",
        ),
        (
            "True == 1, [True] == [1], 1 in [True], 2 == 2.0, False < True",
            "(False, False, False, True, True)",
        ),
        ("{1: 'a', True: 'b'}, int(True), (1 < 2) and 'x', not []", '({1: "a", True: "b"}, 1, "x", True)'),
        ("1 < 2 <= 2, 1.0 in range(3), 'b' not in 'abc'", "(True, False, False)"),
        ("int('-0x1f'), int('12', 8), int(-2.9), float('1e3'), float(True)", "(-31, 10, -2, 1000.0, 1.0)"),
        ("round(2.5), round(3.5), round(0.125, 2), round(1250, -2)", "(2, 4, 0.12, 1200)"),
        ("reversed([1, 2]), enumerate(['a'], 1), zip([1], (2, 3))", '([2, 1], [(1, "a")], [(1, 2)])'),
        (
            "sorted([1, 3, 2], key=lambda n: n % 2, reverse=True), max(['a', 'bb'], key=len)",
            '([1, 3, 2], "bb")',
        ),
        ("dict([('a', 1)], b=2).items(), {1: 2} | {3: 4}", '([("a", 1), ("b", 2)], {1: 2, 3: 4})'),
        ("{1: 2, 3: 4}.popitem(), {}.pop(1, 0), [1, 2, 1].index(1, 1)", "((1, 2), 0, 2)"),
        (
            "'ab'.elems(), 'ab'.codepoints(), 'a b'.split(), 'a'.isalpha()",
            '(["a", "b"], [97, 98], ["a", "b"], True)',
        ),
        ("'abc'[::-1], range(9)[2:5], [0] * 2, 'a\"\\n'", '("cba", range(2, 5), [0, 0], "a\\"\\n")'),
        ("hash('hello'), chr(233), ord('é'), abs(-0.5), sum([1, 0.5])", '(99162322, "é", 233, 0.5, 1.5)'),
        ("hasattr([], 'pop'), getattr(d6, 'nope', 0), dir(scale())", '(True, 0, ["step"])'),
        ("'{} {x!r} {{}}'.format(1, x='a'), '{1}{0}'.format('a', 'b')", '("1 \\"a\\" {}", "ba")'),
        (
            "'{:.1%}|{:>8.2f}|{:,}|{:03d}|{:<3}|'.format(5 / 12, 2.675, 1234, 7, 'a')",
            '"41.7%|    2.68|1,234|007|a  |"',
        ),
        (
            "'%s %r %d %o %x %f %e %g %%' % ('a', 'b', 2.9, 8, 255, 0.5, 1500, 2)",
            '"a \\"b\\" 2 10 ff 0.500000 1.500000e+03 2.0 %"',
        ),
        (
            "f'{2d6.p_ge(7):.0%} {{x}} {\"a\"!r} {2d6} {d6!r}'",
            '"58% {x} \\"a\\" DicePool(2 dice) DieRoll(support=1..6, mean=3.5000)"',
        ),
        ("[x * y for x in [1, 2] if x > 1 for y in range(3)], sum(n for n in [1, 2])", "([0, 2, 4], 3)"),
        ("(lambda *a, **k: (a, k))(*[1], **{'b': 2})", '((1,), {"b": 2})'),
        ("d6 == d6, bool(d6), 7..9, ..6, 10..", "(False, True, IntBand(7..9), IntBand(..6), IntBand(10..))"),
        (
            "[type(x) for x in (len, d6.pmf, d6.mean(), None, 'é', 2d6)]",
            '["function", "function", "float", "NoneType", "string", "DieRoll"]',
        ),
    ],
)
def test_expressions(expression, expected):
    assert shown(f"({expression})") == expected


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("x = [1]; y = x; y += (2,)", "[1, 2]"),
        ("x = [1]; y = x; y *= 2", "[1]"),
        ("(a, [b, c]), x = (1, (2, 3)), {}\nx[a], x[b] = c, c", "{1: 3, 2: 3}"),
        ("x = {'n': [1]}\nx['n'][0] += 2", '{"n": [3]}'),
        ("x = [0]\ni = [0, 0]\nx[i.pop()] += 1\nx += i", "[1, 0]"),
        ("for x in range(10 ** 15):\n    if x == 500:\n        break", "500"),
        ("x = [1]\nfor _ in x:\n    break\nx.append(2)", "[1, 2]"),
        ("def f(xs):\n    for y in xs:\n        return y\nx = [1]\nx.append(f(x))", "[1, 1]"),
        ("x = 1\n[x for x in [2]]", "1"),
        ("def f(): return y\ny = 1\ny = 2\nx = f()", "2"),
        ("def f(n: int = 1, *, m=2) -> Anything: return n and n + f(n - 1)\nx: int = f(100)", "5050"),
        ("d = 7; sum = 0; through = 1\nx = (2d6).keep(2..3).max(), d%4, d%-4, d%(4)", "(3, 3, -1, 3)"),
        ("def f(a: tuple[int, ...], b: d6 @ {1} = 2): return b\nx = f(1)", "2"),
        ("d6ro=1\nx = d6ro", "1"),
        ("x = (d% + 1).max(), (2d%).max(), (4dF).min(), (d20ro=1).pmf(1)", "(101, 200, -4, 0.0025)"),
        ("x = 3d6!=3", "True"),
        ("x = type(3d6  # a comment hides the bracket\n), type(3d6\n)", '("DicePool", "DieRoll")'),
        ("x = 1d4 + 2d6", "DicePool(3 dice)"),
        ("x = []\nx.append(x)", "[[...]]"),
        ("x = 1 + \\\n\t2", "3"),
        ("dégâts = 2\nx = 'é' and dégâts + 0.5", "2.5"),
    ],
)
def test_statements(before, expected):
    assert shown("x", before) == expected


@pytest.mark.parametrize(
    ("source", "place", "complaint"),
    [
        ("x = 1\nwhile x: pass", (2, 1), "no while"),
        ("import os", (1, 1), "cannot import"),
        ("load('a', 'b')", (1, 1), "cannot load"),
        ("x = 1 is None", (1, 5), "Compare with =="),
        ("class A: pass", (1, 1), "does not"),
        ("x = (y := 1)", (1, 6), "does not"),
        ("x = b'a'", (1, 5), "only with r or f"),
        ("x = 1j", (1, 5), "not a value"),
        ("x = 00", (1, 5), "begin with 0"),
        ("x = ['a'\n 'b']", (2, 2), "comma"),
        ("if True:\n\tpass", (2, 1), "tab"),
        ("x = 'é' + “a”", (1, 11), "curly quote"),
        ("x = 3 – 1", (1, 7), "plain hyphen"),
        ("x = 'a", (1, 5), "never closed"),
        ("d6 = 1", (1, 1), "always a die"),
        ("x = 4d6kh", (1, 5), "4d6kh3"),
        ("x = 2d6r1", (1, 5), r"2d6ro=1` to reroll a 1 once.*remove\(1\)"),
        ("x = 2d6ro<2", (1, 5), "2d6ro<=2.*2d6ro<=1"),
        ("x = 3d6>3", (1, 5), r"3d6 > 3.*count\(4\.\.\)"),
        ("n = 1\nx = n..3", (2, 6), "through"),
        ("x = [-1..3]", (1, 6), r"through\(-1, 3\)"),
        ('x = 1\noutput 3d6 named "x"', (2, None), "recipe called anydice"),
        ("x = 1\noutput [highest 3 of 4d6]", (2, None), "recipe called anydice"),
        ("x = 1\nX: 3d6", (2, None), "recipe called anydice"),
        ("x = 1\nloop N over {1..5} {", (2, None), "recipe called anydice"),
        ("def f():\n    return 'é' + outptu", (2, 18), "Did you mean output"),
        ("x = f'é {y}'", (1, 10), "Nothing is called y"),
        ("x = count(dice_pool(2, 6), 6)\ncount = 1", (1, 5), "count has no value yet"),
        ("x = 'é', True + 1", (1, 10), "bool is not a number"),
        ("x = [1][True]", (1, 5), "must be an int, not bool"),
        ("x = range(2.0)", (1, 5), "not a float"),
        ("x = sum([True])", (1, 5), "not a bool"),
        ("x = 1 < 'a'", (1, 5), "cannot compare int with string"),
        ("for c in 'ab': pass", (1, 10), "elems"),
        ("a, b = 'ab'", (1, 1), "elems"),
        ("x = max('ab')", (1, 5), "elems"),
        ("a, b = 1, 2, 3", (1, 1), "3 values among 2 names"),
        ("x = [1]\nfor y in x:\n    x.append(y)", (3, 5), "cannot change while"),
        ("x = {1: 1}\ny = [x.pop(k) for k in x]", (2, 6), "cannot change while"),
        ("x = {1: 2, 1.0: 3}", (1, 5), "twice"),
        ("x = {d6: 1}", (1, 5), "key cannot be a DieRoll"),
        ("x = {}['k']", (1, 5), 'no key "k"'),
        ("x = '{} {0}'.format(1)", (1, 5), "cannot mix"),
        ("x = 1 // 0", (1, 5), "divides by zero"),
        ("x = 1d0", (1, 5), "at least 1"),
        ("x = (d6\n  .keep(1)\n  .remove(1))", (1, 6), "leaves nothing"),
        ("x = d6.p_gee(3)", (1, 5), "Did you mean p_ge"),
        ("x = (3d6 + 1).count(6)", (1, 5), r"dice_pool\(3, 6\)"),
        ("p = 3d6\nx = explode(p)", (2, 5), r"sum\(pool\)"),
        ("def f(faces):\n    return faces[9]\npool_map(dice_pool(2, 2), f)", (2, 12), "past the end"),
        ("def f(faces):\n    return 0.5\npool_map(dice_pool(2, 2), f)", (3, 1), "not a float"),
        ("pool_fold(dice_pool(2, 2), 0.5, max)", (1, 1), "state must be"),
        ("output('x', True)", (1, 1), "not a bool"),
        ("output(d6, 'x')", (1, 1), "comes first"),
        ("output(value=1)", (1, 1), "keyword"),
        ("x = 1\nif x:\n    pass\nelse if x > 6:\n    pass", (4, 6), "Write elif"),
        ("x = 1\nif x = 20:\n    pass", (2, 4), "To compare, write =="),
        ("def f():\n    return roll(4d6 drop lowest)", (2, 17), "4d6dl1"),
        ("def f():\n    return roll(d6)\noutput('f', f)", (3, 1), "must be called"),
        ("My house rule\nx = 1", (1, 4), "begin it with #"),
        ("It's prose\n```Dice\nx = 1\n```", (1, 3), "in lower case"),
        ("return 1", (1, 1), "outside function"),
        ("# Title\n```dice\nx = 1\n```\n```\ny = 2", (5, 1), "never closed"),
    ],
)
def test_mistakes_are_placed_and_explained(source, place, complaint):
    with pytest.raises(DeerstalkerError, match=complaint) as caught:
        run(source)
    error = caught.value
    assert (error.line, error.column, error.excerpt) == (*place, source.split("\n")[place[0] - 1])


def test_one_script_leaves_no_trace_on_the_next():
    run("\n" * 50 + "x = 1 < 2 and not 3")
    assert run("output('é', int(1 < 2 and not 0))")["é"] == 1


def test_fail_gives_its_message_intact():
    with pytest.raises(ScriptFailed) as caught:
        run("def f():\n    fail('need', 2, [\"more\"])\nf()")
    assert (caught.value.message, caught.value.line) == ('need 2 ["more"]', 2)


LITERATE = """# Title
```dice
bonus = 1
def f():
```
2d6 isn't code
```
    output(bonus)
```
````dice
f()
````
"""


def test_blocks_are_one_program_and_outputs_stand_under_the_running_block():
    report = run(LITERATE + "```text\noutput(2)\n```\n")
    assert (report.title, report.outputs) == ("Title", [("output_0", 1, 2)])


def test_a_script_takes_inputs_under_a_callers_own_meter():
    with Meter():
        report = run('n = 1\noutput("n", n)', inputs={"n": 2})
    assert report["n"] == 2


def test_inputs_are_replaced_without_moving_a_line():
    source = 'a = -1; b = """x\ny"""; c = 0.5\nd = 1\nd = 2\noutput(b, a + c)'
    assert list(Script(source).inputs) == ["a", "b", "c"]
    report = run(source, inputs={"a": 3, "b": 'é"\n', "c": Fraction(1, 3)})
    assert report['é"\n'] == Fraction(10, 3)
    assert report.document.lines[2] == "d = 1"
    with pytest.raises(DeerstalkerError, match="inputs are a, b and c"):
        run(source, inputs={"d": 1})


def test_notes_give_the_line_the_cap_and_the_exact_chance():
    notes = run("x = 1\nfor _ in range(3):\n    y = explode(d6)\nif y:\n    z = y == 7").to_dict()["notes"]
    assert [note["line"] for note in notes] == [3, 4, 5]
    assert notes[0]["chance"] == "1/216"
    assert "2 extra rolls" in notes[0]["message"]


def test_no_break_spaces_from_a_web_page_are_ordinary_unless_only_strings_have_them():
    assert run('output("a b", 1)'.replace(" ", "\u00a0")).outputs[0].name == "a b"
    assert run('output("a\u00a0b", 1)').outputs[0].name == "a\u00a0b"


def test_thousands_of_digits_are_written_in_full():
    assert run("output(1 / 10 ** 5000)").to_dict()["outputs"][0]["rows"][0][1] == "1/1" + "0" * 5000


@pytest.mark.parametrize(
    ("chain", "value"),
    [
        ("+".join("a" * 900), 1800),
        ("(d6" + ".reroll(7)" * 300 + ").mean()", 3.5),
        ("len([a]" + "[:]" * 300 + ")", 1),
        ("-" * 301 + "a", -2),
        ("a" + "**1" * 300, 2),
        ("int(" + "not " * 301 + "a)", 0),
        ("sum([n for n in [a, a]" + "[:]" * 300 + "])", 4),
    ],
    ids=["sum", "methods", "slices", "signs", "powers", "nots", "looped over"],
)
def test_a_long_chain_runs(chain, value):
    assert run(f'a = 2\noutput("x", {chain})')["x"] == value
    played = f'def f():\n    a = roll(d1) + 1\n    return int(2 * ({chain}))\noutput("x", f().mean())'
    assert run(played)["x"] == 2 * value


@pytest.mark.parametrize(
    ("before", "after", "times"),
    [("y[", "]", 190), ("int(1 < ", ")", 190), ("[i for i in [", "]][0]", 90), ("lambda: ", "", 400)],
)
def test_what_python_can_nest_runs_and_keeps_its_lines(before, after, times):
    calls = "" if after else "()" * times
    source = f'y = [0]\nx = {before * times}CORE{after * times}\noutput("x", x{calls})'
    assert run(source.replace("CORE", "0"))["x"] == 0
    with pytest.raises(DeerstalkerError, match=r"line 2: .*zero"):
        run(source.replace("CORE", "1 // 0"))
