import gc
import os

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


@pytest.fixture(scope="session")
def postgres():
    """Gives the URL of an empty database, on the server in TEST_POSTGRES_URL or else on a private one."""
    from postgres import Cluster, find_programs, new_database

    if url := os.environ.get("TEST_POSTGRES_URL"):
        yield lambda: new_database(url)
    elif find_programs():
        with Cluster() as cluster:
            yield lambda: new_database(cluster.url)
    else:
        pytest.skip("PostgreSQL is not installed, and TEST_POSTGRES_URL names no server.")


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The URL of an empty database of each kind."""
    sqlite = request.param == "sqlite"
    return f"sqlite:///{tmp_path / 'games.sqlite'}" if sqlite else request.getfixturevalue("postgres")()


def pytest_collection_modifyitems(items):
    """The longest files are the web's. With those begun first, the processes finish together."""
    items.sort(key=lambda item: not item.nodeid.startswith("tests/web/"))


def pytest_collection_finish():
    gc.freeze()  # what is loaded by now stays to the end, and each full collection would walk all of it


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _unskipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _unskipped((yield))


def _unskipped(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("TEST_ALLOW_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped here. {report.longrepr[-1]}"
    return report
