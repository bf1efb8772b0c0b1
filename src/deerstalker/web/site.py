"""What every route can reach. A route asks for it with a parameter `site: Here`."""

from __future__ import annotations

import hmac
from collections import Counter
from typing import Annotated

from fastapi import Depends, Request

from deerstalker.referee.courier import Courier
from deerstalker.referee.errors import BadToken
from deerstalker.referee.links import Links
from deerstalker.referee.seats import digest
from deerstalker.referee.service import Referee
from deerstalker.web.limits import GAMES_AN_HOUR, NOTICES_AN_HOUR, Allowance, address
from deerstalker.web.options import Options, is_loopback, private_path


class Site:
    def __init__(self, options: Options, referee: Referee) -> None:
        self.options = options
        self.referee = referee
        self.links = Links(referee)
        ration = Allowance(NOTICES_AN_HOUR / 3600, NOTICES_AN_HOUR, "Too many notices.").spend
        self.courier = Courier(referee, options.allow_notices, lambda id: f"{options.url}/games/{id}", ration)
        self.open_streams: Counter[str] = Counter()
        self.closing = False
        self._new_games = Allowance(GAMES_AN_HOUR / 3600, GAMES_AN_HOUR, "You have made too many games.")

    def admit_host(self, request: Request, key: str | None) -> None:
        """Call this before making a game, with the operator's key if the caller gave one."""
        if wanted := self.options.operator_key:
            if not hmac.compare_digest(digest((key or "").strip()), digest(wanted)):
                raise BadToken("Making a game on this server needs its operator's key.")
        elif not self.options.is_local and self.options.rate_limit:
            self._new_games.spend(address(request.scope))

    def url(self, request: Request, path: str) -> str:
        """A whole URL for people to copy. Within a page, write `options.root` and then the path."""
        if self.options.lan and is_loopback(request.url.hostname or ""):  # which no friend's phone can open
            return self.options.url + path
        return (self.options.public_url or str(request.base_url).rstrip("/")) + path

    def link(self, request: Request, game_id: str, token: str) -> str:
        return self.url(request, private_path(game_id, token))

    def close_streams(self) -> None:
        """Streams never end by themselves, and a server cannot stop until they have."""
        self.closing = True
        for log in self.referee.store.watched():
            log.wake()


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


Here = Annotated[Site, Depends(_site)]
