"""Gear: helpful and hindering things that are dealt in place of Leads, and spent once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from fractions import Fraction
from typing import Annotated, Any, Literal, TypedDict, TypeVar, cast, get_args

from pydantic import BeforeValidator, Field

from deerstalker.errors import BadInput, Refused
from deerstalker.game import MENDS, Json, Mend, Rule, Seat, stamp
from deerstalker.game.events import Event
from deerstalker.investigations.draft import matches
from deerstalker.investigations.play import crime
from deerstalker.investigations.play.hooks import BotSeat, Idea, Mark
from deerstalker.investigations.play.moves import Move
from deerstalker.investigations.play.state import State
from deerstalker.investigations.play.turn import Turn
from deerstalker.investigations.settings import CoreSettings, Count, Rate, Setting
from deerstalker.investigations.settings.setting import comma_separated
from deerstalker.investigations.settings.typed import CHANCE, LIST, span
from deerstalker.investigations.shapes import Label, Lead, Selected, Shown, Values
from deerstalker.investigations.shapes.cards import percentage
from deerstalker.investigations.shapes.events import Found, LeadSent, Named
from deerstalker.investigations.shapes.views import Need, View, me_in
from deerstalker.schema import BadField, Name
from deerstalker.text.names import find, fold
from deerstalker.text.prose import listed

T = TypeVar("T")

# Of the wait between Guesses. Version 1 of the rules had 24 hours, whatever the wait.
RED_TAPE_SHARE = 1 / 2
GearKind = Literal[
    "Magnifying Glass", "Informant", "Fingerprint Kit", "Warrant", "Wiretap", "Red Tape", "Smudge", "Forgery"
]
GEAR_KINDS: tuple[GearKind, ...] = get_args(GearKind)
WHAT_IT_DOES = {
    "Magnifying Glass": "Learn whether one of your Leads is wholly true.",
    "Informant": "Learn one wrong value of a Clue Type.",
    "Fingerprint Kit": "Your next Guess is told exactly how many values it has right.",
    "Warrant": "Make a Guess that neither needs nor starts a wait.",
    "Wiretap": "Get a copy of a rival's next Lead.",
    "Red Tape": "Delay a rival's next Guess by half the wait between Guesses.",
    "Smudge": "A rival's next Lead loses one of its values.",
    "Forgery": "A rival's next Lead may be replaced by a random one.",
}
HINDRANCES = ("Red Tape", "Smudge", "Forgery")
TARGETED = ("Wiretap", *HINDRANCES)
FINDINGS = {"Magnifying Glass": "", "Informant": "wrong", "Fingerprint Kit": ""}

MAYBE_FORGED = Mark(
    "maybe_forged", {True: "may be forged"}, {True: r"(?:may ?be |possibly )?forge(?:d|ry)\??"}, warns=True
)


def _kinds(value: Any) -> Any:
    kinds = comma_separated(value)
    try:
        return list(dict.fromkeys(find(kind, GEAR_KINDS, "Gear") for kind in kinds))
    except BadInput as error:
        raise ValueError(error.message) from None
    except TypeError:
        return kinds


class GearSettings(CoreSettings):
    gear_rate: Annotated[
        Rate, Setting("Chance of Gear", typed=CHANCE, hint="In place of a Lead. Try 25%")
    ] = Fraction(0)
    gear_kinds: Annotated[
        tuple[GearKind, ...],
        Field(min_length=1),
        BeforeValidator(_kinds),
        Setting("Kinds of Gear", typed=LIST, hint="With commas between"),
    ] = GEAR_KINDS
    gear_limit: Annotated[Count, Field(ge=1, le=100), Setting("Most Gear held")] = 2


class UseGear(Move):
    """Spend Gear that you hold.

    A Magnifying Glass needs the `values` of one of your Leads, a Warrant the `values` of a Guess, and an
    Informant a `clue_type`. A Wiretap, Red Tape, Smudge or Forgery needs a `target`.
    """

    type: Literal["use_gear"]
    gear: Name
    target: Name | None = None
    clue_type: Name | None = None
    values: dict[Name, Name] | None = None


class SelectedGear(Selected):
    gear: str


class GearGained(Named):
    gear: str
    discarded: list[str]


class GearUsed(Named):
    gear: str
    target: str | None


class Taped(Named):
    at_most_until: str


class Delayed(Named):
    until: str


class GearView(TypedDict):
    held: dict[str, list[str]]
    spoiling: dict[str, str]
    wiretaps: list[dict[str, str]]
    taped_at_most_until: dict[str, str]
    my_kit_is_waiting: bool


@dataclass(frozen=True)
class Locker:
    held: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The rest waits for its moment, and lapses with the Crime.
    spoiling: dict[str, str] = field(default_factory=dict)
    wiretaps: tuple[tuple[str, str], ...] = ()
    dusting: frozenset[str] = frozenset()
    # When Red Tape lets go shows whether its target has guessed, so others learn only the latest it could.
    taped_until: dict[str, timedelta] = field(default_factory=dict)
    taped_at_most_until: dict[str, timedelta] = field(default_factory=dict)


def _locker(state: State) -> Locker:
    return cast(Locker, state.ideas.get(Gear.name, Gear.blank))


def is_unaltered(lead: Lead) -> bool:
    return not MAYBE_FORGED.on(lead) and all(isinstance(value, str) for value in lead["values"].values())


def examinable(leads: Iterable[Lead]) -> list[Shown]:
    """The different Leads that a Magnifying Glass could be used on."""
    return list({str(lead["values"]): lead["values"] for lead in leads if is_unaltered(lead)}.values())


# Using Gear


def _given(value: T | None, form: UseGear, key: str) -> T:
    if value is None:
        raise BadInput(f"To use this {form.gear}, give its {key}.")
    return value


def _use(turn: Turn, name: str, form: UseGear) -> None:
    state, gear = turn.state, find(form.gear, GEAR_KINDS, "Gear")
    if gear not in _locker(state).held.get(name, ()):
        raise Refused(f"You hold no {gear}.")
    target = _target(turn, name, gear, _given(form.target, form, "target")) if gear in TARGETED else None
    if gear == "Fingerprint Kit" and name in _locker(state).dusting:
        raise Refused("A Fingerprint Kit is already waiting for your next Guess.")
    turn.announce("gear_used", name=name, gear=gear, target=target)
    if gear == "Magnifying Glass":
        _magnify(turn, name, state.settings.values(_given(form.values, form, "values")))
    elif gear == "Informant":
        _inform(turn, name, state.settings.clue_type(_given(form.clue_type, form, "clue_type")))
    elif gear == "Warrant":
        crime.answer(turn, name, state.settings.guess(_given(form.values, form, "values")), free=True)
    elif gear == "Red Tape" and target:
        delay = timedelta(hours=_red_tape_hours(state.settings) if state.rules >= 2 else 24)
        until = max(turn.now, state.real(crime.cooldown_ends(state, target))) + delay
        latest = turn.now + crime.cooldown(state, target) + delay
        turn.announce("taped", name=target, at_most_until=stamp(latest))
        turn.tell([target], "delayed", name=target, until=stamp(until))


def _red_tape_hours(settings: CoreSettings) -> float:
    return settings.guess_cooldown_hours * RED_TAPE_SHARE


def _target(turn: Turn, name: str, gear: str, typed: str) -> str:
    state, locker, target = turn.state, _locker(turn.state), turn.investigator(typed)
    if target == name or state.players[target].idle:
        raise Refused(f"The target of {gear} must be another Investigator, and not an idle one.")
    if gear == "Wiretap" and (name, target) in locker.wiretaps:
        raise Refused(f"You already have a Wiretap waiting for {target}'s next Lead.")
    taped = state.clock(turn.now) < locker.taped_at_most_until.get(target, timedelta(0))
    if gear in HINDRANCES and (taped or target in locker.spoiling):
        raise Refused(f"{target} already has a hindrance waiting. Your {gear} is not spent.")
    return target


def _magnify(turn: Turn, name: str, values: Values) -> None:
    if values not in examinable(turn.state.players[name].leads):
        raise Refused("A Magnifying Glass works only on an unaltered Lead that you hold.")
    _find(
        turn, name, "Magnifying Glass", values, right=matches(values, turn.state.crime.values) == len(values)
    )


def _inform(turn: Turn, name: str, kind: str) -> None:
    state = turn.state
    wrong = [value for value in state.settings.clue_types[kind] if value != state.crime.values[kind]]
    if not wrong:
        raise Refused(f"{kind} has only one value, so none is wrong. Your Informant is not spent.")
    value = turn.draws(f"informant {turn.seat_number(name)}").pick(len(state.players[name].findings), wrong)
    _find(turn, name, "Informant", {kind: value}, right=False)


def _find(turn: Turn, name: str, source: str, values: Values, **verdict: int) -> None:
    turn.tell([name], "found", name=name, finding={"source": source, "values": values, **verdict})


COMMANDS = {"use_gear": Rule(UseGear, _use, "player")}

# Effects


def _gained(locker: Locker, event: GearGained, _: State) -> Locker:
    kept = locker.held.get(event["name"], ())[len(event["discarded"]) :]
    return replace(locker, held=locker.held | {event["name"]: (*kept, event["gear"])})


def _used(locker: Locker, event: GearUsed, _: State) -> Locker:
    name, gear, target = event["name"], event["gear"], event["target"]
    held = list(locker.held[name])
    held.remove(gear)
    locker = replace(locker, held=locker.held | {name: tuple(held)})
    if gear == "Fingerprint Kit":
        return replace(locker, dusting=locker.dusting | {name})
    if target and gear == "Wiretap":
        return replace(locker, wiretaps=(*locker.wiretaps, (name, target)))
    if target and gear in ("Smudge", "Forgery"):
        return replace(locker, spoiling=locker.spoiling | {target: gear})
    return locker


def _taped(locker: Locker, event: Taped, state: State) -> Locker:
    latest = {event["name"]: state.clock_at(event["at_most_until"])}
    return replace(locker, taped_at_most_until=locker.taped_at_most_until | latest)


def _delayed(locker: Locker, event: Delayed, state: State) -> Locker:
    return replace(locker, taped_until=locker.taped_until | {event["name"]: state.clock_at(event["until"])})


def _lead_sent(locker: Locker, event: LeadSent, _: State) -> Locker:
    name, lead = event["name"], event["lead"]
    if "from" in lead:
        return replace(locker, wiretaps=tuple(tap for tap in locker.wiretaps if tap != (name, lead["from"])))
    return replace(locker, spoiling={who: gear for who, gear in locker.spoiling.items() if who != name})


def _found(locker: Locker, event: Found, _: State) -> Locker:
    if event["finding"]["source"] == "Fingerprint Kit":
        return replace(locker, dusting=locker.dusting - {event["name"]})
    return locker


def _crime_ended(locker: Locker, event: Event, _: State) -> Locker:
    return Locker(locker.held)


def _mended(locker: Locker, event: Named, _: State) -> Locker:
    mend = Mend.of(event)
    wiretaps = (mend.names(tap) for tap in locker.wiretaps)
    return Locker(
        mend.keys(locker.held),
        mend.keys(locker.spoiling),
        tuple((tap[0], tap[1]) for tap in wiretaps if len(tap) == 2),
        frozenset(mend.names(locker.dusting)),
        mend.keys(locker.taped_until),
        mend.keys(locker.taped_at_most_until),
    )


EFFECTS: dict[str, Any] = {
    **dict.fromkeys(MENDS, _mended),
    "gear_gained": _gained,
    "gear_used": _used,
    "taped": _taped,
    "delayed": _delayed,
    "lead_sent": _lead_sent,
    "found": _found,
    "crime_ended": _crime_ended,
}

# A bot's use of it


def _is_taped(seat: BotSeat, shown: GearView, name: str) -> bool:
    until = shown["taped_at_most_until"].get(name)
    return until is not None and not seat.has_come(until)


def _bots_use(seat: BotSeat, shown: GearView, gear: str) -> Json | None:
    """The rest of the command that would use this Gear well now, if any would."""
    rivals = [name for name in seat.view["scores"] if name != seat.name and name not in seat.view["idle"]]
    if gear == "Informant":
        best = {kind: max(seat.book.marginals[kind].values()) for kind in seat.book.settings.guessed}
        return {"clue_type": min(best, key=best.__getitem__)} if min(best.values()) < 1 else None
    if gear == "Magnifying Glass":
        pairs = examinable(me_in(seat.view)["leads"])
        doubts = [chance * (1 - chance) for chance in map(seat.book.chance, pairs)] if pairs else []
        return {"values": pairs[doubts.index(max(doubts))]} if any(doubts) else None
    if gear == "Fingerprint Kit":
        return None if shown["my_kit_is_waiting"] else {}
    if gear == "Wiretap":
        targets = [name for name in rivals if {"by": seat.name, "target": name} not in shown["wiretaps"]]
    elif gear in HINDRANCES:
        targets = [
            name for name in rivals if name not in shown["spoiling"] and not _is_taped(seat, shown, name)
        ]
    else:
        return None
    return {"target": seat.random.choice(targets)} if targets else None


class Gear(Idea):
    name = "gear"
    settings = GearSettings
    commands = COMMANDS
    blank = Locker()
    effects = EFFECTS
    closing_events = ("gear_gained",)
    marks = (MAYBE_FORGED,)
    findings = FINDINGS

    def is_on(self, settings: GearSettings) -> bool:
        return settings.gear_rate > 0

    def check(self, settings: GearSettings) -> None:
        gear = set(map(fold, settings.gear_kinds)) if self.is_on(settings) else ()
        if taken := [title for title in settings.titles if fold(title) in gear]:
            raise BadField.at("cards", f"{taken[0]} is the label of some Gear. Give the card another title.")

    def instead_of_lead(self, turn: Turn, number: int) -> SelectedGear | None:
        settings, investigation = cast(GearSettings, turn.state.settings), turn.state.investigation_count + 1
        if not turn.happens(f"gear {investigation}", number, settings.gear_rate):
            return None
        gear = turn.draws(f"gear kind {investigation}").pick(number, settings.gear_kinds)
        return {"title": gear, "gear": gear}

    def alter(self, turn: Turn, name: str, selected: Selected, lead: Lead) -> Lead:
        if (gear := _locker(turn.state).spoiling.get(name)) is None:
            return lead
        draws = turn.draws(f"spoil {lead['investigation']} {turn.seat_number(name)}")
        kinds, table = list(lead["values"]), turn.state.settings.clue_types
        if gear == "Smudge":
            return lead | {"values": lead["values"] | {draws.pick(0, kinds): None}}
        forged: Shown = {kind: draws.pick(n, table[kind]) for n, kind in enumerate(kinds, 1)}
        return MAYBE_FORGED.added(lead | {"values": draws.pick(0, [lead["values"], forged])})

    def weigh(self, marks: Json, fits: Any, is_true: bool) -> Any:
        # Half the time the Lead is as it was, and otherwise any reading. Scaled by twice the readings.
        return fits * fits.size + 1 if MAYBE_FORGED.on(marks) else fits

    def delivered(self, turn: Turn, name: str, selected: Selected, lead: Lead | None) -> None:
        locker, limit = _locker(turn.state), cast(GearSettings, turn.state.settings).gear_limit
        if gear := selected.get("gear"):
            held = locker.held.get(name, ())
            discarded = held[: max(0, len(held) + 1 - limit)]
            turn.announce("gear_gained", name=name, gear=gear, discarded=list(discarded))
        for listener, target in locker.wiretaps:
            if lead and target == name and not turn.state.players[listener].idle:
                turn.tell([listener], "lead_sent", name=listener, lead=lead | {"from": name})

    def held_until(self, state: State, name: str) -> timedelta:
        return _locker(state).taped_until.get(name, timedelta(0))

    def guessed(self, turn: Turn, name: str, guess: Values) -> None:
        if name in _locker(turn.state).dusting:
            _find(turn, name, "Fingerprint Kit", guess, matches=matches(guess, turn.state.crime.values))

    def view(self, state: State, seat: Seat) -> GearView:
        locker = _locker(state)
        return {
            "held": {name: list(locker.held.get(name, ())) for name in state.players},
            "spoiling": dict(locker.spoiling),
            "wiretaps": [{"by": listener, "target": target} for listener, target in locker.wiretaps],
            "taped_at_most_until": {
                who: stamp(state.real(t)) for who, t in locker.taped_at_most_until.items()
            },
            "my_kit_is_waiting": seat.role == "player" and seat.name in locker.dusting,
        }

    def needs(self, view: View) -> Iterator[Need]:
        if (shown := self.shown_in(view)) and shown["held"][me_in(view)["name"]]:
            yield Need("Use your Gear", "gear")

    def rulebook(self, settings: GearSettings) -> Iterator[str]:
        yield (
            f"Each card dealt has a {percentage(settings.gear_rate)} chance of being Gear, which is "
            f"spent once. You hold at most {settings.gear_limit}, and everyone can see what you hold."
        )
        delay = f"Delay a rival's next Guess by {span(_red_tape_hours(settings))}, half the usual wait."
        effects = WHAT_IT_DOES | {"Red Tape": delay}
        yield from (f"{gear}: {effects[gear]}" for gear in settings.gear_kinds)

    def explain(self, label: Label) -> str | None:
        return f"is Gear. {WHAT_IT_DOES[label.title]}" if label.title in WHAT_IT_DOES else None

    def news(self, event: Any) -> str | None:
        match event["type"]:
            case "gear_gained":
                lost = f", and discarded {listed(event['discarded'])}" if event["discarded"] else ""
                return f"{event['name']} got Gear: {event['gear']}{lost}."
            case "gear_used":
                on = f" on {event['target']}" if event["target"] else ""
                return f"{event['name']} used their {event['gear']}{on}."
        return None

    def message(self, event: Any, when: Callable[[str], str]) -> tuple[str, str] | None:
        if event["type"] == "delayed":
            return "Red Tape", f"Red Tape delays you until {when(event['until'])}."
        return None

    def bot_move(self, seat: BotSeat) -> Json | None:
        if shown := self.shown_in(seat.view):
            for gear in shown["held"][seat.name]:
                if (details := _bots_use(seat, shown, gear)) is not None:
                    return {"type": "use_gear", "gear": gear, **details}
        return None

    def bot_guess(self, seat: BotSeat) -> Json | None:
        shown = self.shown_in(seat.view)
        if shown and "Warrant" in shown["held"][seat.name] and not _is_taped(seat, shown, seat.name):
            return {"type": "use_gear", "gear": "Warrant", "values": seat.choose_guess()}
        return None
