"""The examples in the README and the docs give what they say, and the pages link to what exists."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from deerstalker.brindlewood import Outlook, Rules, table
from deerstalker.investigations import GAME, Settings
from deerstalker.investigations.ideas import IDEAS
from deerstalker.investigations.shapes.events import SHAPES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def examples(page):
    """Each command in a console block, with the output shown for it, unless it needs a server or a file."""
    for block in re.findall(r"(?ms)^```console\n(.*?)^```", text(page)):
        for command, shown in re.findall(r"(?ms)^\$ deerstalker (.*?)\n(.*?)(?=^\$ |\Z)", block):
            if shown and command.split()[0] in ("run", "odds", "theorize", "recipes", "simulate"):
                yield pytest.param(command, shown, id=f"{page.name}: {command}")


@pytest.mark.parametrize(("command", "shown"), [example for page in PAGES for example in examples(page)])
def test_terminal_examples(cli, monkeypatch, command, shown):
    monkeypatch.setenv("COLUMNS", "100")
    printed = cli(*shlex.split(command)).stdout
    assert doctest.OutputChecker().check_output(
        shown.replace("…\n", "..."), printed, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    ), printed


# The examples on the API and the record need a server and a game, and are run with the referee's tests.
@pytest.mark.parametrize(
    "page", [p for p in PAGES if ">>>" in text(p) and p.stem not in ("api", "record")], ids=lambda p: p.name
)
def test_python_examples(page):
    assert not doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed


def test_every_setting_and_action_is_documented():
    bay = [*table.Settings.model_fields, *vars(Outlook()), *vars(Rules())]
    bay += [name for kind, form in table.GAME.commands.items() for name in (kind, *form.model_fields)]
    names = {"brindlewood": bay, "investigations": [*Settings.model_fields, *GAME.commands]}
    for page, wanted in names.items():
        written = "".join(text(each) for each in PAGES if each.stem.startswith((page, "house-rules")))
        assert [name for name in wanted if f"`{name}`" not in written] == []


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", text(page))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), path


def test_every_event_of_investigations_is_documented():
    shapes = [*SHAPES, *(kind for idea in IDEAS for kind in idea.effects)]
    assert [kind for kind in shapes if f"`{kind}`" not in text(ROOT / "docs/reference/record.md")] == []


def test_the_readme_lists_every_page_and_ci_runs_its_test_line():
    readme = text(PAGES[0])
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []
    (line,) = re.findall(r"(?m)^python3 .*pytest$", readme)
    assert line in text(ROOT / ".ci" / "run")
