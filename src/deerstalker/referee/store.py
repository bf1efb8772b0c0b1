"""Logs in the database, with a cache that is checked against it at every use."""

from __future__ import annotations

import json
import re
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from math import inf
from typing import Any, Literal
from weakref import WeakValueDictionary

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from deerstalker.errors import Refused
from deerstalker.game import TICK, Game, Json
from deerstalker.game.rules import by_version
from deerstalker.referee import notices, patience
from deerstalker.referee.database import Database
from deerstalker.referee.errors import NotFound, Unavailable, UnknownRules
from deerstalker.referee.log import NO_SUCH_GAME, Log, Position
from deerstalker.referee.schema import addresses, games, steps

MAX_LOG_BYTES = 64 << 20
# A full log has this much more room for changes of link, and as much again for the host to reveal.
RESERVE_BYTES = 2 << 20
CACHED_BYTES = 64 << 20
DUE_AT_A_TIME = 100
# The longest that a game's bots are ever told to wait.
RETRY_AFTER = timedelta(minutes=1)
# The database is healthy if it takes a write as large as a long step, or took any this recently.
TRIAL_BYTES = 32 << 10
HEALTHY_SECONDS = 1

Timer = Literal["due_at", "bots_at"]

_THIS_GAME = games.c.id == bindparam("game")
_GAME = select(games.c.head, games.c.kind, games.c.rules, games.c.name).where(_THIS_GAME)
_STEPS = (
    select(steps.c.body)
    .where(steps.c.game_id == bindparam("game"), steps.c.number > bindparam("after"))
    .order_by(steps.c.number)
)
_HEADS = select(games.c.id, games.c.head).where(games.c.id.in_(bindparam("ids", expanding=True)))
_ANY_GAME = select(games.c.id).limit(1)
_ADVANCE = update(games).where(_THIS_GAME, games.c.head == bindparam("seen"))
_APPEND = insert(steps)


class Overtaken(Exception):
    """Another process wrote to this game first. Read its steps, and decide again."""


class Store:
    def __init__(self, database: Database, kinds: Iterable[Game[Any]]) -> None:
        self.database = database
        self.kinds = by_version(kinds)
        # A game has one Log for as long as anything holds it, so a stream never follows a stale copy.
        self._logs: WeakValueDictionary[str, Log] = WeakValueDictionary()
        self._recent: OrderedDict[str, tuple[Log, int]] = OrderedDict()
        self._cached_bytes = 0
        self._lock = threading.Lock()

    def open(self, game_id: str) -> Log:
        """A game's log, with every step that any process has written."""
        with self._lock:
            log = self._logs.get(game_id)
        known = len(log.steps) if log else 0
        rows = self.database.read(_GAME, game=game_id) if re.fullmatch(r"[0-9a-f]{1,32}", game_id) else ()
        if log and (not rows or rows[0][0] < known):  # deleted, or restored from a backup
            self._forget(log)
        if not rows:
            raise NotFound(NO_SUCH_GAME)
        head, kind, rules, name = rows[0]
        if (kind, rules) not in self.kinds:
            raise UnknownRules("This game needs a newer release of deerstalker than this server runs.")
        with self._lock:
            log = self._logs.get(game_id) or Log(game_id, name, self.kinds[kind, rules])
            self._keep(log)
        if head > len(log.steps):
            with log.lock:
                if head > len(log.steps):
                    new = self.database.read(_STEPS, game=game_id, after=len(log.steps))
                    log.load([row[0] for row in new])
        return log

    def _keep(self, log: Log) -> None:
        if log.gone:
            return
        self._logs[log.id] = log
        self._cached_bytes += log.size - self._recent.pop(log.id, (log, 0))[1]
        self._recent[log.id] = log, log.size
        while self._cached_bytes > CACHED_BYTES and len(self._recent) > 1:
            self._cached_bytes -= self._recent.popitem(last=False)[1][1]

    def _forget(self, log: Log) -> None:
        with self._lock:
            self._logs.pop(log.id, None)
            self._cached_bytes -= self._recent.pop(log.id, (log, 0))[1]
        log.gone = True
        log.wake()

    def append(self, log: Log, new: Sequence[Json]) -> None:
        """Make these steps durable, with their deadline and notices, and then add them to the log."""
        bodies = [json.dumps(each, separators=(",", ":"), allow_nan=False) for each in new]
        new = [json.loads(body) for body in bodies]  # so that this process holds just what another would
        size, seen, now = sum(map(len, bodies)), len(log.steps), log.after(new)
        if log.size + size > _room(log.game, new):
            raise Refused(
                f"This game's log is full, at {MAX_LOG_BYTES >> 20} MiB. The host can still reveal what is "
                "in play, and export the game. Then start another."
            )
        due = _due(log, now)
        row = {
            "head": seen + len(new),
            "rules": log.game.version_of(now.state),  # so that a server with older rules leaves it alone
            "due_at": due and due.timestamp(),
            "bots_at": log.clock_time(now.at).timestamp() if now.seats.bots else None,
        }
        forgotten = 0
        with self.database.writing() as connection:
            if not seen:
                first = {"id": log.id, "kind": log.game.kind, "name": log.name}
                connection.execute(insert(games), first | row)
            elif not connection.execute(_ADVANCE, {"game": log.id, "seen": seen, **row}).rowcount:
                raise Overtaken
            rows = [{"game_id": log.id, "number": n, "body": body} for n, body in enumerate(bodies, seen + 1)]
            connection.execute(_APPEND, rows)
            if seen:
                forgotten = _forget_addresses(connection, log.now, now)
                news = notices.news(log.game, now.state, new)
                notices.queue(connection, log.id, news, now.seats.links, now.at)
        log.extend(new, now, size)
        with self._lock:
            self._keep(log)
        if forgotten:
            self.database.scrub()

    def delete(self, log: Log) -> None:
        with self.database.writing() as connection:
            connection.execute(delete(games).where(games.c.id == log.id))
        self._forget(log)
        self.database.scrub()

    def due(self, timer: Timer, now: datetime) -> list[str]:
        """The games whose deadline has come, or whose bots should look at the table."""
        column = games.c[timer]
        has_come = column <= now.timestamp()
        if timer == "bots_at":  # any later than this was set by a clock that was fast
            has_come |= column > (now + 2 * RETRY_AFTER).timestamp()
        query = select(games.c.id).where(has_come).order_by(column).limit(DUE_AT_A_TIME)
        return [row[0] for row in self.database.read(query)]

    def set_timer(self, game_id: str, timer: Timer, when: datetime | None, head: int | None = None) -> None:
        """With a `head`, only if no step has come since."""
        query = update(games).where(games.c.id == game_id).values({timer: when and when.timestamp()})
        with self.database.writing() as connection:
            connection.execute(query if head is None else query.where(games.c.head == head))

    def reschedule(self, log: Log) -> None:
        """Set the timer for a game's deadline again, now that its drift is known."""
        self.set_timer(log.id, "due_at", _due(log, log.now), len(log.steps))

    def cached(self) -> list[Log]:
        with self._lock:
            return list(self._logs.values())

    def watched(self) -> list[Log]:
        return [log for log in self.cached() if log.watchers]

    def follow(self) -> None:
        """Fetch what other processes have added to the games that are being streamed here."""
        if watched := self.watched():
            heads = {row[0]: row[1] for row in self.database.read(_HEADS, ids=[log.id for log in watched])}
            for log in watched:
                if log.id not in heads:
                    self._forget(log)
                elif heads[log.id] != len(log.steps):
                    with patience.lasting(0), suppress(Unavailable, NotFound):  # no game waits for another
                        self.open(log.id)

    def check(self) -> None:
        """Raises `Unavailable` unless games can be read and written."""
        with patience.lasting(patience.BRIEF_SECONDS):
            self.database.read(_ANY_GAME)
            if time.monotonic() - self.database.written_at < HEALTHY_SECONDS:
                return
            id, body = f"trial-{secrets.token_hex(8)}", secrets.token_hex(TRIAL_BYTES // 2)
            with self.database.writing() as connection:
                connection.execute(insert(games), {"id": id, "kind": "", "rules": 0, "name": "", "head": 1})
                connection.execute(_APPEND, {"game_id": id, "number": 1, "body": body})
                connection.execute(delete(games).where(games.c.id == id))

    def names(self) -> list[tuple[str, str]]:
        """The id and name of every game."""
        rows = self.database.read(select(games.c.id, games.c.name).order_by(games.c.name))
        return [(row[0], row[1]) for row in rows]


def _room(game: Game[Any], new: Sequence[Json]) -> float:
    """How large these steps may make a log. A full one must still be able to end, and to be got into."""
    events, seat = [event for each in new for event in each["events"]], new[0]["seat"]
    if new[0]["command"] == TICK or (not seat and any(event.get("by") == "operator" for event in events)):
        return inf
    if not seat:
        return MAX_LOG_BYTES + RESERVE_BYTES
    # Not a player's: with wrong Guesses refused and the right one taken, they could try them all.
    reveals = seat["role"] == "host" and any(map(game.reveals, new[0]["events"]))
    return MAX_LOG_BYTES + 2 * RESERVE_BYTES if reveals else MAX_LOG_BYTES


def _due(log: Log, position: Position) -> datetime | None:
    due = log.game.deadline(position.state)
    return due and log.clock_time(due)


def _forget_addresses(connection: Connection, before: Position, after: Position) -> int:
    """An address goes with its link. Gives how many went."""
    if after.seats.links is before.seats.links:
        return 0
    replaced = before.seats.links.keys() - after.seats.links.keys()
    return connection.execute(delete(addresses).where(addresses.c.link.in_(replaced))).rowcount
