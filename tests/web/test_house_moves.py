"""The forms of the moves that house rules add, sent as a page sends them."""

import re

import people
from people import link, post

server = people.server


def test_a_player_shows_a_lead_and_buys_a_guess(server, person):
    game = server.game(showing="on", guess_price=1, leads_each=2, min_open_hours=0)
    page = person.get(link(game, "Ann"))
    assert 'name="assignment.Bo" value="3, 4"' in page.text
    hands = {"assignment.Ann": "1, 2", "assignment.Bo": "3, 4", "assignment.Cy": "5, 6"}
    post(person, page, type="propose", **hands)
    game.act("Bo", "agree", name="Ann")
    game.act("host", "adjust_score", name="Ann", points=1, reason="A gift")

    page, lead = person.get(link(game, "Ann")), game.view("Ann")["me"]["leads"][1]
    assert page.text.count("Show this Lead") == 2
    assert "Buy an extra Guess for 1 point" in page.text
    post(person, page, type="show_lead", target="Bo", investigation=1, label=lead["label"])
    guess = {f"values.{kind}": values[0] for kind, values in game.view()["settings"]["clue_types"].items()}
    assert "Ann paid 1 point for an extra Guess." in post(person, page, type="buy_guess", **guess).text
    assert "shown by Ann" in person.get(link(game, "Bo")).text

    game.act("host", "end_crime", reason="To see")
    reveal = person.get(f"{server.url}/games/{game.id}?tab=reveal").text
    assert "Shown by <bdi>Ann" in reveal
    assert "The record checks out" in reveal


def test_the_desk_has_the_same_forms(server, person):
    game = server.game(relayed=True, guess_price=2, leads_each=2)
    assert person.get(link(game, "host")).text.count("Buy an extra Guess for 2 points") == 3


def test_a_host_has_a_fact_told(server, person):
    game = server.game()
    page = person.get(link(game, "host"))
    assert "Have the referee tell a fact" in page.text
    post(person, page, type="tell_fact", name="", fact="true_value", clue_type="Item", reason="We voted")
    item = server.state(game.id).crime.values["Item"]
    assert f"tell everyone the true Item: {item}." in person.get(link(game, "Ann")).text


def test_a_name_that_two_clue_types_share_is_told_apart(server, person):
    table = {"Suspect": ["Ada", "Bram"], "Accomplice": ["Ada", "Bram"], "Item": ["Rope", "Wire"]}
    game = server.game(["Ann"], clue_types=table, lead_types=[["Accomplice", "Item"]], relayed=True)
    game.act("host", "open")
    game.act("host", "propose", by="Ann", assignment={"Ann": "1"})
    game.act("host", "skip", hours=24)
    game.act("host", "close")
    game.act("host", "tell_fact", name="Ann", fact="true_value", clue_type="Accomplice", reason="We voted")
    finding = f"Finding: Accomplice: {server.state(game.id).crime.values['Accomplice']}"
    assert finding in person.get(link(game, "host")).text
    page = person.get(link(game, "Ann")).text
    assert finding in page
    assert re.search(r"(Ada|Bram) \(Accomplice\) \+ (Rope|Wire)\n", re.sub("<.*?>", "", page))
