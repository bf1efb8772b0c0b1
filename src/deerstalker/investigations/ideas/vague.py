"""Vague Leads: each value arrives hidden among a few others, chosen afresh at every delivery."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, cast

from pydantic import Field

from deerstalker.investigations.ideas.gear import is_unaltered
from deerstalker.investigations.play.hooks import Idea
from deerstalker.investigations.play.turn import Turn
from deerstalker.investigations.settings import CoreSettings, Count, Rate, Setting
from deerstalker.investigations.settings.typed import CHANCE
from deerstalker.investigations.shapes import Label, Lead, Selected, Shown
from deerstalker.investigations.shapes.cards import percentage
from deerstalker.schema import BadField

VAGUE = "vague"


class VagueSettings(CoreSettings):
    vague_rate: Annotated[Rate, Setting("Chance of a vague Lead", typed=CHANCE, hint="Try 50%")] = Fraction(0)
    vague_width: Annotated[
        Count, Field(ge=1, le=100), Setting("Values in a vague Lead", hint="For each Clue Type")
    ] = 2


class SelectedVague(Selected):
    width: int


class Vague(Idea):
    """Needs no `weigh`: every Possible Lead that fits the lists shown was equally likely to show them."""

    name = "vague"
    settings = VagueSettings
    remarks = (VAGUE,)

    def is_on(self, settings: VagueSettings) -> bool:
        return settings.vague_rate > 0

    def check(self, settings: VagueSettings) -> None:
        if not self.is_on(settings):
            return
        for kind in (kind for card in settings.deck for kind in card.shows):
            if settings.vague_width >= (size := len(settings.clue_types[kind])) > 1:
                raise BadField.at("vague_width", f"must be less than {size}, the number of values of {kind}.")

    def remark_on(self, turn: Turn, number: int, selected: Selected) -> Selected:
        settings = cast(VagueSettings, turn.state.settings)
        purpose = f"vague {turn.state.investigation_count + 1}"
        if settings.vague_width == 1 or not turn.happens(purpose, number, settings.vague_rate):
            return selected
        remarks = [*selected["remarks"], VAGUE]
        return cast(SelectedVague, {**selected, "width": settings.vague_width, "remarks": remarks})

    def alter(self, turn: Turn, name: str, selected: Selected, lead: Lead) -> Lead:
        if VAGUE not in selected["remarks"] or not is_unaltered(lead):
            return lead
        width = cast(SelectedVague, selected)["width"]
        shown: Shown = {}
        for side, (kind, value) in enumerate(lead["values"].items()):
            column = turn.state.settings.clue_types[kind]
            draws = turn.draws(f"blur {lead['investigation']} {turn.seat_number(name)} {side}")
            others = draws.sample([other for other in column if other != value], min(width, len(column)) - 1)
            shown[kind] = [each for each in column if each == value or each in others]
        return lead | {"values": shown}

    def rulebook(self, settings: VagueSettings) -> Iterator[str]:
        yield (
            f"Each Lead has a {percentage(settings.vague_rate)} chance of being vague: each of its "
            f"values is hidden in a list of {settings.vague_width}."
        )

    def worth(self, label: Label, bits: float) -> float:
        return bits / 2 if VAGUE in label.remarks else bits
