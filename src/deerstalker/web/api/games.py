"""Making, playing, watching and deleting a game."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from deerstalker.game import Json
from deerstalker.games import GAMES
from deerstalker.schema import Form, Name, checked
from deerstalker.web.answers import Answer, saved_as
from deerstalker.web.api.common import REFUSALS, Body, Token, takes
from deerstalker.web.calculations import queued
from deerstalker.web.site import Here
from deerstalker.web.streams import stream

MAX_COMMENTS_A_PAGE = 200

router = APIRouter(tags=["games"], responses=REFUSALS)


class Wanted(Form):
    kind: Annotated[str, Field(json_schema_extra={"enum": [*dict.fromkeys(game.kind for game in GAMES)]})]
    name: Name = "Untitled game"
    players: list[Name] = Field(default_factory=list)
    bots: list[Name] = Field(default_factory=list)
    settings: Json = Field(default_factory=dict)


class Comments:
    def __init__(self) -> None:
        self.said: list[Json] = []

    def add(self, event: Json) -> None:
        if event["type"] == "commented":
            self.said.append(event)


@router.get("/healthz")
@router.head("/healthz", include_in_schema=False)  # as many monitors ask
def health(site: Here) -> Response:
    """200 when the database can be read and written."""
    site.referee.store.check()
    return Answer({"status": "ok"})


@router.post("/api/games", status_code=201, openapi_extra=takes(Wanted))
def create_game(site: Here, request: Request, key: Token, body: Body) -> Response:
    """Start a game, and get its tokens. Where the server has an operator's key, send that as the token."""
    site.admit_host(request, key)
    wanted = checked(Wanted, body)
    made = site.referee.create(wanted.kind, wanted.name, wanted.players, wanted.settings, wanted.bots)
    url = site.url(request, f"/games/{made.id}")
    return Answer(asdict(made) | {"url": url}, 201, {"Location": f"{site.options.root}/api/games/{made.id}"})


@router.get("/api/games/{id}")
def view_game(site: Here, id: str, token: Token) -> Response:
    """The caller's view."""
    return Answer(site.referee.view(id, token))


@router.post(
    "/api/games/{id}/actions",
    openapi_extra=takes(*(form for game in GAMES for form in game.commands.values())),
)
def act(
    site: Here,
    id: str,
    token: Token,
    body: Body,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Response:
    """Act, and get the new view. Repeating an Idempotency-Key repeats the answer, and not the action."""
    return Answer(site.referee.act(id, token, body, idempotency_key))


@router.get(
    "/api/games/{id}/events",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
    openapi_extra={
        "parameters": [
            {"name": name, "in": place, "schema": {"type": "integer", "minimum": 0}}
            for name, place in (("Last-Event-ID", "header"), ("after", "query"))
        ]
    },
)
async def stream_events(site: Here, request: Request, id: str, token: Token) -> Response:
    """Server-sent events for this caller, from the first or after the id given."""
    return await stream(site, request, id, token)


@router.get("/api/games/{id}/comments")
def list_comments(
    site: Here,
    id: str,
    token: Token,
    before: Annotated[int | None, Query(ge=1)] = None,
    limit: Annotated[int, Query(ge=1, le=MAX_COMMENTS_A_PAGE)] = 50,
) -> Response:
    """The latest comments before this number, oldest first."""
    said = site.referee.follower(id, token, Comments).said
    count = len(said)
    end = min(before - 1, count) if before else count
    page = [{"number": n + 1} | said[n] for n in range(max(0, end - limit), end)]
    return Answer({"comments": page, "count": count})


@router.get("/api/games/{id}/notebook")
async def read_notebook(site: Here, id: str, token: Token) -> Response:
    """What this seat's evidence proves, as `deduce --format json` prints it."""
    return Answer(await queued(await run_in_threadpool(site.referee.notebook, id, token)))


@router.get("/api/games/{id}/record")
def read_record(site: Here, id: str, token: Token) -> Response:
    """The public record, for `deerstalker verify`."""
    return Answer(site.referee.record(id, token))


@router.get("/api/games/{id}/export")
def export_game(site: Here, id: str, token: Token) -> Response:
    """For the host: the record and the host's view, as a file."""
    export = site.referee.export(id, token)
    return Answer(export, headers=saved_as(f"game-{id}.json"))


@router.delete("/api/games/{id}", status_code=204)
def delete_game(site: Here, id: str, token: Token) -> None:
    """For the host: delete the game for good."""
    site.referee.delete(id, token)
