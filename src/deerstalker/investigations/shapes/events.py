"""The fields of each event of the core rules. An idea's events are in its own file."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, NotRequired

from deerstalker.game import Json
from deerstalker.game.events import Event
from deerstalker.investigations.shapes import Assignment, Finding, Lead, PossibleLead, Selected, Values


class Relayable(Event):
    """In a relayed game a move is sent before it is entered. Version 2 marks each of its events."""

    sent_at: NotRequired[str]
    move: NotRequired[str]
    # A move that it follows, though it was sent earlier.
    after: NotRequired[str]
    # A move that it takes back.
    undoes: NotRequired[str]


class Named(Relayable):
    """Something that concerns one Investigator."""

    name: str


class Reasoned(Relayable):
    reason: str


class OfACrime(Relayable):
    crime_number: int


class OfAnInvestigation(Relayable):
    investigation: int


def sent(event: Mapping[str, Any]) -> datetime:
    """When a move was made, or any other event happened."""
    return datetime.fromisoformat(event.get("sent_at") or event["at"])


class Started(Event):
    rules: NotRequired[int]
    players: list[str]
    settings: Json


class Renamed(Named):
    new_name: str


class Configured(Reasoned):
    settings: Json
    upcoming: Json
    changed: list[str]


class Paused(Reasoned):
    by: Literal["host", "clock"]


class Entered(Named):
    """The secret first event of a relayed move. The host's `name` is blank."""

    command: Json
    count: int


class Posted(Relayable):
    """The blog saw the Open Investigation, or else the last call, only now."""

    investigation: NotRequired[int]
    ends_at: NotRequired[str]


class MoveTakenBack(Reasoned):
    what: str


class Skipped(Reasoned):
    hours: float


class CrimeBegan(OfACrime):
    commitment: str


class Perpetrated(OfACrime):
    key: str
    crime: Values


class DeckFilled(Relayable):
    deck: int
    cards: list[PossibleLead]


class Opened(OfAnInvestigation):
    roster: list[str]
    labels: list[str]
    new_deck: bool


class Dealt(OfAnInvestigation):
    places: list[Selected]


class Commented(Relayable):
    investigation: int | None
    name: str | None
    text: str
    assignment: Assignment | None
    # Whether it replaces whatever its author backed.
    counts: bool
    # Only in a timeline.
    number: NotRequired[int]
    taken_back: NotRequired[bool]


class QuorumReached(OfAnInvestigation):
    assignment: Assignment


class Closed(QuorumReached):
    by: Literal["quorum", "plurality", "random"]


class Voided(OfAnInvestigation, Reasoned):
    pass


class LeadSent(Named):
    lead: Lead


class Found(Named):
    finding: Finding


class Guessed(Named):
    values: Values
    reply: str
    correct: bool
    starts_cooldown: bool


class LastCalled(OfACrime):
    solver: str
    ends_at: str


class CrimeEnded(Perpetrated):
    solvers: list[str]
    points: str
    decks: list[list[PossibleLead]]


class GameEnded(Event):
    winner: str | None


class RuledOn(Named, Reasoned):
    """A ruling of the host's that concerns one Investigator."""


class Scored(Named):
    points: str


class ScoreAdjusted(Scored, RuledOn):
    pass


class CooldownAdjusted(RuledOn):
    hours: float


class WrittenLeadSent(Named):
    text: str


class Asked(Reasoned):
    """What the host had the referee tell."""

    fact: Literal["wrong_value", "true_value", "all_right", "how_many"]
    about: list[str]


class FactSent(Asked, Named):
    pass


class FactPublished(Asked):
    finding: Finding


class CrimeCalledOff(OfACrime, Reasoned):
    pass


class CommentTakenBack(Reasoned):
    number: int


class ClosingTakenBack(OfAnInvestigation, Reasoned):
    pass


SHAPES: dict[str, type] = {
    "started": Started,
    "configured": Configured,
    "joined": Named,
    "player_renamed": Renamed,
    "player_removed": Named,
    "idled": Named,
    "returned": Named,
    "stirred": Event,
    "paused": Paused,
    "resumed": Relayable,
    "entered": Entered,
    "posted": Posted,
    "move_taken_back": MoveTakenBack,
    "skipped": Skipped,
    "crime_began": CrimeBegan,
    "perpetrated": Perpetrated,
    "deck_filled": DeckFilled,
    "opened": Opened,
    "dealt": Dealt,
    "commented": Commented,
    "quorum_reached": QuorumReached,
    "closed": Closed,
    "voided": Voided,
    "lead_sent": LeadSent,
    "lead_shown": LeadSent,
    "found": Found,
    "fact_sent": FactSent,
    "fact_published": FactPublished,
    "guess_bought": Scored,
    "guessed": Guessed,
    "cooled": Named,
    "last_call": LastCalled,
    "crime_ended": CrimeEnded,
    "game_ended": GameEnded,
    "score_adjusted": ScoreAdjusted,
    "cooldown_adjusted": CooldownAdjusted,
    "lead_written": RuledOn,
    "written_lead_sent": WrittenLeadSent,
    "crime_called_off": CrimeCalledOff,
    "guess_taken_back": RuledOn,
    "comment_taken_back": CommentTakenBack,
    "closing_taken_back": ClosingTakenBack,
}
