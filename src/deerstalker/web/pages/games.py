"""Any game's page: making one, trading its link for a cookie, acting in it and following it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fastapi import APIRouter, Request, Response
from starlette.datastructures import FormData

from deerstalker.errors import BadInput
from deerstalker.game import Json
from deerstalker.referee.seats import THE_HOST
from deerstalker.referee.service import Named, NewGame
from deerstalker.schema import BadField, checked
from deerstalker.web.answers import Answer, saved_as
from deerstalker.web.pages import cookies, once
from deerstalker.web.pages.cookies import Held
from deerstalker.web.pages.frame import Posted, go_to, page
from deerstalker.web.pages.seats import undelivered_seat
from deerstalker.web.pages.visit import Visit, Visiting, command_of, pages_of
from deerstalker.web.site import Here, Site
from deerstalker.web.streams import stream

_NAME = re.compile(
    r'(?i) *["“]([^"“”]+)["”] *(?=[,;\t]|$)|([^,;\t，、]+(?:, ?(?:[js]n?r|esq|iii?)\.? *(?=[,;\t]|$))?)'
)

router = APIRouter(include_in_schema=False)


def names_in(text: object) -> list[str]:
    """Names as people list them: one a line, or with commas between. Quotes keep a name's own comma.

    >>> names_in("Ann, Bo; Cy\\nDi"), names_in('- Smith, Jr.\\r\\n\\r\\n2. Bo,\\n"Lane, Hugh"')
    (['Ann', 'Bo', 'Cy', 'Di'], ['Smith, Jr.', 'Bo', 'Lane, Hugh'])
    """
    lines = [re.sub(r"^\s*([-*•]|\d+[.)])\s+", "", line) for line in str(text).splitlines() if line.strip()]
    found = [
        [name for quoted, plain in _NAME.findall(line) if (name := (quoted or plain).strip())]
        for line in lines
    ]
    if len(lines) > 1 and all(
        len(names) == 2 and "," in line for line, names in zip(lines, found, strict=True)
    ):
        raise BadInput(
            f"“{lines[0].strip()[:60]}” could be one player or two. "
            "Put each player on a line of their own, with quotes round a name that has a comma."
        )
    return [name for names in found for name in names]


def make(
    site: Site,
    request: Request,
    form: FormData,
    kind: str,
    players: Sequence[str],
    settings: Json,
    bots: Sequence[str] = (),
    untitled: str = "",
) -> NewGame:
    """Make the game that a form calls `name`. The form must hold `parts.operator_key(options)`."""
    site.admit_host(request, str(form.get("_key", "")))
    cookies.make_room(site, request)
    name = str(form.get("name", "")).strip() or untitled or pages_of(kind).TITLE
    for each in (name, *players):
        try:
            checked(Named, {"name": each})
        except BadField as error:
            raise BadInput(f"The name “{each[:20]}…”: {error.complaint}") from None
    return site.referee.create(kind, name, players, settings, bots, once.of(request, form))


def welcome_host(site: Site, request: Request, made: NewGame) -> Response:
    """Seat this browser as the host of a new game, with everyone's links to hand out."""
    seat = Held(made.id, THE_HOST, made.host_token)
    response = go_to(request, seat.path)
    cookies.hold(site, request, response, seat)
    cookies.keep_links(site, request, response, made.id, made.invitation_token, *made.tokens.values())
    return response


@router.get("/")
def home(site: Here, request: Request) -> Response:
    seats = []
    for seat in reversed(cookies.held(site, request)):
        view = site.referee.view(seat.game_id, None)
        seats.append((seat, view, pages_of(view["kind"])))
    return page(request, "home.html", seats=seats)


def _unchanged(visit: Visit) -> Response | None:
    """A tab that has no stream asks often, and says which event it saw last."""
    seen = visit.request.headers.get("x-seen")
    return Response(status_code=204) if seen and seen == str(visit.view["last_event_id"]) else None


@router.get("/games/{id}")
def game_page(visit: Visiting, link: str | None = None) -> Response:
    if link is None:
        return undelivered_seat(visit) or _unchanged(visit) or visit.show()
    token = link.strip(" .,;:!?)]>'\"")  # as a chat may leave it
    seat = Held(visit.id, visit.site.referee.authenticate(visit.id, token), token)
    response = go_to(visit.request, seat.path)
    cookies.hold(visit.site, visit.request, response, seat)
    return response


@router.post("/games/{id}/actions")
def post_action(visit: Visiting, form: Posted) -> Response:
    return visit.attempt(form, lambda: visit.act(command_of(form)))


@router.get("/games/{id}/events")
async def follow_game(visit: Visiting) -> Response:
    return await stream(visit.site, visit.request, visit.id, visit.token)


@router.get("/games/{id}/record")
def download_record(visit: Visiting) -> Response:
    saved = saved_as(f"record-{visit.id}.json")
    return Answer(visit.site.referee.record(visit.id), headers=saved)
