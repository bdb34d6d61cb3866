"""Stepping, playing and drawing on each page, beside the baseline's step."""

from collections.abc import Sequence

from playwright.sync_api import Browser

from .gestures import CLICKS, PLAYER, baseline, frame_rates, key_presses, opened, refit
from .harness import Server
from .scenes import has_points, query
from .table import heading, row

# This leaves room for the points that the clicks add.
MANY = 2000 - CLICKS


def responsiveness(browser: Browser, pages: Sequence[str]) -> None:
    keys = "Key, 200 points", "Key, 2,000", "On the next frame", "Play, scrub"
    heading("Stepping and drawing", "Page", "Baseline", *keys, "Refit, 200", "Refit, 2,000")
    with baseline(browser) as baseline_step, Server() as server:
        for name in pages:
            usual, presses, waits = baseline_step(), [], []
            for size in (200, MANY):
                url = f"{server.url}/{name}?{query(name, size)}&step=1"
                with opened(browser, url, "ours") as page:
                    presses.append(key_presses(page, f"{PLAYER}.dataset.step", 40))
                    if size == 200:
                        rates = frame_rates(page)
                    waits.append(refit(page) if has_points(name) else 0)
            row(
                name,
                f"{usual:.0f} ms",
                *(f"{ms:.0f} ms" for ms, _ in presses),
                f"{min(prompt for _, prompt in presses):.0%}",
                ", ".join(f"{share:.0%}" for share in rates),
                *(f"{ms:.0f} ms ({ms / usual:.1f})" if ms else "–" for ms in waits),
            )
