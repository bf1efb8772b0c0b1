"""A game that is played on a blog or forum, whose host enters the players' moves.

It never runs ahead of its blog: the host opens and closes each Investigation, and confirms each Crime's end.
"""

from __future__ import annotations

from datetime import UTC, timedelta
from typing import Literal

from deerstalker.errors import BadInput, NotYours, Refused
from deerstalker.game import Rule, Seat, stamp
from deerstalker.investigations.play import crime, investigation
from deerstalker.investigations.play.moves import Idle, Move, Return, Timed
from deerstalker.investigations.play.state import State
from deerstalker.investigations.play.turn import Turn
from deerstalker.schema import Form


class Open(Timed):
    """In a relayed game, open the next Investigation."""

    type: Literal["open"]


class Close(Timed):
    """In a relayed game, close the Open Investigation once the rules allow, and deal its Leads."""

    type: Literal["close"]
    investigation: int | None = None


class Posted(Timed):
    """In a relayed game, time the Open Investigation or the last call from when the blog first saw it."""

    type: Literal["posted"]
    what: Literal["investigation", "last_call"] = "investigation"
    investigation: int | None = None


class Confirm(Form):
    """In a relayed game, end a Crime that has been solved. This cannot be taken back."""

    type: Literal["confirm"]
    crime_number: int | None = None


def speaker(turn: Turn, seat: Seat, form: Form) -> Seat:
    """Whose move this is. If the host is relaying it, the turn also takes the time at which it was sent."""
    by = form.by if isinstance(form, Move) else None
    if not isinstance(form, Timed) or not (by or form.sent_at):
        return seat
    if seat.role != "host":
        raise NotYours("Only the host can enter a move for someone else, or under an earlier time.")
    require_relayed(turn.state)
    is_a_players = isinstance(form, Move) and not isinstance(form, Idle | Return)
    if not (is_a_players or turn.state.has_a_timeline):
        raise Refused("Under version 1 of the rules, this happens when it is entered.")
    if is_a_players and by is None:
        raise BadInput("Say who sent it, in `by`.")
    if form.sent_at and form.sent_at > turn.now:
        raise BadInput(f"That time is in the future. It is now {stamp(turn.now.replace(microsecond=0))}.")
    turn.sent = (form.sent_at or turn.now).astimezone(UTC)
    return Seat("player", turn.investigator(by)) if by else seat


def require_relayed(state: State) -> None:
    if not state.relayed:
        raise Refused("That is only for a relayed game, and this one was not made as one.")


def _require_running(state: State) -> None:
    require_relayed(state)
    if state.pause:
        raise Refused("The game is paused.")


def _open(turn: Turn, _: str, __: Open) -> None:
    _require_running(turn.state)
    if turn.state.investigation:
        raise Refused(f"Investigation {turn.state.investigation.number} is still Open.")
    if not investigation.may_open(turn.state):
        raise Refused("An Investigation needs Leads to be on, and an Investigator who is not idle.")
    investigation.open_investigation(turn)


def _close(turn: Turn, _: str, form: Close) -> None:
    state = turn.state
    _require_running(state)
    investigation.the_open_one(state, form.investigation)
    if (closing := investigation.closes_at(state)) is None:
        raise Refused("It cannot close until an assignment has a quorum.")
    if not investigation.may_close(state, state.clock(turn.now)):
        why = (
            "It has not been Open long enough"
            if investigation.agreed(state)
            else "No assignment has a quorum"
        )
        raise Refused(f"{why}. As things stand, it may close at {stamp(state.real(closing))}.")
    investigation.close_investigation(turn)


def _posted(turn: Turn, _: str, form: Posted) -> None:
    state = turn.state
    _require_running(state)
    if form.what == "investigation":
        turn.announce("posted", investigation=investigation.the_open_one(state, form.investigation).number)
    elif state.crime.last_call:
        turn.announce("posted", ends_at=stamp(turn.now + timedelta(hours=state.settings.last_call_hours)))
    else:
        raise Refused("There is no last call.")


def solvers(state: State) -> list[str]:
    """Who would score if the Crime ended now."""
    if call := state.crime.last_call:
        return list(call.solvers)
    earliest_first = sorted(state.crime.unconfirmed, key=lambda right: right[0])
    return [name for _, name in earliest_first[:1]]


def _confirm(turn: Turn, _: str, form: Confirm) -> None:
    state, call = turn.state, turn.state.crime.last_call
    _require_running(state)
    crime.require_current(state, form.crime_number)
    if not solvers(state):
        raise Refused("Nobody has solved this Crime.")
    if call and not crime.last_call_is_over(state, state.clock(turn.now)):
        raise Refused(
            f"The last call runs until {stamp(state.real(call.ends_at))}, or until all have guessed."
        )
    crime.end_crime(turn, solvers(state))


RULES = {
    "open": Rule(Open, _open, "host"),
    "close": Rule(Close, _close, "host"),
    "posted": Rule(Posted, _posted, "host"),
    "confirm": Rule(Confirm, _confirm, "host"),
}
