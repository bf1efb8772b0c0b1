"""How long the notebook takes, beside a baseline that lists every Crime in floats, on hands from real games.

The baseline is given the notebook's own likelihood tables, and finds only the chance of each value. Each
whole command runs in a process of its own, beside `python -c "import numpy"`.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from statistics import median

import numpy as np

from deerstalker.game import Chance
from deerstalker.game.memory import Sitting
from deerstalker.investigations import GAME, deduce
from deerstalker.investigations.notebook.position import Position
from deerstalker.investigations.reading.entries import read_evidence

HANDS = 15
TYPES = [f"Type {letter}" for letter in "ABCDEF"]
LARGE = {
    "clue_types": {kind: [f"{kind[-1]}{n}" for n in range(12)] for kind in TYPES},
    "lead_types": [[kind, TYPES[n - 1]] for n, kind in enumerate(TYPES)],
}
SEVENS = {kind: [f"{kind[-1]}{n}" for n in range(7)] for kind in TYPES}
# Each three neighbours make a title: one true card, and one with each value random.
THREE_PART = {
    "clue_types": SEVENS,
    "cards": [
        {"shows": {TYPES[n - side]: "random" if side == decoy else "true" for side in range(3)}}
        for n in range(6)
        for decoy in range(4)
    ],
}
WITNESSES = {
    "vague_rate": "1/3",
    "cards": [
        {"title": "Alibi", "says": "not", "copies": 8, "shows": {"Suspect": "wrong"}},
        {"title": "Alibi", "says": "not", "shows": {"Suspect": "true"}},
        {"title": "Witness", "copies": 12, "shows": {"Item": "3/4", "Location": "3/4"}},
    ],
}
PEGS = {"clue_types": dict.fromkeys(TYPES[:4], tuple("123456")), "leads": "off", "reply_rule": "pegs"}
LARGEST = {"clue_types": {f"T{t}": [f"t{t}v{v}" for v in range(100)] for t in range(16)}}


def hand(settings, leads, guesses, seed):
    """What a lone player knows after so many Leads, and so many random Guesses that matched something."""
    game, rng = (
        Sitting(GAME, ["Ann"], settings | {"guess_cooldown_hours": 0}, Chance(seed)),
        random.Random(seed),
    )
    for _ in range(leads):
        game.act("Ann", {"type": "propose", "assignment": {"Ann": "1"}})
        game.step(game.now + timedelta(days=1))
    while len(game.view("Ann")["me"]["guesses"]) < guesses:
        values = {kind: rng.choice(column) for kind, column in game.state.settings.clue_types.items()}
        if 0 < len(values.items() & game.state.crime.values.items()) < len(values):
            game.act("Ann", {"type": "guess", "values": values})
    return game.view("Ann")["me"]


def by_listing(evidence):
    chances = Position.of(read_evidence(evidence)).chances[..., 0]
    return [chances.sum(axis=tuple(set(range(chances.ndim)) - {axis})) for axis in range(chances.ndim)]


def milliseconds(evidence):
    """Until the chances are known, and until everything is. One notebook gives both, so neither is warm."""
    start = time.process_time()
    book = deduce(evidence)
    assert book.marginals
    chances = time.process_time()
    book.to_dict()
    return 1000 * (chances - start), 1000 * (time.process_time() - start)


def listing_milliseconds(evidence):
    start = time.process_time()
    by_listing(evidence)
    return 1000 * (time.process_time() - start)


def whole_process(*arguments):
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    shapes = [("draft", {}, 6, 3), ("6 x 12", LARGE, 8, 4), ("6 x 12", LARGE, 0, 8), ("6 x 12", LARGE, 2, 20)]
    shapes += [("6 x 7 in threes", THREE_PART, 2, 1), ("6 x 7 in threes", THREE_PART, 12, 3)]
    shapes += [("21 witnesses", WITNESSES, 10, 2), ("pegs", PEGS, 0, 1)]
    hands = {
        f"{name}, {leads} Leads, {guesses} Guesses": [hand(settings, leads, guesses, n) for n in range(HANDS)]
        for name, settings, leads, guesses in shapes
    }
    # First, while this process is small: a child's peak memory counts its parent's at the fork.
    print("Whole command, the slowest of five hands")
    print("  import numpy alone: {:.2f} s, {:.0f} MB".format(*whole_process("-c", "import numpy")))
    with tempfile.TemporaryDirectory() as folder:
        for name, dealt in hands.items():
            runs = []
            for evidence in dealt[:5]:
                with open(path := os.path.join(folder, "evidence.json"), "w") as file:
                    json.dump(evidence, file)
                runs.append(whole_process("-m", "deerstalker", "deduce", path, "--format", "json"))
            print("  {}: {:.2f} s, {:.0f} MB".format(name, *map(max, zip(*runs, strict=True))))
    print(f"\n{'Median ms':<40}{'chances':>9}{'listing':>9}{'everything':>12}")
    for name, dealt in hands.items():
        chances, everything = map(median, zip(*map(milliseconds, dealt), strict=True))
        print(f"{name:<40}{chances:>9.1f}{median(map(listing_milliseconds, dealt)):>9.1f}{everything:>12.1f}")
        for row, listed in zip(deduce(dealt[0]).marginals.values(), by_listing(dealt[0]), strict=True):
            assert np.allclose(np.array(list(row.values()), float), listed)
    largest = hand(LARGEST, 3, 0, 0)
    print(f"{'16 x 100, 3 Leads':<58}{milliseconds(largest)[1]:>12.1f}")


if __name__ == "__main__":
    main()
