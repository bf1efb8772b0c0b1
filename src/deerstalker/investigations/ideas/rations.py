"""Rationed Guesses: so many for each Crime, and an extra one at once for a price in points."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from deerstalker.errors import Refused
from deerstalker.game import Rule
from deerstalker.investigations.play import crime
from deerstalker.investigations.play.hooks import Idea
from deerstalker.investigations.play.moves import Move
from deerstalker.investigations.play.state import State
from deerstalker.investigations.play.turn import Turn
from deerstalker.investigations.settings import CoreSettings, Count, Setting
from deerstalker.investigations.settings.setting import GUESSES
from deerstalker.schema import Name
from deerstalker.text.prose import counted

MAX_RATION = 1000
Ration = Annotated[Count, Field(ge=0, le=MAX_RATION)]


class RationsSettings(CoreSettings):
    guess_limit: Annotated[Ration, Setting("Guesses for each Crime", GUESSES, hint="0 sets no limit")] = 0
    guess_price: Annotated[Ration, Setting("Points for an extra Guess", GUESSES, hint="0 sells none")] = 0


class BuyGuess(Move):
    """Pay points for a Guess now. It neither needs nor starts a wait, and is outside any limit."""

    type: Literal["buy_guess"]
    values: dict[Name, Name]
    crime_number: int | None = None


def _buy(turn: Turn, name: str, form: BuyGuess) -> None:
    state = turn.state
    if not (price := cast(RationsSettings, state.settings).guess_price):
        raise Refused("Guesses cannot be bought in this game.")
    crime.require_current(state, form.crime_number, ", so this Guess was not made")
    if state.crime.last_call:
        raise Refused("Guesses cannot be bought in a last call.")
    if (score := state.players[name].score) < price:
        raise Refused(f"An extra Guess costs {counted(price, 'point')}, and you have {score}.")
    turn.announce("guess_bought", name=name, points=str(-price))
    crime.answer(turn, name, state.settings.guess(form.values), free=True)


COMMANDS = {"buy_guess": Rule(BuyGuess, _buy, "player")}


class Rations(Idea):
    name = "rations"
    settings = RationsSettings
    commands = COMMANDS

    def is_on(self, settings: RationsSettings) -> bool:
        return bool(settings.guess_limit or settings.guess_price)

    def has_a_guess_left(self, state: State, name: str) -> bool:
        limit = cast(RationsSettings, state.settings).guess_limit
        return not limit or state.players[name].ordinary_guesses < limit

    def rulebook(self, settings: RationsSettings) -> Iterator[str]:
        if settings.guess_limit:
            besides = ", besides the final one of a last call" if settings.on_solve == "last_call" else ""
            yield f"You have {counted(settings.guess_limit, 'Guess', 'Guesses')} for each Crime{besides}."
        if settings.guess_price:
            yield (
                f"You may pay {counted(settings.guess_price, 'point')} of your score for an extra Guess at "
                "once. Everyone is told that you did."
            )

    def news(self, event: Any) -> str | None:
        if event["type"] != "guess_bought":
            return None
        return f"{event['name']} paid {counted(-int(event['points']), 'point')} for an extra Guess."
