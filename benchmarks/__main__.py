"""Prints every measure as Markdown tables. docs/performance.md explains them."""

import argparse

from playwright.sync_api import sync_playwright

from . import interaction, reading
from .harness import launch_browser
from .scenes import SETTINGS

IN_A_BROWSER = {"interaction": interaction.responsiveness, "opening": interaction.opening}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parts = [*IN_A_BROWSER, "reading"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--pages", nargs="+", choices=list(SETTINGS), default=list(SETTINGS))
    options = parser.parse_args()
    for part in options.only:
        if part == "reading":
            reading.reading()
            continue
        with sync_playwright() as playwright:
            browser = launch_browser(playwright)
            if browser is None:
                parser.error("install Chromium or Chrome, or run `playwright install chromium`")
            IN_A_BROWSER[part](browser, options.pages)


main()
