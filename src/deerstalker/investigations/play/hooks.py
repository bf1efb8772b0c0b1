"""Everywhere that an optional rule can join in. The rest of the game knows ideas only through this class.

`ideas/__init__.py` says how to add one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from random import Random
from typing import Any, ClassVar, Protocol, cast

from deerstalker.game import Json, Rule, Seat
from deerstalker.investigations.play.state import State
from deerstalker.investigations.play.turn import Turn
from deerstalker.investigations.settings import CoreSettings
from deerstalker.investigations.shapes import Assignment, Label, Lead, Selected, Values
from deerstalker.investigations.shapes.views import InvestigationView, Need, View


@dataclass(frozen=True, eq=False)
class Mark:
    """A key that an idea adds to a Lead. Pages show it, and the notebook reads it from JSON and notes."""

    key: str
    # Each value that it may have (just True, or some texts), as it is written in brackets after the Lead.
    words: Mapping[Any, str]
    # For any value, a regular expression for other ways in which people write it.
    spellings: Mapping[Any, str] = field(default_factory=dict)
    # Whether it makes the Lead less to be trusted.
    warns: bool = False

    def on(self, lead: Mapping[str, Any]) -> Any:
        return lead.get(self.key)

    def pattern(self, value: Any) -> str:
        """A regular expression for every way to write this value."""
        return "|".join(filter(None, [re.escape(self.words[value]), self.spellings.get(value)]))

    def added(self, lead: Lead, value: Any = True) -> Lead:
        return cast(Lead, {**lead, self.key: value})


class BotSeat(Protocol):
    """What a bot has to go on."""

    name: str
    view: View
    random: Random
    # The Open Investigation, if the bot is in it.
    investigation: InvestigationView | None

    @property
    def book(self) -> Any:
        """Its `Notebook`."""

    def has_come(self, moment: str | None) -> bool: ...

    def favourite_label(self) -> str: ...

    def choose_guess(self) -> Values: ...


class Idea:
    """An optional rule. It needs a `name`, `settings` and `is_on`. Every other default changes nothing."""

    name: ClassVar[str]
    # A subclass that adds its own settings. Every hook that is handed settings may take them to be one.
    settings: ClassVar[type[CoreSettings]]
    commands: ClassVar[Mapping[str, Rule]] = {}
    # What it keeps in `state.ideas[name]` to begin with. Like all state, this is replaced and never changed.
    blank: ClassVar[Any] = None
    # For each type of event, its own or any other: (what it kept, event, state before) gives what it keeps.
    # Taking back a closing restores what it kept, and so is refused once any of these has happened since.
    # An idea that keeps names needs one for each of `MENDS`.
    effects: ClassVar[Mapping[str, Callable[[Any, Any, State], Any]]] = {}
    # The types of event that `delivered` adds, which are part of a closing.
    closing_events: ClassVar[tuple[str, ...]] = ()
    marks: ClassVar[tuple[Mark, ...]] = ()
    # The remarks that `remark_on` puts on labels.
    remarks: ClassVar[tuple[str, ...]] = ()
    # Each source of its findings, and the verdict that is meant if a player's notes give none.
    findings: ClassVar[Mapping[str, str]] = {}

    def is_on(self, settings: Any) -> bool:
        """Whether these settings switch it on. Its hooks are called from then on, so nothing held is lost."""
        raise NotImplementedError

    def check(self, settings: Any) -> None:
        """Raise `BadInput` if its settings do not fit the others."""

    # Investigations

    def instead_of_lead(self, turn: Turn, number: int) -> Selected | None:
        """Something for a new Investigation to list in place of its Lead of this number."""
        return None

    def remark_on(self, turn: Turn, number: int, selected: Selected) -> Selected:
        """A selected Lead, before it is labelled. Its `remarks` are shown on the label."""
        return selected

    def pinned(self, state: State) -> Assignment:
        """Labels that every assignment must give to these Investigators."""
        return {}

    def alter(self, turn: Turn, name: str, selected: Selected, lead: Lead) -> Lead:
        """A Lead as it will reach its Investigator."""
        return lead

    def delivered(self, turn: Turn, name: str, selected: Selected, lead: Lead | None) -> None:
        """Follow the delivery of what was under a label, which may have been no Lead."""

    # Guesses

    def cooldown(self, state: State, name: str, wait: timedelta) -> timedelta:
        """How long this player waits after a Guess."""
        return wait

    def has_a_guess_left(self, state: State, name: str) -> bool:
        """Whether this player may make another ordinary Guess at this Crime, in time."""
        return True

    def held_until(self, state: State, name: str) -> timedelta:
        """The reading of the game's clock before which this player may not guess, cooldown or not."""
        return timedelta(0)

    def guessed(self, turn: Turn, name: str, guess: Values) -> None:
        """Follow a Guess and its reply."""

    # What people are shown

    def view(self, state: State, seat: Seat) -> Any:
        """What this seat's view holds under the idea's name, if anything."""
        return None

    def needs(self, view: View) -> Iterable[Need]:
        """What it gives this Investigator to do now."""
        return ()

    def rulebook(self, settings: Any) -> Iterable[str]:
        """Its lines on the Rules tab, while it is on."""
        return ()

    def explain(self, label: Label) -> str | None:
        """What to say after the title of a label that it put in an Investigation."""
        return None

    def news(self, event: Any) -> str | None:
        """A sentence for a public event of its own."""
        return None

    def message(self, event: Any, when: Callable[[str], str]) -> tuple[str, str] | None:
        """The subject and text that a relaying host passes on, for a private event of its own."""
        return None

    # The notebook and bots

    def weigh(self, marks: Json, fits: Any, is_true: bool) -> Any:
        """How likely each Possible Lead was to arrive with these marks, given how `alter` works.

        `fits` is an array of whole numbers with a cell for each way that its card could read. A cell is 1
        if that fits the values shown, and else 0. `is_true` says that the card was made to tell the truth.
        A factor common to all of them can be left out.
        """
        return fits

    def worth(self, label: Label, bits: float) -> float:
        """What a bot expects to learn from this label, if a plain Lead would teach it so many bits."""
        return bits

    def bot_move(self, seat: BotSeat) -> Json | None:
        """A command for a bot to send before it backs or guesses. This is asked until it gives none."""
        return None

    def bot_guess(self, seat: BotSeat) -> Json | None:
        """A command with which a bot could guess while it is still waiting to."""
        return None

    def shown_in(self, view: Mapping[str, Any]) -> Any:
        """Its own part of a view, or None."""
        return view.get(self.name)


def in_play(state: State) -> list[Idea]:
    return [idea for idea in state.known_ideas if idea.name in state.ideas] if state.ideas else []
