import random

import pytest
from fuzzing import SAMPLES, answers

PIECES = [
    *"()[]{}.,:'\"\\#=!%*-+ \n\t0é²\u00a0",
    "..",
    "2d6",
    "d%",
    "f'{",
    "```",
    "0.5",
    "null",
    "9" * 30,
    "1e999",
    "->",
]


def mangled(text, rng):
    for _ in range(rng.randint(1, 3)):
        at, start = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice([*PIECES, text[start : start + 20], ""]) + text[at + rng.randrange(4) :]
    return text


@pytest.mark.parametrize("parser", SAMPLES, ids=lambda parser: parser.__name__)
def test_mangled_input_gives_an_answer_or_our_own_error(parser):
    rng = random.Random(1)
    for sample in SAMPLES[parser]:
        parser(sample)
    answered = [answers(parser, mangled(rng.choice(SAMPLES[parser]), rng).encode()) for _ in range(150)]
    assert not all(answered)
