"""How the host follows a vote in mid-game. Every ruling is public, with its reason."""

from __future__ import annotations

import re
from datetime import timedelta
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator, WithJsonSchema

from deerstalker.errors import Refused
from deerstalker.game import Rule
from deerstalker.investigations.play import crime
from deerstalker.investigations.play.moves import Timed
from deerstalker.investigations.play.turn import Turn
from deerstalker.investigations.settings import Hours
from deerstalker.schema import Form, Name, Text
from deerstalker.text.numbers import exact

MAX_POINTS = 1_000_000
MAX_AGE = timedelta(days=365_000)


def _points(value: Any) -> Fraction:
    text = str(value).strip()
    if (
        re.fullmatch(r"[+-]?\d{1,9}(/[1-9]\d{0,2}|\.\d{1,2})?", text)
        and 0 < abs(Fraction(text)) <= MAX_POINTS
    ):
        return Fraction(text)
    raise ValueError("should be a number of points other than 0, such as 1, -2 or 1/2")


def _said(text: str) -> str:
    if not text:
        raise ValueError("should not be blank")
    return text


Points = Annotated[
    Fraction, PlainValidator(_points), PlainSerializer(exact), WithJsonSchema({"type": ["string", "number"]})
]
Said = Annotated[Text, AfterValidator(_said)]


class AdjustScore(Form):
    """Add points to a score, or take them away. Victory is still judged when a Crime ends."""

    type: Literal["adjust_score"]
    name: Name
    points: Points
    reason: Said


class AdjustCooldown(Timed):
    """Let a player guess this many hours from now, whenever they last did."""

    type: Literal["adjust_cooldown"]
    name: Name
    hours: Hours
    reason: Said


class SendLead(Form):
    """Send a Lead in your own words. Only its player sees the text, and the notebook does not count it."""

    type: Literal["send_lead"]
    name: Name
    text: Said
    reason: Said


class EndCrime(Form):
    """Reveal the Crime unscored, and start the next at once, with any settings that were waiting."""

    type: Literal["end_crime"]
    reason: Said
    crime_number: int | None = None


class Skip(Form):
    """Move the game's clock on."""

    type: Literal["skip"]
    hours: Annotated[Hours, Field(gt=0)]
    reason: Text = ""


def _adjust_score(turn: Turn, _: str, form: AdjustScore) -> None:
    turn.announce(
        "score_adjusted", name=turn.investigator(form.name), points=exact(form.points), reason=form.reason
    )


def _adjust_cooldown(turn: Turn, _: str, form: AdjustCooldown) -> None:
    # It is set from now, and not moved by so much, since the old one would show whether they had guessed.
    turn.announce(
        "cooldown_adjusted", name=turn.investigator(form.name), hours=form.hours, reason=form.reason
    )


def _send_lead(turn: Turn, _: str, form: SendLead) -> None:
    name = turn.investigator(form.name)
    turn.announce("lead_written", name=name, reason=form.reason)
    turn.tell([name], "written_lead_sent", name=name, text=form.text)


def _end_crime(turn: Turn, _: str, form: EndCrime) -> None:
    crime.require_current(turn.state, form.crime_number)
    turn.announce("crime_called_off", crime_number=turn.state.crime.number, reason=form.reason)
    crime.end_crime(turn, [])


def _skip(turn: Turn, _: str, form: Skip) -> None:
    if turn.state.pause:
        raise Refused("The game is paused.")
    if turn.state.clock(turn.now) + timedelta(hours=form.hours) > MAX_AGE:
        raise Refused("The game's clock cannot go past a thousand years.")
    turn.announce("skipped", hours=form.hours, reason=form.reason)


RULES = {
    "adjust_score": Rule(AdjustScore, _adjust_score, "host"),
    "adjust_cooldown": Rule(AdjustCooldown, _adjust_cooldown, "host"),
    "send_lead": Rule(SendLead, _send_lead, "host"),
    "end_crime": Rule(EndCrime, _end_crime, "host"),
    "skip": Rule(Skip, _skip, "host"),
}
