"""Opening a table, turning its forms into commands, and its download."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from typing import Any, cast

from fastapi import APIRouter, Request, Response
from starlette.datastructures import FormData

from deerstalker.brindlewood.table import GAME, Settings
from deerstalker.brindlewood.table.shapes import View
from deerstalker.errors import BadInput, DeerstalkerError
from deerstalker.game import Json
from deerstalker.referee.errors import NotFound
from deerstalker.text.prose import plain_spaces
from deerstalker.web.answers import saved_as
from deerstalker.web.pages.brindlewood import markdown
from deerstalker.web.pages.brindlewood.odds import assumed_in
from deerstalker.web.pages.brindlewood.standing import written_over
from deerstalker.web.pages.frame import Posted, page
from deerstalker.web.pages.games import make, names_in, welcome_host
from deerstalker.web.pages.visit import Visiting, command_of
from deerstalker.web.refusals import status_of
from deerstalker.web.site import Here

router = APIRouter(include_in_schema=False)

UNTITLED = "The Mavens' table"
# Fields that hold whatever someone typed, even if that is "yes" or "7". These are sent even when blank…
_WORDS = ("text", "question", "name", "style", "activity", "notes", "group")
# …these only when filled in…
_NAMES = ("maven", "new_name", "reason", "item")
# …and these are lists, one entry a line.
_LISTS = ("suspects", "conditions", "moves", "items", "texts")
_BULLET = re.compile(r"^(?:[-*+–—]\s+(?:\[[ xX]?\]\s*)?|[•◦▪●○■□☐·‣◆❖➢\uf0a7\uf0b7]\s*|o\t\s*)")
_COUNT = re.compile(r"^(?:\(?\d{1,3}[.)]\s|\d{1,3}\t)\s*")


def _unwrapped(lines: Iterable[str]) -> list[str]:
    """A PDF breaks a long entry into lines. After a bullet or a number, one in lower case is such a piece."""
    entries = [""]
    for line in lines:
        marked = _BULLET.match(entries[-1]) or _COUNT.match(entries[-1])
        if marked and line[:1].islower() and not _BULLET.match(line):
            entries[-1] += f" {line}"
        else:
            entries.append(line)
    return entries


def lines_in(text: str) -> list[str]:
    r"""A pasted list, less its bullets, and less its numbers if every line has one.

    >>> lines_in("• A glove\r\n\r\n- [ ] Salt\n-1 to Reason"), lines_in("1. Wax\n2) Ash")
    (['A glove', 'Salt', '-1 to Reason'], ['Wax', 'Ash'])
    """
    entries = _unwrapped(map(str.strip, plain_spaces(text).splitlines()))
    lines = [line for each in entries if (line := _BULLET.sub("", each))]
    return [_COUNT.sub("", line) for line in lines] if all(map(_COUNT.match, lines)) else lines


def _meant(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _meant(each) for key, each in value.items()}
    if isinstance(value, list):
        return [*map(_meant, value)]
    return (
        int(value) if re.fullmatch(r"-?[0-9]{1,12}", value) else {"yes": True, "no": False}.get(value, value)
    )


def table_command(form: FormData) -> Json:
    """A form as a command, with its numbers and switches read.

    >>> table_command(FormData([("type", "add_clue"), ("text", "7"), ("mystery", "void")]))
    {'type': 'add_clue', 'text': '7', 'void': True}
    """
    command = {key: value if key in _NAMES else _meant(value) for key, value in command_of(form).items()}
    command |= {key: form[key] for key in _WORDS if key in form}
    command |= {key: lines_in(str(form[key])) for key in _LISTS if key in form}
    if " " in str(command.get("complexity")):  # such as "10 void"
        complexity, command["kind"] = str(command["complexity"]).split(" ", 1)
        command["complexity"] = _meant(complexity)
    if command.get("type") == "assume":
        # What is left as the table's own goes on following the table.
        typed = command_of(form).get("assumptions", {})
        command["assumptions"] = assumed_in({k: v for k, v in typed.items() if v != form.get(f"_usual.{k}")})
    if command.get("mystery") == "void":
        del command["mystery"]
        command["void"] = True
    if (mode := command.pop("mode", None)) in ("advantage", "disadvantage"):
        command[mode] = True
    if command.get("move") == "occult":
        command.pop("ability", None)
    if command.get("crown") == "none":
        command["crown"] = None
    if form.get("_real") == "no":
        command.pop("dice", None)
    elif form.get("_real") and "dice" not in command:
        raise BadInput("Type what the dice show, or untick “Use real dice” to have them rolled for you.")
    if isinstance(dice := command.get("dice"), dict):
        command["dice"] = list(dice.values())
    return command


@router.post("/games/{id}/table")
def post_to_table(visit: Visiting, form: Posted) -> Response:
    def work() -> None:
        command = table_command(form)
        # With scripts, such a form is kept up to date, and posts each change before the last is answered.
        live = "_auto" in form and "x-live" in visit.request.headers
        visit.act(command, None if live else partial(written_over, command))

    return visit.attempt(form, work)


@router.get("/games/{id}/campaign.md")
def download_campaign(visit: Visiting, secrets: str = "") -> Response:
    """It is made to be passed round, so even the Keeper's has no secrets unless she asks for them."""
    view = visit.view if secrets == "yes" else visit.site.referee.view(visit.id, None)
    if view["kind"] != GAME.kind:
        raise NotFound("Only a Brindlewood table has a campaign.")
    name = f"campaign-{visit.id}{'-secrets' if view['prepared'] else ''}.md"
    saved = saved_as(name)
    text = markdown.campaign(view["name"], cast(View, view))
    return Response(text.encode(errors="replace"), media_type="text/markdown", headers=saved)


def _new(request: Request, form: FormData, status: int = 200, problem: str = "") -> Response:
    settings = Settings().model_dump() | _settings(form)
    values = {"form": form, "settings": settings, "problem": problem, "untitled": UNTITLED}
    return page(request, "brindlewood/new.html", status, **values)


def _settings(form: FormData) -> Json:
    return {
        name.removeprefix("settings."): _meant(value)
        for name, value in form.items()
        if name.startswith("settings.")
    }


@router.get("/brindlewood/new")
def new_table(request: Request) -> Response:
    return _new(request, FormData())


@router.post("/brindlewood/new")
def open_table(site: Here, request: Request, form: Posted) -> Response:
    try:
        mavens = names_in(form.get("mavens", ""))
        made = make(site, request, form, GAME.kind, mavens, _settings(form), untitled=UNTITLED)
    except DeerstalkerError as error:
        return _new(request, form, status_of(error), error.message)
    return welcome_host(site, request, made)
