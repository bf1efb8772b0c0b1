import re
from html import unescape

import people
import pytest
from browsers import NARROW, assert_usable
from people import link, post
from playwright.sync_api import expect

from deerstalker.web.pages.brindlewood.forms import lines_in

server, person = people.server, people.person

MARKUP = "1. <b>*Salt*</b> [x](http://a.example)\n# Two\n---"


def opened(server, **settings):
    table = server.game(["Ann", "Bo"], "brindlewood", **settings)
    table.act("host", "open_mystery", question="Who did it?", complexity=4)
    return table


def hidden_fields(page, holding):
    form = next(form for form in re.findall(r"(?s)<form.*?</form>", page.text) if holding in form)
    return {name: unescape(value) for name, value in re.findall(r'hidden" name="(.*?)" value="(.*?)"', form)}


@pytest.mark.parametrize(
    "pasted",
    [
        "• A diary with\r\n  pages torn out\r\n• 3 tickets",
        "1. A diary\nwith pages\ntorn out\n2. 3 tickets",
        "(1) A diary with pages torn out\n(2) 3 tickets",
        "1\tA diary with pages torn out\n2\t3 tickets",
        "o\tA diary with pages torn out\no\t3 tickets",
        "•\nA diary with pages torn out\n•\n3 tickets",
    ],
)
def test_a_list_from_a_pdf_a_document_or_a_spreadsheet(pasted):
    assert lines_in(pasted) == ["A diary with pages torn out", "3 tickets"]


@pytest.mark.parametrize("typed", ["wax\nash", "- wax\n- ash", "- wax\n\nash"])
def test_entries_in_lower_case_stay_apart(typed):
    assert lines_in(typed) == ["wax", "ash"]


def test_a_reveal_a_whole_sheet_and_a_new_maven(server, visit):
    table = opened(server)
    keeper, ann = (visit(link(table, who), viewport=NARROW) for who in ("host", "Ann"))
    for width in (390, 320):
        keeper.set_viewport_size(NARROW | {"width": width})
        rows = keeper.locator("nav a").evaluate_all("links => links.map((link) => link.offsetTop)")
        assert len(set(rows)) == 2  # the site's and the table's
    keeper.get_by_role("link", name="Prep").click()
    keeper.get_by_label("Your list").fill("• A wet glove\n\n• Hemlock")
    keeper.get_by_role("button", name="Keep them secret").click()
    keeper.get_by_role("button", name="Reveal: A wet glove").click()
    expect(ann.get_by_role("checkbox", name="A wet glove")).to_be_visible()
    assert "Hemlock" not in ann.content()
    assert_usable(keeper)

    ann.get_by_role("link", name="Sheet", exact=True).click()
    ann.get_by_label("Style").fill("Tweed")
    for label, lines, length in [("Her moves", 12, 590), ("Cozy items", 30, 90), ("Notes", 40, 90)]:
        ann.get_by_label(label).fill("\n".join(f"{n} {'long words ' * 60}"[:length] for n in range(lines)))
    ann.get_by_role("button", name="Save the sheet").click()
    expect(ann.locator(".sheet")).to_contain_text("Tweed")
    assert len(re.findall(rb"/Type /Page\b", ann.pdf(format="Letter"))) == 1
    table.act("Ann", "retire")
    ann.get_by_label("Her name").fill("Cy")
    assert_usable(ann)
    ann.get_by_role("button", name="Begin her sheet").click()
    expect(ann.get_by_text("You are Cy")).to_be_visible()


@pytest.mark.parametrize(
    ("tab", "holding", "mine", "kind", "theirs"),
    [
        ("seats", '"configure"', {}, "configure", {"settings": {"crowns": False}}),
        ("", "abilities-1", {"abilities.reason": "2", "xp": "1"}, "edit_sheet", {"maven": "Ann", "xp": 4}),
        ("sheet-1", "crowns-1", {"crowns.queen": "1"}, "mark_crown", {"maven": "Ann", "crown": "void"}),
        (
            "sheet-1",
            '"write_crown"',
            {"text": "Mine"},
            "write_crown",
            {"maven": "Ann", "crown": "queen", "which": 1, "text": "Theirs"},
        ),
        ("", '"assume-1"', {"assumptions.searches": "2"}, "assume", {"assumptions": {"searches": 1}}),
    ],
)
def test_without_scripts_a_stale_tab_is_warned_once(server, person, tab, holding, mine, kind, theirs):
    table = opened(server)
    person.get(link(table, "host"))
    page = person.get(f"{server.url}/games/{table.id}", params={"seat": "host", "tab": tab})
    table.act("host", kind, **theirs)
    warned = post(person, page, "/table", **hidden_fields(page, holding) | mine)
    assert (warned.status_code, "Someone changed this" in warned.text) == (409, True)
    assert post(person, page, "/table", **hidden_fields(warned, holding) | mine).status_code == 200


def test_the_keeper_is_asked_before_offers_are_discarded(server, person):
    table = opened(server, minimum_clues=False)
    table.act("host", "agree")
    table.act("Ann", "theorize", dice=[1, 1])
    stale = person.get(link(table, "host"))
    table.act("Ann", "crown")
    warned = post(person, stale, "/table", **hidden_fields(stale, "deal_with_reaction"))
    assert "There is now an offer of a Crown from Ann" in warned.text
    assert "on offer from Ann" in hidden_fields(warned, "deal_with_reaction")["_ask"]


def test_the_campaign_is_shown_and_downloads_with_its_text_as_text(server, person):
    table = opened(server)
    table.act("Ann", "add_note", text=MARKUP)
    table.act("Ann", "add_person", name="Mr Pike", text="Owns a boat")
    table.act("Ann", "add_clue", text="Wax")
    table.act("host", "prepare", what="note", texts=["Hemlock"])
    table.act("host", "close_mystery")
    person.get(link(table, "host"))
    page, text = (
        person.get(f"{server.url}/games/{table.id}{to}").text for to in ("?tab=campaign", "/campaign.md")
    )
    for shown in (page, text):
        assert all(each in shown for each in ("Mr Pike", "Owns a boat", "Wax", "Evening 1"))
        assert not any(each in shown for each in ("<b>", "Hemlock"))
    assert (
        "- 1\\. &lt;b&gt;\\*Salt\\*&lt;/b&gt; \\[x\\](http\\://a.example)  \n  \\# Two  \n  \\---\n" in text
    )


def test_any_complexity_needs_no_table(server, cli):
    assert "Rules used: a mystery of any" in server.request("GET", "/theorize?complexity=3&mystery=any").text
    assert "mystery=any" in server.request("GET", "/theorize?complexity=3").text
    assert "2d6 - 8" in cli("theorize", "--complexity=20", "--gathered=12", "--set=mystery=any").stdout
    assert "from 1 to 20" in cli("theorize", "--complexity=21", "--gathered=12", "--set=mystery=any").stderr
