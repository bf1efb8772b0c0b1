"""Events and views have just the fields that their types say."""

import json
from pathlib import Path

import pytest
from sittings import Table

from deerstalker.game import HOST
from deerstalker.investigations import GAME
from deerstalker.investigations.ideas import gear, stats
from deerstalker.investigations.shapes import Label, events, views

KEPT = Path(__file__).parents[1] / "referee" / "kept"
SHAPES = events.SHAPES | {"gear_gained": gear.GearGained, "gear_used": gear.GearUsed, "taped": gear.Taped}
SHAPES |= {"delayed": gear.Delayed, "stats_spread": stats.StatsSpread, "claimed": stats.Claimed}


def fits(thing, shape):
    return shape.__required_keys__ <= thing.keys() <= shape.__required_keys__ | shape.__optional_keys__


@pytest.mark.parametrize("name", ["ordinary", "relayed"])
def test_the_events_of_a_kept_record(name):
    steps = json.loads((KEPT / f"{name}.record.json").read_bytes())["steps"]
    assert [e for step in steps for e in step["events"] if not fits(e, SHAPES[e["type"]])] == []


def test_the_events_of_house_rules():
    table = Table(showing="on", guess_price=1)
    table.settle()
    table.do("Ann", "show_lead", target="Bo", investigation=1)
    for name in ("Ann", None):
        table.do(HOST, "tell_fact", name=name, fact="true_value", clue_type="Item", reason="Voted")
    table.do(HOST, "adjust_score", name="Ann", points=1, reason="Voted")
    table.do("Ann", "buy_guess", values=table.state.crime.values)
    assert {"lead_shown", "fact_sent", "fact_published", "guess_bought"} <= {e["type"] for e in table.events}
    assert [e for e in table.events if not fits(e, SHAPES[e["type"]])] == []


def test_a_view():
    table = Table(relayed=True)
    table.do(HOST, "open")
    hosts, anns = GAME.view(table.state, HOST), table.view("Ann")
    parts = [(hosts, views.View), (hosts["relay"], views.Relay), (anns["me"], views.Me)]
    assert all(fits(*part) for part in [*parts, (anns["investigation"], views.InvestigationView)])


@pytest.mark.parametrize("title", ["Suspect and Item", "Room 3 and Floor 12", "Who (else) and Where (2)"])
@pytest.mark.parametrize("remarks", [(), ("deal 12",), ("second deal", "vague")])
def test_a_label_survives_json(title, remarks):
    assert Label.from_json(str(Label(title, 12, remarks))) == (title, 12, remarks)
