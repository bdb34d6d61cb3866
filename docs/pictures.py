"""Remakes the manual's pictures and the home page's cards from the real app.

Run `python -m docs.pictures` from the checkout, with the development requirements installed.
To remake only some, name the pages or pictures, as in `python -m docs.pictures svm present`.
"""

import io
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from PIL import Image, ImageOps
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.harness import ROOT, Server, launch_browser
from chalkstep.running.catalogue import PAGES

CARD_SIDE = 440
# In a window of this height, even a plot that fills its place is about square.
SQUARE_STAGE = 706
# A card shows its page's own example, unless another scene says more in a small picture.
CARDS = {
    "decision_tree": "step=8",
    "svm": "data=moons&kernel=rbf&C=10&step=end",
    "neural_network": "data=spiral&size=200&noise=0.1&hidden=8,8&epochs=400&step=end",
}
TOUR = "svm?data=moons&size=80&kernel=rbf&C=10&step=0"
STILLS = {
    "page": "gradient_descent?rate=0.15&step=8",
    "digits": "perceptron?data=digits&step=end",
    "compare": "svm?data=blobs&size=30&noise=0.5&seed=5&kernel=linear&vs=perceptron&step=end",
    "predict": "perceptron?data=li_hang&predict=1&step=1",
    "present": "decision_tree?present=1&step=8",
}
WORKSHEET = ("worksheet", "k_means", "--variants", "1", "--set", "seed=1")
PICTURES = [*STILLS, "worksheet", "tour"]
SETTLED = "[data-testid=player][data-step]:not([data-busy])"


def opened(
    browser: Browser, url: str, scheme: Literal["light", "dark"] = "light", height: int = 768
) -> Page:
    page = browser.new_page(
        viewport={"width": 1366, "height": height}, color_scheme=scheme, reduced_motion="reduce"
    )
    page.goto(url)
    page.wait_for_selector(SETTLED, timeout=90_000)
    return page


def picture(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def card(page: Page) -> Image.Image:
    """The plot alone, without its axes."""
    left, top, width, height = page.evaluate(
        """() => {
          const canvas = document.querySelector("[data-testid=stage] canvas");
          const { x, y } = canvas.getBoundingClientRect();
          const { left, top, width, height } = JSON.parse(canvas.dataset.plot)[1];
          return [x + left + 1, y + top + 1, width - 2, height - 2];
        }"""
    )
    plot = picture(page).crop((left, top, left + width, top + height))
    return ImageOps.pad(plot, (CARD_SIDE, CARD_SIDE), color=plot.getpixel((0, 0)))


def tour(page: Page) -> list[tuple[Image.Image, int]]:
    """Frames, each with its milliseconds: stepping through SMO, then drawing on the result."""
    frames = []
    for presses in (4, 1, 1, 1, 1, 2, 2, 4, 4, 8, 8, 16):
        for _ in range(presses):
            page.keyboard.press("ArrowRight")
        frames.append((picture(page), 900 if presses == 1 else 450))
    page.keyboard.press("End")
    frames.append((picture(page), 1400))
    for x, y in ((330, 450), (305, 470), (340, 490)):
        page.mouse.click(x, y)
        page.wait_for_selector(SETTLED)
        page.wait_for_timeout(500)
        frames.append((picture(page), 900))
    # Starting on the finished fit makes the first frame a good still.
    return [frames[12], *frames[13:], *frames[:12]]


def worksheet(browser: Browser) -> Image.Image:
    """Returns the question paper of one variant, as the command line writes it."""
    with TemporaryDirectory() as folder:
        paper = Path(folder, "paper")
        command = [sys.executable, "cli.py", *WORKSHEET, "--output", str(paper)]
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
        html = (paper / "questions.html").read_text("utf-8")
    with browser.new_page(viewport={"width": 820, "height": 400}) as page:
        page.set_content(html)
        page.evaluate("document.fonts.ready")
        return Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")


def save_cards(browser: Browser, url: str, name: str) -> None:
    folder = ROOT / "chalkstep" / "player" / "cards"
    folder.mkdir(exist_ok=True)
    # A locked scene has no labels on its handles.
    query = "&".join(filter(None, [CARDS.get(name), "lock=1"]))
    for scheme in ("light", "dark"):
        with opened(browser, f"{url}/{name}?{query}", scheme, SQUARE_STAGE) as page:
            card(page).save(folder / f"{name}_{scheme}.webp", quality=88)


def save_picture(browser: Browser, url: str, name: str) -> None:
    file = ROOT / "docs" / f"{name}.webp"
    if name == "worksheet":
        worksheet(browser).save(file, quality=88)
    elif name == "tour":
        with opened(browser, f"{url}/{TOUR}") as page:
            (first, *rest), durations = zip(*tour(page), strict=True)
        options = {"append_images": rest, "duration": list(durations), "loop": 0, "quality": 82}
        first.save(file, save_all=True, **options)
    else:
        with opened(browser, f"{url}/{STILLS[name]}") as page:
            page.wait_for_selector(".cs-chart[aria-busy]", state="detached")
            picture(page).save(file, quality=88)


def main(names: list[str]) -> None:
    """Remakes the named cards and pictures, or all of them if none is named."""
    with sync_playwright() as playwright, Server() as server:
        browser = launch_browser(playwright)
        assert browser, "Install Chromium or Chrome."
        for name in names or [*PAGES, *PICTURES]:
            save = save_picture if name in PICTURES else save_cards
            save(browser, server.url, name)


if __name__ == "__main__":
    main(sys.argv[1:])
