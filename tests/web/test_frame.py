import people
from browsers import assert_usable, faults
from playwright.sync_api import expect

server = people.server


def test_a_wrong_address_gets_a_page_that_says_so(server, visit):
    page = visit(f"{server.url}/nowhere", expected=[404])
    expect(page.get_by_role("alert")).to_have_text("There is nothing at this address.")
    assert_usable(page)


def test_the_check_of_pages_can_fail(server, visit):
    page = visit(f"{server.url}/nowhere", expected=[404])
    page.evaluate("main.append(document.createElement('input'))")
    page.evaluate("Object.assign(main.style, {minWidth: '400px', color: '#888'})")
    assert {fault.split()[0] for fault in faults(page)} == {"No", "Scrolls", "Contrast"}


def test_static_files_are_kept_and_checked(server):
    sheet = server.request("GET", "/static/site.css")
    assert sheet.headers["cache-control"] == "no-cache"
    again = server.request("GET", "/static/site.css", headers={"If-None-Match": sheet.headers["etag"]})
    assert again.status_code == 304
