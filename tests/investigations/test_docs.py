import doctest
from pathlib import Path

import pytest

from deerstalker.investigations import GAME, Settings

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["investigations.md"])
def test_the_examples_run(page):
    failed, tried = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


def test_every_setting_and_command_is_documented():
    page = (DOCS / "investigations.md").read_text(encoding="utf-8")
    assert [name for name in [*Settings.model_fields, *GAME.commands] if f"`{name}`" not in page] == []
