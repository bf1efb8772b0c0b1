"""Investigator stats: Insight brings hunches, Legwork shortens the cooldown, and Clout claims labels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from fractions import Fraction
from itertools import product
from typing import Annotated, Any, Literal, TypedDict, cast

from pydantic import Field

from deerstalker.errors import BadInput, Refused
from deerstalker.game import MENDS, Json, Mend, Rule, Seat, stamp
from deerstalker.game.events import Event
from deerstalker.investigations.play import deck
from deerstalker.investigations.play.hooks import BotSeat, Idea, Mark
from deerstalker.investigations.play.investigation import open_to, read_label
from deerstalker.investigations.play.moves import Move
from deerstalker.investigations.play.state import State
from deerstalker.investigations.play.turn import Turn
from deerstalker.investigations.settings import CoreSettings, Count, Setting
from deerstalker.investigations.settings.typed import span
from deerstalker.investigations.shapes import Assignment, LabelText, Lead, Selected
from deerstalker.investigations.shapes.cards import percentage
from deerstalker.investigations.shapes.events import Configured, Named, OfAnInvestigation
from deerstalker.investigations.shapes.views import Need, View, me_in
from deerstalker.text.prose import counted, listed

STATS = ("insight", "legwork", "clout")
MOST_IN_A_STAT = 2
INSIGHT_GIVES = Fraction(1, 4)
# Of the wait between Guesses, and of an Investigation's time. Version 1 of the rules had 12 hours for each.
LEGWORK_SHARE = 1 / 4
CLAIMING_SHARE = 1 / 2

HUNCH = Mark(
    "hunch",
    {"genuine": "hunch: genuine", "planted": "hunch: planted"},
    {"genuine": "(?:hunch:? ?)?genuine", "planted": "(?:hunch:? ?)?planted"},
)

Points = Annotated[int, Field(ge=0, le=MOST_IN_A_STAT)]


class StatsSettings(CoreSettings):
    stat_points: Annotated[Count, Field(ge=0, le=6), Setting("Points for stats", hint="Up to 6. Try 3")] = 0


class Spread(Move):
    """Spread your points over the stats. A first spread holds at once, a later one from the next Crime."""

    type: Literal["spread"]
    insight: Points = 0
    legwork: Points = 0
    clout: Points = 0


class Claim(Move):
    """Spend Clout to claim a label of the Open Investigation."""

    type: Literal["claim"]
    label: LabelText
    investigation: int | None = None


class StatsSpread(Named):
    stats: dict[str, int]
    at_once: bool


class Claimed(Named, OfAnInvestigation):
    label: str
    holder: str


class StatsView(TypedDict):
    spreads: dict[str, dict[str, int]]
    upcoming: dict[str, dict[str, int]]
    claims_left: dict[str, int]
    claims_close_at: str | None


@dataclass(frozen=True)
class Sheets:
    stats: dict[str, dict[str, int]] = field(default_factory=dict)
    upcoming: dict[str, dict[str, int]] = field(default_factory=dict)
    # The winning claims in the Open Investigation. A claim is spent only if it is winning at the close.
    claims: Assignment = field(default_factory=dict)
    spent: dict[str, int] = field(default_factory=dict)


def _sheets(state: State) -> Sheets:
    return cast(Sheets, state.ideas[Stats.name])


def _points(state: State) -> int:
    return cast(StatsSettings, state.settings).stat_points


def _stat(state: State, name: str, stat: str) -> int:
    return _sheets(state).stats.get(name, {}).get(stat, 0)


def _claims_left(state: State, name: str) -> int:
    sheets = _sheets(state)
    left = _stat(state, name, "clout") - sheets.spent.get(name, 0)
    return left - 1 if name in sheets.claims else left


def _legwork_hours(settings: CoreSettings, rules: int = 2) -> float:
    return settings.guess_cooldown_hours * LEGWORK_SHARE if rules >= 2 else 12


def _claiming_hours(settings: CoreSettings, rules: int = 2) -> float:
    """If an Investigation has no shortest time, its longest leaves Clout a use."""
    return (settings.min_open_hours or settings.deadlock_hours) * CLAIMING_SHARE if rules >= 2 else 12


# Commands


def _spread(turn: Turn, name: str, form: Spread) -> None:
    points, stats = _points(turn.state), {stat: getattr(form, stat) for stat in STATS}
    if not points:
        raise Refused("This game is played without stats.")
    if sum(stats.values()) != points:
        raise BadInput(f"Spread exactly {counted(points, 'point')} over Insight, Legwork and Clout.")
    turn.announce("stats_spread", name=name, stats=stats, at_once=name not in _sheets(turn.state).stats)


def _claim(turn: Turn, name: str, form: Claim) -> None:
    state = turn.state
    if not _points(state):
        raise Refused("This game is played without stats.")
    investigation, claims = open_to(state, name, form.investigation), _sheets(state).claims
    label = read_label(investigation, form.label)
    if name in claims:
        raise Refused(f"You have already claimed {claims[name]}.")
    if _claims_left(state, name) <= 0:
        raise Refused("You have no Clout left for this Crime.")
    hours = _claiming_hours(state.settings, state.rules)
    if turn.reading > investigation.opened_at + timedelta(hours=hours):
        raise Refused(f"Labels can be claimed only in the first {span(hours)} of an Investigation.")
    # One lot for each player in each Investigation, so that neither claiming first nor claiming again helps.
    lots = turn.draws(f"claim {investigation.number}")
    rivals = [name, *(rival for rival, claimed in claims.items() if claimed == label)]
    holder = max(
        rivals, key=lambda who: (_stat(state, who, "clout"), lots.below(turn.seat_number(who), 2**64))
    )
    turn.announce("claimed", investigation=investigation.number, name=name, label=label, holder=holder)


COMMANDS = {"spread": Rule(Spread, _spread, "player"), "claim": Rule(Claim, _claim, "player")}

# Effects


def _stats_spread(sheets: Sheets, event: StatsSpread, _: State) -> Sheets:
    spread = {event["name"]: event["stats"]}
    if event["at_once"]:
        return replace(sheets, stats=sheets.stats | spread)
    return replace(sheets, upcoming=sheets.upcoming | spread)


def _claimed(sheets: Sheets, event: Claimed, _: State) -> Sheets:
    others = {name: label for name, label in sheets.claims.items() if label != event["label"]}
    return replace(sheets, claims=others | {event["holder"]: event["label"]})


def _closed(sheets: Sheets, event: Event, _: State) -> Sheets:
    spent = {name: sheets.spent.get(name, 0) + 1 for name in sheets.claims}
    return replace(sheets, claims={}, spent=sheets.spent | spent)


def _voided(sheets: Sheets, event: Event, _: State) -> Sheets:
    return replace(sheets, claims={})


def _crime_began(sheets: Sheets, event: Event, _: State) -> Sheets:
    return Sheets(sheets.stats | sheets.upcoming)


def _configured(sheets: Sheets, event: Configured, _: State) -> Sheets:
    return Sheets(spent=sheets.spent) if "stat_points" in event["changed"] else sheets


def _mended(sheets: Sheets, event: Named, _: State) -> Sheets:
    keys = Mend.of(event).keys
    return Sheets(keys(sheets.stats), keys(sheets.upcoming), keys(sheets.claims), keys(sheets.spent))


EFFECTS: dict[str, Any] = {
    **dict.fromkeys(MENDS, _mended),
    "stats_spread": _stats_spread,
    "claimed": _claimed,
    "closed": _closed,
    "voided": _voided,
    "crime_began": _crime_began,
    "configured": _configured,
}


class Stats(Idea):
    name = "stats"
    settings = StatsSettings
    commands = COMMANDS
    blank = Sheets()
    effects = EFFECTS
    marks = (HUNCH,)

    def is_on(self, settings: StatsSettings) -> bool:
        return settings.stat_points > 0

    def pinned(self, state: State) -> Assignment:
        return _sheets(state).claims

    def cooldown(self, state: State, name: str, wait: timedelta) -> timedelta:
        saved = _legwork_hours(state.settings, state.rules) * _stat(state, name, "legwork")
        return max(timedelta(0), wait - timedelta(hours=saved))

    def alter(self, turn: Turn, name: str, selected: Selected, lead: Lead) -> Lead:
        rate = INSIGHT_GIVES * _stat(turn.state, name, "insight")
        if not turn.happens(f"hunch {lead['investigation']}", turn.seat_number(name), rate):
            return lead
        return HUNCH.added(lead, "genuine" if deck.card_of(turn.state, selected).genuine else "planted")

    def weigh(self, marks: Json, fits: Any, is_true: bool) -> Any:
        # A hunch is as likely to come with one Lead as with another, so its absence says nothing.
        truthful = "genuine" if is_true else "planted"
        return fits if HUNCH.on(marks) in (None, truthful) else fits * 0

    def view(self, state: State, seat: Seat) -> StatsView | None:
        if not _points(state):
            return None
        sheets, close_at = _sheets(state), None
        if state.investigation:
            claiming = timedelta(hours=_claiming_hours(state.settings, state.rules))
            close_at = stamp(state.real(state.investigation.opened_at + claiming))
        return {
            "spreads": dict(sheets.stats),
            "upcoming": dict(sheets.upcoming),
            "claims_left": {name: max(0, _claims_left(state, name)) for name in sheets.stats},
            "claims_close_at": close_at,
        }

    def needs(self, view: View) -> Iterator[Need]:
        if (shown := self.shown_in(view)) and me_in(view)["name"] not in shown["spreads"]:
            yield Need("Choose your stats", "stats", first=True)

    def rulebook(self, settings: StatsSettings) -> Iterator[str]:
        yield (
            f"Spread {counted(settings.stat_points, 'point')} over three stats, "
            f"at most {MOST_IN_A_STAT} each. "
            f"A point of Insight gives each Lead a {percentage(INSIGHT_GIVES)} chance of a true hunch. "
            f"A point of Legwork takes {span(_legwork_hours(settings))} off the wait between Guesses, "
            "which is a quarter of it. "
            "A point of Clout claims one label in each Crime, "
            f"in the first {span(_claiming_hours(settings))} of an Investigation."
        )

    def news(self, event: Any) -> str | None:
        match event["type"]:
            case "stats_spread":
                stats = listed(f"{stat.title()} {points}" for stat, points in event["stats"].items())
                return f"{event['name']} has {stats}{'' if event['at_once'] else ', from the next Crime'}."
            case "claimed":
                return f"{event['name']} claimed {event['label']}, and {event['holder']} holds it."
        return None

    def bot_move(self, seat: BotSeat) -> Json | None:
        shown: StatsView | None = self.shown_in(seat.view)
        if not shown:
            return None
        if seat.name not in shown["spreads"]:
            spreads = product(range(MOST_IN_A_STAT + 1), repeat=len(STATS))
            points = seat.view["settings"]["stat_points"]
            spread = seat.random.choice([each for each in spreads if sum(each) == points])
            return {"type": "spread", **dict(zip(STATS, spread, strict=True))}
        investigation = seat.investigation
        if not investigation or not shown["claims_left"][seat.name]:
            return None
        if seat.has_come(shown["claims_close_at"]) or seat.name in investigation["pinned"]:
            return None
        return {"type": "claim", "label": seat.favourite_label(), "investigation": investigation["number"]}
