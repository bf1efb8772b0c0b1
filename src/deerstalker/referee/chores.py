"""What a server does unasked: meet deadlines, move bots, follow other processes and send notices.

Every process does all of it. Where two pick up the same job, only one can write its step.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from math import inf
from random import Random

from deerstalker.errors import DeerstalkerError
from deerstalker.game import Json, Seat
from deerstalker.referee import drift, patience
from deerstalker.referee.errors import NotFound, Unavailable
from deerstalker.referee.log import Log
from deerstalker.referee.seats import Holder
from deerstalker.referee.service import Referee
from deerstalker.referee.store import RETRY_AFTER, Timer

POLL_SECONDS = 0.1
# After the database has failed.
REST_SECONDS = 1.0
# Games whose deadlines are met at once, and as many whose bots think.
HANDS = 4
# A game whose bots have been moving for this long goes to the back of the queue.
TURN_SECONDS = 0.5
# Bots with no cooldown and nobody to stop them would fill the log.
MAX_UNATTENDED_STEPS = 1000

_log = logging.getLogger("deerstalker")


class Rota:
    """Attends to each due game in a thread of its own, so that a slow or locked one delays no other."""

    def __init__(self, referee: Referee, timer: Timer) -> None:
        self.referee, self.timer = referee, timer
        self.in_hand: set[str] = set()
        self._hands = threading.Semaphore(HANDS)

    def __call__(self) -> bool:
        """Start on those that are due, and say whether there may be more."""
        due = self.referee.store.due(self.timer, self.referee.clock())
        waiting = [game_id for game_id in due if game_id not in self.in_hand]
        for game_id in waiting:
            self._hands.acquire()
            self.in_hand.add(game_id)
            threading.Thread(target=self._work, args=[game_id], daemon=True).start()
        return len(waiting) > HANDS

    def _work(self, game_id: str) -> None:
        try:
            _attend(self.referee, self.timer, game_id)
        except Unavailable:
            time.sleep(REST_SECONDS)
        finally:
            self.in_hand.remove(game_id)
            self._hands.release()


def _attend(referee: Referee, timer: Timer, game_id: str) -> None:
    try:
        with suppress(NotFound):
            if timer == "bots_at":
                move_bots_of(referee, game_id, TURN_SECONDS)
            else:
                _meet_deadline(referee, game_id)
    except Exception as error:  # one broken game must not hold up the others
        if type(error) is Unavailable:  # it is the database that is broken
            raise
        if not isinstance(error, DeerstalkerError):
            _log.exception("Game %s could not be moved on.", game_id)
        referee.store.set_timer(game_id, timer, referee.clock() + RETRY_AFTER)


def _meet_deadline(referee: Referee, game_id: str) -> None:
    """The mere opening of a game does it. With a drift, this process may find that the time has not come."""
    with patience.lasting(patience.BRIEF_SECONDS):
        referee.within(game_id, None, lambda log, *_: referee.store.reschedule(log) if log.drift else None)


def move_bots_of(referee: Referee, game_id: str, seconds: float = inf) -> None:
    """Give each of this game's bots one move, or stop at the first move that is made after `seconds`."""
    end = time.monotonic() + seconds
    log, position = referee.within(game_id, None, lambda log, *_: (log, log.now))
    for name in log.game.players(position.state):
        if name in position.seats.bots & log.now.seats.bots and position.unattended < MAX_UNATTENDED_STEPS:
            # Thinking can take a while, so the game is not held meanwhile, and a move may come too late.
            seat, state = Seat("player", name, bot=True), log.now.state
            if command := log.game.bot(log.game.view(state, seat), referee.time_in(log), Random()):
                referee.within(game_id, None, partial(_play, referee, seat, command))
            if log.now is not position and command and time.monotonic() > end:
                return  # the game has changed, so it is due again
    referee.store.set_timer(game_id, "bots_at", None, position.steps)


def _play(referee: Referee, seat: Seat, command: Json, log: Log, _: Holder, now: datetime) -> None:
    if seat.name not in log.now.seats.bots:
        return
    try:
        decided = referee.decide(log, seat, referee.tidy(log, command), now)
    except DeerstalkerError:
        return
    referee.store.append(log, [decided])


class ClockWatch:
    """When the clock is put back, the games that it dated ahead are due, though nobody may look at them."""

    def __init__(self, referee: Referee) -> None:
        self.referee, self.last = referee, referee.clock()

    def __call__(self) -> None:
        now = self.referee.clock()
        if now < self.last - drift.TOLERANCE:
            for log in filter(self.referee.is_ahead, self.referee.store.cached()):
                self.referee.store.set_timer(log.id, "due_at", now)
        self.last = now


def of_a_server(referee: Referee) -> list[Callable[[], object]]:
    """All but the sending of notices."""
    rotas = [Rota(referee, "due_at"), Rota(referee, "bots_at")]
    return [*rotas, ClockWatch(referee), referee.store.follow, referee.store.database.finish_scrubbing]


@contextmanager
def running(*chores: Callable[[], object]) -> Iterator[None]:
    """Repeat each chore in a thread of its own. One that returns True has more to do, and does not rest."""
    stop = threading.Event()

    def repeat(chore: Callable[[], object]) -> None:
        while not stop.is_set():
            try:
                stop.wait(0 if chore() else POLL_SECONDS)
            except Exception as error:
                if not isinstance(error, DeerstalkerError):
                    _log.exception("A background job failed.")
                stop.wait(REST_SECONDS)

    threads = [threading.Thread(target=repeat, args=[chore], daemon=True) for chore in chores]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        end = time.monotonic() + REST_SECONDS
        for thread in threads:
            thread.join(
                end - time.monotonic()
            )  # whatever is cut short is still in the database, to be done again
