"""The forms about links and seats, which are the same in every kind of game."""

from __future__ import annotations

from fastapi import APIRouter, Response

from deerstalker.errors import BadInput
from deerstalker.web.pages import cookies
from deerstalker.web.pages.cookies import Held
from deerstalker.web.pages.frame import Posted, go_to
from deerstalker.web.pages.visit import Visit, Visiting

router = APIRouter(include_in_schema=False)


@router.post("/games/{id}/seats")
def change_seats(visit: Visiting, form: Posted) -> Response:
    return visit.attempt(form, lambda: _change(visit, str(form.get("type")), str(form.get("name", ""))))


def _change(visit: Visit, kind: str, name: str) -> Response | None:
    site, links, caller = visit.site, visit.site.links, (visit.id, visit.token)
    match kind:
        case "join":
            cookies.make_room(site, visit.request)
            return _leave(visit, _sit(visit, links.join(*caller, name)[1]))
        case "swap":
            return _sit(visit, links.swap(*caller))
        case "forget":
            return _leave(visit, go_to(visit.request, "/"))
        case "delete":
            site.referee.delete(*caller)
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


def _sit(visit: Visit, token: str) -> Response:
    seat = Held(visit.id, visit.site.referee.authenticate(visit.id, token), token)
    response = visit.back(seat=seat.key)
    cookies.hold(visit.site, visit.request, response, seat)
    return response


def _leave(visit: Visit, response: Response) -> Response:
    if visit.seat:
        cookies.put(visit.request, response, visit.seat.cookie, "")
    if visit.hosting:
        cookies.put(visit.request, response, "links", "", f"/games/{visit.id}")
    return response


def _hand_out(visit: Visit, token: str | None) -> Response:
    response = visit.back()
    if token:
        cookies.keep_links(visit.site, visit.request, response, visit.id, token)
    return response
