"""Someone whose browser runs no scripts: the `person` fixture keeps cookies and follows redirects."""

import httpx
import pytest


@pytest.fixture
def person():
    with httpx.Client(follow_redirects=True, trust_env=False, verify=False, timeout=20) as client:
        yield client


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One server for a whole file of tests that each make their own game. It is not the default."""
    from servers import Server

    shared = Server(tmp_path_factory.mktemp("server") / "games.sqlite", rate_limit=0)
    yield shared
    shared.close()


def link(game, who):
    return f"{game.client.url}/games/{game.id}?link={game.tokens[who]}"


def post(person, page, to="/actions", headers=None, **fields):
    """Post a form from this page of a game."""
    return person.post(page.url.copy_with(path=page.url.path + to), data=fields, headers=headers)
