"""The host's form of rules: the deck a card to a row, rules files, and trying rules before a vote."""

import html
import json
import re

import people
import pytest
from browsers import assert_usable
from people import link, post
from playwright.sync_api import expect

from deerstalker.games import GAMES
from deerstalker.investigations import Settings, deduce
from deerstalker.investigations.settings.files import SHIPPED, open_rules
from deerstalker.investigations.settings.form import PRESETS
from deerstalker.referee.verifier import verify
from deerstalker.web.pages.investigations import trying

server = people.server
SLOW = {"guess_cooldown_hours": 96, "on_solve": "last_call"}
ALIBIS = "3 Alibis: it was not a wrong Suspect"


def fields(page):
    """What a browser with no scripts would send from the form of rules."""
    form = next(each for each in page.text.split("<form") if 'id="deck"' in each).split("</form>")[0]
    sent = dict(re.findall(r'<input(?: type="hidden")? name="([^"]+)" value="([^"]*)"', form))
    sent |= dict(re.findall(r'<textarea name="([^"]+)"[^>]*>([^<]*)', form))
    for name, options in re.findall(r'(?s)<select name="([^"]+)"(.*?)</select>', form):
        sent[name] = (
            re.search('value="([^"]*)" selected', options) or re.search('value="([^"]*)"', options)
        )[1]
    return {html.unescape(name): html.unescape(value) for name, value in sent.items()}


def press(person, page, does=None, **typed):
    return person.post(page.url, data=fields(page) | typed | ({"_do": does} if does else {}))


def rules_form(person, game):
    return post(person, page := person.get(link(game, "host")), "/settings", **fields(page), _do="sample")


def tap(page, name):
    page.wait_for_timeout(400)  # or the form may take it for the second half of a double tap
    page.get_by_role("button", name=name, exact=True).click()


def test_a_host_adds_alibis_in_mid_game_and_a_notebook_counts_one(server, visit):
    game = server.game(["Ann", "Bo", "Cy"], min_open_hours=0)
    host = visit(link(game, "host"))
    host.get_by_text("Change the rules").click()
    host.get_by_label("How many cards").fill("3")
    host.get_by_label("Each is called").fill("Alibi")
    host.get_by_label("It says").select_option("It was not…")
    host.get_by_label("Its Suspect").select_option("A wrong one")
    host.get_by_role("button", name="Add to the deck").dblclick()
    expect(host.get_by_label("Row 13 of")).to_have_value(ALIBIS)
    expect(host.locator("#card-13 bdi")).to_have_text([re.compile("It was not ")] * 3)

    # The game goes on meanwhile, and the work is kept.
    game.act("host", "pause")
    expect(host.get_by_role("button", name="Carry on")).to_be_visible()
    game.act("host", "resume")
    host.get_by_label("Row 13 of").fill(ALIBIS.replace("3", "40"))
    expect(host.locator("#card-13")).to_contain_text("and 34 more")
    tap(host, "Remove row 1")
    expect(host.locator("#cards > li")).to_have_count(12)
    assert_usable(host)
    assert not game.view()["upcoming_settings"]
    tap(host, "Save the rules")
    expect(host.get_by_text("Saved, and announced").first).to_be_visible()
    assert [card["copies"] for card in game.view()["upcoming_settings"]["cards"]] == [1] * 11 + [40]

    game.act("host", "end_crime", reason="For the new deck")
    alibi = None
    while not alibi:
        investigation = game.view()["investigation"]
        labels = sorted(investigation["labels"], key=lambda label: "Alibi" not in label)
        for name in ("Ann", "Bo"):
            game.act(name, "propose", assignment=dict(zip(investigation["roster"], labels, strict=True)))
        me = game.view("Ann")["me"]
        alibi = next((lead for lead in me["leads"] if lead.get("title") == "Alibi"), None)
    cleared, book = alibi["values"]["Suspect"], deduce(me)
    assert book.marginals["Suspect"][cleared] == 0
    ann = visit(link(game, "Ann"))
    expect(ann.get_by_text(f"It was not {cleared}").first).to_be_visible()
    expect(ann.get_by_text(f"{book.candidates:,} Crimes fit")).to_be_visible()
    game.act("host", "end_crime", reason="To check")
    assert verify(game.get("/record"), GAMES).checked


def test_bots_try_a_rules_file_and_nothing_is_saved(server, visit, tmp_path):
    table = {"Who": ["A", "B", "C"], "How": ["D", "E", "F"]}
    game = server.game(["Ann", "Bo"], clue_types=table)
    before, host = game.view(), visit(link(game, "host"), expected=["ERR_FAILED"])
    host.get_by_text("Change the rules").click()
    host.get_by_label("The reason, if").fill("Proposal 7")
    rules = {"clue_types": table, "guess_cooldown_hours": 240}
    (path := tmp_path / "slow.json").write_text(json.dumps(rules), "utf-16")
    with host.expect_file_chooser() as chooser:
        tap(host, "Open a file")
    chooser.value.set_files(path)
    expect(host.get_by_label("Wait between Guesses")).to_have_value("10 days")
    host.route("**/settings*", lambda route: (route.fetch(), route.abort()), times=1)  # its reply is lost
    tap(host, "Try these rules")
    expect(host.locator("#trial .passing")).to_contain_text("Press the button again")
    tap(host, "Try these rules")
    expect(host.locator("#verdict")).to_contain_text("With the proposed rules, a Crime takes longer")
    expect(host.get_by_label("The reason, if")).to_have_value("Proposal 7")
    with host.expect_download() as saved:
        tap(host, "Save as a file")
    assert json.loads(saved.value.path().read_text()) == rules
    assert game.view()["last_event_id"] == before["last_event_id"]


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_rules_fill_either_form_without_scripts(server, person, name):
    game = server.game(points_to_win=7, replies="a, b, c, d, e", **SLOW)
    new, evening = person.get(f"{server.url}/investigations/new"), {"preset": "evening"}
    for form, typed, pace in ((new, evening, PRESETS["evening"]), (rules_form(person, game), {}, SLOW)):
        page = press(person, form, "shipped", _shipped=name, **typed)
        assert "The form now holds these rules" in page.text
        wanted = Settings.read(open_rules(name) | ({} if name == "draft" else pace))
        assert Settings.read(press(person, page, "file", **typed).json()).shown == wanted.shown


def test_the_usual_deck_follows_the_table_until_a_row_is_changed(server, person):
    page = press(
        person, person.get(f"{server.url}/investigations/new"), "sample", clue_types="Who: A, B\nHow: C, D"
    )
    assert fields(page)["card.0"] == "1 card: the true Who and the true How"
    assert "cards" not in press(person, page, "file").json()
    page = press(person, page, "remove 1")
    page = press(person, page, "never", **{"_never.Who": "A", "_never.How": "D"})
    page = press(person, page, "different", **{"_different.Who": "on", "_different.How": "on"})
    saved = press(person, page, "file").json()
    assert len(saved["cards"]) == 2
    assert (saved["never"], saved["different"]) == ([{"Who": "A", "How": "D"}], [["Who", "How"]])


@pytest.mark.parametrize(
    ("does", "typed", "complaint"),
    [
        ("add", {}, "A card shows at least one Clue Type"),
        ("add", {"_pick.Item": "true", "_new.copies": "0"}, "How many cards: should be"),
        ("sample", {"card.1": "2 Rumours: a wrong Butler"}, "Butler"),
        ("open", {"_pasted": "cards = ["}, "cannot be read as TOML"),
        ("try", {}, "These are the present rules"),
        ("try", {"points_to_win": "many"}, "Points to win: "),
    ],
)
def test_a_mistake_is_named_and_what_was_typed_is_kept(server, person, does, typed, complaint):
    page = press(person, rules_form(person, server.game()), does, reason="Kept", **typed)
    assert complaint in page.text
    assert fields(page).items() >= (typed | {"reason": "Kept"}).items()


def test_a_trial_goes_on_from_press_to_press_and_starts_again_for_other_rules(server, person, monkeypatch):
    monkeypatch.setattr(trying, "PLAIN_STEP_SECONDS", 0)
    page, played = rules_form(person, server.game()), []
    for wait in ("3 days", "3 days", "4 days"):
        page = press(person, page, "try", guess_cooldown_hours=wait)
        while "The bots are playing" not in page.text:
            assert "Waiting for the bots" in page.text
            page = press(person, page, "try")
        so_far = json.loads(fields(page)["_so_far"])
        played.append(so_far["present"]["games"] + so_far["proposed"]["games"])
    assert played == [1, 2, 1]
    assert "The trial lost its place" in press(person, page, "try", _so_far="[1]").text


def test_only_the_host_has_bots_try_rules(server, person):
    page = person.get(link(server.game(["Ann", "Bo"]), "Ann"))
    assert post(person, page, "/settings", _do="try", points_to_win="1").status_code == 403
