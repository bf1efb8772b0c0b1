import pytest
from click.testing import CliRunner
from hypothesis import settings

from deerstalker.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cli():
    """Runs the `deerstalker` command in this process. A traceback fails the test."""

    def run(*arguments, input=None):
        return CliRunner().invoke(main, [str(a) for a in arguments], input=input, catch_exceptions=False)

    return run


@pytest.fixture
def start_server(tmp_path, request):
    """Starts a real server on loopback, with these `Options`. See servers.py."""
    from servers import Server  # slow to load, and most tests need none

    started = []

    def start(database=None, **options):
        started.append(Server(database or tmp_path / f"games-{len(started)}.sqlite", **options))
        request.addfinalizer(started[-1].close)
        return started[-1]

    return start


@pytest.fixture
def server(start_server):
    return start_server()
