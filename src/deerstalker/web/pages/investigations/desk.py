"""The desk's pasted thread: shown for review, and then entered."""

from __future__ import annotations

import json
from datetime import timedelta

from fastapi import APIRouter, Response
from starlette.datastructures import FormData

from deerstalker.errors import NotYours
from deerstalker.investigations import messages
from deerstalker.investigations.desk import Correction, Desk, read_thread
from deerstalker.referee.seats import digest
from deerstalker.web.pages.frame import Posted
from deerstalker.web.pages.visit import Visit, Visiting

# Minutes ahead of UTC.
ZONES = sorted({*range(-720, 841, 60), -570, -210, -150, 210, 270, 330, 345, 390, 570, 630, 765, 825})
LATEST_COPIES = 20

router = APIRouter(include_in_schema=False)


@router.post("/games/{id}/thread")
def paste_thread(visit: Visiting, form: Posted) -> Response:
    return visit.attempt(form, lambda: _paste(visit, form))


def _paste(visit: Visit, form: FormData) -> Response | None:
    if "relay" not in visit.view:
        raise NotYours("Only the host of a relayed game can enter a thread.")
    referee, text, chosen = visit.site.referee, str(form.get("thread", "")), str(form.get("zone"))
    zone = next((minutes for minutes in ZONES if str(minutes) == chosen), 0)
    now = referee.clock()
    desk = Desk(visit.view, referee.events(visit.id, visit.token), now)
    comments, notes = read_thread(text, list(visit.view["scores"]), now, timedelta(minutes=zone))
    corrections = {
        place: Correction(
            *(str(form.get(f"{field}-{place}", "")) for field in ("name", "deed", "assignment"))
        )
        for place in range(len(comments))
    }
    rows = desk.review(comments, corrections)
    commands = desk.commands(rows)
    # A correction that cannot be read, or a post that has closed meanwhile, is shown before anything is done.
    slipped = any(row.doubtful and corrections[n].assignment.strip() for n, row in enumerate(rows))
    if "enter" in form and not slipped and form.get("investigation") == str(desk.post["number"]):
        for place, command in enumerate(commands):
            referee.act(
                visit.id, visit.token, command, digest(json.dumps([form.get("_once"), place, command]))
            )
        return None
    # Each assignment that the host can call a comment a copy of, under the name of the first to give it.
    offers = [(row["backers"][0], row["assignment"]) for row in desk.post["tally"]]
    offers += [(row.name, row.assignment) for row in rows if row.assignment]
    copies = {messages.assignment_text(a).replace("\n", "; "): (who, a) for who, a in reversed(offers)}
    return visit.page(
        "investigations/review.html",
        rows=desk.explained(rows),
        tally=desk.tally(rows),
        notes=notes,
        new=len(commands),
        copies=list(copies.items())[:LATEST_COPIES][::-1],
        strict=desk.strict,
        zone=zone,
        zones=[
            (m, f"UTC{'−' if m < 0 else '+'}{abs(m) // 60}:{abs(m) % 60:02}" if m else "UTC") for m in ZONES
        ],
    )
