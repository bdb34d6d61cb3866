"""Many users on one server that this module starts on loopback. Every loop is bounded."""

import asyncio
import random
import sys
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from .client import Client, client_of
from .harness import BASELINE, Server
from .scenes import HEAVIEST, has_points, query
from .table import heading, row

CLASS, ROUNDS = 500, 3
DRAWERS, DRAWING_INTERVAL, STROKES = 50, 5, 3
SETTLE_AFTER = 0.2
LONGEST_WAIT = 240
# The app, with a line in its log for every trace that it computes.
COUNTING = (
    sys.executable,
    "-c",
    "import logging; log = logging.getLogger('chalkstep'); log.setLevel('DEBUG'); "
    "log.addHandler(logging.StreamHandler()); import cli",
)


def megabytes(server: Server) -> float:
    """The server's peak resident memory. Linux only."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


async def visit(
    server: Server, page: str, link: str, stack: AsyncExitStack
) -> tuple[float, Client]:
    """Seconds until the page is whole. The user then stays until `stack` closes."""
    start = time.perf_counter()
    client = await stack.enter_async_context(client_of(server))
    await asyncio.wait_for(client.open(page, link), LONGEST_WAIT)
    return time.perf_counter() - start, client


async def stampede(server: Server, page: str, link: str) -> tuple[float, int]:
    """The p95 wait, and the errors, when a class opens one link at the same instant."""
    async with AsyncExitStack() as stack:
        await visit(server, page, "", stack)
        visits = await asyncio.gather(*(visit(server, page, link, stack) for _ in range(CLASS)))
    errors = sum(client.errors + bool(page and not client.payload) for _, client in visits)
    return float(np.percentile([seconds for seconds, _ in visits], 95)), errors


def one_link(pages: Sequence[str]) -> None:
    heading(
        f"{CLASS} clients open one link together",
        "Page",
        "Baseline's p95",
        "p95",
        "Errors",
        "Peak memory",
        "Traces computed",
    )
    for page in pages:
        usual, ours, errors, peak, traces = [], [], 0, 0.0, 0
        for _ in range(ROUNDS):
            with Server(BASELINE) as server:
                usual.append(asyncio.run(stampede(server, "", "size=201"))[0])
            with Server(COUNTING) as server:
                p95, failed = asyncio.run(stampede(server, page, f"{query(page, 200)}&seed=7"))
                ours.append(p95)
                errors, peak = errors + failed, max(peak, megabytes(server))
                # One trace was the warm-up's.
                traces = max(traces, server.output().count("Computing a trace") - 1)
        row(
            page,
            f"{median(usual):.1f} s",
            f"{median(ours):.1f} s ({median(ours) / median(usual):.2f}×)",
            str(errors),
            f"{peak:.0f} MB",
            str(traces),
        )


class Drawn(NamedTuple):
    """A user's waits for a refit, the strokes whose panels came, and the errors and lost points."""

    waits: list[float]
    settled: int
    faults: int


async def keep_drawing(server: Server, page: str, strokes: int, is_alone: bool = False) -> Drawn:
    """Each stroke is followed by a request for the panels and the rest of the film. As in the
    player, that is dropped if the next stroke comes first."""
    await asyncio.sleep(0 if is_alone else random.uniform(0, DRAWING_INTERVAL))
    async with AsyncExitStack() as stack:
        _, client = await visit(server, page, query(page, 100), stack)
        columns = ["x", "y"] if "data=line" in query(page, 100) else ["x1", "x2", "class"]
        rows, waits, settled = list[object](), [], 0
        stroke = {"kind": "Stroke", "columns": columns, "rows": rows}
        due = time.perf_counter()
        for number in range(strokes):
            await asyncio.sleep(0 if is_alone else due - time.perf_counter())
            cells = [*(round(random.uniform(-4, 4), 2) for _ in "xy"), "A"]
            rows.append([100 + number, cells[: len(columns)]])
            start = time.perf_counter()
            await asyncio.wait_for(client.refit(stroke, "frame"), LONGEST_WAIT)
            waits.append(time.perf_counter() - start)
            await asyncio.sleep(SETTLE_AFTER)
            due = start + DRAWING_INTERVAL
            with suppress(TimeoutError):
                await asyncio.wait_for(client.refit(stroke, "settled"), due - time.perf_counter())
                settled += 1
        return Drawn(waits, settled, client.errors + 100 + strokes - client.shown["table"]["rows"])


async def drawing_class(server: Server, page: str) -> list[str]:
    usual = median((await keep_drawing(server, page, 5, is_alone=True)).waits)
    users = await asyncio.gather(*(keep_drawing(server, page, STROKES) for _ in range(DRAWERS)))
    middle, p95 = np.percentile([user.waits for user in users], [50, 95])
    return [
        f"{1000 * usual:.0f} ms",
        f"{1000 * middle:.0f} ms ({middle / usual:.1f}×)",
        f"{1000 * p95:.0f} ms",
        f"{sum(user.settled for user in users) / (DRAWERS * STROKES):.0%}",
        str(sum(user.faults for user in users)),
        f"{megabytes(server):.0f} MB",
    ]


def redrawing(pages: Sequence[str]) -> None:
    title = f"{DRAWERS} clients on one page each draw a point every {DRAWING_INTERVAL} s"
    columns = "A lone client", "Median", "p95", "Panels in time", "Faults", "Peak memory"
    heading(title, "Page", *columns)
    for page in filter(has_points, pages):
        with Server(COUNTING) as server:
            row(page, *asyncio.run(drawing_class(server, page)))


async def heavy_and_light(server: Server, page: str) -> list[str]:
    async with AsyncExitStack() as stack:
        await visit(server, page, "seed=98", stack)
        usual, default = await visit(server, page, "", stack)
        heavy = asyncio.ensure_future(visit(server, page, HEAVIEST[page], stack))
        await asyncio.sleep(0.2)
        other, _ = await visit(server, page, "", stack)
        seconds, client = await heavy
    assert client.payload and not client.errors, f"{page} did not open {HEAVIEST[page]}"
    return [
        f"{default.payload / 1000:.0f} KB",
        f"{usual:.2f} s",
        f"{seconds:.1f} s",
        f"{megabytes(server):.0f} MB",
        f"{other:.2f} s",
    ]


def heaviest(pages: Sequence[str]) -> None:
    heading(
        "The default scene and the heaviest link",
        "Page",
        "Default payload",
        "Default",
        "Heaviest",
        "Peak memory",
        "Another client meanwhile",
    )
    for page in pages:
        with Server(COUNTING) as server:
            row(page, *asyncio.run(heavy_and_light(server, page)))
