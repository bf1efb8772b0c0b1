"""The table of Clue Types, and every choice that the draft leaves open."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from datetime import timedelta
from functools import cache, cached_property, lru_cache, partial
from itertools import combinations
from typing import Annotated, Any, Literal, Self, TypeVar, cast

from pydantic import BeforeValidator, Field, model_validator

from deerstalker.errors import BadInput
from deerstalker.game import Json
from deerstalker.investigations import draft
from deerstalker.investigations.settings import crimes, decks, pegs
from deerstalker.investigations.settings.setting import (
    GUESSES,
    INVESTIGATIONS,
    THE_TABLE,
    Count,
    Hours,
    Setting,
    comma_separated,
)
from deerstalker.investigations.settings.typed import CARDS, COMBINATIONS, LIST, PAIRS, SETS, SPAN, TABLE
from deerstalker.investigations.shapes import Values, hands, title_of
from deerstalker.investigations.shapes.cards import MAX_CARDS, RANDOM, WRONG, Card
from deerstalker.schema import BadField, Form, Name, checked
from deerstalker.text.names import find, fold
from deerstalker.text.prose import listed

# Old records hold just these keys, so any other is stored only when it is not at its default. Never add one.
_ALWAYS_STORED = frozenset(
    """clue_types lead_types guess_fields decoys draw replies leads latest_comment min_open_hours deadlock
    deadlock_hours guess_cooldown_hours guess_visibility on_solve last_call_hours scoring notebook
    points_to_win gear_rate gear_kinds gear_limit stat_points vague_rate vague_width""".split()  # noqa: SIM905
)
MAX_LIMITS = 200
_HOUR = timedelta(hours=1)

S = TypeVar("S", bound="CoreSettings")
T = TypeVar("T")


def _switch(value: Any) -> Any:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value


def _table(value: Any) -> Any:
    # Events hold the table as pairs, because a database may not keep the order of an object's keys.
    if isinstance(value, list) and all(isinstance(row, list) and len(row) == 2 for row in value):
        return {str(kind): values for kind, values in value}
    return value


def _time(label: str, group: str) -> Setting:
    return Setting(label, group, SPAN, "Such as 90 minutes or 2 days")


def _choice(label: str, group: str, choices: Mapping[str, str], *, per_crime: bool = False) -> Setting:
    return Setting(label, group, choices=choices, per_crime=per_crime)


Switch = Annotated[Literal["on", "off"], BeforeValidator(_switch)]
Column = Annotated[tuple[Name, ...], Field(min_length=1, max_length=100)]
Table = Annotated[dict[Name, Column], Field(min_length=2, max_length=16), BeforeValidator(_table)]


class CoreSettings(Form):
    """How a game is played. Every setting is public. Records list changes in this order, so keep it."""

    clue_types: Annotated[
        Table,
        Setting(
            "Clue Types", THE_TABLE, TABLE, "One a line, like this: Suspect: Ada, Bram, Cleo", per_crime=True
        ),
    ] = Field(default_factory=lambda: dict(draft.CLUE_TYPES))
    lead_types: Annotated[
        tuple[tuple[Name, Name], ...] | None,
        Setting("Lead types", THE_TABLE, PAIRS, "One a line, like this: Suspect and Item", per_crime=True),
    ] = None
    guess_fields: Annotated[
        Literal["all", "no_motive"],
        _choice(
            "A Guess names",
            GUESSES,
            {"all": "Every Clue Type", "no_motive": "All but Motive"},
            per_crime=True,
        ),
    ] = "all"
    decoys: Annotated[
        Literal["any", "distinct"],
        _choice(
            "A decoy",
            INVESTIGATIONS,
            {"any": "May happen to be true", "distinct": "Is always false"},
            per_crime=True,
        ),
    ] = "any"
    draw: Annotated[
        Literal["return", "deplete"],
        _choice(
            "Dealt Leads",
            INVESTIGATIONS,
            {"return": "Go back in the deck", "deplete": "Are used up"},
            per_crime=True,
        ),
    ] = "return"
    replies: Annotated[
        tuple[Name, ...] | None,
        BeforeValidator(comma_separated),
        Setting("Replies", THE_TABLE, LIST, "A word for no matches, one match, and so on up", per_crime=True),
    ] = None
    leads: Annotated[
        Switch, _choice("Leads", INVESTIGATIONS, {"on": "Are dealt", "off": "Are not dealt: Guesses only"})
    ] = "on"
    latest_comment: Annotated[
        Literal["strict", "last_assignment"],
        _choice(
            "Chatting after backing",
            INVESTIGATIONS,
            {"last_assignment": "Keeps your backing", "strict": "Drops your backing"},
        ),
    ] = "strict"
    min_open_hours: Annotated[Hours, _time("Shortest Investigation", INVESTIGATIONS)] = (
        draft.SHORTEST_INVESTIGATION / _HOUR
    )
    deadlock: Annotated[
        Literal["plurality", "random", "wait"],
        _choice(
            "With no quorum",
            INVESTIGATIONS,
            {"plurality": "The best backed wins", "random": "Deal at random", "wait": "Keep waiting"},
        ),
    ] = "plurality"
    deadlock_hours: Annotated[Hours, Field(gt=0), _time("Longest wait for a quorum", INVESTIGATIONS)] = 72.0
    guess_cooldown_hours: Annotated[Hours, _time("Wait between Guesses", GUESSES)] = draft.COOLDOWN / _HOUR
    guess_visibility: Annotated[
        Literal["private", "public"],
        _choice("Who sees a Guess", GUESSES, {"private": "Only its maker", "public": "Everyone"}),
    ] = "private"
    on_solve: Annotated[
        Literal["first", "last_call", "stop"],
        _choice(
            "A right Guess",
            GUESSES,
            {"last_call": "Starts a last call", "first": "Ends the Crime", "stop": "Ends the game"},
        ),
    ] = "first"
    last_call_hours: Annotated[Hours, _time("Length of a last call", GUESSES)] = 24.0
    scoring: Annotated[
        Literal["tally", "split"],
        _choice("Solvers", GUESSES, {"tally": "Get a point each", "split": "Share one point"}),
    ] = "tally"
    notebook: Annotated[
        Switch,
        _choice("The notebook", GUESSES, {"on": "Works out the odds", "off": "Is off: reason unaided"}),
    ] = "on"
    points_to_win: Annotated[
        Count, Field(ge=0, le=1_000_000), Setting("Points to win", GUESSES, hint="0 plays on for ever")
    ] = 3
    cards: Annotated[
        Annotated[tuple[Card, ...], Field(min_length=1, max_length=MAX_CARDS)] | None,
        Setting(
            "The deck",
            THE_TABLE,
            CARDS,
            "A card to a row. It replaces the Lead types and decoys",
            per_crime=True,
        ),
    ] = None
    different: Annotated[
        tuple[Annotated[tuple[Name, ...], Field(min_length=2, max_length=16)], ...],
        Field(max_length=MAX_LIMITS),
        Setting(
            "Always different",
            THE_TABLE,
            SETS,
            "One a line, like this: Suspect and Accomplice",
            per_crime=True,
        ),
    ] = ()
    never: Annotated[
        tuple[Annotated[dict[Name, Name], Field(min_length=1, max_length=16)], ...],
        Field(max_length=MAX_LIMITS),
        Setting(
            "Never together",
            THE_TABLE,
            COMBINATIONS,
            "One a line, like this: Suspect: Ada, Location: Pub",
            per_crime=True,
        ),
    ] = ()
    reply_rule: Annotated[
        Literal["count", "pegs"],
        _choice(
            "A reply gives",
            GUESSES,
            {"count": "A word for how many are right", "pegs": "Black and white pegs"},
            per_crime=True,
        ),
    ] = "count"
    quorum_of: Annotated[
        Literal["dealt_in", "active"],
        _choice(
            "A quorum is most of",
            INVESTIGATIONS,
            {"dealt_in": "Those dealt in", "active": "All active players, newcomers too"},
        ),
    ] = "dealt_in"
    cooldowns_in_pause: Annotated[
        Literal["stop", "run"],
        _choice("In a pause, waits to guess", GUESSES, {"stop": "Stop", "run": "Run on"}),
    ] = "stop"
    leads_each: Annotated[
        Count,
        Field(ge=1, le=hands.MAX_HAND),
        Setting("Leads for each player", INVESTIGATIONS, hint="In each Investigation"),
    ] = 1

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        _require_different(self.clue_types, "The table")
        for kind, values in self.clue_types.items():
            _require_different(values, kind)
        if any(first == second for first, second in self.pairs):
            raise BadInput("A Lead type pairs two different Clue Types.")
        if twice := _repeated(title_of(sorted(pair)) for pair in self.pairs):
            raise BadField.at("lead_types", f"has {twice} twice.")
        if self.guess_fields == "no_motive" and not 2 <= len(self.guessed) < len(self.clue_types):
            raise BadField.at(
                "guess_fields", "leaving Motive out needs a table with Motive and two other Clue Types."
            )
        decks.require_wrong_values(self.deck, self.clue_types, "cards" if self.cards else "decoys")
        if self.leads_each > 1 and any(";" in title for title in self.titles):
            raise BadField.at("leads_each", "semicolons part a player's labels, so no label may hold one.")
        crimes.require_a_crime(self.clue_types, self.limits)
        if self.reply_rule == "count" and len(self.scale) != len(self.guessed) + 1:
            raise BadField.at(
                "replies", f"needs a word for each number of matches from 0 to {len(self.guessed)}."
            )
        if fold(self.scale[-1]) in map(fold, self.scale[:-1]):
            raise BadInput(f"The last of the replies, {self.scale[-1]}, must mean a correct Guess alone.")
        return self

    @cached_property
    def pairs(self) -> tuple[tuple[str, str], ...]:
        """The Lead types. Unless they are set: those of the draft that fit the table, or else every pair.

        With `cards` they are those that show two Clue Types. `titles` has them all.
        """
        if self.cards:
            kinds = dict.fromkeys(card.kinds for card in self.deck)
            return tuple((pair[0], pair[1]) for pair in kinds if len(pair) == 2)
        if self.lead_types is not None:
            return tuple((self.clue_type(first), self.clue_type(second)) for first, second in self.lead_types)
        drafted = tuple(pair for pair in draft.LEAD_TYPES if set(pair) <= set(self.clue_types))
        return drafted or tuple(combinations(self.clue_types, 2))

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        """A card for each of the Possible Leads in turn, with its title and in the table's spelling."""
        if not self.cards:
            return draft.cards(self.pairs, WRONG if self.decoys == "distinct" else RANDOM)
        cards = decks.fitted(self.cards, self.clue_types, partial(by_clue_type, self))
        return tuple(one for card in cards for one in [card.model_copy(update={"copies": 1})] * card.copies)

    @cached_property
    def titles(self) -> dict[str, tuple[Card, ...]]:
        """The cards of each title. They show the same Clue Types and say the same."""
        found: dict[str, tuple[Card, ...]] = {}
        for card in self.deck:
            found[str(card.title)] = (*found.get(str(card.title), ()), card)
        return found

    @cached_property
    def limits(self) -> crimes.Limits:
        """What `different` and `never` ask of the Crime."""
        key = "different"
        try:
            different = [[self.clue_type(kind) for kind in kinds] for kinds in self.different]
            for kinds in different:
                _require_different(kinds, "A list")
            key = "never"
            return crimes.limits_of(self.clue_types, different, map(self.values, self.never))
        except BadInput as error:
            raise BadField.at(key, error.message) from None

    @cached_property
    def guessed(self) -> tuple[str, ...]:
        """The Clue Types that a Guess names."""
        return tuple(kind for kind in self.clue_types if self.guess_fields == "all" or fold(kind) != "motive")

    @cached_property
    def scale(self) -> tuple[str, ...]:
        """The reply for each number of matches, or every reply of pegs. The last means a correct Guess."""
        if self.reply_rule == "pegs":
            return tuple(map(str, pegs.every_reply(len(self.guessed))))
        if self.replies is None:
            return draft.replies(len(self.guessed))
        spelling = {fold(word): word for word in reversed(self.replies)}
        return tuple(spelling[fold(word)] for word in self.replies)

    def reply(self, guess: Values, crime: Values) -> str:
        if self.reply_rule == "pegs":
            return str(pegs.pegs(guess, crime))
        return draft.reply(guess, crime, self.scale)

    def clue_type(self, name: str) -> str:
        return find(name, self.clue_types, "Clue Type")

    def values(self, named: Mapping[str, str]) -> Values:
        """Values as the table spells and orders them."""
        kinds = by_clue_type(self, named)
        return {
            kind: find(kinds[kind], column, kind) for kind, column in self.clue_types.items() if kind in kinds
        }

    def guess(self, named: Mapping[str, str]) -> Values:
        """A complete Guess as the table spells it, without any Clue Type that Guesses ignore."""
        values = self.values(named)
        if missing := [kind for kind in self.guessed if kind not in values]:
            raise BadInput(f"A Guess names {listed(self.guessed)}. This one has no {listed(missing, 'or')}.")
        return {kind: values[kind] for kind in self.guessed}

    def stored(self) -> Json:
        """The settings as an event holds them. `read` gives them back."""
        left_out = {
            key
            for key, field in type(self).model_fields.items()
            if key not in _ALWAYS_STORED
            and getattr(self, key) == field.get_default(call_default_factory=True)
        }
        table = [[kind, list(values)] for kind, values in self.clue_types.items()]
        return self.model_dump(mode="json", exclude=left_out) | {"clue_types": table}

    @cached_property
    def shown(self) -> Json:
        """The settings as a view holds them, with the Lead types and replies spelt out."""
        spelt = {"lead_types": [list(pair) for pair in self.pairs], "replies": list(self.scale)}
        return self.model_dump(mode="json") | spelt

    def changed(self, changes: Mapping[str, Any]) -> Self:
        return self.read(self.stored() | dict(changes))

    @classmethod
    def read(cls, settings: Any) -> Self:
        """Settings from JSON, or `BadInput` that says which is wrong."""
        return checked(cls, settings)


def remembered(model: type[S], settings: Json) -> S:
    """As `read`, for settings that come again and again: in each game of the lab, and with each view."""
    return cast(S, _read(model, json.dumps(settings, default=str)))


@lru_cache(maxsize=32)
def _read(model: type[CoreSettings], text: str) -> CoreSettings:
    return model.read(json.loads(text))


def by_clue_type(settings: CoreSettings, named: Mapping[str, T]) -> dict[str, T]:
    """The same things, under Clue Types as the table spells them."""
    spelt = {settings.clue_type(kind): each for kind, each in named.items()}
    if len(spelt) < len(named):
        raise BadInput("A Clue Type is named twice.")
    return spelt


@cache
def described(model: type[CoreSettings]) -> dict[str, Setting]:
    """The `Setting` of each of these settings, by key."""
    found = {}
    for key, field in model.model_fields.items():
        given = [each for each in field.metadata if isinstance(each, Setting)]
        if not given:
            raise TypeError(f'The setting {key} needs a label: Annotated[ITS TYPE, Setting("Its label")].')
        found[key] = given[0]
    return found


@cache
def per_crime(model: type[CoreSettings]) -> tuple[str, ...]:
    """The settings that change only between Crimes."""
    return tuple(key for key, setting in described(model).items() if setting.per_crime)


@cache
def for_the_notebook(model: type[CoreSettings]) -> tuple[str, ...]:
    """The same, less the table, which evidence gives under keys of its own."""
    return tuple(key for key in per_crime(model) if key not in ("clue_types", "lead_types"))


def _repeated(names: Iterable[str]) -> str | None:
    seen: set[str] = set()
    for name in names:
        if fold(name) in seen:
            return name
        seen.add(fold(name))
    return None


def _require_different(names: Iterable[str], owner: str) -> None:
    if twice := _repeated(names):
        raise BadInput(f"{owner} has {twice} twice.")
