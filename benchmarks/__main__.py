"""Prints measures as Markdown tables. docs/performance.md explains them."""

import argparse
from collections.abc import Callable, Sequence

from playwright.sync_api import Browser, sync_playwright

from . import (
    computing,
    crowd,
    digits,
    dragging,
    fuzzing,
    hosting,
    interaction,
    interfaces,
    limits,
    opening,
    peers,
    reading,
    spam,
    svm,
)
from .awkward import TABLES
from .harness import launch_browser
from .scenes import SETTINGS

Part = Callable[[Sequence[str]], None]


def in_a_browser(measure: Callable[[Browser, Sequence[str]], None]) -> Part:
    def part(pages: Sequence[str]) -> None:
        with sync_playwright() as playwright:
            browser = launch_browser(playwright)
            if browser is None:
                raise SystemExit(
                    "Install Chromium or Chrome, or run `playwright install chromium`."
                )
            measure(browser, pages)

    return part


BY_DEFAULT: dict[str, Part] = {
    "interaction": in_a_browser(interaction.responsiveness),
    "dragging": in_a_browser(dragging.dragging),
    "opening": in_a_browser(opening.opening),
    "redrawing": crowd.redrawing,
    "computing": computing.growth,
    "digits": digits.digits,
    "peers": lambda pages: peers.peers(),
    "interfaces": interfaces.interfaces,
}
# These press on the limits, and together take hours.
ON_REQUEST: dict[str, Part] = {
    "crowd": crowd.one_link,
    "heaviest": crowd.heaviest,
    "hosting": lambda pages: hosting.hosting(),
    "fuzzing": lambda pages: fuzzing.fuzzing(),
    "svm": lambda pages: svm.svm(),
    "spam": lambda pages: spam.spam(),
    "reading": lambda pages: reading.reading(),
    "limits": lambda pages: limits.limits(pages, options.tables, options.where),
}
PARTS = BY_DEFAULT | ON_REQUEST

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(BY_DEFAULT))
parser.add_argument("--pages", nargs="+", choices=list(SETTINGS), default=list(SETTINGS))
parser.add_argument("--tables", nargs="+", choices=list(TABLES), default=list(TABLES))
parser.add_argument("--where", nargs="+", choices=limits.PLACES, default=limits.PLACES)
options: argparse.Namespace = parser.parse_args()
for name in options.only:
    PARTS[name](options.pages)
