"""Real servers on loopback, for tests.

The `server` fixture is one in this process, on SQLite, with a clock that a test can move:

    def test_something(server):
        game = server.game(["Ann", "Bo"], min_open_hours=1)
        game.act("Ann", "comment", text="Hello")
        server.wait(hours=1)
        assert game.view("Bo")["comments"]        # or point a browser at server.url

`start_server(**options)` starts one with other `Options`, and `Process` runs the real command.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle

import httpx
import uvicorn

from deerstalker.games import GAMES
from deerstalker.referee.chores import Rota
from deerstalker.referee.database import Database, locate
from deerstalker.referee.service import Referee
from deerstalker.web.app import create_app
from deerstalker.web.options import Options
from deerstalker.web.server import configure, listen

# Seconds. Only a failure waits this long, so it allows for a very busy machine.
PATIENCE = 90

GUESS = {"Suspect": "Hugh Lane", "Item": "Piano Wire", "Location": "Pub", "Motive": "Debtor"}


def eventually(check, seconds=PATIENCE):
    """The first true answer of `check`."""
    deadline = time.monotonic() + seconds
    while not (answer := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return answer


def attend(referee, timer):
    """One round of a server's chore, to its end. Whether any game was due."""
    due, rota = referee.store.due(timer, referee.clock()), Rota(referee, timer)
    rota()
    eventually(lambda: not rota.in_hand)
    return bool(due)


meet_deadlines, move_bots = partial(attend, timer="due_at"), partial(attend, timer="bots_at")


def refusal(response):
    return response.status_code, response.json()["error"]["message"]


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


class Client:
    """Talks to one or more servers, taking each in turn."""

    def __init__(self, *urls):
        self.url, self.urls = urls[0], cycle(urls)
        # It is plain HTTP, so no certificates need be loaded.
        self.http = httpx.Client(timeout=PATIENCE, trust_env=False, verify=False)

    def request(self, method, path, token=None, headers=None, **more):
        return self.http.request(
            method, next(self.urls) + path, headers=bearer(token) | (headers or {}), **more
        )

    def game(self, players=("Ann", "Bo", "Cy"), kind="investigations", bots=(), key=None, **settings):
        body = {"kind": kind, "name": "A test", "players": players, "bots": bots, "settings": settings}
        response = self.request("POST", "/api/games", key, json=body)
        assert response.status_code == 201, response.text
        return Played(self, response.json())


class Played:
    """A game through the API. `who` is a player's name, "host", "invitation", a token, or None."""

    def __init__(self, client, made):
        self.client, self.id = client, made["id"]
        self.tokens = made["tokens"] | {"host": made["host_token"], "invitation": made["invitation_token"]}

    def request(self, method, path="", who=None, **more):
        return self.client.request(method, f"/api/games/{self.id}{path}", self.tokens.get(who, who), **more)

    def get(self, path, who=None):
        response = self.request("GET", path, who)
        assert response.status_code == 200, response.text
        return response.json()

    def post(self, path, who, **body):
        return self.request("POST", path, who, json=body)

    def view(self, who=None):
        return self.get("", who)

    def attempt(self, who, kind, /, **fields):
        return self.post("/actions", who, type=kind, **fields)

    def act(self, who, kind, /, **fields):
        response = self.attempt(who, kind, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def agree(self):
        """Bring the Open Investigation to a quorum."""
        post = self.view()["investigation"]
        for name in post["roster"][: post["quorum"]]:
            view = self.act(
                name, "propose", assignment=dict(zip(post["roster"], post["labels"], strict=True))
            )
        return view

    def solve(self, name):
        """Guess by the notebook until the Crime ends. The game must have no cooldown."""
        number = self.view()["crime_number"]
        while True:
            view = self.act(name, "guess", values=self.get("/notebook", name)["guess"]["values"])
            if view["crime_number"] > number or view["over"]:
                return view

    @contextmanager
    def stream(self, who=None, after=None):
        """An iterator of (id, event)."""
        headers = bearer(self.tokens.get(who, who)) | ({} if after is None else {"Last-Event-ID": str(after)})
        url = f"{next(self.client.urls)}/api/games/{self.id}/events"
        with self.client.http.stream("GET", url, headers=headers) as response:
            assert response.status_code == 200, response.read()
            lines = response.iter_lines()
            yield ((int(line[4:]), json.loads(next(lines)[6:])) for line in lines if line.startswith("id: "))


class Server(Client):
    """A server in a thread. Its clock runs, unless it is `frozen` at a time."""

    def __init__(self, database, chance=None, frozen=None, **options):
        listener = listen("127.0.0.1", 0)
        self.ahead = timedelta(0)
        self.options = replace(Options(database=str(database), port=listener.getsockname()[1]), **options)
        self.referee = Referee(
            Database(locate(str(database))), GAMES, lambda: (frozen or datetime.now(UTC)) + self.ahead, chance
        )
        self.app = create_app(self.options, self.referee)
        self.site = self.app.state.site
        self._uvicorn = uvicorn.Server(configure(lambda: self.app, self.options))
        self._thread = threading.Thread(target=self._uvicorn.run, args=[[listener]], daemon=True)
        self._thread.start()
        super().__init__(f"http://127.0.0.1:{self.options.port}")
        eventually(lambda: self._uvicorn.started)

    def wait(self, **span):
        self.ahead += timedelta(**span)

    def state(self, game_id):
        """The game with all of its secrets."""
        return self.referee.store.open(game_id).now.state

    def close(self):
        self.http.close()
        self.site.close_streams()
        self._uvicorn.should_exit = True
        self._thread.join()


class Process(Client):
    """`deerstalker serve` itself. What it prints to standard error is kept in the file `errors`."""

    def __init__(self, errors, *arguments, env=None):
        self.errors = errors
        command = [sys.executable, "-m", "deerstalker", "serve", "--port", "0", *map(str, arguments)]
        with open(errors, "a") as file:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=file, text=True, env=os.environ | (env or {})
            )

    def ready(self):
        line = self.process.stdout.readline()
        assert line, self.errors.read_text()
        super().__init__(line.split()[-1])
        return self

    def close(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.wait(PATIENCE)
        self.process.stdout.close()
        if hasattr(self, "http"):
            self.http.close()
        return self.process.returncode
