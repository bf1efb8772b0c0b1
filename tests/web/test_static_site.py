"""A static site, from a plain file server under a sub-path.

Python is slow to start for the first time, so these tests are one person's visit, in order.
"""

import gzip
import re
from urllib.parse import urlsplit

import pytest
from browsers import PATIENCE_MS, WIDE, assert_usable
from playgrounds import START_MS, save_snapshot
from playwright.sync_api import expect

from deerstalker import recipes
from deerstalker.static_site import folder
from deerstalker.static_site.bundles import files_under

pytestmark = pytest.mark.static_site

FIRST_LOAD_BYTES = 8_000_000
LATER = re.compile(r"/python/(flint|numpy|pydantic|dateparser|charset_normalizer)-")


@pytest.fixture(scope="module")
def profile(browser, static_site):
    """No script may fail or warn (as one does of a useless snapshot),
    no request may go to another site, and no request may carry what was typed."""
    context, faults = browser.new_context(viewport=WIDE), []
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on(
        "console",
        lambda said: said.type in ("error", "warning") and static_site.is_up and faults.append(said.text),
    )
    context.on("request", lambda r: r.url.startswith((static_site.url, "blob:")) or faults.append(r.url))
    static_site.asked.clear()
    yield context
    context.close()
    assert not faults
    carrying = [
        each for each in static_site.asked if not re.fullmatch(r"GET [^?]*(\?[0-9a-f]{12})?", " ".join(each))
    ]
    assert not carrying


@pytest.fixture(scope="module")
def page(profile):
    return profile.new_page()


def script(page):
    return page.get_by_label("The script", exact=True)


def row(page, label):
    return page.locator("#report tr").filter(has=page.get_by_role("rowheader", name=label, exact=True)).first


def loaded_later(site):
    return {found[1] for _, path in site.asked if (found := LATER.search(path))}


def test_a_page_is_ready_before_python_is(static_site, visit):
    page = visit(static_site.url, service_workers="block")
    held = []
    page.context.route("**/python/*.bin", lambda route: held.append(route))
    page.goto(f"{static_site.url}playground/?recipe=blades")
    page.wait_for_url("**/playground/blades.html")
    expect(page.get_by_label("dice", exact=True)).to_be_visible()
    expect(page.locator("#report figure").first).to_be_visible()
    expect(page.locator(".odds")).to_have_attribute("aria-busy", "false")
    expect(page.get_by_role("progressbar", name="Loading Python")).to_be_visible()
    script(page).press_sequentially("ab")
    expect(script(page)).to_have_value("ab" + recipes.source("blades"))
    page.context.route("**/python/*.bin", lambda route: route.fulfill(body="cut short"))
    for route in held:
        route.fulfill(body="cut short")
    expect(page.locator("#message")).to_contain_text("Python could not be loaded")


def test_a_new_script_runs_in_each_language_and_a_control_moves(static_site, page):
    page.goto(f"{static_site.url}playground/")
    expect(row(page, "Wrong")).to_contain_text("41.7%")
    script(page).fill('target = 7\noutput("hit", (2d6).p_ge(target))')
    expect(row(page, "hit")).to_contain_text("58.3%", timeout=START_MS)
    page.get_by_label("target slider").press("ArrowRight")
    expect(row(page, "hit")).to_contain_text("41.7%")
    expect(script(page)).to_have_value(re.compile("target = 8"))
    assert_usable(page)

    script(page).fill('output [highest 1 of 2d20] named "advantage"')
    expect(page.locator("#report")).to_contain_text("mean 13.825")


def test_the_first_visit_is_small(static_site, page):
    page.evaluate("navigator.serviceWorker.ready")
    paths = {
        urlsplit(path).path.removeprefix(urlsplit(static_site.url).path) for _, path in static_site.asked
    }
    files = [static_site.folder / path for path in paths]
    sizes = [
        len(
            gzip.compress(
                (f / "index.html" if f.is_dir() else f).read_bytes(), 1 if f.suffix == ".bin" else 6
            )
        )
        for f in files
    ]
    assert FIRST_LOAD_BYTES / 2 < sum(sizes) < FIRST_LOAD_BYTES
    assert not loaded_later(static_site)
    save_snapshot(page.context.new_page(), static_site)


def test_a_runaway_is_stopped_and_the_next_script_runs(page):
    script(page).fill("roll = sum(1000d6)\nfor i in range(900):\n    output(roll)")
    expect(page.locator("#message")).to_contain_text("ran past the time limit of 6 seconds")
    script(page).fill('output("after", d4.p_ge(4))')
    expect(row(page, "after")).to_contain_text("25.0%")


def test_share_links_open_on_either_kind(static_site, page):
    source = (
        '# Café\n\n<img src=x onerror=alert(1)> ![a](b.png)\n\n```dice\noutput("shared", d8.p_ge(8))\n```'
    )
    script(page).fill(source)
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.get_by_role("dialog")).to_be_visible()
    link = page.get_by_label("Share link", exact=True).input_value()
    assert link.startswith(f"{static_site.url}playground/#script=")

    page.goto(f"{static_site.url}playground/#script=eJzLU7BVMOTKLy0pKC3RSDFT0FbI0wQAO_YFnA")  # a server's
    expect(script(page)).to_have_value("n = 1\noutput(d6 + n)")
    page.goto(static_site.url)
    page.goto(link)
    expect(script(page)).to_have_value(source)
    expect(row(page, "shared")).to_contain_text("12.5%")
    assert not page.locator("#report img").count()


def test_theorize_advises_and_its_link_holds_the_numbers(static_site, page):
    page.get_by_role("link", name="Theorize", exact=True).click()
    expect(page.get_by_text("Look for another Clue. With best play")).to_be_visible()
    page.get_by_label("Clues gathered").fill("9")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Theorize now")).to_contain_text("8.95")
    page.get_by_role("link", name="the assumptions below").click()
    page.reload()
    expect(page.get_by_label("Clues gathered")).to_have_value("9")
    expect(page.get_by_role("row", name="Theorize now")).to_contain_text("8.95")
    assert not loaded_later(static_site)


def test_the_notebook_deduces_and_its_link_holds_the_notes(static_site, page):
    page.get_by_role("link", name="Notebook", exact=True).click()
    expect(page.get_by_role("heading", name="1,296 Crimes are possible")).to_be_visible()
    page.get_by_label("Leads and Guesses").fill("27 May: hugh + wire\n28 May: hugh + wire")
    page.get_by_role("button", name="Work it out").click()
    expect(page.get_by_role("heading", name="396 Crimes are still possible")).to_be_visible(timeout=START_MS)
    expect(page.locator(".marginals").get_by_role("row", name="Hugh Lane")).to_contain_text("77.6%")
    assert page.get_by_label("This notebook's link", exact=True).input_value() == page.url

    page.get_by_text("Add a Guess from lists").click()
    page.get_by_role("button", name="Add this Guess").click()
    expect(page.get_by_role("alert")).to_contain_text("A Guess needs a value of each")
    expect(page.get_by_label("Leads and Guesses")).to_have_value(re.compile("28 May"))
    page.goto(f"{static_site.url}notebook/#n=eNrzzCtLLS7JTE8syczPUzC0UsgoTc9Q0FYozyxK5fJEkTRCkQQASwATxg")
    expect(page.get_by_label("Leads and Guesses")).to_have_value(re.compile("Investigation 2"))
    assert loaded_later(static_site) == {"numpy", "pydantic", "dateparser"}


def test_it_works_offline(static_site, page):
    static_site.is_up = False
    try:
        page.goto(f"{static_site.url}manual/dice")
        assert page.locator("main img").first.evaluate("image => image.naturalWidth")
        assert_usable(page)
        page.goto(f"{static_site.url}reference/?q=longest+run")
        expect(page.locator("dt:visible")).to_have_text([".longest_straight()"])
        page.goto(f"{static_site.url}playground/")
        script(page).fill('output("offline", d10.p_ge(10))')
        page.reload()
        expect(row(page, "offline")).to_contain_text("10.0%")
        page.locator("#file").set_input_files({"name": "a.dice", "mimeType": "text/plain", "buffer": b"d6"})
        expect(page.locator("#trouble")).to_contain_text("Go online once")
    finally:
        static_site.is_up = True


def test_a_new_build_replaces_the_old(static_site, page):
    page.goto(static_site.url)
    expect(page.locator("#kept")).to_contain_text("works offline")
    old, new = page.locator("html").get_attribute("data-build"), "0123456789ab"
    files = files_under(static_site.folder).items()
    folder.write(
        static_site.folder,
        {name.replace(old, new): data.replace(old.encode(), new.encode()) for name, data in files},
    )
    static_site.asked[:] = [each for each in static_site.asked if ".bin" not in each[1]]

    other = page.context.new_page()
    other.goto(static_site.url)
    expect(other.locator("html")).to_have_attribute("data-build", new)
    other.evaluate("navigator.serviceWorker.ready.then((registration) => registration.update())")
    expect(page.locator("#renewed")).to_contain_text("has been updated")
    assert [name.split()[-1] for name in page.evaluate("caches.keys()")] == [new]
    assert not [path for _, path in static_site.asked if ".bin" in path]  # what has not changed is kept
