"""Which page of a game of Investigations a seat is shown."""

from __future__ import annotations

from fastapi import Response

from deerstalker.web.pages.visit import Visit

TITLE = "Investigations"
HOST = "host"


def show(visit: Visit) -> Response:
    return visit.page("investigations/host.html")
