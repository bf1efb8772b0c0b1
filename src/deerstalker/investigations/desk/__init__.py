"""The host's desk: from a pasted thread to the moves that it holds, and why any comment does not count."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from deerstalker.errors import BadInput
from deerstalker.forms import MAX_TEXT
from deerstalker.game import Json, stamp
from deerstalker.investigations.desk.assignments import Reader
from deerstalker.investigations.desk.thread import Comment, read_thread
from deerstalker.investigations.messages import CLOSED
from deerstalker.investigations.names import fold, words
from deerstalker.investigations.state import Assignment

__all__ = ["Correction", "Desk", "Row", "read_thread"]

_AGREES = re.compile(r"(?i)\b(agreed?|same as|ditto|seconded|works for me|fine by me)\b|^\W*for\W*$|\+1\b")
_WITHDRAWS = re.compile(r"(?i)\W*(i )?withdrawn?\b")

Deed = Literal["back", "chat", "withdraw", "skip"]


@dataclass(frozen=True)
class Correction:
    """What the host says of a comment: whose it is, what to do with it, or the assignment that it meant."""

    name: str = ""
    deed: str = ""
    assignment: str = ""


@dataclass(frozen=True)
class Row:
    comment: Comment
    name: str | None
    deed: Deed
    why: str = ""
    assignment: Assignment | None = None
    # It is in the game already, so there is nothing to correct.
    entered: bool = False
    # The host should look at this one.
    doubtful: bool = False


class Desk:
    """Reads comments against the Open Investigation of a relaying host's view, and that host's events."""

    def __init__(self, view: Json, events: Sequence[Json], now: datetime) -> None:
        if not (post := view["investigation"]):
            raise BadInput("No Investigation is Open, so no comment can count.")
        self.view, self.post, self.now = view, post, now
        self.strict = view["settings"]["latest_comment"] == "strict"
        self.reader = Reader(post["roster"], post["labels"], view["settings"]["lead_types"])
        undone = {event["number"] for event in events if event["type"] == "comment_taken_back"}
        said = (event for event in events if event["type"] == "commented")
        self.said: list[Json] = [
            event | {"taken_back": number in undone} for number, event in enumerate(said, 1)
        ]
        ends = [
            e for e in events if e["type"] in ("closed", "voided") and e["investigation"] < post["number"]
        ]
        self.since = _sent(ends[-1]).replace(second=0, microsecond=0) if ends else None

    def review(self, comments: Sequence[Comment], corrections: Mapping[int, Correction]) -> list[Row]:
        """What would be done with each comment. Corrections go by a comment's place, from 0."""
        rows, closed = [], False
        for place, (comment, twin) in enumerate(zip(comments, self._twins(comments), strict=True)):
            if twin and not twin["taken_back"]:
                rows.append(Row(comment, twin["name"], "skip", "Already entered.", entered=True))
                continue
            fix = corrections.get(place, Correction())
            name = comment.name or (fix.name if fix.name in self.view["scores"] else None)
            old = self.since and comment.sent_at and comment.sent_at < self.since
            closed = closed or (not (name or old) and fold(comment.text).startswith(fold(CLOSED)))
            if bar := self._bar(comment, name):
                rows.append(Row(comment, name, "skip", bar, doubtful=bool(name and comment.text)))
            elif fix.deed or fix.assignment.strip():
                rows.append(self._corrected(comment, name, fix))
            elif twin or old or closed:
                why = "It is older than this Investigation." if old else "It came after the closing."
                rows.append(Row(comment, name, "skip", "You took this one back." if twin else why))
            else:
                rows.append(self._read(comment, name))
        return rows

    def _twins(self, comments: Sequence[Comment]) -> list[Json | None]:
        """The event that each comment already has. No event stands for two comments."""
        twins: list[Json | None] = [None] * len(comments)
        spare = [(event, fold(event["text"])) for event in sorted(self.said, key=lambda e: e["taken_back"])]
        for exactly in (True, False):
            for place, comment in enumerate(comments):
                text = fold(comment.text[:MAX_TEXT])
                for event, had in spare if twins[place] is None and text else ():
                    if self._same_slot(comment, event) and (
                        (text == had and comment.name == event["name"])
                        if exactly
                        else self._nearly(comment, text, event, had)
                    ):
                        twins[place] = event
                        spare = [each for each in spare if each[0] is not event]
                        break
        return twins

    def _same_slot(self, comment: Comment, event: Json) -> bool:
        if comment.sent_at:
            return comment.sent_at == _sent(event)
        return bool(event["investigation"] == self.post["number"])

    def _nearly(self, comment: Comment, text: str, event: Json, had: str) -> bool:
        """The host may have said whose it was, and the last comment of a paste takes in the page's footer."""
        if comment.name not in (None, event["name"]) or not (
            had and (text.startswith(had) or had.startswith(text))
        ):
            return False
        return text == had or self._read(comment, event["name"]).assignment in (None, event["assignment"])

    def _bar(self, comment: Comment, name: str | None) -> str | None:
        """Why this comment cannot be entered, whatever it says."""
        if not name:
            return "Its author is not an Investigator."
        if not comment.text:
            return "It has no text."
        if comment.bad_time:
            return "Its date or time is impossible."
        if comment.sent_at and comment.sent_at > self.now:
            return "Its time is in the future. Check the time zone."
        if name not in self.post["roster"]:
            return f"This Investigation opened without {name}, who will be in the next one."
        if name in self.view["idle"]:
            return f"{name} is idle. Paste the thread again when they return."
        return None

    def _read(self, comment: Comment, name: str | None) -> Row:
        try:
            if assignment := self._assignment(comment.text, name):
                return Row(comment, name, "back", assignment=assignment)
        except BadInput as error:
            return Row(comment, name, "chat", f"Not an assignment. {error.message}", doubtful=True)
        if _WITHDRAWS.match(comment.text):
            return Row(comment, name, "withdraw")
        if _AGREES.search(comment.text) and not {"not", "dont", "cant"} & set(words(comment.text)):
            why = "Agreeing is not an assignment, unless you say which one they meant."
            return Row(comment, name, "chat", why, doubtful=True)
        return Row(comment, name, "chat", "It holds no assignment.")

    def _assignment(self, text: str, name: str | None) -> Assignment | None:
        assignment = self.reader.read(text[:MAX_TEXT], name)
        for claimant, label in self.post["pinned"].items() if assignment else ():
            if assignment and assignment[claimant] != label:
                raise BadInput(f"{claimant} has claimed {label}.")
        return assignment

    def _corrected(self, comment: Comment, name: str | None, fix: Correction) -> Row:
        if not fix.assignment.strip() and fix.deed in ("chat", "withdraw", "skip"):
            return Row(comment, name, fix.deed, "As you corrected it.")  # type: ignore[arg-type]
        try:
            assignment, why = (
                self._assignment(fix.assignment.strip() or fix.deed, name),
                "It names no labels.",
            )
        except BadInput as error:
            assignment, why = None, error.message
        if assignment:
            return Row(comment, name, "back", "As you corrected it.", assignment)
        return Row(comment, name, "skip", f"Your correction is not an assignment. {why}", doubtful=True)

    def backing(self, rows: Sequence[Row]) -> dict[str, Assignment]:
        """What each Investigator would back, once these rows are entered: their latest word counts."""
        votes = [
            (_sent(event), event["name"], event["assignment"])
            for event in self.said
            if event["investigation"] == self.post["number"] and event["counts"] and not event["taken_back"]
        ]
        votes += [
            (row.comment.sent_at or self.now, row.name, row.assignment)
            for row in rows
            if row.deed in ("back", "withdraw") or (row.deed == "chat" and self.strict)
        ]
        latest = {name: assignment for _, name, assignment in sorted(votes, key=lambda vote: vote[0])}
        pinned, idle = self.post["pinned"].items(), self.view["idle"]
        return {name: a for name, a in latest.items() if a and pinned <= a.items() and name not in idle}

    def tally(self, rows: Sequence[Row]) -> list[Json]:
        """The tally that these rows would lead to, as a view gives one."""
        backing, tally = self.backing(rows), dict[str, Json]()
        for name in filter(backing.get, self.post["roster"]):
            row = tally.setdefault(str(backing[name]), {"assignment": backing[name], "backers": []})
            row["backers"].append(name)
        return sorted(tally.values(), key=lambda row: -len(row["backers"]))

    def explained(self, rows: Sequence[Row]) -> list[Row]:
        """The rows, with a word on each assignment that a later comment undoes."""
        backing = self.backing(rows)
        return [
            replace(row, why=f"It no longer counts: {row.name} has commented since.")
            if row.assignment and backing.get(row.name or "") != row.assignment
            else row
            for row in rows
        ]

    def commands(self, rows: Sequence[Row]) -> list[Json]:
        """The host's commands that enter these rows, the earliest first."""
        commands, entered = [], list[Row]()
        for row in sorted(rows, key=lambda row: row.comment.sent_at or self.now):
            move: Json = {"type": "comment", "by": row.name, "text": row.comment.text[:MAX_TEXT]}
            move |= {"sent_at": stamp(row.comment.sent_at)} if row.comment.sent_at else {}
            if row.deed == "back":
                move |= {
                    "type": "propose",
                    "assignment": row.assignment,
                    "investigation": self.post["number"],
                }
            elif row.deed == "withdraw" and row.name in self.backing(entered):
                move["type"] = "withdraw"
            commands += [move] if row.deed != "skip" else []
            entered.append(row)
        return commands


def _sent(event: Json) -> datetime:
    return datetime.fromisoformat(event.get("sent_at") or event["at"])
