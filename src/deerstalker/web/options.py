"""How a server was asked to run."""

from __future__ import annotations

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

REQUESTS_A_SECOND = 200


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Options:
    host: str = "127.0.0.1"
    port: int = 8000
    database: str | None = None
    workers: int = 1
    # Where people reach the server through a proxy, with no slash at the end.
    public_url: str | None = None
    trusted_proxies: str = "127.0.0.1,::1"
    # Needed to make a game, if there is one.
    operator_key: str | None = None
    allow_notices: tuple[str, ...] = ()
    # From one address. 0 is no limit.
    rate_limit: int = REQUESTS_A_SECOND
    # Whether visitors may run scripts.
    playground: bool = True
    # This machine's addresses on its network, the likeliest first, if friends are to come in by one.
    lan: tuple[str, ...] = ()

    @property
    def is_local(self) -> bool:
        """Whether only this machine can reach the server."""
        return is_loopback(self.host) and not self.public_url

    @property
    def root(self) -> str:
        """What comes before every path: nothing, unless the public URL has a path of its own."""
        return urlsplit(self.public_url or "").path

    @property
    def url(self) -> str:
        host = self.lan[0] if self.lan else {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"


def private_path(game_id: str, token: str) -> str:
    """Where a player's, host's or invitation's link leads."""
    return f"/games/{game_id}?link={token}"
