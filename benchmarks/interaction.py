"""How the pages feel in a real browser, each beside the baseline."""

import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, BrowserContext, Page, ViewportSize

from .harness import STREAMLIT, Server
from .scenes import has_points, query
from .table import heading, row

BASELINE = (*STREAMLIT, "benchmarks/baseline/page.py")
VIEWPORT = ViewportSize(width=1366, height=768)
PLAYER = "document.querySelector('[data-testid=player]')"
DRAWN = {"ours": "[data-testid=player][data-step]", "baseline": ".scatterlayer .point"}
SETTLED = "[data-testid=player]:not([data-busy])"
PRESSES = 21
CLICKS = 9
# A shared machine's speed drifts, so a page and its baseline take turns, this many times.
ROUNDS = 3


@contextmanager
def opened(browser: Browser, url: str, kind: str) -> Iterator[Page]:
    with browser.new_context(viewport=VIEWPORT) as context:
        context.add_init_script(path=Path(__file__).parent / "probes.js")
        page = context.new_page()
        page.goto(url)
        page.wait_for_selector(DRAWN[kind], timeout=90_000)
        # Plotly loads after the first picture.
        page.wait_for_timeout(2500)
        yield page


def key_presses(page: Page, reading: str, pause: int) -> tuple[float, float]:
    """The median milliseconds from key to paint, and the share painted on the very next frame."""
    laps = []
    for press in range(PRESSES):
        page.evaluate(f"arm('keydown', () => {reading})")
        page.keyboard.press("ArrowRight" if press % 8 < 4 else "ArrowLeft")
        laps.append(page.evaluate("lap"))
        # A random pause, so that presses fall anywhere between two display frames.
        page.wait_for_timeout(pause + random.uniform(0, 17))
    return median(ms for ms, _ in laps), sum(frames == 1 for _, frames in laps) / PRESSES


def baseline_step(browser: Browser, server: Server) -> float:
    with opened(browser, server.url, "baseline") as page:
        page.get_by_role("slider").focus()
        return key_presses(page, "document.querySelector('.gtitle')?.textContent", 150)[0]


def free_place(page: Page, x: float, y: float) -> tuple[float, float]:
    """The first from here downwards where a click adds a point."""
    canvas = page.get_by_test_id("stage").locator("canvas")
    page.mouse.move(x, y)
    is_taken = canvas.evaluate("({style}) => style.cursor === 'grab'")
    return free_place(page, x, y + 7) if is_taken else (x, y)


def refit(page: Page) -> float:
    page.keyboard.press("End")
    box, laps = page.get_by_test_id("stage").bounding_box(), []
    assert box
    for click in range(CLICKS):
        place = free_place(page, box["x"] + 130 + 14 * click, box["y"] + 0.6 * box["height"])
        page.evaluate(f"arm('pointerup', () => {PLAYER}.dataset.points)")
        page.mouse.click(*place)
        laps.append(page.evaluate("lap")[0])
        page.wait_for_selector(SETTLED)
        page.wait_for_timeout(400)
    return float(median(laps))


def frame_rates(page: Page) -> tuple[float, float]:
    """Playing at 60 steps a second and scrubbing, as shares of the idle frame rate."""
    idle = page.evaluate("frameRate(0.5)")
    page.get_by_role("button", name="Speed and jumps").click()
    page.get_by_role("combobox", name="Speed").select_option("60")
    page.keyboard.press("Escape")
    playing = page.evaluate(
        "frameRate(2, () => document.querySelector('[aria-label=Play]')?.click())"
    )
    scrubbing = page.evaluate(
        """frameRate(2, (share) => {
          const slider = document.querySelector('input[aria-label=Step]');
          slider.value = Math.abs(((share * 4) % 2) - 1) * slider.max;
          slider.dispatchEvent(new Event('input'));
        })"""
    )
    return playing / idle, scrubbing / idle


def responsiveness(browser: Browser, pages: Sequence[str]) -> None:
    heading(
        "Stepping and drawing",
        "Page",
        "Baseline's step",
        "Key, 200 points",
        "Key, 2,000 points",
        "On the next frame",
        "Play",
        "Scrub",
        "Pointer-up to refit",
    )
    with Server(BASELINE) as baseline, Server() as server:
        for name in pages:
            usual, reading = baseline_step(browser, baseline), f"{PLAYER}.dataset.step"
            with opened(browser, f"{server.url}/{name}?{query(name, 2000)}&step=1", "ours") as page:
                slow, prompt_when_large = key_presses(page, reading, 60)
            with opened(browser, f"{server.url}/{name}?{query(name, 200)}&step=1", "ours") as page:
                fast, prompt = key_presses(page, reading, 60)
                rates = zip(*(frame_rates(page) for _ in range(ROUNDS)), strict=True)
                wait = refit(page) if has_points(name) else None
            row(
                name,
                f"{usual:.0f} ms",
                f"{fast:.1f} ms ({usual / fast:.0f}×)",
                f"{slow:.1f} ms ({usual / slow:.0f}×)",
                f"{min(prompt, prompt_when_large):.0%}",
                *(f"{median(shares):.0%}" for shares in rates),
                f"{wait:.0f} ms ({wait / usual:.2f} steps)" if wait else "–",
            )


def first_picture(browser: Browser, context: BrowserContext | None, url: str, kind: str) -> float:
    """Seconds from navigation, with the cache of a context or else with an empty one."""
    with (context or browser).new_page() as page:
        page.set_viewport_size(VIEWPORT)
        page.goto(url, wait_until="commit")
        drawn = page.wait_for_function(
            f"document.querySelector('{DRAWN[kind]}') && performance.now()"
        )
        page.wait_for_load_state("networkidle")
        return float(drawn.json_value()) / 1000


def visits(browser: Browser, command: Sequence[str], path: str, kind: str) -> list[float]:
    """The first picture, cold and warm, and then the server's work for one more newcomer."""
    with Server(command) as server, browser.new_context() as context:
        url = f"{server.url}/{path}"
        cold, warm = (first_picture(browser, context, url, kind) for _ in range(2))
        before = server.processor_seconds()
        first_picture(browser, None, url, kind)
        return [cold, warm, server.processor_seconds() - before]


def opening(browser: Browser, pages: Sequence[str]) -> None:
    heading("First picture", "Page", "Cold", "Warm", "Server's work for a newcomer")
    for name in pages:
        usual, ours = [], []
        for _ in range(ROUNDS):
            usual.append(visits(browser, BASELINE, "", "baseline"))
            ours.append(visits(browser, (sys.executable, "cli.py"), name, "ours"))
        pairs = zip(np.median(ours, axis=0), np.median(usual, axis=0), strict=True)
        row(name, *(f"{seconds:.2f} s (baseline {other:.2f})" for seconds, other in pairs))
