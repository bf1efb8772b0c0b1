"""The lessons, the recipes and the reference. These scripts are our own, so they are run here, and once."""

from __future__ import annotations

import zlib
from base64 import urlsafe_b64encode
from functools import cache
from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response
from markdown_it import MarkdownIt
from markupsafe import Markup

from deerstalker import recipes
from deerstalker.playground.sections import shown
from deerstalker.referee.errors import NotFound
from deerstalker.report import html
from deerstalker.report.outputs import Style
from deerstalker.report.templating import style_sheet
from deerstalker.script import Script
from deerstalker.script.editor.phrasebook import PHRASES
from deerstalker.script.editor.reference import Entry, entries
from deerstalker.script.syntax.document import Document
from deerstalker.text.names import did_you_mean
from deerstalker.web.answers import saved_as
from deerstalker.web.pages.frame import page

router = APIRouter(include_in_schema=False)

_MARKDOWN = MarkdownIt("commonmark", {"html": False})


class Recipe(NamedTuple):
    name: str
    title: str
    summary: Markup
    is_lesson: bool

    @property
    def number(self) -> str:
        return recipes.lesson_number(self.name)


@cache
def shelf() -> list[Recipe]:
    """The lessons in order, then the recipes. Each is summed up by the paragraph under its title."""
    found = []
    for name in recipes.names():
        source = recipes.source(name)
        summary = Markup(_MARKDOWN.renderInline(source.split("\n\n")[1]))
        found.append(Recipe(name, Document(source).title or name, summary, recipes.is_lesson(name)))
    return found


def find(typed: str) -> str:
    if not (name := recipes.find(typed)):
        raise NotFound(f"There is no recipe called {typed[:60]}.{did_you_mean(typed, recipes.names())}")
    return name


@cache
def report_of(name: str) -> Markup:
    return html.fragment(shown(Script(recipes.source(name)).run(write=lambda _: None), Style()))


@router.get("/report.css")
async def report_style() -> Response:
    return Response(style_sheet(), media_type="text/css", headers={"Cache-Control": "max-age=300"})


@router.get("/recipes")
def list_recipes(request: Request) -> Response:
    return page(request, "recipes/index.html", shelf=shelf())


@router.get("/recipes/{name}.dice")
def download_recipe(name: str) -> Response:
    headers = saved_as(f"{find(name)}.dice")
    return Response(recipes.source(name), media_type="text/plain", headers=headers)


def recipe_values(name: str) -> dict[str, Any]:
    place = recipes.names().index(name)
    recipe, following = shelf()[place], shelf()[place + 1 : place + 2]
    return {"shelf": shelf(), "recipe": recipe, "following": following, "report": report_of(name)}


@router.get("/recipes/{name}")
def read_recipe(request: Request, name: str) -> Response:
    return page(request, "recipes/recipe.html", **recipe_values(find(name)))


class _Shown(NamedTuple):
    entry: Entry
    text: Markup
    words: str  # what a search looks through
    script: str = ""  # an example, as a share link carries it


@cache
def _reference() -> list[_Shown]:
    phrases = [
        _Shown(
            Entry("How to say it", "phrase", title, title, code),
            Markup("<pre><code>{}</code></pre>").format(code),
            f"{title} {words}".lower(),
            urlsafe_b64encode(zlib.compress(f"# {title}\n{code}\n".encode())).decode().rstrip("="),
        )
        for title, words, code in PHRASES
    ]
    return phrases + [
        _Shown(e, Markup(_MARKDOWN.render(e.text)), f"{e.owner}{e.signature} {e.text} {e.section}".lower())
        for e in entries()
    ]


def reference_values(q: str) -> dict[str, Any]:
    sections: dict[str, list[tuple[_Shown, bool]]] = {}
    wanted = q[:200].lower().split()
    for each in _reference():
        sections.setdefault(each.entry.section, []).append((each, all(word in each.words for word in wanted)))
    return {"sections": sections, "q": q}


@router.get("/reference")
def read_reference(request: Request, q: str = "") -> Response:
    return page(request, "recipes/reference.html", **reference_values(q))
