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
