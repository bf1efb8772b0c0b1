"""What rivals say their Leads were. Who was dealt which label is public, so only the values are hearsay."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from deerstalker.errors import BadInput
from deerstalker.game import Json
from deerstalker.investigations.draft import titled
from deerstalker.investigations.ideas import MARKS, Settings
from deerstalker.investigations.ideas.gear import MAYBE_FORGED
from deerstalker.investigations.play import take_backs
from deerstalker.investigations.play.mends import as_now_named
from deerstalker.investigations.reading.entries import read_settings
from deerstalker.investigations.reading.phrases import Phrases, readings, settle, without_denial
from deerstalker.investigations.shapes import Label, Lead, deal_remark, hands
from deerstalker.investigations.shapes.events import sent
from deerstalker.investigations.shapes.views import View, me_in
from deerstalker.text.prose import listed


def seat_numbers(events: Sequence[Json]) -> dict[str, int]:
    """Each Investigator's place in the order of joining, which neither a new name nor a removal changes."""
    arrivals = [
        e.get("players", [e.get("name")]) for e in as_now_named(events) if e["type"] in ("started", "joined")
    ]
    return {name: number for number, name in enumerate(name for names in arrivals for name in names)}


def _settings(view: View) -> Settings:
    me = me_in(view)
    return read_settings(me["settings"] | {"clue_types": me["clue_types"], "lead_types": me["lead_types"]})


def dealt_to_rivals(events: Sequence[Json], view: View) -> dict[tuple[Any, ...], Json]:
    """This Crime's Leads by Investigation and holder, in the notebook's form but with every value unknown.

    The key of a holder's second or later Lead from one Investigation ends with its place in their hand.
    A Forgery is used in public, so the Lead that it met is marked whatever its holder says.
    """
    settings = _settings(view)
    dealt, deck, idle, forging = dict[tuple[Any, ...], Json](), 1, set[str](), set[str]()
    events = take_backs.standing(events)
    posts = {event["investigation"]: event for event in events if event["type"] == "opened"}
    for event in sorted(events, key=sent):
        match event["type"]:
            case "crime_ended":
                dealt, deck, forging = {}, 1, set()
            case "opened" if event["new_deck"]:
                deck += 1
            case "idled" | "player_removed":
                idle.add(event["name"])
            case "returned" | "joined":
                idle.discard(event["name"])
            case "gear_used" if event["gear"] == "Forgery":
                forging.add(event["target"])
            case "closed":
                post = posts[event["investigation"]]
                for name, place, text in _places(event["assignment"], post):
                    label = Label.from_json(text)
                    if label.title not in settings.titles or name in idle:
                        continue
                    card = settings.titles[label.title][0]
                    copies = range(2, len(post["labels"]) + 1)
                    deal = next((copy for copy in copies if deal_remark(copy) in label.remarks), 1)
                    lead = {
                        "investigation": event["investigation"],
                        "label": text,
                        "deck": deck,
                        "deal": deal,
                    }
                    lead |= {"from": name, "values": dict.fromkeys(card.kinds)}
                    lead |= {"title": label.title, **titled(card)} if settings.cards else {}
                    dealt[event["investigation"], name, *place] = lead | (
                        {MAYBE_FORGED.key: True} if name in forging else {}
                    )
                    forging.discard(name)
    return {key: lead for key, lead in dealt.items() if lead["from"] != me_in(view)["name"]}


def _places(assignment: Json, post: Json) -> list[tuple[str, tuple[int, ...], str]]:
    size = hands.hand_size(post["roster"], post["labels"])
    return [
        (name, (n,) if n else (), label)
        for name, hand in assignment.items()
        for n, label in enumerate(hands.labels_in(hand, size))
    ]


def read_claim(text: str, lead: Json, view: View) -> dict[str, list[str]]:
    """The values that someone says this Lead showed. Part of each name will do, in either order."""
    kinds, (said, _) = list(lead["values"]), _without_marks(_without_heading(text[:400], lead))
    if lead.get("says"):
        said = without_denial(said) or said
    mentions = Phrases(_settings(view)).mentions(said)
    ways = (
        [way for way in readings(mentions) if set(way) == set(kinds)] if len(mentions) == len(kinds) else []
    )
    # Names that fit either of two Clue Types go in the order of the card.
    ways = [tuple(kinds)] if tuple(kinds) in ways and view["settings"]["cards"] else ways
    if not ways or not any((values := settle(mentions, ways)).values()):
        example = " + ".join(view["settings"]["clue_types"][kind][0] for kind in kinds)
        raise BadInput(f"{lead['from']} was dealt {listed(kinds)}, so name one of each, like {example}.")
    return {kind: values[kind] for kind in kinds}


def marks_claimed(text: str) -> Json:
    """The marks that someone says a Lead had, such as "(may be forged)"."""
    return _without_marks(text[:400])[1]


def _without_heading(text: str, lead: Json) -> str:
    """Less whatever a copied message says that is known to be true of this Lead. Other words must be read."""
    holder, label = re.escape(lead["from"]), re.escape(lead["label"])
    heading = rf"(?i)^\s*(?:PRIVATE, for {holder} only\.\s*)?Investigation (\d+)(?:, {label})? ?:"
    if (found := re.match(heading, text)) and int(found[1]) != lead["investigation"]:
        raise BadInput(f"That is from Investigation {found[1]}, and you chose {lead['investigation']}.")
    return re.sub(rf"{heading}|\((?:from {holder}|deck {lead['deck']})\)", "", text)


def _without_marks(text: str) -> tuple[str, Json]:
    marks: Json = {}
    for mark in MARKS:
        for value in mark.words:
            text, found = re.subn(rf"(?i)[(\[] ?(?:{mark.pattern(value)}) ?[)\]]", "", text)
            if found and marks.setdefault(mark.key, value) != value:
                raise BadInput(f"A Lead has one {mark.key} at most.")
    return text, marks


def repeats(claim: Json, leads: Sequence[Lead]) -> bool:
    """Whether a claim only says what a Wiretap's copy of that Lead does, which has its marks as well."""

    def gist(lead: Json | Lead) -> object:
        values = {
            kind: sorted(shown) if isinstance(shown, list) else shown
            for kind, shown in lead["values"].items()
        }
        return lead["investigation"], lead["label"], values

    return gist(claim) in map(gist, leads)
