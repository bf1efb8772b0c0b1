"""One tap, one move: with double taps, slow and lost replies, and other tabs."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import people
import pytest
from lines import Line
from people import link
from playwright.sync_api import expect
from servers import eventually

server = people.server
LOST = ["ERR_EMPTY_RESPONSE", "ERR_CONNECTION"]


@pytest.fixture
def line(server):
    slow = Line(server)
    yield slow
    slow.close()


def by(line, game, who):
    return link(game, who).replace(game.client.url, line.url)


def table_with(server, clues):
    table = server.game(["Ann", "Bo"], "brindlewood", repeat_crowns=True)
    table.act("host", "open_mystery", question="Who did it?", complexity=6)
    for number in range(1, clues + 1):
        table.act("host", "add_clue", text=f"Clue {number}")
    return table


def clues(table):
    return [clue["text"] for clue in table.view()["mysteries"][0]["clues"]]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def spot(target):
    """Where a finger would go. Unlike `click`, a finger does not wait to see what is under it."""
    target.hover()
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


# What a browser without scripts sends


def form_on(page, holding):
    """The address and hidden fields of the first form whose source holds this."""
    form = next(form for form in re.findall("<form.*?</form>", page.text, re.DOTALL) if holding in form)
    hidden = re.findall('type="hidden" name="([^"]+)" value="([^"]*)"', form)
    action = re.match('<form[^>]* action="([^"]+)"', form)
    fields = {name: html.unescape(value) for name, value in hidden if name != "_ask"}
    return page.url.join(html.unescape(action[1])) if action else page.url, fields


def unheard(person, url, fields):
    """Post with this person's cookies. The reply never reaches them."""
    return httpx.post(url, data=fields, cookies=dict(person.cookies), trust_env=False, verify=False)


@pytest.mark.parametrize(
    ("path", "holding"), [("/", "quick"), ("/investigations/new", "players"), ("/brindlewood/new", "mavens")]
)
def test_a_game_is_made_once_and_only_its_maker_gets_it(server, person, path, holding):
    url, fields = form_on(person.get(server.url + path), holding)
    before = len(server.referee.store.names())
    with ThreadPoolExecutor() as pool:
        taps = list(pool.map(lambda _: unheard(person, url, fields), range(2)))
    page = person.post(url, data=fields)
    assert {tap.headers["location"] for tap in taps} == {page.url.raw_path.decode()}
    assert "You are <strong>watching" not in page.text
    assert len(server.referee.store.names()) == before + 1

    person.cookies.clear()
    assert person.post(url, data=fields).url != page.url


@pytest.mark.parametrize(("holding", "name"), [("I am Ann", "Ann"), ("Join the game", "Di")])
@pytest.mark.parametrize("then", ["retries", "reloads"])
def test_a_seat_whose_reply_was_lost_goes_to_that_browser_alone(server, person, holding, name, then):
    game = server.game()
    invitation = person.get(link(game, "invitation"))
    url, fields = form_on(invitation, holding)
    fields["name"] = name
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: unheard(person, url, fields), range(2)))

    with httpx.Client(follow_redirects=True, trust_env=False, verify=False) as other:
        other.get(link(game, "invitation"))
        assert "You are <strong><bdi>" not in other.post(url, data=fields).text
        assert "seat is taken" in other.post(url, data=fields | {"_once": "another"}).text

    page = person.post(url, data=fields) if then == "retries" else person.get(invitation.url)
    assert f"You are <strong><bdi>{name}" in page.text
    second_tab = person.post(url, data=fields | {"_once": "another"})
    assert f"You are <strong><bdi>{name}" in second_tab.text
    assert len(game.view()["announcements"]) == 1


def test_a_replaced_link_does_not_come_back_with_a_retry(server, person):
    game = server.game()
    url, fields = form_on(person.get(link(game, "invitation")), "I am Ann")
    unheard(person, url, fields)
    game.post("/links", "host", name="Ann")
    assert "You are <strong><bdi>" not in person.post(url, data=fields).text


def test_one_browser_can_seat_two_people(server, person):
    game = server.game()
    for name in ("Ann", "Bo"):
        url, fields = form_on(person.get(link(game, "invitation")), f"I am {name}")
        assert f"You are <strong><bdi>{name}" in person.post(url, data=fields).text
    assert "Switch to" in person.get(f"{server.url}/games/{game.id}").text


@pytest.mark.parametrize(
    ("kind", "typed", "shown"),
    [
        ("replace", {}, "link-1"),
        ("add", {"name": "Di"}, "link-4"),
        ("invite", {}, "invitation"),
        ("cohost", {"name": "Di"}, "cohost-1"),
        ("swap", {}, "my-link"),
    ],
)
def test_a_hosts_new_link_is_made_once_and_shown_on_a_retry(server, person, kind, typed, shown):
    game = server.game()
    url, fields = form_on(person.get(link(game, "host")), f'name="type" value="{kind}"')
    unheard(person, url, fields | typed)
    steps = len(server.referee.store.open(game.id).steps)
    for _ in range(2):
        page = person.post(url, data=fields | typed)
        token = re.search(f'id="{shown}" value="[^"]*link=([0-9a-f]{{48}})"', page.text)[1]
        assert server.referee.authenticate(game.id, token)
    assert len(server.referee.store.open(game.id).steps) == steps


@pytest.mark.parametrize(("who", "kind"), [("Ann", "leave"), ("host", "delete")])
def test_leaving_or_deleting_again_leads_home(server, person, who, kind):
    game = server.game()
    url, fields = form_on(person.get(link(game, who)), f'name="type" value="{kind}"')
    assert unheard(person, url, fields).status_code == 303
    again = person.post(url, data=fields)
    assert (again.status_code, again.url.path) == (200, "/")


def test_a_player_whose_link_was_replaced_is_not_taken_to_have_left(server, person):
    game = server.game()
    url, fields = form_on(person.get(link(game, "Ann")), 'name="type" value="leave"')
    game.act("Ann", "rename", new_name="Anne")
    game.post("/links", "host", name="Anne")
    assert person.post(url, data=fields).status_code == 403


@pytest.mark.parametrize(
    ("kind", "typed", "meanwhile"),
    [
        ("write_theory", {"text": "Mine"}, {"text": "Theirs"}),
        ("edit_clue", {"text": "Mine"}, {"clue": 1, "text": "Theirs"}),
        ("edit_mystery", {"question": "Mine"}, {"question": "Theirs"}),
    ],
)
def test_nobody_writes_over_a_change_that_they_have_not_seen(server, person, kind, typed, meanwhile):
    table, holding = table_with(server, 1), f'name="type" value="{kind}"'
    url, fields = form_on(person.get(link(table, "host")), holding)
    table.act("host", kind, **meanwhile)
    warned = person.post(url, data=fields | typed)
    assert warned.status_code == 409
    assert "now “Theirs”" in warned.text
    url, fields = form_on(warned, holding)
    assert [person.post(url, data=fields | typed).status_code for _ in range(2)] == [200, 200]
    assert "Mine" in str(table.view()["mysteries"])


def test_the_rules_are_saved_once_and_not_over_a_change_from_another_tab(server, person):
    game = server.game()
    url, fields = form_on(person.get(link(game, "host")), 'name="type" value="configure"')
    assert [person.post(url, data=fields | {"notebook": "off"}).status_code for _ in range(2)] == [200, 200]
    assert person.post(url, data=fields | {"notebook": "on", "points_to_win": 3}).status_code == 409
    assert game.view()["settings"]["notebook"] == "off"


@pytest.mark.parametrize("who", ["host", "Ann"])
def test_a_bot_is_not_let_in_unasked(server, person, who):
    game = server.game()
    page = person.get(link(game, who))
    form = next(form for form in page.text.split("<form") if 'name="type" value="bot"' in form)
    assert re.search('name="_ask" value="[^"]*a Guess and any Gear', form)


# In a browser


@pytest.mark.parametrize("scripts", [True, False])
def test_a_double_tap_on_an_invitation_seats_the_player(server, line, visit, scripts):
    game = server.game()
    page = visit(by(line, game, "invitation"), java_script_enabled=scripts)
    finger = spot(button(page, "I am Ann"))
    page.mouse.click(*finger, click_count=2, delay=60)
    expect(page.get_by_text("You are Ann.")).to_be_visible()
    assert len(game.view()["announcements"]) == 1


@pytest.mark.parametrize("scripts", [True, False])
def test_a_second_tap_just_after_the_page_changes_does_nothing(server, line, visit, scripts):
    table = table_with(server, 4)
    page = visit(by(line, table, "host"), java_script_enabled=scripts)

    def tap_twice(name, left):
        finger = spot(button(page, name))
        # The page's time stands still, so that the second tap is quick however busy this machine is.
        if scripts:
            page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 10)
        else:
            page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})
        page.mouse.click(*finger)
        page.get_by_text(f"{left} gathered ·").wait_for()
        page.mouse.click(*finger)
        page.wait_for_timeout(150)

    tap_twice("Undo", 3)
    if scripts:
        page.get_by_text("Correct or remove a Clue").click()
        tap_twice("Remove: Clue 1", "2 of 3")
    assert line.forms == 1 + scripts
    assert clues(table) == ["Clue 1", "Clue 2", "Clue 3"][scripts:]


def test_a_retry_after_a_lost_reply_counts_once(server, line, visit):
    table, line.latency = table_with(server, 0), 0
    page = visit(by(line, table, "Ann"), expected=LOST)

    def lose(name, shown):
        with line.losing():
            button(page, name).click()
            expect(page.get_by_role("alert")).to_contain_text("may or may not have been done")
        expect(page.locator("#latest")).to_contain_text(shown)  # so the page has been refreshed since

    page.get_by_label("A new Clue", exact=True).fill("A glove")
    lose("Add: A new Clue", "A glove")
    button(page, "Add: A new Clue").click()
    expect(page.get_by_label("A new Clue", exact=True)).to_have_value("")
    lose("Roll the move", "rolled")
    button(page, "Try again").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert (clues(table), [roll["number"] for roll in table.view()["rolls"]]) == (["A glove"], [1])

    button(page, "Roll the move").click()
    expect(page.locator("#roll-2")).to_be_visible()


def test_a_swap_whose_reply_is_lost_keeps_the_seat(server, line, visit):
    game = server.game()
    page = visit(by(line, game, "host"), expected=LOST)
    page.get_by_text("Your seat", exact=True).click()
    old = page.locator("#my-link").input_value()
    button(page, "Swap it for a new link").click()
    with line.losing():
        button(page, "Yes, go ahead").click()
        expect(page.locator("#my-link")).not_to_have_value(old)
    expect(page.get_by_text("You are the host.")).to_be_visible()
    assert len(game.view()["announcements"]) == 1


def test_what_was_typed_is_not_used_for_another_roll_or_over_another_theory(server, visit):
    table = table_with(server, 3)
    page = visit(link(table, "Ann"))
    page.get_by_text("Write it down").click()
    page.get_by_label("What happened?").fill("The vicar")
    table.act("Bo", "write_theory", text="The twins")
    expect(page.get_by_role("blockquote")).to_have_text("The twins")
    button(page, "Save the theory").click()
    expect(page.get_by_role("alert")).to_contain_text("The theory is now “The twins”")
    button(page, "Save the theory").click()
    expect(page.get_by_role("blockquote")).to_have_text("The vicar")

    table.act("host", "agree")
    mystery = page.locator(".mystery")
    mystery.get_by_label("Use real dice").check()
    for die in ("First die", "Second die"):
        mystery.get_by_label(die).fill("6")
    table.act("Bo", "theorize", dice=[1, 1])
    table.act("host", "deal_with_reaction")
    table.act("host", "agree")
    expect(mystery.get_by_text("Theories that were wrong")).to_be_visible()
    expect(mystery.get_by_label("First die")).to_have_value("")
    mystery.get_by_label("First die").fill("6")
    mystery.get_by_label("Use real dice").uncheck()
    button(page, "Theorize").click()
    expect(mystery.get_by_text("Was it fair?")).to_be_visible()


def test_many_tabs_leave_connections_free_and_all_keep_up(server, visit):
    game = server.game()
    tabs = [visit(f"{server.url}/games/{game.id}?tab=thread")]
    for _ in range(3):
        tabs.append(tabs[0].context.new_page())
        tabs[-1].goto(tabs[0].url)
    watchers = server.referee.store.open(game.id).watchers
    game.act("Bo", "comment", text="Hello, all")
    for tab in tabs:
        expect(tab.get_by_text("Hello, all")).to_be_visible()
    eventually(lambda: len(watchers) == 3)
