"""Asking for notices."""

from fastapi import APIRouter, Response

from deerstalker.schema import Form, checked
from deerstalker.web.answers import Answer
from deerstalker.web.api.common import REFUSALS, Body, Token, takes
from deerstalker.web.site import Here

router = APIRouter(prefix="/api/games/{id}/notices", tags=["notices"], responses=REFUSALS)


class Address(Form):
    url: str


@router.get("")
def read_notices(site: Here, id: str, token: Token) -> Response:
    """Whether this server sends notices, and to what kind of service the caller's go."""
    return Answer({"available": bool(site.courier.allowed), "service": site.courier.address(id, token)})


@router.put("", status_code=204, openapi_extra=takes(Address))
def start_notices(site: Here, id: str, token: Token, body: Body) -> None:
    """Send the caller's notices to an apprise URL. The host's are the public ones, for a group's channel."""
    site.courier.subscribe(id, token, checked(Address, body).url)


@router.delete("", status_code=204)
def stop_notices(site: Here, id: str, token: Token) -> None:
    """Stop the caller's notices, and forget their URL."""
    site.courier.subscribe(id, token, None)
