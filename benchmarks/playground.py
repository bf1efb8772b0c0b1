"""A Theorize request beside a whole `deerstalker run`, and how the server bears scripts past a limit.

All on loopback. Exits with 1 if the request takes a third of the command's time or more, if a refusal takes
over ten seconds, or if a game goes unanswered while runaway scripts fill the workers.
"""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from servers import Process

from deerstalker import recipes

ROUNDS, RUNAWAYS, READS = 30, 8, 100
COMMAND = [sys.executable, "-m", "deerstalker", "run", "theorize", "--format", "json"]
THEORIZE = {"source": recipes.source("theorize")}
LOOP = "for i in range(10**4):\n    for j in range(10**5):\n        pass"
PAST_A_LIMIT = {
    "steps": LOOP,
    "memory": 'xs = [("🎲" * 10**6) + str(i) for i in range(300)]',
    "size": "#" * 600_000,
    "nesting": "x = " + "[" * 1000 + "]" * 1000,
    "output": 'name = "a" * 10**6\nfor i in range(20):\n    output(name, 1)',
    "time": "roll = sum(1000d6)\nfor i in range(200):\n    output(roll)",
}


def timed(action, *arguments, **named):
    start = time.perf_counter()
    result = action(*arguments, **named)
    return time.perf_counter() - start, result


def speed(server):
    """The three take turns, so that anything else on the machine slows them alike."""
    contestants = {
        "deerstalker run": lambda: subprocess.run(COMMAND, check=True, capture_output=True),
        "POST /api/odds": lambda: server.request("POST", "/api/odds", json=THEORIZE).raise_for_status(),
        "the page's report": lambda: server.request(
            "POST", "/api/playground/report", json=THEORIZE
        ).raise_for_status(),
    }
    rounds = [[timed(action)[0] for action in contestants.values()] for _ in range(ROUNDS)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    for name, seconds in zip(contestants, times, strict=True):
        print(f"{name:20}{seconds * 1000:7.1f} ms  {seconds / times[0]:.2f} of the command")
    return times[1] < times[0] / 3


def refuse(server, source):
    return timed(server.request, "POST", "/api/odds", json={"source": source})


def refusals(server):
    passed = True
    for limit, source in PAST_A_LIMIT.items():
        seconds, response = refuse(server, source)
        print(f"{limit:8}{seconds:5.2f} s  {response.status_code}  {response.text[:110].strip()}")
        passed &= seconds < 10 and response.status_code in (413, 422)
    return passed


def games_go_on(server):
    game = server.game()
    quiet = median(timed(game.view, "Ann")[0] for _ in range(READS))
    with ThreadPoolExecutor(RUNAWAYS) as threads:
        runaways = [threads.submit(refuse, server, LOOP) for _ in range(RUNAWAYS)]
        time.sleep(1)
        busy = [timed(game.view, "Ann")[0] for _ in range(READS)]
        overlapped = not all(runaway.done() for runaway in runaways)
    slowest = max(runaway.result()[0] for runaway in runaways)
    print(
        f"A game's view: {quiet * 1000:.1f} ms, and beside {RUNAWAYS} runaways "
        f"{median(busy) * 1000:.1f} ms (worst {max(busy) * 1000:.0f} ms). "
        f"The last runaway was refused after {slowest:.1f} s."
    )
    return overlapped and slowest < 10


if __name__ == "__main__":
    with (
        TemporaryDirectory() as folder,
        closing(Process(Path(folder, "log"), "--database", Path(folder, "games.sqlite")).ready()) as server,
    ):
        results = [check(server) for check in (speed, refusals, games_go_on)]
    sys.exit(not all(results))
