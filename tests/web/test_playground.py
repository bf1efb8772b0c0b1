"""The playground of either kind, and the server's recipes and reference, in a browser."""

import re

import pytest
from browsers import NARROW, assert_usable
from playgrounds import patient_server
from playwright.sync_api import expect

from deerstalker import recipes


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with patient_server(tmp_path_factory.mktemp("playground")) as shared:
        yield shared


@pytest.fixture
def page(open_playground):
    opened = open_playground(expected=[422])
    expect(opened.get_by_label("complexity", exact=True)).to_have_value("6")
    return opened


def script(page):
    return page.get_by_label("The script", exact=True)


def row(page, label):
    return page.locator("#report tr").filter(has=page.get_by_role("rowheader", name=label, exact=True))


def download(page, what):
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as started:
        page.get_by_role("button", name=what).click()
    return started.value.suggested_filename, started.value.path().read_text("utf-8")


def test_a_control_rewrites_its_literal_and_moves_the_odds(page):
    expect(row(page, "Wrong")).to_contain_text("41.7%")
    expect(row(page, "Wrong")).to_be_in_viewport()
    expect(page.locator(".ink .block").nth(1)).to_have_text("complexity = 6")
    assert_usable(page)
    page.get_by_label("accounted_clues slider").press("ArrowLeft")
    expect(row(page, "Wrong")).to_contain_text("58.3%")
    expect(script(page)).to_have_value(
        recipes.source("theorize").replace("accounted_clues = 6", "accounted_clues = 5")
    )

    page.get_by_label("gathered_clues", exact=True).fill("2")
    expect(page.locator("#message.warn")).to_contain_text("needs 3 gathered Clues")
    expect(page.locator("#report")).to_have_attribute("inert", "")
    page.get_by_label("gathered_clues", exact=True).fill("9")
    expect(page.locator("#message")).to_be_hidden()

    page.get_by_label("At most").check()
    page.get_by_label("Fraction").check()
    expect(row(page, "Right, with a complication")).to_contain_text("11/12")
    expect(row(page, "Right, with a complication")).not_to_contain_text("%")
    page.reload()
    expect(page.get_by_label("gathered_clues", exact=True)).to_have_value("9")
    expect(row(page, "Right, with a complication")).to_contain_text("11/12")

    # A first sweep keeps to what the script allows, and a typed one is left alone.
    page.get_by_label("Exactly").check()
    page.get_by_label("Percent").check()
    page.get_by_label("Sweep complexity").click()
    expect(page.get_by_label("Values of complexity")).to_have_value("6..8")
    expect(row(page, "8").first).to_contain_text("83.3%")
    page.get_by_label("Values of complexity").fill("7..9")
    expect(row(page, "9").first).to_contain_text("–")
    expect(page.get_by_label("Values of complexity")).to_have_value("7..9")


def test_every_kind_of_input_and_sweeps(page):
    script(page).fill(
        'name = "a"\nlucky = False\np = 0.5\nn = -1\noutput(name, chance(p).p_ge(1) if lucky else n)'
    )
    page.get_by_label("name", exact=True).fill('<b>"7"')
    page.get_by_label("lucky", exact=True).check()
    page.get_by_label("p slider").fill("0.35")
    expect(row(page, '<b>"7"')).to_contain_text("7/20")
    page.get_by_label("Sweep p").click()
    expect(page.locator("#report .chart circle")).to_have_count(9)
    page.get_by_label("Values of p").fill("0.2, 0.4")
    page.get_by_label("Sweep lucky").click()
    expect(row(page, "0.4").get_by_role("cell")).to_have_text(["-1", "40.0%"])
    page.get_by_label("Values of p").fill("9..1")
    expect(page.locator("#message")).to_contain_text("is not a range")


def test_typing_indents_completes_and_marks_a_mistake(page):
    script(page).fill("def best(pool):")
    page.keyboard.type("\nreturn pool.high")
    expect(page.get_by_role("option")).to_have_text(["highest(k)"])
    page.keyboard.type('\n(1)\noutput("🎲", bets(2d6 ))')
    typed = 'def best(pool):\n    return pool.highest(1)\noutput("🎲", bets(2d6 ))'
    expect(script(page)).to_have_value(typed)
    expect(page.locator(".ink .marked")).to_have_text("bets")
    expect(page.locator("#mistake")).to_contain_text("Line 3. Nothing is called bets. Did you mean best?")
    expect(page.locator(".ink .dice")).to_have_text("2d6")
    assert page.locator(".ink > div").all_text_contents() == typed.split("\n")

    page.set_viewport_size(NARROW)
    page.get_by_role("button", name="Go to line 3").click()
    assert_usable(page)
    page.keyboard.type("#")
    assert '", #bets' in script(page).input_value()
    page.keyboard.press("ControlOrMeta+z")
    expect(script(page)).to_have_value(typed)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(script(page)).not_to_be_focused()


def test_a_slow_answer_never_overwrites_a_newer_one(server, visit):
    page = visit(f"{server.url}/playground")
    held = []
    page.route(
        "**/report",
        lambda route: held.append(route) if "slow" in route.request.post_data else route.continue_(),
    )
    with page.expect_request(lambda request: request.url.endswith("/report") and "slow" in request.post_data):
        script(page).fill('output("slow", 1)')
    script(page).fill('output("quick", 2)\noutput("long", d20)')
    expect(row(page, "quick")).to_be_visible()
    held[0].fulfill(json={"html": "slow", "printed": ""})
    page.get_by_label("Fraction").check()
    expect(page.locator("#report").get_by_text("1/20").first).to_be_visible()  # its table was folded
    expect(page.locator("#report")).not_to_contain_text("slow")


def test_a_share_link_opens_in_a_fresh_browser(page, open_playground):
    prose = "# Café 🎲\n\n<img src=x onerror=alert(1)>\n\n"
    source = prose + '```dice\noutput("a", 2d6)\noutput("b", d12)\nprint("<i>")\n```'
    script(page).fill(source)
    page.get_by_label("Overlay rolls").check()
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.get_by_role("dialog")).to_be_visible()
    link = page.get_by_label("Share link", exact=True).input_value()

    friend = open_playground(link)
    expect(script(friend)).to_have_value(source)
    expect(friend.locator("#report polyline")).to_have_count(2)
    expect(friend.locator("#printed pre")).to_have_text("<i>")
    assert not friend.locator("#report img").count()
    friend.goto(link[:-10])
    expect(friend.get_by_role("alert")).to_contain_text("cut short")


def test_links_that_were_shared_keep_working(open_playground, playground_url):
    page = open_playground(
        f"{playground_url}#view=at-least&sweep=n%3D1..2&script=eJzLU7BVMOTKLy0pKC3RSDFT0FbI0wQAO_YFnA"
    )
    expect(script(page)).to_have_value("n = 1\noutput(d6 + n)")
    expect(page.get_by_label("Values of n")).to_have_value("1..2")
    expect(page.get_by_label("At least", exact=True)).to_be_checked()


def test_files_go_in_and_out_and_no_draft_is_lost(page):
    assert download(page, "The source") == ("theorize-in-brindlewood-bay.dice", recipes.source("theorize"))
    assert re.match(r"(?s)<!doctype html>.*The Mavens.*41\.7%", download(page, "The report")[1])
    assert ",5,12,exactly," in download(page, "The figures")[1]
    assert '"5/12"' in download(page, "JSON")[1]
    assert download(page, "The charts")[1].startswith("<svg")

    def choose(data):
        page.locator("#file").set_input_files({"name": "mine.dice", "mimeType": "text/plain", "buffer": data})

    choose('output("café", 1)\r\n'.encode("utf-16"))
    expect(row(page, "café")).to_be_visible()
    choose(b"%PDF-1.7")
    expect(page.get_by_role("alert")).to_contain_text("is a PDF")

    page.goto(re.sub("playground/?$", "recipes", page.url))
    assert_usable(page)
    page.get_by_role("link", name="Blades in the Dark").click()
    assert_usable(page)
    page.get_by_role("link", name="Open in the playground").click()
    page.get_by_label("dice", exact=True).fill("3")
    expect(script(page)).to_have_value(re.compile("dice = 3"))
    page.get_by_text("Open", exact=True).click()
    page.get_by_role("button", name="mine").click()
    expect(script(page)).to_have_value('output("café", 1)\n')


def test_it_runs_without_scripts(server, visit):
    page = visit(f"{server.url}/playground", java_script_enabled=False)
    expect(row(page, "Wrong")).to_contain_text("41.7%")
    script(page).fill("\noutput(nothing)")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#message")).to_contain_text("Line 2: Nothing is called nothing")
    expect(script(page)).to_have_value("\noutput(nothing)")
    script(page).fill('output("half", d2.p_ge(2))')
    page.get_by_role("button", name="Run").click()
    expect(row(page, "half")).to_contain_text("50.0%")


def test_the_reference_is_searched_alike_with_scripts_and_without(server, visit):
    page = visit(f"{server.url}/reference?q=Longest+run")
    found = page.locator("dt:visible")
    expect(found).to_have_text([".longest_straight()"])
    page.get_by_role("searchbox").fill("no such thing at all?")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_role("searchbox").fill("")
    assert_usable(page)
    page.get_by_role("searchbox").fill("Longest run")
    expect(found).to_have_text([".longest_straight()"])


def test_every_recipe_has_a_page_and_a_source(server):
    for name in recipes.names():
        page = server.request("GET", f"/recipes/{name}").text
        assert "<figure>" in page
        assert "--format" not in "".join(re.findall("(?s)<figure>.*?</figure>", page))
        assert server.request("GET", f"/recipes/{name}.dice").text == recipes.source(name)
    missing = server.request("GET", "/recipes/theorise")
    assert missing.status_code == 404
    assert "Did you mean theorize?" in missing.text
