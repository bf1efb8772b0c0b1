"""Facts: a host cannot see the Crime, so they have the referee tell one player something, or everyone."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from deerstalker.errors import BadInput, Refused
from deerstalker.game import Json, Rule
from deerstalker.investigations.draft import matches
from deerstalker.investigations.play import crime
from deerstalker.investigations.play.host import Said
from deerstalker.investigations.play.moves import Timed
from deerstalker.investigations.play.turn import Turn
from deerstalker.schema import Name


class TellFact(Timed):
    """Have the referee tell `name`, or else everyone, a fact about a `clue_type` or about some `values`."""

    type: Literal["tell_fact"]
    fact: Literal["wrong_value", "true_value", "all_right", "how_many"]
    name: Name | None = None
    clue_type: Name | None = None
    values: dict[Name, Name] = Field(default_factory=dict)
    reason: Said
    crime_number: int | None = None


def _tell_fact(turn: Turn, _: str, form: TellFact) -> None:
    crime.require_current(turn.state, form.crime_number)
    name = turn.investigator(form.name) if form.name else None
    ask = _of_a_clue_type if form.fact in ("wrong_value", "true_value") else _of_values
    about, answer = ask(turn, name, form)
    ruled, finding = (
        {"fact": form.fact, "about": about, "reason": form.reason},
        {"source": "Finding", **answer},
    )
    if name:
        turn.announce("fact_sent", name=name, **ruled)
        turn.tell([name], "found", name=name, finding=finding)
    else:
        turn.announce("fact_published", finding=finding, **ruled)


def _of_values(turn: Turn, _: str | None, form: TellFact) -> tuple[list[str], Json]:
    if not form.values or form.clue_type:
        raise BadInput("For this fact, choose one or more values, and no Clue Type.")
    values = turn.state.settings.values(form.values)
    right = matches(values, turn.state.crime.values)
    verdict = {"matches": right} if form.fact == "how_many" else {"right": right == len(values)}
    return [f"{value} ({kind})" for kind, value in values.items()], {"values": values, **verdict}


def _of_a_clue_type(turn: Turn, name: str | None, form: TellFact) -> tuple[list[str], Json]:
    if form.values or not form.clue_type:
        raise BadInput("For this fact, choose a Clue Type, and no values.")
    kind, true = turn.state.settings.clue_type(form.clue_type), form.fact == "true_value"
    value = turn.state.crime.values[kind] if true else _wrong_value(turn, name, kind)
    return [kind], {"values": {kind: value}, "right": true}


def _wrong_value(turn: Turn, name: str | None, kind: str) -> str:
    """One that is new to its hearers. With none left it repeats one, since a refusal would tell the host."""
    state = turn.state
    wrong = [value for value in state.settings.clue_types[kind] if value != state.crime.values[kind]]
    if not wrong:
        raise Refused(f"{kind} has only one value, so none is wrong.")
    known = [*state.crime.public_findings, *(state.players[name].findings if name else ())]
    new = [value for value in wrong if all(finding["values"] != {kind: value} for finding in known)]
    hearer = turn.seat_number(name) if name else "all"
    return turn.draws(f"fact {hearer} {len(known)}").pick(0, new or wrong)


RULES = {"tell_fact": Rule(TellFact, _tell_fact, "host")}
