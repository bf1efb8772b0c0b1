"""Whole messages for a relaying host to paste: posts and comments for the blog, and private ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from deerstalker.game import Json
from deerstalker.investigations.draft import ClueTypes
from deerstalker.investigations.ideas import IDEAS
from deerstalker.investigations.play import take_backs
from deerstalker.investigations.shapes import Assignment, hands
from deerstalker.investigations.shapes.events import sent
from deerstalker.investigations.shapes.views import View
from deerstalker.investigations.words.evidence import card_line, finding_line, guess_line, lead_line
from deerstalker.investigations.words.news import HOW_CLOSED, sentence, standings
from deerstalker.text.prose import listed

CLOSED = "This Investigation is Closed"


@dataclass(frozen=True)
class Message:
    # The one player that it is for. None is the blog.
    to: str | None
    about: str
    text: str
    at: str
    # A post's title.
    title: str = ""


def messages(events: Sequence[Json], table: ClueTypes | None = None) -> list[Message]:
    """All that a relaying host has had to pass on, oldest first, less any since taken back."""
    comments = [event for event in events if event["type"] == "commented"]
    return [said for event in take_backs.standing(events) if (said := _message(event, comments, table))]


def of_one_sitting(newest_first: Sequence[Message]) -> int:
    """How many were written in the hour before the newest, and so may not have been sent yet."""
    times = [datetime.fromisoformat(message.at) for message in newest_first]
    return sum(times[0] - at < timedelta(hours=1) for at in times)


def _message(event: Json, comments: Sequence[Json], table: ClueTypes | None) -> Message | None:
    at, investigation, crime = event["at"], event.get("investigation"), event.get("crime_number")
    if event["to"] and (private := _private(event, table)):
        about, text = private
        return Message(event["to"][0], about, f"PRIVATE, for {event['to'][0]} only.\n{text}", at)
    match event["type"]:
        case "started" | "posted" if "ends_at" not in event:
            return None
        case "crime_began":
            text = (
                f"Crime {crime} has been committed. This commitment fixes it, and every draw, in advance:\n"
                f"{event['commitment']}\nIts key will be published with the answer, for anyone to check."
            )
            return Message(None, f"The commitment to Crime {crime}", text, at)
        case "opened":
            day = sent(event)
            title = f"Investigation: {day.day} {day:%B %Y}"
            return Message(None, f"The post for Investigation {investigation}", _opening(event), at, title)
        case "closed":
            text = f"{CLOSED}.{HOW_CLOSED[event['by']]}\n\n{assignment_text(event['assignment'])}"
            return Message(None, f"The comment that closes Investigation {investigation}", text, at)
        case "crime_ended":
            return Message(None, f"The reveal of Crime {crime}", _reveal(event), at)
        case "comment_taken_back":  # its number means nothing on the blog
            slip = comments[event["number"] - 1]
            which = f"{slip['name'] or 'the host'}'s comment of {_utc(slip.get('sent_at', slip['at']))}"
            text = f"Correction: what was entered for {which} no longer counts. {event['reason']}"
            return Message(None, "A correction", text.strip(), at)
        case kind if kind in take_backs.EFFECTS or "undoes" in event:
            return Message(None, "A correction", f"Correction: {sentence(event)}", at)
    said = sentence(event, _utc)
    return Message(None, "An announcement", said, at) if said else None


def _private(event: Json, table: ClueTypes | None) -> tuple[str, str] | None:
    match event["type"]:
        case "lead_sent" | "lead_shown":
            lead = event["lead"]
            tapped = f" (from {lead['from']})" if "from" in lead else ""
            return f"Lead from Investigation {lead['investigation']}", lead_line(lead) + tapped
        case "guessed":
            return "Reply to a Guess", guess_line(event)
        case "found" if event["finding"]["source"] == "Finding":
            return "A fact from the referee", finding_line(event["finding"], table)
        case "found":
            return f"What the {event['finding']['source']} found", finding_line(event["finding"], table)
        case "written_lead_sent":
            return "Hand-written Lead", event["text"]
    return next(filter(None, (idea.message(event, _utc) for idea in IDEAS)), None)


def _utc(moment: str) -> str:
    at = datetime.fromisoformat(moment)
    return f"{at.day} {at:%B %Y, %H:%M} UTC"


def _opening(event: Json) -> str:
    labels = "\n".join(f"- {label}" for label in event["labels"])
    size = hands.hand_size(event["roster"], event["labels"])
    each = "one" if size == 1 else size
    return (
        f"{sentence(event)} These are to be had:\n\n{labels}\n\n"
        f"Comment with an assignment that gives {each} to each of {listed(event['roster'])}, one a line, "
        f"such as “{event['roster'][0]}: {hands.hand_of(event['labels'][:size])}”."
    )


def _reveal(event: Json) -> str:
    number, crime = event["crime_number"], event["crime"]
    lines = [sentence(event) or f"Crime {number} has ended unsolved.", ""]
    lines += [f"{kind}: {value}" for kind, value in crime.items()]
    for n, deck in enumerate(event["decks"], 1):
        lines += ["", f"Deck {n}:" if event["decks"][1:] else "The deck:"]
        lines += [f"- {card_line(card, crime)}" for card in deck]
    return "\n".join([*lines, "", f"The key, whose SHA-256 is the commitment: {event['key']}"])


def assignment_text(assignment: Assignment) -> str:
    return "\n".join(f"{name}: {label}" for name, label in assignment.items())


def scores_text(view: View) -> str:
    return "\n".join(["Scores:", *(f"- {name}: {score}" for name, score in standings(view))])
