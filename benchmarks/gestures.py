"""What a user does on a page in a real browser, and how soon the page follows."""

import json
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import nan
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, ViewportSize

from .harness import BASELINE, Server

VIEWPORT = ViewportSize(width=1366, height=768)
PLAYER = "document.querySelector('[data-testid=player]')"
DRAWN = {"ours": "[data-testid=player][data-step]", "baseline": ".scatterlayer .point"}
SETTLED = "[data-testid=player]:not([data-busy])"
PRESSES, BASELINE_PRESSES, CLICKS, MOVES = 16, 8, 5, 90
# A shorter sweep is over before it has a rate.
FEWEST_STOPS = 4


@contextmanager
def opened(browser: Browser, url: str, kind: str) -> Iterator[Page]:
    with browser.new_context(viewport=VIEWPORT) as context:
        context.add_init_script(path=Path(__file__).parent / "probes.js")
        page = context.new_page()
        page.goto(url)
        page.wait_for_selector(DRAWN[kind], timeout=90_000)
        # Plotly loads after the first picture.
        page.wait_for_timeout(1500)
        yield page


def key_presses(
    page: Page, reading: str, pause: int, presses: int = PRESSES
) -> tuple[float, float]:
    """The median milliseconds from key to paint, and the share painted on the very next frame."""
    laps = []
    for press in range(presses):
        page.evaluate(f"arm('keydown', () => {reading})")
        page.keyboard.press("ArrowRight" if press % 8 < 4 else "ArrowLeft")
        laps.append(page.evaluate("lap"))
        # A random pause, so that presses fall anywhere between two display frames.
        page.wait_for_timeout(pause + random.uniform(0, 17))
    return median(ms for ms, _ in laps), sum(frames == 1 for _, frames in laps) / presses


@contextmanager
def baseline(browser: Browser) -> Iterator[Callable[[], float]]:
    """Yields a function that times a step of the baseline now, as the machine's speed drifts."""
    with Server(BASELINE) as server, opened(browser, server.url, "baseline") as page:
        page.get_by_role("slider").focus()
        title = "document.querySelector('.gtitle')?.textContent"
        yield lambda: key_presses(page, title, 100, BASELINE_PRESSES)[0]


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
        page.wait_for_timeout(200)
    return float(median(laps))


def frame_rates(page: Page) -> tuple[float, float]:
    """Playing at 60 steps a second and scrubbing, as shares of the idle frame rate."""
    idle = page.evaluate("frameRate(0.5)")
    page.get_by_role("button", name="Speed and jumps").click()
    page.get_by_role("combobox", name="Speed").select_option("60")
    page.keyboard.press("Escape")
    playing = page.evaluate(
        "frameRate(1, () => document.querySelector('[aria-label=Play]')?.click())"
    )
    scrubbing = page.evaluate(
        """frameRate(1, (share) => {
          const slider = document.querySelector('input[aria-label=Step]');
          slider.value = Math.abs(((share * 2) % 2) - 1) * slider.max;
          slider.dispatchEvent(new Event('input'));
        })"""
    )
    return playing / idle, scrubbing / idle


def drag(page: Page, start: tuple[float, float], end: tuple[float, float], moves: int) -> float:
    """Display frames a second that show a new answer, with one move in each."""
    page.mouse.move(*start)
    page.mouse.down()
    page.evaluate("countPictures()")
    page.mouse.move(*end, steps=moves)
    rate = float(page.evaluate("picturesASecond()"))
    page.mouse.up()
    page.wait_for_selector(SETTLED)
    return rate


def sweep(page: Page) -> float:
    """One pass of the first slider from end to end, so that no value is met twice."""
    slider = page.get_by_test_id("controls").get_by_role("slider").first
    if not slider.count() or int(slider.get_attribute("max") or 0) < FEWEST_STOPS:
        return nan
    box, stops = slider.bounding_box(), int(slider.get_attribute("max") or 0)
    assert box
    y = box["y"] + box["height"] / 2
    return drag(page, (box["x"] + 4, y), (box["x"] + box["width"] - 4, y), stops)


def move_a_point(page: Page) -> float:
    canvas = page.get_by_test_id("stage").locator("canvas")
    box, (_, plot) = canvas.bounding_box(), json.loads(canvas.get_attribute("data-plot") or "")
    assert box
    x, y = box["x"] + plot["left"] + 30, box["y"] + plot["top"] + plot["height"] / 2
    page.mouse.click(x, y)
    page.wait_for_selector(SETTLED)
    page.wait_for_timeout(500)
    return drag(page, (x, y), (x + 2 * MOVES, y + MOVES), MOVES)
