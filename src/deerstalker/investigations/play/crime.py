"""A Crime from start to finish: Perpetrating, Guesses and their cooldown, scoring and victory."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from fractions import Fraction

from deerstalker.errors import Refused
from deerstalker.game import NOBODY, Draws, commitment, stamp
from deerstalker.investigations import draft
from deerstalker.investigations.play.hooks import in_play
from deerstalker.investigations.play.investigation import void_investigation
from deerstalker.investigations.play.state import State
from deerstalker.investigations.play.turn import Turn
from deerstalker.investigations.settings.crimes import perpetrate
from deerstalker.investigations.shapes import Values
from deerstalker.text.numbers import exact

_FROM_THE_START = timedelta(0)


def begin_crime(turn: Turn) -> None:
    number = turn.state.crime.number + 1
    key = turn.chance.key(number)
    turn.announce("crime_began", crime_number=number, commitment=commitment(key))
    settings = turn.state.settings
    crime = perpetrate(Draws(turn.chance, key, "crime"), settings.clue_types, settings.limits)
    turn.tell(NOBODY, "perpetrated", crime_number=number, key=key, crime=crime)


def require_current(state: State, number: int | None, upshot: str = "") -> None:
    """A command may name its Crime, so that one which arrives late is not taken for the next."""
    if number not in (None, state.crime.number):
        raise Refused(f"Crime {number} is not the one in play{upshot}.")


def cooldown(state: State, name: str) -> timedelta:
    """How long this player waits after a Guess."""
    wait = timedelta(hours=state.settings.guess_cooldown_hours)
    for idea in in_play(state):
        wait = idea.cooldown(state, name, wait)
    return wait


def cooldown_ends(state: State, name: str) -> timedelta:
    wait = state.players[name].wait
    if wait.ruled_end is not None:
        return wait.ruled_end
    if wait.guessed_at is None:
        return _FROM_THE_START
    return draft.next_guess_at(wait.guessed_at, cooldown(state, name))


def may_guess_at(state: State, name: str, *, free: bool = False) -> timedelta | None:
    """When this player may next guess, which may be long past. None if waiting will not be enough."""
    if state.over or state.players[name].idle:
        return None
    if call := state.crime.last_call:
        return None if name in call.done else _FROM_THE_START
    if not (free or all(idea.has_a_guess_left(state, name) for idea in in_play(state))):
        return None
    holds = [idea.held_until(state, name) for idea in in_play(state)]
    waits = [_FROM_THE_START if free else cooldown_ends(state, name), *holds]
    # A relayed wait may end before the game began, and is still a wait.
    return max(filter(None, waits), default=_FROM_THE_START) if state.has_a_timeline else max(waits)


def _require_in_time(turn: Turn, name: str, *, free: bool) -> None:
    state, crime = turn.state, turn.state.crime
    if (allowed := may_guess_at(state, name, free=free)) is None:
        raise Refused("You have had your final Guess at this Crime.")
    if turn.sent and state.solved and crime.began_at and turn.sent < crime.began_at:
        raise Refused(f"That Guess was sent before this Crime began, at {stamp(crime.began_at)}.")
    if crime.last_call and turn.reading > crime.last_call.ends_at:
        raise Refused(f"The last call ended at {stamp(state.real(crime.last_call.ends_at))}.")
    # A relayed Guess may be older than the game, so "from the start" is no wait at all.
    if not draft.may_guess(turn.reading, None if allowed == _FROM_THE_START else allowed):
        raise Refused(f"It is too soon to guess. You may guess again at {stamp(state.real(allowed))}.")


def answer(turn: Turn, name: str, guess: Values, *, free: bool = False) -> None:
    """Reply to a Guess, and end the Crime or call for last Guesses if it is right.

    A `free` Guess neither needs nor starts a cooldown.
    """
    _require_in_time(turn, name, free=free)
    state, settings, crime = turn.state, turn.state.settings, turn.state.crime
    reply = settings.reply(guess, crime.values)
    correct = draft.matches(guess, crime.values) == len(guess)
    # A last call would be no contest if the right answer were on show.
    hidden = correct and (settings.on_solve == "last_call" or crime.last_call is not None or state.relayed)
    to = None if settings.guess_visibility == "public" and not hidden else [name]
    answered = {"values": guess, "reply": reply, "correct": correct, "starts_cooldown": not free}
    turn.tell(to, "guessed", name=name, **answered, **turn.dated)
    for idea in in_play(state):
        idea.guessed(turn, name, guess)
    if correct and crime.last_call is None:
        if settings.on_solve == "last_call":
            ends_at = turn.now + timedelta(hours=settings.last_call_hours)
            turn.announce("last_call", crime_number=crime.number, solver=name, ends_at=stamp(ends_at))
        elif not state.relayed:
            end_crime(turn, [name])


def last_call_is_over(state: State, reading: timedelta) -> bool:
    call = state.crime.last_call
    return call is not None and (reading >= call.ends_at or set(state.active) <= set(call.done))


def end_crime(turn: Turn, solvers: Sequence[str]) -> None:
    """Reveal the Crime and score it, then end the game or Perpetrate again."""
    settings, crime = turn.state.settings, turn.state.crime
    points = Fraction(1, len(solvers) if settings.scoring == "split" and solvers else 1)
    void_investigation(turn, "The Crime has ended.")
    turn.announce(
        "crime_ended",
        crime_number=crime.number,
        solvers=list(solvers),
        points=exact(points),
        crime=crime.values,
        decks=list(crime.decks),
        key=crime.key,
    )
    leader = _sole_leader(turn.state)
    won = leader is not None and 0 < settings.points_to_win <= turn.state.players[leader].score
    if won or (solvers and settings.on_solve == "stop"):
        turn.announce("game_ended", winner=leader)
    else:
        begin_crime(turn)


def _sole_leader(state: State) -> str | None:
    scores = {name: state.players[name].score for name in state.active}
    best = max(scores.values(), default=0)
    leaders = [name for name, score in scores.items() if score == best]
    return leaders[0] if len(leaders) == 1 else None
