import re
from dataclasses import fields
from pathlib import Path

from deerstalker.brindlewood import Outlook, Rules
from deerstalker.brindlewood.table import GAME, Settings

PAGE = (Path(__file__).parents[2] / "docs" / "brindlewood.md").read_text(encoding="utf-8")


def test_the_example_runs(cli):
    command, shown = re.search(r"\$ deerstalker (.*?)\n(.*?)…", PAGE, re.DOTALL).groups()
    assert " ".join(cli(*command.split()).stdout.split()).startswith(" ".join(shown.split()))


def test_every_setting_action_and_field_is_documented():
    names = [*Settings.model_fields, *(field.name for field in (*fields(Outlook), *fields(Rules)))]
    names += [name for kind, form in GAME.commands.items() for name in (kind, *form.model_fields)]
    assert [name for name in names if f"`{name}`" not in PAGE] == []
