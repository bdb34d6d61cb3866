"""The wait for a page's first picture: in the baseline, in the app and on the static site."""

import sys
from collections.abc import Sequence

from playwright.sync_api import Browser, Page

from .gestures import DRAWN, PLAYER, SETTLED, VIEWPORT
from .harness import BASELINE, FileServer, Server, site
from .scenes import has_points, query
from .table import heading, row

APP = (sys.executable, "cli.py")
# What the page had asked for by then, whether or not it had arrived.
BYTES_UNTIL = """(time) => ["navigation", "resource"]
  .flatMap((type) => performance.getEntriesByType(type))
  .filter(({ name, startTime }) => name.startsWith("http") && startTime < time)
  .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)"""


def seconds_until(page: Page, condition: str) -> float:
    """Counts from the start of the navigation."""
    return float(page.wait_for_function(f"{condition} && performance.now()").json_value()) / 1000


def first_picture(page: Page, url: str, kind: str = "ours") -> float:
    """With no `url`, the page is reloaded."""
    _ = page.goto(url, wait_until="commit") if url else page.reload(wait_until="commit")
    return seconds_until(page, f"document.querySelector('{DRAWN[kind]}')")


def newcomer(browser: Browser, url: str, kind: str) -> float:
    with browser.new_context(viewport=VIEWPORT) as context:
        return first_picture(context.new_page(), url, kind)


def on_the_site(browser: Browser, url: str, name: str, usual: float) -> list[str]:
    """A newcomer opens the page, draws a point at once, and reloads. Then they open a link that is
    not prebuilt, and come back to it in another tab."""
    with browser.new_context(viewport=VIEWPORT) as context:
        page, ready = context.new_page(), 0.0
        first = first_picture(page, url)
        size = page.evaluate(BYTES_UNTIL, 1000 * first)
        if has_points(name):
            points = page.evaluate(f"{PLAYER}.dataset.points")
            page.get_by_test_id("stage").click(position={"x": 90, "y": 40})
            ready = seconds_until(page, f"{PLAYER}.dataset.points !== '{points}'")
        page.wait_for_selector(SETTLED)
        page.wait_for_timeout(1000)
        reloaded, link = first_picture(page, ""), f"{url}/?{query(name, 200)}"
        first_picture(page, link)
        page.wait_for_timeout(300)
        page.close()
        laps = first, ready, reloaded, first_picture(context.new_page(), link)
    told = [f"{lap:.2f} s ({lap / usual:.1f}×)" if lap else "–" for lap in laps]
    return [*told, f"{size / 1000:.0f} KB"]


def opening(browser: Browser, pages: Sequence[str]) -> None:
    columns = "The site", "Ready to refit", "A reload", "A return visit", "The site's first size"
    heading("The first picture", "Page", "Baseline", "The app", *columns)
    with Server(BASELINE) as baseline, Server(APP) as app, FileServer(site()) as published:
        newcomer(browser, baseline.url, "baseline")
        for name in pages:
            plain = newcomer(browser, baseline.url, "baseline")
            usual = newcomer(browser, f"{app.url}/{name}", "ours")
            laps = on_the_site(browser, f"{published.url}/{name}", name, usual)
            row(name, f"{plain:.2f} s", f"{usual:.2f} s", *laps)
