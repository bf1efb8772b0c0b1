"""Fitting the `cards` of the settings to the table of Clue Types."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from deerstalker.errors import BadInput
from deerstalker.investigations.draft import ClueTypes
from deerstalker.investigations.shapes import NO_LEAD, title_of
from deerstalker.investigations.shapes.cards import MAX_CARDS, RANDOM, TRUE, Card
from deerstalker.schema import BadField
from deerstalker.text.names import fold

# With its number and remarks, a title must fit in a label.
MAX_TITLE = 160
# Puts a card's picks under Clue Types as the table spells them.
Respelt = Callable[[dict[str, str]], dict[str, str]]


def fitted(cards: Sequence[Card], table: ClueTypes, respelt: Respelt) -> list[Card]:
    """These cards as the table spells and orders their Clue Types, each with its title."""
    if sum(card.copies for card in cards) > MAX_CARDS:
        raise BadField.at("cards", f"a deck has at most {MAX_CARDS} cards, counting copies.")
    found, first = [], dict[str, Card]()
    for number, card in enumerate(cards, 1):
        try:
            card = _spelt(card, table, respelt)
            like = first.setdefault(fold(card.title or ""), card)
            if (like.kinds, like.says) != (card.kinds, card.says):
                raise BadInput(
                    f"Every {like.title} must show the same Clue Types and say the same, or its label would "
                    "give it away. Give this card another title."
                )
        except BadInput as error:
            raise BadField.at("cards", f"entry {number}: {error.message}", joint=", ") from None
        found.append(card.model_copy(update={"title": like.title}))
    return found


def _spelt(card: Card, table: ClueTypes, respelt: Respelt) -> Card:
    picks = respelt(card.shows)
    shows = {kind: picks[kind] for kind in table if kind in picks}
    title = card.title or title_of(shows)
    if len(title) > MAX_TITLE:
        raise BadInput("Its Clue Types make too long a label. Give it a title.")
    if fold(title) == fold(NO_LEAD):
        raise BadInput(f"{NO_LEAD} is the label of an empty place. Give it another title.")
    return card.model_copy(update={"shows": shows, "title": title})


def require_wrong_values(cards: Iterable[Card], table: ClueTypes, key: str) -> None:
    for card in cards:
        for kind, pick in card.shows.items():
            if len(table[kind]) == 1 and pick not in (TRUE, RANDOM):
                raise BadField.at(key, f"{kind} has only one value, so no card can show a wrong one.")
