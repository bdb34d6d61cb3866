"""Carries the player's requests to the engine over HTTP, beside Streamlit's own connection.

They need no session, rerun or cookie, so they work in any iframe and with any process.
"""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Awaitable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from chalkstep.engine.protocol.message import Progress, Refusal
from chalkstep.engine.watching import STARTED, answer_while

# In seconds: how long a reply may take before its progress is shown, and how often after that.
PATIENCE, INTERVAL = 0.5, 0.25
# The largest table, packed, as text.
MOST_BYTES = 170_000_000
# Films are compressed already. Neither Streamlit nor a proxy is to hold progress back.
HEADERS = {"Content-Encoding": "identity", "X-Accel-Buffering": "no", "Cache-Control": "no-store"}
LINES = "application/x-ndjson"

_workers = ThreadPoolExecutor(32, "engine")
_closing = threading.Event()


class Job:
    def __init__(self, request: bytes, hang_up: Awaitable[object]) -> None:
        self.progress, self.hang_up = STARTED, asyncio.ensure_future(hang_up)
        self.reply = asyncio.get_running_loop().run_in_executor(_workers, self._work, request)

    def _work(self, request: bytes) -> bytes:
        reply = answer_while(self._is_wanted, request)
        return reply and reply + b"\n"

    def _is_wanted(self, progress: Progress) -> bool:
        self.progress = progress
        return not (self.hang_up.done() or _closing.is_set())

    async def lines(self) -> AsyncIterator[bytes]:
        while not self.reply.done():
            yield msgspec.json.encode(self.progress) + b"\n"
            await asyncio.wait([self.reply], timeout=INTERVAL)
        yield self.reply.result()


def drop_work_at_exit() -> None:
    """The server would wait for every reply before it stopped. A player just asks again."""

    def precede(number: signal.Signals) -> None:
        def handle(*details: Any) -> None:
            _closing.set()
            if callable(stop):
                stop(*details)

        stop = signal.signal(number, handle)

    if threading.current_thread() is threading.main_thread():
        precede(signal.SIGINT)
        precede(signal.SIGTERM)


def reply_with(refusal: Refusal) -> Response:
    return Response(msgspec.json.encode(refusal) + b"\n", headers=HEADERS, media_type=LINES)


async def carry(request: Request) -> Response:
    # Another site's page cannot send this type without leave, which it is never given.
    if request.headers.get("content-type") != "application/json":
        return Response(status_code=415)
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > MOST_BYTES:
                return reply_with(Refusal(f"A request can be {MOST_BYTES // 10**6} MB at most."))
    except ClientDisconnect:
        return Response()
    # After the body, the only thing left to receive is the end of the exchange.
    job = Job(bytes(body), request.receive())
    await asyncio.wait([job.reply], timeout=PATIENCE)
    if job.reply.done():
        return Response(job.reply.result(), headers=HEADERS, media_type=LINES)
    return StreamingResponse(job.lines(), headers=HEADERS, media_type=LINES)
