"""Links, seats, invitations and co-hosts. A name goes in the body, since it may hold a slash."""

from fastapi import APIRouter, Request, Response

from deerstalker.referee.service import Named
from deerstalker.schema import Form, Name, checked
from deerstalker.web.answers import Answer
from deerstalker.web.api.common import REFUSALS, Body, Token, takes
from deerstalker.web.site import Here, Site

router = APIRouter(prefix="/api/games/{id}", tags=["seats"], responses=REFUSALS)


class Newcomer(Form):
    name: Name
    bot: bool = False


class Renaming(Form):
    name: Name | None = None
    new_name: Name


class Botting(Form):
    name: Name
    bot: bool


def _issued(site: Site, request: Request, game_id: str, token: str | None, **more: str) -> Response:
    return Answer({**more, "token": token, "link": token and site.link(request, game_id, token)}, 201)


@router.post("/link", status_code=201)
def swap_link(site: Here, request: Request, id: str, token: Token) -> Response:
    """Swap the caller's link for one that nobody else has seen."""
    return _issued(site, request, id, site.links.swap(id, token))


@router.post("/links", status_code=201, openapi_extra=takes(Named))
def replace_link(site: Here, request: Request, id: str, token: Token, body: Body) -> Response:
    """For the host: replace a player's lost link."""
    return _issued(site, request, id, site.links.replace(id, token, checked(Named, body).name))


@router.post("/seats", status_code=201, openapi_extra=takes(Newcomer))
def add_seat(site: Here, request: Request, id: str, token: Token, body: Body) -> Response:
    """For the host: seat a newcomer, or a bot."""
    new = checked(Newcomer, body)
    return _issued(site, request, id, site.links.add_player(id, token, new.name, bot=new.bot), name=new.name)


@router.patch("/seats", status_code=204, openapi_extra=takes(Renaming))
def rename_seat(site: Here, id: str, token: Token, body: Body) -> None:
    """For the host or the seat's player: correct its name. Its link goes on working."""
    site.referee.act(id, token, {"type": "rename", **checked(Renaming, body).model_dump()})


@router.delete("/seats", status_code=204)
def remove_seat(site: Here, id: str, token: Token, name: str | None = None) -> None:
    """For the host: remove a player. For a player: leave. The seat's link stops working."""
    site.referee.act(id, token, {"type": "remove", "name": name})


@router.post("/bots", status_code=204, openapi_extra=takes(Botting))
def set_bot(site: Here, id: str, token: Token, body: Body) -> None:
    """For the host or the seat's player: hand a seat to a bot, or take it back."""
    wanted = checked(Botting, body)
    site.links.set_bot(id, token, wanted.name, wanted.bot)


@router.get("/invitation")
def read_invitation(site: Here, id: str, token: Token) -> Response:
    """With the invitation's token: the seats that can be claimed."""
    return Answer({"free_seats": site.links.free_seats(id, token)})


@router.post("/invitation", status_code=201)
def replace_invitation(site: Here, request: Request, id: str, token: Token) -> Response:
    """For the host: make a new invitation in place of the last."""
    return _issued(site, request, id, site.links.invite(id, token))


@router.delete("/invitation", status_code=204)
def cancel_invitation(site: Here, id: str, token: Token) -> None:
    """For the host: let nobody else in."""
    site.links.invite(id, token, open=False)


@router.post("/join", status_code=201, openapi_extra=takes(Named))
def join_game(site: Here, request: Request, id: str, token: Token, body: Body) -> Response:
    """With the invitation's token: claim the free seat of this name, or join as a newcomer."""
    name, new = site.links.join(id, token, checked(Named, body).name)
    return _issued(site, request, id, new, name=name)


@router.post("/cohosts", status_code=201, openapi_extra=takes(Named))
def add_cohost(site: Here, request: Request, id: str, token: Token, body: Body) -> Response:
    """For the host: add a co-host, or replace one's link."""
    return _issued(site, request, id, site.links.add_cohost(id, token, checked(Named, body).name))


@router.delete("/cohosts", status_code=204)
def remove_cohost(site: Here, id: str, token: Token, name: str) -> None:
    """For the host: remove a co-host."""
    site.links.remove_cohost(id, token, name)
