"""The playground's page, and what its scripts ask for. Those routes are the page's own, and not an API."""

from __future__ import annotations

import json
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response
from markupsafe import Markup
from pydantic import Field, NonNegativeInt
from starlette.concurrency import run_in_threadpool

from deerstalker import recipes
from deerstalker.errors import DeerstalkerError
from deerstalker.forms import Form, checked
from deerstalker.text import decode, plain_lines
from deerstalker.web.api.common import Body
from deerstalker.web.api.odds import delegate, playground_is_on
from deerstalker.web.pages.frame import Posted, page
from deerstalker.web.pages.recipes import find, report_of, shelf
from deerstalker.web.playground.showing import under_a_title
from deerstalker.web.refusals import Answer

router = APIRouter(include_in_schema=False, dependencies=[Depends(playground_is_on)])


class Source(Form):
    source: str


class Run(Source):
    view: Literal["exactly", "at-least", "at-most"] = "exactly"
    compare: bool = False
    fractions: bool = False
    sweep: Annotated[dict[str, str], Field(max_length=2)] = {}


class Download(Run):
    form: Literal["csv", "svg", "html"]


class Look(Source):
    caret: tuple[NonNegativeInt, NonNegativeInt] | None = None


class Setting(Source):
    values: dict[str, str]


def _page(request: Request, source: str, html: str, problem: str = "") -> Response:
    values = {"source": source, "report": Markup(html), "problem": problem}
    return page(request, "playground/page.html", shelf=shelf(), **values)


@router.get("/playground")
async def open_playground(request: Request, recipe: str = "theorize") -> Response:
    name = find(recipe)
    request.app.state.runners.warm()
    request.app.state.helpers.warm()
    return _page(request, recipes.source(name), under_a_title(await run_in_threadpool(report_of, name)))


@router.post("/playground")
async def run_without_scripts(request: Request, form: Posted) -> Response:
    """Whatever goes wrong, the page comes back with what was typed."""
    source = plain_lines(str(form.get("source", "")))
    try:
        answer = json.loads(
            (await request.app.state.runners.ask("report", Run(source=source).model_dump())).body
        )
    except DeerstalkerError as error:
        answer = error.to_dict()
    if problem := answer.get("problem") or answer.get("error"):
        place = f"Line {problem['line'] + 1}: " if "line" in problem else ""
        return _page(request, source, "", place + problem["message"])
    return _page(request, source, answer["html"])


@router.post("/playground/report")
async def draw_report(request: Request, body: Body) -> Response:
    return await delegate(request, request.app.state.runners, "report", checked(Run, body))


@router.post("/playground/download")
async def download_report(request: Request, body: Body) -> Response:
    return await delegate(request, request.app.state.runners, "download", checked(Download, body))


@router.post("/playground/look")
async def look_at_script(request: Request, body: Body) -> Response:
    return await delegate(request, request.app.state.helpers, "look", checked(Look, body))


@router.post("/playground/set")
async def set_inputs(request: Request, body: Body) -> Response:
    return await delegate(request, request.app.state.helpers, "set_inputs", checked(Setting, body))


@router.post("/playground/file")
async def read_file(request: Request) -> Response:
    """A file's text, however it was saved: a browser would read it as UTF-8 and nothing else."""
    return Answer({"source": decode(await request.body(), "That file")})
