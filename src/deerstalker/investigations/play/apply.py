"""What each event does to the state. Nothing here judges, draws or refuses."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from typing import Any

from deerstalker.game import MENDS, Effects
from deerstalker.game.events import Event
from deerstalker.investigations.play import mends, take_backs, timeline
from deerstalker.investigations.play.hooks import in_play
from deerstalker.investigations.play.rulings import ruling
from deerstalker.investigations.play.state import Crime, Investigation, LastCall, Player, State, Vote, Wait
from deerstalker.investigations.settings import CoreSettings
from deerstalker.investigations.settings.core import remembered
from deerstalker.investigations.shapes import Comment, Dated, Guess, Solved, events
from deerstalker.investigations.shapes.events import sent

LATEST_COMMENTS = 50
LATEST_RULINGS = 20
# Of each player, where a timeline has the rest.
LATEST_VOTES = 3


def apply(state: State, event: Event) -> State:
    return timeline.added(state, event, follow) if state.has_a_timeline else follow(state, event)


def follow(state: State, event: Any) -> State:
    """The state after the latest event: what the core rules make of it, and then what each idea does."""
    after, kind = state if "undoes" in event else EFFECTS.apply(state, event), event["type"]
    if sentence := ruling(event):
        latest: Dated = {"at": event["at"], "text": sentence}
        after = replace(after, rulings=(*after.rulings[1 - LATEST_RULINGS :], latest))
    if after.closing and take_backs.builds_on_a_closing(after, kind):
        after = replace(after, closing=None)
    for idea in in_play(after):
        if effect := idea.effects.get(kind):
            after = replace(
                after, ideas=after.ideas | {idea.name: effect(after.ideas[idea.name], event, state)}
            )
    return after


def _with_settings(state: State, settings: CoreSettings, upcoming: CoreSettings) -> State:
    switched_on = {idea.name: idea.blank for idea in state.known_ideas if idea.is_on(settings)}
    return replace(state, settings=settings, upcoming=upcoming, ideas=switched_on | state.ideas)


def _started(state: State, event: events.Started) -> State:
    chosen, players = dict(event["settings"]), {name: Player(n) for n, name in enumerate(event["players"])}
    relayed = chosen.pop("relayed", False)
    state = replace(state, players=players, seated=len(players), epoch=sent(event), relayed=relayed)
    settings = remembered(type(state.settings), chosen)
    return _with_settings(state, settings, settings)


def _configured(state: State, event: events.Configured) -> State:
    read = state.settings.read
    return _with_settings(state, read(event["settings"]), read(event["upcoming"]))


def _joined(state: State, event: events.Named) -> State:
    return replace(
        state, players=state.players | {event["name"]: Player(state.seated)}, seated=state.seated + 1
    )


def _idled_or_returned(state: State, event: events.Named) -> State:
    return state.with_player(event["name"], idle=event["type"] == "idled")


def _stirred(state: State, event: Event) -> State:
    return replace(state, quiet=0)


def _entered(state: State, event: events.Entered) -> State:
    return replace(state, moves=max(state.moves, event["count"]))


def _posted(state: State, event: events.Posted) -> State:
    if "ends_at" not in event:
        return state.with_investigation(opened_at=state.clock(sent(event)))
    call = state.crime.last_call
    return state.with_crime(last_call=call and replace(call, ends_at=state.clock_at(event["ends_at"])))


def _paused(state: State, event: events.Paused) -> State:
    return replace(state, pause=event)


def _resumed(state: State, event: Event) -> State:
    assert state.pause
    if state.settings.cooldowns_in_pause == "run":
        length = sent(event) - sent(state.pause)
        for name, player in state.players.items():
            earlier = tuple(wait.shortened(length) for wait in player.earlier_waits)
            state = state.with_player(name, wait=player.wait.shortened(length), earlier_waits=earlier)
    assert state.pause
    pauses = (*state.pauses, (sent(state.pause), sent(event))) if state.relayed else ()
    return replace(state, pause=None, pauses=pauses, epoch=sent(event) - state.clock(sent(event)))


def _skipped(state: State, event: events.Skipped) -> State:
    return replace(state, epoch=state.epoch - timedelta(hours=event["hours"]))


def _crime_began(state: State, event: events.CrimeBegan) -> State:
    players = {
        name: replace(player, leads=(), guesses=(), findings=(), written_leads=(), earlier_waits=())
        for name, player in state.players.items()
    }
    crime = Crime(event["crime_number"], event["commitment"], sent(event))
    return _with_settings(replace(state, players=players, crime=crime), state.upcoming, state.upcoming)


def _perpetrated(state: State, event: events.Perpetrated) -> State:
    return state.with_crime(key=event["key"], values=event["crime"])


def _deck_filled(state: State, event: events.DeckFilled) -> State:
    return state.with_crime(decks=(*state.crime.decks, event["cards"]), spent=frozenset())


def _opened(state: State, event: events.Opened) -> State:
    number, roster, labels = event["investigation"], tuple(event["roster"]), tuple(event["labels"])
    opened = Investigation(number, state.clock(sent(event)), roster, labels, event["new_deck"])
    return replace(state, investigation=opened, investigation_count=number, quiet=state.quiet + 1)


def _dealt(state: State, event: events.Dealt) -> State:
    return state.with_investigation(selected=tuple(event["places"]))


def _commented(state: State, event: events.Commented) -> State:
    name, assignment, count = event["name"], event["assignment"], state.comment_count + 1
    number = event.get("number", count)
    comment: Comment = {
        "number": number,
        "at": event["at"],
        "investigation": event["investigation"],
        "name": name,
        "text": event["text"],
        "assignment": assignment,
    }
    if "sent_at" in event:
        comment["sent_at"] = event["sent_at"]
    if "move" in event:  # an opening or a closing may since have gone in before it
        comment["investigation"] = state.investigation.number if state.investigation else None
    if event.get("taken_back"):
        comment["taken_back"] = True
    comments = (*state.comments[1 - LATEST_COMMENTS :], comment)
    if "after" in event:
        comments = tuple(sorted(comments, key=sent))
    state = replace(state, comments=comments, comment_count=count)
    if not (state.investigation and name and event["counts"]):
        return state
    if state.relayed:
        votes = (*state.investigation.votes, Vote(sent(event), number, name, assignment))
        outdated = (
            sorted(vote for vote in votes if vote.name == name)[:-LATEST_VOTES] if "move" in event else []
        )
        return state.with_votes(tuple(vote for vote in votes if vote not in outdated))
    others = {backer: backed for backer, backed in state.investigation.backing.items() if backer != name}
    return state.with_investigation(backing=others | {name: assignment} if assignment else others)


def _closed(state: State, event: events.Closed) -> State:
    assert state.investigation
    closing, dealt = take_backs.before_closing(state), state.investigation.selected
    if state.settings.draw == "deplete":
        state = state.with_crime(spent=state.crime.spent | {each["card"] for each in dealt if "card" in each})
    return replace(state, investigation=None, closing=closing)


def _voided(state: State, event: events.Voided) -> State:
    return replace(state, investigation=None)


def _lead_sent(state: State, event: events.LeadSent) -> State:
    name = event["name"]
    return state.with_player(name, leads=(*state.players[name].leads, event["lead"]))


def _lead_shown(state: State, event: events.LeadSent) -> State:
    held = {(lead["investigation"], lead["label"]) for lead in state.players[event["name"]].leads}
    is_new = (event["lead"]["investigation"], event["lead"]["label"]) not in held
    return _lead_sent(state, event) if is_new else state


def _fact_published(state: State, event: events.FactPublished) -> State:
    return state.with_crime(public_findings=(*state.crime.public_findings, event["finding"]))


def _found(state: State, event: events.Found) -> State:
    name = event["name"]
    return state.with_player(name, findings=(*state.players[name].findings, event["finding"]))


def _guessed(state: State, event: events.Guessed) -> State:
    name, guess = event["name"], Guess(values=event["values"], reply=event["reply"])
    now, player = state.clock(sent(event)), state.players[name]
    place = {len(player.guesses)}
    state = state.with_player(
        name,
        guesses=(*player.guesses, guess),
        extra=player.extra - place if event["starts_cooldown"] else player.extra | place,
        wait=Wait(guessed_at=now, reminded_at=now) if event["starts_cooldown"] else player.wait,
        earlier_waits=(*player.earlier_waits, player.wait) if state.relayed else (),
    )
    if state.relayed and event["correct"]:
        state = state.with_crime(unconfirmed=(*state.crime.unconfirmed, (sent(event), name)))
    if event["to"] is None:
        state = state.with_crime(public_guesses=(*state.crime.public_guesses, guess | {"by": name}))
    if call := state.crime.last_call:
        solvers = (*call.solvers, name) if event["correct"] else call.solvers
        state = state.with_crime(last_call=LastCall(call.ends_at, solvers, (*call.done, name)))
    return state


def _written_lead_sent(state: State, event: events.WrittenLeadSent) -> State:
    name, lead = event["name"], Dated(at=event["at"], text=event["text"])
    return state.with_player(name, written_leads=(*state.players[name].written_leads, lead))


def _scored(state: State, name: str, points: str) -> State:
    return state.with_player(name, score=state.players[name].score + Fraction(points))


def _score_adjusted(state: State, event: events.Scored) -> State:
    return _scored(state, event["name"], event["points"])


def _cooldown_adjusted(state: State, event: events.CooldownAdjusted) -> State:
    end = state.clock(sent(event)) + timedelta(hours=event["hours"])
    return state.with_wait(event["name"], ruled_end=end)


def _cooled(state: State, event: events.Named) -> State:
    return state.with_wait(event["name"], reminded_at=state.clock(sent(event)))


def _last_call(state: State, event: events.LastCalled) -> State:
    if "move" in event and state.crime.last_call:  # an earlier right Guess has since gone in
        return state
    solver = (event["solver"],)
    return state.with_crime(last_call=LastCall(state.clock_at(event["ends_at"]), solver, solver))


def _crime_ended(state: State, event: events.CrimeEnded) -> State:
    for name in event["solvers"]:
        state = _scored(state, name, event["points"])
    solved = Solved(crime_number=event["crime_number"], solvers=event["solvers"], crime=event["crime"])
    return replace(state.with_crime(last_call=None, unconfirmed=()), solved=(*state.solved, solved))


def _game_ended(state: State, event: events.GameEnded) -> State:
    return replace(state, over=True, winner=event["winner"])


EFFECTS = Effects[State](
    {
        "started": _started,
        "configured": _configured,
        "joined": _joined,
        **dict.fromkeys(MENDS, mends.mended),
        "idled": _idled_or_returned,
        "returned": _idled_or_returned,
        "stirred": _stirred,
        "entered": _entered,
        "posted": _posted,
        "paused": _paused,
        "resumed": _resumed,
        "skipped": _skipped,
        "crime_began": _crime_began,
        "perpetrated": _perpetrated,
        "deck_filled": _deck_filled,
        "opened": _opened,
        "dealt": _dealt,
        "commented": _commented,
        "closed": _closed,
        "voided": _voided,
        "lead_sent": _lead_sent,
        "lead_shown": _lead_shown,
        "found": _found,
        "fact_published": _fact_published,
        "guess_bought": _score_adjusted,
        "guessed": _guessed,
        "written_lead_sent": _written_lead_sent,
        "score_adjusted": _score_adjusted,
        "cooldown_adjusted": _cooldown_adjusted,
        "cooled": _cooled,
        "last_call": _last_call,
        "crime_ended": _crime_ended,
        "game_ended": _game_ended,
        **take_backs.EFFECTS,
    }
)
