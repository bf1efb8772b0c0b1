"""What each event does to the state. Nothing here judges, draws or refuses."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any

from deerstalker.game import Json
from deerstalker.investigations.idea import IDEAS
from deerstalker.investigations.settings import Settings
from deerstalker.investigations.state import Case, LastCall, Player, Post, State

LATEST_COMMENTS = 50


def apply(state: State, event: Json) -> State:
    """The state after an event. One that the core rules do not know is left to the ideas."""
    effect = _EFFECTS.get(event["type"])
    after = effect(state, event) if effect else state
    if not after.ideas:
        return after
    ideas = {name: IDEAS[name].apply(kept, event, state) for name, kept in after.ideas.items()}
    return after if ideas == after.ideas else replace(after, ideas=ideas)


_EFFECTS: dict[str, Callable[[State, Json], State]] = {}


def _on(kind: str) -> Callable[[Callable[[State, Json], State]], Callable[[State, Json], State]]:
    return lambda effect: _EFFECTS.setdefault(kind, effect)


def reading(state: State, event: Json) -> timedelta:
    """What the game's clock read at this event."""
    return state.clock(datetime.fromisoformat(event["at"]))


def _player(state: State, name: str, **changes: Any) -> State:
    return replace(state, players=state.players | {name: replace(state.players[name], **changes)})


def _case(state: State, **changes: Any) -> State:
    return replace(state, case=replace(state.case, **changes))


def _post(state: State, **changes: Any) -> State:
    assert state.post
    return replace(state, post=replace(state.post, **changes))


def _settings(state: State, settings: Settings, upcoming: Settings) -> State:
    switched_on = {name: idea.blank for name, idea in IDEAS.items() if idea.is_on(settings)}
    return replace(state, settings=settings, upcoming=upcoming, ideas=switched_on | state.ideas)


@_on("started")
def _started(state: State, event: Json) -> State:
    settings, players = Settings.read(event["settings"]), dict.fromkeys(event["players"], Player())
    return _settings(
        replace(state, players=players, epoch=datetime.fromisoformat(event["at"])), settings, settings
    )


@_on("configured")
def _configured(state: State, event: Json) -> State:
    return _settings(state, Settings.read(event["settings"]), Settings.read(event["upcoming"]))


@_on("joined")
def _joined(state: State, event: Json) -> State:
    return replace(state, players=state.players | {event["name"]: Player()})


@_on("idled")
@_on("returned")
def _idled_or_returned(state: State, event: Json) -> State:
    return _player(state, event["name"], idle=event["type"] == "idled")


@_on("stirred")
def _stirred(state: State, event: Json) -> State:
    return replace(state, quiet=0)


@_on("paused")
def _paused(state: State, event: Json) -> State:
    return replace(state, pause=event)


@_on("resumed")
def _resumed(state: State, event: Json) -> State:
    return replace(state, pause=None, epoch=datetime.fromisoformat(event["at"]) - reading(state, event))


@_on("crime_began")
def _crime_began(state: State, event: Json) -> State:
    players = {name: replace(p, leads=(), guesses=(), findings=()) for name, p in state.players.items()}
    case = Case(event["crime_number"], event["commitment"])
    return _settings(replace(state, players=players, case=case), state.upcoming, state.upcoming)


@_on("perpetrated")
def _perpetrated(state: State, event: Json) -> State:
    return _case(state, key=event["key"], crime=event["crime"])


@_on("deck_filled")
def _deck_filled(state: State, event: Json) -> State:
    return _case(state, decks=(*state.case.decks, event["cards"]), spent=frozenset())


@_on("opened")
def _opened(state: State, event: Json) -> State:
    number, roster, labels = event["investigation"], tuple(event["roster"]), tuple(event["labels"])
    post = Post(number, reading(state, event), roster, labels, event["new_deck"])
    return replace(state, post=post, investigations=number, quiet=state.quiet + 1)


@_on("dealt")
def _dealt(state: State, event: Json) -> State:
    return _post(state, places=tuple(event["places"]))


@_on("commented")
def _commented(state: State, event: Json) -> State:
    name, number = event["name"], state.comment_count + 1
    comment = {"number": number} | {
        key: event[key] for key in ("at", "investigation", "name", "text", "assignment")
    }
    state = replace(state, comments=(*state.comments[1 - LATEST_COMMENTS :], comment), comment_count=number)
    if not (state.post and event["counts"]):
        return state
    others = {backer: backed for backer, backed in state.post.backing.items() if backer != name}
    return _post(state, backing=others | {name: event["assignment"]} if event["assignment"] else others)


@_on("closed")
def _closed(state: State, event: Json) -> State:
    assert state.post
    if state.settings.draw == "deplete":
        state = _case(state, spent=state.case.spent | {p["card"] for p in state.post.places if "card" in p})
    return replace(state, post=None)


@_on("voided")
def _voided(state: State, event: Json) -> State:
    return replace(state, post=None)


@_on("lead_sent")
def _lead_sent(state: State, event: Json) -> State:
    return _player(state, event["name"], leads=(*state.players[event["name"]].leads, event["lead"]))


@_on("found")
def _found(state: State, event: Json) -> State:
    return _player(state, event["name"], findings=(*state.players[event["name"]].findings, event["finding"]))


@_on("guessed")
def _guessed(state: State, event: Json) -> State:
    name, guess = event["name"], {"values": event["values"], "reply": event["reply"]}
    now = reading(state, event)
    wait = {"guessed_at": now, "reminded_at": now} if event["starts_cooldown"] else {}
    state = _player(state, name, guesses=(*state.players[name].guesses, guess), **wait)
    if event["to"] is None:
        state = _case(state, public_guesses=(*state.case.public_guesses, guess | {"by": name}))
    if call := state.case.last_call:
        solvers = (*call.solvers, name) if event["correct"] else call.solvers
        state = _case(state, last_call=LastCall(call.ends_at, solvers, (*call.done, name)))
    return state


@_on("cooled")
def _cooled(state: State, event: Json) -> State:
    return _player(state, event["name"], reminded_at=reading(state, event))


@_on("last_call")
def _last_call(state: State, event: Json) -> State:
    ends_at, solver = state.clock(datetime.fromisoformat(event["ends_at"])), (event["solver"],)
    return _case(state, last_call=LastCall(ends_at, solver, solver))


@_on("crime_ended")
def _crime_ended(state: State, event: Json) -> State:
    for name in event["solvers"]:
        state = _player(state, name, score=state.players[name].score + Fraction(event["points"]))
    solved = {key: event[key] for key in ("crime_number", "solvers", "crime")}
    return replace(_case(state, last_call=None), solved=(*state.solved, solved))


@_on("game_ended")
def _game_ended(state: State, event: Json) -> State:
    return replace(state, over=True, winner=event["winner"])
