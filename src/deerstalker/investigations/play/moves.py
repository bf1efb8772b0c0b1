"""What a seat can ask for: the form of each command, who may send it, and what it does."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from deerstalker.errors import BadInput, NotYours, Refused
from deerstalker.game import Json, Rule, roster
from deerstalker.investigations.play import crime
from deerstalker.investigations.play.investigation import (
    open_to_backing,
    pinned,
    read_assignment,
    the_open_one,
)
from deerstalker.investigations.play.turn import ROSTER, Turn
from deerstalker.investigations.settings.core import per_crime
from deerstalker.investigations.shapes import Assignment, hands
from deerstalker.schema import Form, Name, Text

BACKINGS = ("propose", "agree", "withdraw")
HandText = Annotated[str, Field(max_length=200 * hands.MAX_HAND)]


def _moment(moment: datetime) -> datetime:
    if not 2000 <= moment.year < 9000:
        raise ValueError("should be a time in this century")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Timed(Form):
    """In a relayed game the host can say when this was sent, and it is judged as of then."""

    sent_at: Annotated[datetime, AfterValidator(_moment)] | None = None


class Move(Timed):
    """In a relayed game the host enters a move for a player, with who it is `by`."""

    by: Name | None = None


class Join(roster.Join, Timed):
    """Seat another player."""


class Guess(Move):
    """Name one value of each Clue Type, and get a reply. With `crime_number`, only at that Crime."""

    type: Literal["guess"]
    values: dict[Name, Name]
    crime_number: int | None = None


class Propose(Move):
    """Back an assignment of labels to Investigators. With `investigation`, only in that one."""

    type: Literal["propose"]
    assignment: dict[Name, HandText]
    text: Text = ""
    investigation: int | None = None


class Agree(Move):
    """Back the assignment that the named Investigator backs now."""

    type: Literal["agree"]
    name: Name
    text: Text = ""
    investigation: int | None = None


class Withdraw(Move):
    """Back nothing."""

    type: Literal["withdraw"]
    text: Text = ""


class Comment(Move):
    """Say something to everyone."""

    type: Literal["comment"]
    text: Text


class Idle(Move):
    """Stop counting as a player. The host names whom."""

    type: Literal["idle"]
    name: Name | None = None


class Return(Move):
    """Stop being idle. The host names whom."""

    type: Literal["return"]
    name: Name | None = None


def _ordered(settings: Json) -> Json:
    """The order of Clue Types matters, and a tool that rewrites a record may not keep that of keys."""
    table = settings.get("clue_types")
    return (
        settings | {"clue_types": [list(row) for row in table.items()]}
        if isinstance(table, dict)
        else settings
    )


class Configure(Timed):
    """Change some settings. The table, and those that give evidence its meaning, wait for the next Crime."""

    type: Literal["configure"]
    settings: Annotated[Json, AfterValidator(_ordered)]
    reason: Text = ""


class Pause(Timed):
    """Stop every clock."""

    type: Literal["pause"]
    reason: Text = ""


class Resume(Timed):
    """Start the clocks again. Any player may, if the game paused itself."""

    type: Literal["resume"]


def _guess(turn: Turn, name: str, form: Guess) -> None:
    crime.require_current(turn.state, form.crime_number, ", so this Guess was not made")
    crime.answer(turn, name, turn.state.settings.guess(form.values))


def _propose(turn: Turn, name: str, form: Propose) -> None:
    investigation = open_to_backing(turn.state, name, form.investigation)
    _back(turn, name, read_assignment(turn.state, investigation, form.assignment), form.text)


def _agree(turn: Turn, name: str, form: Agree) -> None:
    investigation = open_to_backing(turn.state, name, form.investigation)
    other = turn.investigator(form.name)
    if other not in investigation.backing:
        raise Refused(f"{other} backs no assignment.")
    _back(turn, name, investigation.backing[other], form.text)


def _back(turn: Turn, name: str, assignment: Assignment, text: str) -> None:
    for claimant, label in pinned(turn.state).items():
        if not hands.honours(assignment, {claimant: label}, the_open_one(turn.state).hand_size):
            raise Refused(f"{claimant} has claimed {label}, so an assignment must give it to them.")
    _say(turn, name, text, assignment, counts=True)


def _withdraw(turn: Turn, name: str, form: Withdraw) -> None:
    # What a relayed player withdraws may not have been entered yet.
    if name not in open_to_backing(turn.state, name).backing and not turn.state.has_a_timeline:
        raise Refused("You back no assignment.")
    _say(turn, name, form.text, None, counts=True)


def _comment(turn: Turn, name: str, form: Comment) -> None:
    if not form.text:
        raise BadInput("A comment needs some text.")
    strict = turn.state.settings.latest_comment == "strict"
    voter = bool(name) if turn.state.has_a_timeline else name in turn.state.electorate
    _say(turn, name, form.text, None, counts=strict and voter)


def _say(turn: Turn, name: str, text: str, assignment: Assignment | None, *, counts: bool) -> None:
    """A comment. One that `counts` replaces whatever its author backed."""
    number = turn.state.investigation.number if turn.state.investigation else None
    said = {"name": name or None, "text": text, "assignment": assignment, "counts": counts}
    turn.announce("commented", investigation=number, **said, **turn.dated)


def _join(turn: Turn, _: str, form: Join) -> None:
    ROSTER.require_room(form.name, turn.state.players)
    turn.announce("joined", name=form.name)


def _idle_or_return(turn: Turn, name: str, form: Idle | Return) -> None:
    whom, idle = ROSTER.whom(name, form.name, turn.state.players), form.type == "idle"
    if turn.state.players[whom].idle == idle:
        raise Refused(f"{whom} is already idle." if idle else f"{whom} is not idle.")
    turn.announce("idled" if idle else "returned", name=whom)


def _configure(turn: Turn, _: str, form: Configure) -> None:
    if "relayed" in form.settings:
        raise Refused(
            "Whether a game is relayed is chosen when it is made, since its host sees every secret."
        )
    before, upcoming = turn.state.upcoming, turn.state.upcoming.changed(form.settings)
    waiting = per_crime(type(before))
    at_once = turn.state.settings.changed(
        {key: value for key, value in form.settings.items() if key not in waiting}
    )
    old, new = before.stored(), upcoming.stored()
    changed = [key for key in type(before).model_fields if old.get(key) != new.get(key)]
    turn.announce("configured", settings=at_once.stored(), upcoming=new, changed=changed, reason=form.reason)


def _pause(turn: Turn, _: str, form: Pause) -> None:
    if turn.state.pause:
        raise Refused("The game is already paused.")
    turn.announce("paused", by="host", reason=form.reason)


def _resume(turn: Turn, name: str, _: Resume) -> None:
    if not turn.state.pause:
        raise Refused("The game is not paused.")
    if name and turn.state.pause["by"] == "host":
        raise NotYours("The host paused the game, and only the host can resume it.")
    turn.announce("resumed")


RULES = {
    "guess": Rule(Guess, _guess, "player"),
    "propose": Rule(Propose, _propose, "player"),
    "agree": Rule(Agree, _agree, "player"),
    "withdraw": Rule(Withdraw, _withdraw, "player"),
    "comment": Rule(Comment, _comment, "any seat"),
    "idle": Rule(Idle, _idle_or_return, "any seat"),
    "return": Rule(Return, _idle_or_return, "any seat"),
    "resume": Rule(Resume, _resume, "any seat"),
    "join": Rule(Join, _join, "host"),
    "configure": Rule(Configure, _configure, "host"),
    "pause": Rule(Pause, _pause, "host"),
}
