"""The dialect beside starlark-rust, on generated programs without dice or floats.

Set STARLARK_PROGRAMS for a longer run.
"""

import os
import random
import re

import pytest

from deerstalker.errors import DeerstalkerError
from deerstalker.script import Script

starlark = pytest.importorskip("starlark", reason="starlark-pyo3 is not installed")

# For each type, ways to make one. A capital letter stands for an Int, Bool, String, List, Dict or Anything.
FORMS = {
    "I": """0; 1; 2; 3; 7; (-2); n; (I + I); (I - I); (I * I); (I // I); (I % I); (I & I);
        (I | I); (I ^ I); (~I); (I << 3); (I >> 1); abs(I); len(L); len(S); len(D); int(B);
        int(str(I)); L[I]; D[S]; max(L); min(I, I); max(L, key=lambda v: -v); S.count(S); S.find(S);
        S.rfind(S); S.index(S); L.index(I); D.get(S, I); hash(S); (I if A else I); f(I); f(I, k=I);
        f(*[I, I]); xs.pop(); m.pop(S, I); m.setdefault(S, I)""",
    "B": """True; False; (A == A); (A != A); (I < I); (S <= S); (L > L); (B < B); (I in L);
        (S in S); (S not in D); (not A); bool(A); any(L); all(L); S.startswith(S); S.endswith((S, S));
        S.isalpha(); S.isdigit(); S.islower(); S.isupper(); S.istitle(); S.isspace(); S.isalnum();
        hasattr(A, 'pop')""",
    "S": """'a'; 'b'; 'ab'; ' Ab c'; '12'; 'a,b'; (S + S); (S * 2); S[0]; S[I:]; S[::-1]; str(A);
        repr(A); type(A); S.upper(); S.lower(); S.title(); S.capitalize(); S.strip(); S.lstrip(S);
        S.rstrip(S); S.replace(S, S); S.removeprefix(S); S.removesuffix(S); S.join(S.split());
        S.join(S.rsplit(',', 1)); S.partition(',')[2]; ('%s %r %d' % (A, A, I)); ('%x %o' % (I, I));
        '{} {!r}'.format(A, A); '{1}{k}'.format(A, A, k=A); chr(97)""",
    "L": """[]; [I]; [I, I, I]; xs; (L + L); (L * 2); L[I:I]; L[::I]; sorted(L);
        sorted(L, reverse=True); reversed(L); list(range(I % 5)); list(range(I % 9, I % 4, -2));
        D.values(); list(tuple(L)); [v + I for v in L if B]; [a * b for a, b in zip(L, L)];
        [i + v for i, v in enumerate(L, 2)]; list(S.codepoints()); [len(c) for c in S.elems()]""",
    "D": """{}; m; {S: I}; {S: I, S: I}; {str(v): v for v in L}; dict(a=I); dict([(S, I)]);
        dict(D, b=I); (D | D)""",
    "A": """I; B; S; L; D; None; (A, A); (A,); [A]; (A or A); (A and A); {I: A, B: A}; D.items();
        D.keys()""",
}
STATEMENTS = """n = I; n += I; n, (k, j) = I, [I, I]; xs = L; xs += L; xs.append(I); xs.insert(I, I);
        xs.remove(I); xs[0] = I; xs[I] *= 2; m[S] = I; m.update(D); m.clear(); out.append(A);
        out.append(A); out.append(A)"""
START = "n = 4\nxs = [3, 1, 2]\nm = {'a': 1, 'b': 2}\nout = []\ndef f(a, k=1):\n    return a + k + n\n"


def expand(form, rng, depth):
    def part(match):
        kind = "A" if rng.random() < 0.02 else match[0]  # now and then, the wrong type
        forms = [form.strip() for form in FORMS[kind].split(";")]
        return expand(rng.choice(forms if depth > 0 else forms[:4]), rng, depth - 1 if depth > -3 else -9)

    return re.sub(r"(?<![\w'])[IBSLDA](?![\w'])", part if depth > -9 else lambda _: "n", form)


def program(rng):
    lines = []
    for _ in range(rng.randint(1, 3)):
        statement = rng.choice(STATEMENTS.split(";")).strip()
        wrapper = rng.choice(["{}", "{}", "if A:\n    {}", "for n in L:\n    if B:\n        break\n    {}"])
        lines.append(expand(wrapper.replace("{}", statement), rng, 2))
    return START + "\n".join(lines) + "\n"


def ours(source):
    printed = []
    try:
        Script(source + "print((n, xs, m, out))").run(write=printed.append)
    except DeerstalkerError:
        return None
    return printed[0]


def theirs(source):
    try:
        tree = starlark.parse("test", source + "str((n, xs, m, out))", starlark.Dialect.extended())
        return starlark.eval(starlark.Module(), tree, starlark.Globals.standard())
    except starlark.StarlarkError:
        return None


def test_generated_programs_agree():
    count, ran = int(os.environ.get("STARLARK_PROGRAMS", "500")), 0
    for seed in range(count):
        source = program(random.Random(seed))
        expected = theirs(source)
        assert ours(source) == expected, source
        ran += expected is not None
    assert count / 3 < ran < count
