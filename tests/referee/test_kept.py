"""Databases and records from each version of the rules. They must always open and verify: never remake them.

If a change to the rules fails here, give the rules a new version, as docs/reference/architecture.md says.
"""

import doctest
import json
import re
import shutil
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from servers import meet_deadlines

from deerstalker.game import Chance
from deerstalker.games import GAMES
from deerstalker.referee.courier import Courier
from deerstalker.referee.database import Database, locate
from deerstalker.referee.record import publish
from deerstalker.referee.service import Referee
from deerstalker.referee.verifier import verify

KEPT = Path(__file__).parent / "kept"
DOCS = Path(__file__).parents[2] / "docs/reference"
LINKS = json.loads((KEPT / "links.json").read_bytes())
RECORDS = {name: json.loads((KEPT / f"{name}.record.json").read_bytes()) for name in LINKS}


@pytest.fixture
def referee(tmp_path):
    with closing(Database(locate(str(shutil.copy(KEPT / "games.sqlite", tmp_path))))) as database:
        yield Referee(database, GAMES, lambda: datetime(2027, 1, 6, 12, tzinfo=UTC))


@pytest.mark.parametrize(("name", "steps", "keys"), [("ordinary", 28, 1), ("relayed", 14, 2)])
def test_the_records_verify_and_the_database_still_gives_them(referee, name, steps, keys):
    verdict = verify(RECORDS[name], GAMES)
    assert (verdict.steps, len(verdict.checked)) == (steps, keys)
    assert publish(referee.store.open(LINKS[name]["id"])) == RECORDS[name]


def test_the_old_game_plays_on(referee):
    game, tokens = LINKS["ordinary"].values()
    view = referee.act(game, tokens["Ann"], {"type": "comment", "text": "Once more."}, "once")
    assert (view["scores"], view["comment_count"]) == ({"Ann": 1, "Bo": "1/2", "Zoë": 0}, 7)
    assert referee.view(game, tokens["Ann"])["last_event_id"] == 54  # one tells of the new rules
    assert Courier(referee, [], str).address(game, tokens["Ann"]) == "json"
    referee.clock = lambda: datetime(2027, 2, 1, tzinfo=UTC)
    assert meet_deadlines(referee)
    referee.act(game, tokens["host"], {"type": "end_crime", "reason": "Upgraded"})
    assert len(verify(referee.record(game), GAMES).checked) == 2


def test_the_old_table_opens_plays_on_under_the_newest_rules_and_verifies(tmp_path):
    kept = json.loads((KEPT / "table.json").read_bytes())
    game, tokens = kept["id"], kept["tokens"]
    assert len(verify(kept["record"], GAMES).checked) == 4
    with closing(Database(locate(str(shutil.copy(KEPT / "table.sqlite", tmp_path))))) as database:
        referee = Referee(database, GAMES, lambda: datetime(2027, 1, 9, 20, tzinfo=UTC))
        log = referee.store.open(game)
        assert publish(log) == kept["record"]
        assert within(kept["view"], log.view(log.holder(tokens["Ann"])))

        # Two Mavens have offered a Crown. The third's raises the roll, and then it is all undone.
        view = referee.act(game, tokens["O’Brien"], {"type": "crown"})
        assert [mystery["stage"] for mystery in view["mysteries"]] == ["answered", "open"]
        view = referee.act(game, tokens["host"], {"type": "undo"})
        assert [mystery["stage"] for mystery in view["mysteries"]] == ["wrong", "open"]
        # The first rules seated both of these, and each is still found.
        for typed, meant in [("o'brien", "O'Brien"), ("o’brien", "O’Brien")]:
            view = referee.act(game, tokens["host"], {"type": "roll", "move": "occult", "maven": typed})
            assert view["rolls"][-1]["mavens"] == [meant]
        assert view["rolls"][-2]["commitment"] == kept["view"]["commitment"]
        record = referee.record(game)
    verdict = verify(record, GAMES)
    assert (len(verdict.checked), record["game"]["rules"]) == (6, referee.games["brindlewood"].version)
    assert sum("moved to version" in ruling["text"] for ruling in verdict.rulings) == 1


@pytest.mark.parametrize("name", ["ordinary", "relayed", "house-rules", "campaign"])
def test_games_under_the_second_rules_open_whole_and_verify(tmp_path, name):
    kept = json.loads((KEPT / "rules-2/games.json").read_bytes())[name]
    assert len(verify(kept["record"], GAMES).checked) == kept["keys"]
    with closing(Database(locate(str(shutil.copy(KEPT / "rules-2/games.sqlite", tmp_path))))) as database:
        log = Referee(database, GAMES).store.open(kept["id"])
        assert publish(log) == kept["record"]
        assert within(kept["view"], log.view(log.holder(kept["tokens"][kept["player"]])))


def within(old, new):
    """Whether a view still has all that it had. It may have gained keys."""
    if isinstance(old, dict):
        return all(within(old[key], new[key]) for key in old)
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def run_examples(page, **names):
    failed, tried = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8", globs=names)
    assert (failed, tried > 0) == (0, True)
    return (DOCS / page).read_text(encoding="utf-8")


def test_the_page_on_records_is_true(cli):
    page = run_examples("record.md", record=RECORDS["ordinary"])
    commitment, output = re.search(r"--commitment (\w+)\n(.*?)…\n```", page, re.DOTALL).groups()
    assert cli("verify", KEPT / "ordinary.record.json", "--commitment", commitment).output.startswith(output)
    for event in (
        event for record in RECORDS.values() for step in record["steps"] for event in step["events"]
    ):
        row = next(
            line for line in page.splitlines() if line.startswith("| `") and f"`{event['type']}`" in line
        )
        assert [key for key in event.keys() - {"type", "v", "at", "to"} if f"`{key}`" not in row] == []


def test_the_pages_on_the_api_and_hosting_are_true(start_server, cli, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = start_server(chance=Chance(4), frozen=datetime(2027, 1, 1, 12, tzinfo=UTC))
    page = run_examples("api.md", URL=server.url)
    routes = [path.replace("{id}", "ID") for path in server.app.openapi()["paths"] if "/games" in path]
    assert [route for route in routes if f"{route}`" not in page] == []
    hosting = (DOCS / "server.md").read_text(encoding="utf-8")
    options = set(re.findall(r"--[a-z-]+", cli("serve", "--help").output)) - {"--help", "--playground"}
    assert [option for option in options if f"`{option}`" not in hosting] == []
