"""Each limit on size or work, at an ample size, which must be answered, and just past it."""

import json
import socket
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from math import isqrt, nan
from pathlib import Path
from random import Random
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import httpx
from rig import KIB, MIB, SECONDS, Seen, Visitor, command, heard, names, python, script, serving, table

RECORD = (Path(__file__).parents[2] / "tests/referee/kept/ordinary.record.json").read_text(encoding="utf-8")
GUESS = "Guess: Hugh, Flour Sack, Pub, Revenge -> strong\n"
ONE = 'x = 1; output("x", x)'
BAY = '{"kind": "brindlewood"}'


class Limit(NamedTuple):
    what: str
    ample: int | None  # ten times the usual size, or else as near to that as is allowed
    most: int | None  # the limit; or, for one on work or rate, a size that passes it
    says: str
    attempt: Callable[[int], Seen]


def notes(text):
    return command("deduce", "-", given=text)


def record(size):
    with NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write(RECORD + " " * min(size, 10 * MIB))
        file.truncate(size)  # the rest is a hole, which takes no disk
        return command("verify", file.name)


def thread(text):
    code = """
import datetime, sys
from deerstalker.errors import BadInput
from deerstalker.investigations.desk import read_thread
try:
    read_thread(sys.stdin.read(), ["Ann"], datetime.datetime.now(datetime.UTC))
except BadInput as error:
    sys.exit(error.message)
"""
    return python("-c", code, given=text)


def strong_guesses(number):
    kinds, random = table(16, 4), Random(1)
    guesses = [
        {"values": {kind: random.choice(values[:2]) for kind, values in kinds.items()}, "reply": "Strong"}
        for _ in range(number)
    ]
    return notes(json.dumps({"settings": {"clue_types": kinds}, "guesses": guesses}))


def post(path, **more):
    return heard(Visitor().request("POST", path, **more))


def new_game(**fields):
    return post("/api/games", json={"kind": "investigations", "players": ["Ann"]} | fields)


def odds(source):
    return post("/api/odds", json={"source": source})


def repeat(times, ask):
    """The last answer, or the first refusal."""
    for number in range(times):
        if (response := ask(number)).is_error:
            break
    return heard(response)


def in_game(times, ask, kind="investigations"):
    game = Visitor().game(["Ann"], kind)
    return repeat(times, partial(ask, game))


def comment(text, times=1, **more):
    body = {"type": "comment", "text": text}
    return in_game(times, lambda game, _: game.request("POST", "/actions", "Ann", json=body, **more))


def keeper(times, kind, **fields):
    return in_game(times, lambda game, _: game.attempt("host", kind, **fields), "brindlewood")


def mystery(times=1, **fields):
    return keeper(times, "open_mystery", **{"question": "Who?", "complexity": 6} | fields)


def mysteries(times):
    def open_and_close(game, _):
        opened = game.attempt("host", "open_mystery", question="Who?", complexity=6)
        return opened if opened.is_error else game.attempt("host", "close_mystery")

    return in_game(times, open_and_close, "brindlewood")


def burst(times, method, path, **more):
    visitor = Visitor()
    return repeat(times, lambda _: visitor.request(method, path, **more))


def slow_burst(times):
    """At the usual rate, an allowance can grow back as fast as a busy machine spends it."""
    with serving("--rate-limit=10") as server:
        return repeat(times, lambda _: server.request("GET", "/healthz"))


def streams(number, visitors=1):
    crowd = [Visitor() for _ in range(visitors)]
    game, url = crowd[0].game(), httpx.URL(Visitor.url)
    with ExitStack() as stack:
        for each in range(number - 1):
            line = stack.enter_context(socket.create_connection((url.host, url.port), SECONDS))
            sender = crowd[each % visitors].http.headers["X-Forwarded-For"]
            head = f"Host: localhost\r\nX-Forwarded-For: {sender}\r\n\r\n"
            line.sendall(f"GET /api/games/{game.id}/events?after=99 HTTP/1.1\r\n{head}".encode())
            line.recv(1)
        start = time.monotonic()
        with crowd[0].http.stream("GET", f"{url}/api/games/{game.id}/events") as last:
            if last.is_success:
                return Seen("answered", time.monotonic() - start, "")
            last.read()
        return heard(last)


def slow_body(seconds):
    def body():
        time.sleep(seconds)
        yield BAY.encode()

    return post("/api/games", content=body())


def notice_url(length):
    url = f"json{Visitor.url[4:]}/".ljust(length, "x")  # the server's own address, where it finds nothing
    return in_game(1, lambda game, _: game.request("PUT", "/notices", "Ann", json={"url": url}))


def nested(depth):
    return "[" * depth + "]" * depth


def recursion(depth):
    return f'def f(n):\n    return f(n - 1) if n else 0\noutput("x", f({depth}))'


def outputs(number):
    return f"for i in range({number}):\n    output(str(i), i)"


def two_sweeps(runs):
    return script('a = 1; b = 1; output("x", a + b)', "--sweep=a=1..41", f"--sweep=b=1..{-(-runs // 41)}")


def rows(number):
    """Each takes 8,000 bytes."""
    return script(f"{ONE}; y = [[i] * 1000 for i in range({number})]")


def kept_runs(runs):
    """Each gives a roll of about 200 KB."""
    return script('a = 1; output("x", 150d20 + a)', f"--sweep=a=1..{runs}", "--memory=32")


def hands(cards):
    return script(f'output("x", pool_map(deal(list(range(52)), {cards}), max, ordered=False))')


def walk(states):
    rules = f"lambda at, face: at + face, lambda at: at > {states}"
    return script(f'output("x", repeat_until(0, [d(2)], {rules}))')


def looping(times):
    return f"{ONE}\nfor i in range({times}):\n    pass"


def lines(length):
    return (ONE + "\ny = 2" * (length // 6 - 10)).ljust(length)


def throws(number):
    return script(f'output("x", pool_map(dice_pool(2, {isqrt(number)}), max))')


def deep_record(depth):
    return command("verify", "-", given=RECORD.replace("{", f'{{"remark": {nested(depth)},', 1))


def simulate(*options):
    return command("simulate", "--games=20", *options)


def cohosts(number):
    return in_game(number, lambda game, n: game.post("/cohosts", "host", name=f"C{n}"))


def page_of_comments(length):
    return in_game(1, lambda game, _: game.request("GET", f"/comments?limit={length}"))


def scripts_at_once(number):
    """A few are quick ones. More than the queue holds are slow ones."""
    with ThreadPoolExecutor(number) as pool:
        answers = list(pool.map(odds, [ONE if number < 64 else looping(10**7)] * number))
    return max(answers, key=lambda seen: (seen.outcome == "crashed", "busy" in seen.said, seen.seconds))


# Each row has the fields of a Limit.
# fmt: off
LIMITS = {
    "File": [
        ("bytes", 20 * KIB, 4 * MIB, "too large", lambda n: script(ONE.ljust(n))),
        ("a record's bytes", 10 * MIB, 256 * MIB, "too large", record),
        ("nesting", 80, 200_000, "nested", deep_record),
    ],
    "Script": [
        ("characters", 50_000, 512 * KIB, "524,288", lambda n: script(lines(n))),
        ("brackets", 40, 200, "nested", lambda n: script(f"{ONE}; y = {nested(n)}")),
        ("terms in a sum", 80, 5000, "nested", lambda n: script(f"{ONE}; y = x{' + x' * n}")),
        ("calls within calls", 200, 1000, "too deeply", lambda n: script(recursion(n))),
        ("a value's nesting", 30, 100, "100 deep", lambda n: script(f"{ONE}; y = str({nested(n)})")),
        ("a written number", 60, 4300, "too long", lambda n: script(f"{ONE}; y = {'9' * n}")),
        ("a range's ends", 18, 18, "18 digits", lambda n: script(f"{ONE}; y = range({'9' * n})")),
        ("a format's width", 80, 999, "999", lambda n: script(f'{ONE}; y = f"{{x:>{n}}}"')),
        ("outputs", 500, 10_000, "10,000", lambda n: script(outputs(n))),
        ("printed text", 10_000, MIB, "megabyte", lambda n: script(f'{ONE}; print("x" * {n})')),
        ("a string's bytes", 10_000, 64 * MIB, "64 M", lambda n: script(f'{ONE}; y = "x" * {n}')),
        ("steps, as turns of a loop", 10**6, 5 * 10**8, "steps", lambda n: script(looping(n))),
        ("memory, as rows of a list", 1000, 160_000, "memory", rows),
        ("memory, as runs that a sweep keeps", 10, 900, "memory", kept_runs),
        ("values in a sweep", 100, 1000, "1,000", lambda n: script(ONE, f"--sweep=x=1..{n}")),
        ("runs in a sweep", 500, 2500, "2,500", two_sweeps),
    ],
    "Dice": [
        ("in a pool", 100, 10**6, "1,000,000", lambda n: script(f'output("x", dice_pool({n}, 6).sum())')),
        ("a value's digits", 30, 100, "100 digits", lambda n: script(f'output("x", d6 + 10**{n})')),
        ("memory, as dice summed", 1000, 30_000, "Too much work", lambda n: command("odds", f"{n}d6")),
        ("steps, as throws listed", 77_760, 10**8, "Too much work", throws),
        ("d100s as CSV", 100, 2500, "memory", lambda n: command("odds", f"{n}d100", "--format=csv")),
        ("steps, as cards in a hand", 3, 6, "Too much work", hands),
        ("states in play", 1000, 268_435, "states", walk),
    ],
    "Playground": [
        ("steps, as turns of a loop", 10**6, 2 * 10**8, "limit", lambda n: odds(looping(n))),
        ("a string's bytes", 10_000, 16 * MIB, "16 M", lambda n: odds(f'{ONE}; y = "x" * {n}')),
        ("an answer, as dice summed", 200, 1600, "16 M", lambda n: odds(f'output("x", {n}d6)')),
        ("scripts at once", 10, 68, "busy", scripts_at_once),
    ],
    "Game": [
        ("a name", 60, 60, "60 characters", lambda n: new_game(name="x" * n)),
        ("a comment", 2000, 4000, "characters", lambda n: comment("x" * n)),
        ("co-hosts", 10, 10, "10 co-hosts", cohosts),
        ("the log, as longest comments", 70, 700, "64 MiB", lambda n: comment("🕵" * 4000, n)),
        ("players", 50, 100, "100", lambda n: new_game(players=names(n))),
        ("Clue Types", 16, 16, "16", lambda n: new_game(settings={"clue_types": table(n, 100)})),
        ("values of each", 60, 100, "100", lambda n: new_game(settings={"clue_types": table(4, n)})),
        ("hours", 480, 100_000, "100", lambda n: new_game(settings={"min_open_hours": n})),
    ],
    "Desk": [
        ("characters", 50_000, 120_000, "120,000", lambda n: thread("Ann says:\nHello".ljust(n, "o"))),
        ("comments", 200, 500, "500 comments", lambda n: thread("Ann says:\nHello\n" * n)),
    ],
    "Notebook": [
        ("entries", 200, 2000, "2,000", lambda n: notes(GUESS * n)),
        ("characters", 20_000, 10**6, "1,000,000", lambda n: notes(GUESS.ljust(n, "\n"))),
        ("a line", 600, 8000, "8,000", lambda n: notes(GUESS + "#" * n)),
        ("steps, as Strong Guesses", 3, 30, "too many", strong_guesses),
        ("the page", 10_000, 50_000, "too long", lambda n: post("/notebook", data={"notes": GUESS.ljust(n)})),
    ],
    "Lab": [
        ("players", 40, 100, "100", lambda n: simulate(f"--players={n}")),
        ("games", 20_000, 10**10, "games", lambda n: simulate(f"--games={n}")),
        ("the first Guess's day", 30, 365, "365", lambda n: simulate(f"--first-guess-day={n}")),
        ("runs in a sweep", 30, 200, "200 runs", lambda n: simulate(f"--sweep=min_open_hours=1..{n}")),
    ],
    "Brindlewood": [
        ("Mavens", 20, 20, "20 Mavens", lambda n: new_game(kind="brindlewood", players=names(n))),
        ("open mysteries", 3, 3, "3 mysteries", mystery),
        ("mysteries", 80, 100, "100 mysteries", mysteries),
        ("suspects", 30, 30, "30", lambda n: mystery(suspects=names(n))),
        ("a question", 300, 300, "300", lambda n: mystery(question="x" * n)),
        ("Void Clues", 60, 60, "60", lambda n: keeper(n, "add_clue", text="Salt", void=True)),
        ("Clues", 80, 1000, "Clues", lambda n: command("theorize", "--complexity=8", f"--gathered={n}")),
    ],
    "Server": [
        ("a body", 20 * KIB, 512 * KIB, "512 KiB", lambda n: post("/api/games", content=BAY.ljust(n))),
        ("a form", 720_000, 1536 * KIB, "in parts", lambda n: post("/notebook", content="_=".ljust(n))),
        ("a body's nesting", None, 20, "20 deep", lambda n: post("/api/games", content=nested(n))),
        ("a body's seconds", 2, 30, "30 seconds", slow_body),
        ("a form's fields", 200, 5000, "fields", lambda n: post("/notebook", data=dict.fromkeys(names(n)))),
        ("a request key", 255, 255, "255", lambda n: comment("Hi", headers={"Idempotency-Key": "k" * n})),
        ("a notice URL", 1000, 1000, "1,000", notice_url),
        ("comments on a page", 200, 200, "200", page_of_comments),
        ("requests in a burst", 3000, None, "", lambda n: burst(n, "GET", "/healthz")),
        ("the same, at 10 a second", 150, 500, "Too many requests", slow_burst),
        ("new games", 20, 60, "too many games", lambda n: burst(n, "POST", "/api/games", content=BAY)),
        ("streams from one address", 100, 1000, "streams", streams),
        ("streams in all", 1000, 5000, "streams", partial(streams, visitors=10)),
    ],
}
# fmt: on


def try_limit(limit):
    """Whether each try was as it should be."""
    if limit.ample:
        yield try_at(limit, limit.ample, "answered")
    if limit.most:
        yield try_at(limit, limit.most + 1, "refused")


def try_at(limit, size, wanted):
    """Prints a line, and says whether it is as it should be."""
    try:
        outcome, seconds, said = limit.attempt(size)
    except (subprocess.TimeoutExpired, httpx.TransportError, OSError) as error:
        outcome, seconds, said = "failed", nan, repr(error)
    said = " ".join(said.split())
    right = outcome == wanted and (outcome == "answered" or limit.says in said)
    start = max(0, said.find(limit.says) - 50)
    shown = "" if outcome == "answered" else said[start : start + 90] if right else said[-400:]
    mark = "" if right else "WRONG"
    print(f"{mark:5} {limit.what:40} {size:>14,} {outcome:8} {seconds:5.1f} s  {shown}", flush=True)
    return right
