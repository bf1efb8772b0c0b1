"""The cost of an action in a game of 10,000 events, beside one of 100. Exits with 1 if it is over double."""

import sys
import time
from contextlib import closing
from itertools import count
from statistics import median

from rig import Process, databases

ROUNDS = 200
SETTINGS = {"min_open_hours": 0, "guess_cooldown_hours": 0, "points_to_win": 0}
GUESS = {"Suspect": "Hugh Lane", "Item": "Piano Wire", "Location": "Pub", "Motive": "Debtor"}


def grown(server, events):
    """A game of comments, Investigations, Guesses and Crimes, in which Ann has seen this many events."""
    game, turns = server.game(**SETTINGS), count(1)
    while True:
        game.act("Cy", "comment", text="The butler has an alibi, but I do not believe a word of it.")
        game.agree()
        if next(turns) % 20 == 0:
            game.act("host", "end_crime", reason="Time")
        if game.act("Ann", "guess", values=GUESS)["last_event_id"] >= events:
            return game


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def measure(name, url, errors):
    with closing(Process(errors, "--database", url, "--rate-limit", 0).ready()) as server:
        long, times = grown(server, 10_000), ([], [])
        for turn in range(ROUNDS):
            if turn % 20 == 0:  # so that the short game stays short
                short = grown(server, 100)
            for game, taken in zip((short, long), times, strict=True):
                taken.append(seconds(lambda game=game: game.act("Bo", "comment", text="Hm")))
    with closing(Process(errors, "--database", url).ready()) as server:
        server.game()
        long.client = server
        cold = seconds(long.view)
    small, large = map(median, times)
    print(f"{name}: {small * 1e3:.2f} ms at 100 events, {large * 1e3:.2f} ms at 10,000: {large / small:.2f}x")
    print(f"  the first read of the long game after a restart: {cold * 1e3:.0f} ms")
    return large / small


with databases() as both:
    sys.exit(max(measure(*each) for each in both) > 2)
