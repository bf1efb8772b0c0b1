"""The forms about links and seats, which are the same in every kind of game."""

from __future__ import annotations

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from deerstalker.errors import BadInput, DeerstalkerError, Refused
from deerstalker.referee.errors import BadToken, NotFound
from deerstalker.referee.links import Links
from deerstalker.referee.seats import Holder
from deerstalker.text.names import among
from deerstalker.text.prose import listed
from deerstalker.web.pages import cookies, once
from deerstalker.web.pages.cookies import Held
from deerstalker.web.pages.frame import Posted, go_to
from deerstalker.web.pages.visit import Visit
from deerstalker.web.site import Here

router = APIRouter(include_in_schema=False)


@router.post("/games/{id}/seats")
def change_seats(site: Here, request: Request, id: str, form: Posted) -> Response:
    kind = str(form.get("type"))
    try:
        visit = Visit(site, request, id)
    except NotFound:
        if kind in ("forget", "leave", "delete"):  # what they asked for is so already
            return go_to(request, "/")
        raise
    return visit.attempt(form, lambda: _change_once(visit, kind, str(form.get("name", ""))))


def _change_once(visit: Visit, kind: str, name: str) -> Response | None:
    """Make the change or, if this form has made it already, give out again whatever link it made."""
    request = once.of(visit.request, visit.sent)
    if own := kind in ("join", "swap"):
        request = once.own_seat(visit.request, visit.id, request.key)
    links = Links(visit.site.referee, request)
    try:
        return _change(visit, links, kind, name)
    except DeerstalkerError:
        if not links.done(visit.id):
            raise
    return undelivered_seat(visit) if own else _hand_out(visit, request.token())


def undelivered_seat(visit: Visit) -> Response | None:
    """Seat this browser, if it joined or swapped its link and the reply never reached it."""
    token = once.own_seat(visit.request, visit.id).token()
    return _sit(visit, token) if _works(visit, token) else None


def _change(visit: Visit, links: Links, kind: str, name: str) -> Response | None:
    site, caller = visit.site, (visit.id, visit.token)
    match kind:
        case "join":
            return _join(visit, links, name)
        case "swap":
            return _sit(visit, links.swap(*caller))
        case "forget" | "leave" | "delete":
            if kind == "delete":
                site.referee.delete(*caller)
            elif kind == "leave" and not _has_left(visit):
                site.referee.act(*caller, {"type": "remove"})
            return _leave(visit, go_to(visit.request, "/"))
        case "replace":
            return _hand_out(visit, links.replace(*caller, name))
        case "add":
            return _hand_out(visit, links.add_player(*caller, name, bot="bot" in visit.sent))
        case "invite" | "uninvite":
            return _hand_out(visit, links.invite(*caller, open=kind == "invite"))
        case "cohost":
            return _hand_out(visit, links.add_cohost(*caller, name))
        case "uncohost":
            links.remove_cohost(*caller, name)
        case "bot" | "unbot":
            links.set_bot(*caller, name, kind == "bot")
        case "notices" | "no_notices":
            site.courier.subscribe(*caller, str(visit.sent.get("url", "")) if kind == "notices" else None)
        case _:
            raise BadInput("This form asks for nothing that can be done to a seat.")
    return None


def _works(visit: Visit, token: str) -> bool:
    with suppress(BadToken):
        return bool(visit.site.referee.authenticate(visit.id, token))
    return False


def _has_left(visit: Visit) -> bool:
    """Whether the form's seat is out of the game. A link that was only replaced leaves its player in."""
    names = visit.site.referee.store.open(visit.id).now.seats.names
    players = (Holder("player", name, names.id_of(name)) for name in visit.view["seats"])
    return not visit.seat and all(Held(visit.id, player, "").key != visit.asked for player in players)


def _join(visit: Visit, links: Links, name: str) -> Response:
    mine = {seat.holder.name: seat for seat in visit.seats if seat.holder.role == "player"}
    if known := among(name, list(mine)):  # as when another tab got there first
        return visit.back(seat=mine[known].key)
    if mine and not visit.seat:
        raise Refused(
            f"This browser has joined as {listed(mine)}. To seat another, open the invitation again."
        )
    if visit.view.get("over"):
        raise Refused("This game is over, so it has no seat to give.")
    cookies.make_room(visit.site, visit.request)
    return _sit(visit, links.join(visit.id, visit.token, name)[1])


def _sit(visit: Visit, token: str) -> Response:
    seat = Held(visit.id, visit.site.referee.authenticate(visit.id, token), token)
    response = visit.back(seat=seat.key)
    cookies.hold(visit.site, visit.request, response, seat)
    once.renew_secret(visit.request, response)
    return _leave(visit, response) if visit.holder.role == "invitation" else response


def _leave(visit: Visit, response: Response) -> Response:
    if visit.seat:
        cookies.put(visit.request, response, visit.seat.cookie, "")
    if visit.hosting:
        cookies.put(visit.request, response, "links", "", f"/games/{visit.id}")
    return response


def _hand_out(visit: Visit, token: str | None) -> Response:
    response = visit.back()
    if token and _works(visit, token):
        cookies.keep_links(visit.site, visit.request, response, visit.id, token)
    return response
