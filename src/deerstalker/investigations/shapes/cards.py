"""A card of the deck, as the rules describe it. Dealing, the notebook and the rulebook all follow this."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from deerstalker.investigations.shapes import title_of
from deerstalker.schema import Form, Name
from deerstalker.text.numbers import exact
from deerstalker.text.prose import listed

MAX_CARDS = 400
TRUE, RANDOM, WRONG = "true", "random", "wrong"
_CHANCE = r"\d{1,6}/[1-9]\d{0,5}|\d{0,3}\.\d{1,6}|\d{1,3}"


def _pick(value: Any) -> str:
    """
    >>> [_pick(each) for each in (True, "Wrong", 0.75, "75%", "6/8")]
    ['true', 'wrong', '3/4', '3/4', '3/4']
    """
    text = str(value).strip().lower()
    if text in (TRUE, RANDOM, WRONG, "false"):
        return WRONG if text == "false" else text
    found = re.fullmatch(rf"({_CHANCE}) ?(%?)", text)
    if found and (chance := Fraction(found[1]) / (100 if found[2] else 1)) <= 1:
        return exact(chance)
    raise ValueError("should be true, random, wrong, or a chance of being true, such as 3/4")


def _not_a_switch(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


class Odds(NamedTuple):
    """The weight with which a card shows the Crime's value of a Clue Type, and each one of the others."""

    true: int
    other: int


def odds(pick: str, values: int) -> Odds:
    """
    >>> odds("random", 6), odds("3/4", 6)
    (Odds(true=1, other=1), Odds(true=15, other=1))
    """
    if pick == RANDOM:
        return Odds(1, 1)
    chance = Fraction({TRUE: "1", WRONG: "0"}.get(pick, pick))
    ratio = chance * (values - 1) / (1 - chance) if chance < 1 else None
    return Odds(1, 0) if ratio is None else Odds(ratio.numerator, ratio.denominator)


class Card(Form):
    """So many Possible Leads. `shows` says how each Clue Type's value is picked when the deck is made."""

    shows: Annotated[dict[Name, Annotated[str, BeforeValidator(_pick)]], Field(min_length=1, max_length=16)]
    # Its public label. In `Settings.deck` every card has one.
    title: Name | None = None
    says: Literal["not"] | None = None
    copies: Annotated[int, Field(ge=1, le=MAX_CARDS), BeforeValidator(_not_a_switch)] = 1

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.shows)

    @property
    def genuine(self) -> bool:
        """Whether it was made to tell the truth, as a hunch reports."""
        picks = set(self.shows.values())
        return picks == {TRUE} or (self.says == "not" and picks == {WRONG})


def in_words(card: Card | Mapping[str, Any]) -> str:
    """
    >>> in_words({"title": "Alibi", "says": "not", "copies": 3, "shows": {"Suspect": "wrong"}})
    '3 Alibis: it was not a wrong Suspect'
    >>> in_words({"shows": {"Suspect": "true", "Item": "3/4"}})
    '1 card: the true Suspect and an Item that is true 75% of the time'
    """
    card = Card.model_validate(card)
    shown = [_shown(kind, pick) for kind, pick in card.shows.items()]
    said = "it was " + listed(f"not {each}" for each in shown) if card.says else listed(shown)
    return f"{card.copies} {_called(card)}: {said}"


def _called(card: Card) -> str:
    cards = "card" if card.copies == 1 else "cards"
    if card.title in (None, title_of(card.kinds)):
        return cards
    if card.copies == 1:
        return card.title
    # Any other ending has a plural that cannot be guessed.
    if re.fullmatch(r"[A-Za-z]+(?:ss|[abcdegiklmprtw])", card.title):
        return card.title + ("es" if card.title.endswith("s") else "s")
    return f"{card.title} {cards}"


def _shown(kind: str, pick: str) -> str:
    if pick in (TRUE, RANDOM, WRONG):
        return f"{'the' if pick == TRUE else 'a'} {pick} {kind}"
    return f"{'an' if kind[0].lower() in 'aeio' else 'a'} {kind} that is true {percentage(pick)} of the time"


def percentage(chance: Fraction | str) -> str:
    """
    >>> percentage("1/4"), percentage("1/3")
    ('25%', '1/3')
    """
    hundredths = Fraction(chance) * 100
    return f"{hundredths}%" if hundredths.denominator == 1 else str(Fraction(chance))
