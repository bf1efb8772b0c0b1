"""What the playground's page asks for. These routes are that page's own, and may change with it."""

from __future__ import annotations

from typing import Literal

from fastapi import APIRouter, Depends, Request, Response
from pydantic import Field, NonNegativeInt

from deerstalker.schema import Form, checked
from deerstalker.text.files import decode
from deerstalker.web.answers import Answer
from deerstalker.web.api.common import Body
from deerstalker.web.api.odds import Roller, delegate, playground_is_on

router = APIRouter(
    prefix="/api/playground", include_in_schema=False, dependencies=[Depends(playground_is_on)]
)


class Source(Form):
    source: str


class Run(Source):
    view: Literal["exactly", "at-least", "at-most"] = "exactly"
    compare: bool = False
    fractions: bool = False
    sweep: dict[str, str] = Field(default={}, max_length=2)
    dialect: Roller = None


class Draw(Run):
    narrow: bool = False


class Download(Run):
    form: Literal["csv", "json", "svg", "html"]


class Look(Source):
    caret: tuple[NonNegativeInt, NonNegativeInt] | None = None


class Setting(Source):
    values: dict[str, str]


@router.post("/report")
async def draw_report(request: Request, body: Body) -> Response:
    return await delegate(request, request.app.state.runners, "report", checked(Draw, body))


@router.post("/download")
async def download_report(request: Request, body: Body) -> Response:
    return await delegate(request, request.app.state.runners, "download", checked(Download, body))


@router.post("/look")
async def look_at_script(request: Request, body: Body) -> Response:
    return await delegate(request, request.app.state.helpers, "look", checked(Look, body))


@router.post("/set")
async def set_inputs(request: Request, body: Body) -> Response:
    return await delegate(request, request.app.state.helpers, "set_inputs", checked(Setting, body))


@router.post("/file")
async def read_file(request: Request) -> Response:
    """A file's text, however it was saved: a browser would read it as UTF-8 and nothing else."""
    return Answer({"source": decode(await request.body(), "That file")})
