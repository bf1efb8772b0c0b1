"""Which page of a game of Investigations a seat is shown, and what its templates are given."""

from __future__ import annotations

from functools import partial
from typing import cast

from fastapi import Response

from deerstalker.game import Json
from deerstalker.investigations import Settings, quick
from deerstalker.investigations.ideas import gear
from deerstalker.investigations.needs import needs
from deerstalker.investigations.settings.form import PRESETS
from deerstalker.investigations.settings.typed import span
from deerstalker.investigations.shapes.views import View, has_come
from deerstalker.investigations.words import blog, evidence, news, rulebook
from deerstalker.web.pages.investigations import notebook, reveal, story
from deerstalker.web.pages.investigations.hosting import editor_in
from deerstalker.web.pages.visit import Visit

TITLE = "Investigations"
HOST = "host"
ABOUT = "A whodunnit: gather Leads, some of them false, and be the first to name the Crime."

LATEST_IN_THREAD = 8
LEADING_ASSIGNMENTS = 5
THREAD_PAGE = 200


def tabs(visit: Visit) -> dict[str, str]:
    view = visit.view
    hosts = {"desk": "Desk"} if "relay" in view else {}
    hosts |= {"host": "Host"} if visit.hosting else {}
    past = {"reveal": "Reveals"} if view["solved"] else {}
    return hosts | {"game": "Case", "thread": "Thread"} | past | {"rules": "Rules"}


def show(visit: Visit) -> Response:
    view, now, known = cast(View, visit.view), visit.now, tabs(visit)
    tab = visit.tab if visit.tab in known else next(iter(known))
    is_quick = "quick" in visit.request.cookies and bool(view["me"])
    to_do = quick.needs_of_player(view, now) if is_quick else needs(view, now)
    values: Json = {"tab": tab, "tabs": known, "quick": is_quick, "has_come": partial(has_come, now=now)}
    values |= {"needs": to_do, "news": news.state_of_play(view, to_do), "standings": news.standings(view)}
    values |= {"rulebook": rulebook, "blog": blog, "evidence": evidence, "gear": gear, "span": span}
    if tab == "host":
        values |= {"editor": editor_in(visit), "presets": PRESETS}
    if tab == "rules":
        values["rules"] = rulebook.rules(Settings.read(view["settings"]))
    if tab in ("game", "thread"):
        values |= story.thread(visit, THREAD_PAGE if tab == "thread" else LATEST_IN_THREAD)
    if tab == "game" and view["me"] and not view["over"] and view["settings"]["notebook"] == "on":
        values["book"] = notebook.open_at(visit)
    if tab == "reveal" or (tab == "game" and view["over"]):
        values |= reveal.of(visit)
    if tab == "desk":
        plot = story.plot(visit)
        begun = max(n for n, event in enumerate(plot) if event["type"] == "crime_began")
        values["outbox"] = list(enumerate(blog.messages(plot, view["settings"]["clue_types"])))[::-1]
        values["of_past_crimes"] = len(blog.messages(plot[:begun]))
    if tab == "game":
        values["leading"] = _leading(visit)
        values["early"] = not any(event["type"] == "closed" for event in story.this_crime(visit))
    return visit.page(f"investigations/{tab}.html", **values)


def _leading(visit: Visit) -> list[Json]:
    """The best-backed assignments and one's own, unless all are asked for. Each is as long as the roster."""
    rows = (visit.view["investigation"] or {}).get("tally", [])
    most = len(rows) if visit.request.query_params.get("tally") == "all" else LEADING_ASSIGNMENTS
    return [row for place, row in enumerate(rows) if place < most or visit.holder.name in row["backers"]]
