"""One server under bursts of heavy requests, with caps on its memory and time (Linux)."""

import base64
import json
import resource
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, cycle
from typing import Any

from numpy.random import RandomState

from chalkstep.hosts.streamlit import assets

from . import costly
from .awkward import TABLES
from .crowd import megabytes
from .harness import Server
from .scenes import HEAVIEST
from .table import heading, row

CAP_BYTES, CAP_SECONDS = 3_000_000_000, 600
SMALL = ("perceptron", "knn", "gradient_descent", "decision_tree", "svm")
SMALL_AT_ONCE = 3
SLOW = "data=spiral&size=200&hidden=8,8,8&batch=1&epochs=100000"
Request = dict[str, Any]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def opening(link: str) -> Request:
    return {"kind": "Show", "scene": None, "commands": [{"kind": "Open", "link": link}]}


def upload(name: str, content: bytes) -> Request:
    file = {"kind": "Content", "text": base64.b64encode(content).decode()}
    return {"kind": "ReadFile", "name": name, "file": file, "taking": True}


def svms(number: int) -> list[Request]:
    return [opening(f"svm?data=moons&size=2000&noise=1&seed={seed}") for seed in range(number)]


def uploads(number: int) -> list[Request]:
    kinds = zip(range(number), cycle(["digits", "pairs", "distinct"]))
    return [upload("table.csv", TABLES[kind](RandomState(seed))) for seed, kind in kinds]


def slow_runs(number: int) -> list[Request]:
    return [opening(f"neural_network?{SLOW}&seed={seed}") for seed in range(number)]


def heaviest_links() -> list[Request]:
    return [opening(f"{page}?{query}") for page, query in HEAVIEST.items()]


BURSTS: dict[str, Callable[[], list[Request]]] = {
    "36 SVMs of 2,000 points": lambda: svms(36),
    "Eight uploads of 20 MB": lambda: uploads(8),
    "32 slow runs on 200 points": lambda: slow_runs(32),
    "Four uploads, 12 SVMs, and each page's heaviest link": lambda: [
        *uploads(4),
        *svms(12),
        *heaviest_links(),
    ],
}


def ask(server: Server, request: Request) -> tuple[dict[str, Any], float]:
    """Returns the reply, and the seconds that it took."""
    address, start = f"{server.url}/{assets.folder()}engine", time.perf_counter()
    headers = {"Content-Type": "application/json"}
    post = urllib.request.Request(address, json.dumps(request).encode(), headers)
    with DIRECT.open(post, timeout=CAP_SECONDS) as response:
        *_, last = response
    return json.loads(last), time.perf_counter() - start


def cap(server: Server) -> None:
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))


def small_requests() -> Iterator[Request]:
    """Each is a page's default settings on a new dataset, so that none is answered from a cache."""
    for seed, page in zip(count(), cycle(SMALL)):
        yield opening(f"{page}?data=blobs&size=60&seed={seed}")


def bursts() -> None:
    columns = "All answered in", "Refused", "Small requests", "Median", "Slowest", "Peak memory"
    heading("Bursts of heavy requests, and small ones meanwhile", "Burst", *columns)
    for name, make in BURSTS.items():
        requests, small, waits = make(), small_requests(), []
        with Server() as server, ThreadPoolExecutor(len(requests) + SMALL_AT_ONCE) as senders:
            cap(server)
            start = time.perf_counter()
            heavy = [senders.submit(ask, server, request) for request in requests]
            while not all(one.done() for one in heavy):
                time.sleep(1)
                together = [next(small) for _ in range(SMALL_AT_ONCE)]
                waits += [wait for _, wait in senders.map(partial(ask, server), together)]
            replies = [one.result()[0] for one in heavy]
            refused = sum(bool(reply.get("reason") or reply.get("fault")) for reply in replies)
            waits.sort()
            row(
                name,
                f"{time.perf_counter() - start:.0f} s",
                *map(str, (refused, len(waits))),
                *(f"{wait:.2f} s" for wait in (waits[len(waits) // 2], waits[-1])),
                f"{megabytes(server):.0f} MB",
            )


def costly_files() -> None:
    heading("Costly files, each on a new server", "File", "Size", "Time", "Peak memory", "Answer")
    for name, make in costly.FILES.items():
        content = make()
        with Server() as server:
            cap(server)
            reply, seconds = ask(server, upload(name, content))
            answer = reply["fault"].partition(". ")[0] or "Read"
            sizes = f"{len(content) / 1000:.0f} KB", f"{seconds:.1f} s"
            row(name, *sizes, f"{megabytes(server):.0f} MB", answer)


def hosting() -> None:
    costly_files()
    bursts()
