"""A real Chromium, for tests of pages.

    def test_something(server, visit):
        page = visit(server.url)          # a person of their own: no cookies are shared
        page.get_by_role("link", name="Notebook").click()
        assert_usable(page)

Any console error or uncaught exception fails the test. A browser logs one for every answer of 400 and up, so
a test that means to be refused says which: `visit(url, expected=[409])`.
"""

import re
import shutil
from contextlib import contextmanager

import pytest

# Each new profile would otherwise draw an address bar's menus, which nearly doubles its cost. This list
# replaces Playwright's own, so it repeats whatever there keeps the browser off the network.
UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,DialMediaRouteProvider,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,Translate"
)
ARGUMENTS = [
    f"--disable-features={UNWANTED}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-smooth-scrolling",
]
WIDE, NARROW = {"width": 1200, "height": 900}, {"width": 360, "height": 740}
PATIENCE_MS = 30_000


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=ARGUMENTS)
        yield browser
        browser.close()


# Playwright keeps an event loop running in this thread, which would trip any later `asyncio.run`. So a
# browser lasts for one file of tests, and not for the whole run.
@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Tests of pages need Chromium: apt-get install chromium")
    with chromium() as opened:
        yield opened


@pytest.fixture
def visit(browser):
    """Opens a URL in a new profile. Other keywords are Playwright's, such as `java_script_enabled`."""
    contexts, errors = [], []

    def open_page(url, expected=(), **options):
        def logged(message):
            if message.type == "error" and not any(re.search(str(e), message.text) for e in expected):
                errors.append(f"{message.text} ({message.location['url']})")

        context = browser.new_context(**{"viewport": WIDE, "locale": "en-GB"} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", logged)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    found = list(errors)  # closing cuts off streams, which is no fault
    for context in contexts:
        context.close()
    assert not found


_FAULTS = r"""() => {
  const faults = [], all = (selector) => [...document.querySelectorAll(selector)];
  const shown = (e) => e.checkVisibility({visibilityProperty: true}) && !e.closest(".unseen, .skip");
  const fault = (what, e) => faults.push(`${what}: ${e.outerHTML.slice(0, 140)}`);
  const folded = all("details:not([open])");
  folded.forEach((e) => e.open = true);

  for (const e of all("input:not([type=hidden]), select, textarea, button, a[href], summary").filter(shown)) {
    const by = document.getElementById(e.getAttribute("aria-labelledby")?.split(" ")[0]);
    const own = e.matches("input, select, textarea") ? e.labels[0] : e;
    if (!(e.ariaLabel || by?.textContent || own?.textContent || "").trim()) fault("No label", e);
    if (e.tabIndex > 0 || e.tabIndex < 0 && !e.role) fault("Out of the keyboard's order", e);
  }
  all("img:not([alt])").forEach((e) => fault("No alt text", e));
  all("[id]").forEach((e) => document.getElementById(e.id) === e || fault("Repeated id", e));
  if (all("h1").length !== 1) faults.push("A page has one h1");

  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) {
    const past = all("body *").filter((e) => e.getBoundingClientRect().right > width + 0.5);
    fault("Scrolls sideways", past.findLast((e) => !e.closest(".scroll, pre")) ?? document.body);
  }

  const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true}), known = new Map();
  const luminance = (layers) => {
    if (known.has(`${layers}`)) return known.get(`${layers}`);
    for (pen.fillStyle of ["white", ...layers]) pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((c) => c / 255)
      .map((c) => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    return known.set(`${layers}`, 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05).get(`${layers}`);
  };
  const behind = (e) => e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : [];
  const speaks = (e) => e.matches("select, textarea, input:not([type=checkbox], [type=radio], [type=range])")
    || [...e.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  for (const e of all("body *:not(option, title)").filter(speaks).filter(shown)) {
    const style = getComputedStyle(e), size = parseFloat(style.fontSize);
    const ink = e instanceof SVGElement ? style.fill : style.color;
    if (ink === "rgba(0, 0, 0, 0)") continue;  // an editor's text, drawn by another element
    const [back, fore] = [luminance(behind(e)), luminance([...behind(e), ink])];
    const ratio = Math.max(back / fore, fore / back);
    const large = size >= 24 || size >= 18.66 && style.fontWeight >= 700;
    if (ratio < (large ? 3 : 4.5)) fault(`Contrast of ${ratio.toFixed(2)}`, e);
  }
  folded.forEach((e) => e.open = false);
  return faults;
}"""


def faults(page):
    """What is wrong with the page at 360 px, light or dark, with everything unfolded."""
    page.wait_for_load_state()
    size, found = page.viewport_size, []
    page.set_viewport_size(NARROW)
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found += [f"{fault} ({scheme})" for fault in page.evaluate(_FAULTS)]
    page.set_viewport_size(size)
    return found


def assert_usable(page):
    """Every control has a label and a place in the tab order, nothing scrolls sideways, and text meets AA."""
    found = faults(page)
    assert not found, "\n".join(found)
