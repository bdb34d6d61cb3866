"""How many new pictures follow a hand that keeps moving, in the app and on the site."""

from collections.abc import Sequence
from math import isnan

from playwright.sync_api import Browser

from .gestures import baseline, move_a_point, opened, sweep
from .harness import FileServer, Server, site
from .scenes import has_points, query
from .table import heading, row


def rates(browser: Browser, server: Server, name: str) -> tuple[float, float]:
    """The point goes first. The data is then new, so no cache has any of the slider's runs."""
    with opened(browser, f"{server.url}/{name}?{query(name, 200)}&step=end", "ours") as page:
        return move_a_point(page), sweep(page)


def dragging(browser: Browser, pages: Sequence[str]) -> None:
    columns = "A point", "A slider", "A point, on the site", "A slider, on the site"
    heading("New pictures a second", "Page", "Baseline", *columns)
    with baseline(browser) as baseline_step, Server() as app, FileServer(site()) as published:
        for name in filter(has_points, pages):
            usual = baseline_step()
            ours, theirs = (rates(browser, server, name) for server in (app, published))
            cells = [(rate, f"{rate * usual / 1000:.1f}") for rate in ours]
            cells += [(rate, f"{rate / own:.0%}") for rate, own in zip(theirs, ours, strict=True)]
            told = ("–" if isnan(rate) else f"{rate:.0f} ({ratio})" for rate, ratio in cells)
            row(name, f"{usual:.0f} ms", *told)
