"""Carries the player's requests to the engine over HTTP, beside Streamlit's own connection.

They need no session, rerun or cookie, so they work in any iframe and with any process.
"""

import asyncio
import threading
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from chalkstep.engine import answer_json
from chalkstep.engine.protocol.message import Progress, Refusal
from chalkstep.views.core.progress import listener

# In seconds: how long a reply may take before its progress is shown, and how often after that.
PATIENCE, INTERVAL = 0.5, 0.25
# The largest table, packed, as text.
MOST_BYTES = 170_000_000
# Films are compressed already. Neither Streamlit nor a proxy is to hold progress back.
HEADERS = {"Content-Encoding": "identity", "X-Accel-Buffering": "no", "Cache-Control": "no-store"}
LINES = "application/x-ndjson"

_workers = ThreadPoolExecutor(32, "engine")


class Abandoned(BaseException):
    """Nobody is waiting for the answer any more."""


class Job:
    def __init__(self, request: bytes) -> None:
        self.progress, self.abandoned = Progress(0, "Working"), threading.Event()
        self.reply = asyncio.get_running_loop().run_in_executor(_workers, self._work, request)

    def _work(self, request: bytes) -> bytes:
        listener.set(self._hear)
        try:
            self._hear(None, "")
            return answer_json(request) + b"\n"
        except Abandoned:
            return b""

    def _hear(self, share: float | None, doing: str) -> None:
        if self.abandoned.is_set():
            raise Abandoned
        if share is not None or doing:
            self.progress = Progress(min(1.0, max(0.0, share or 0)), doing or "Working")

    async def lines(self) -> AsyncIterator[bytes]:
        try:
            while not self.reply.done():
                yield msgspec.json.encode(self.progress) + b"\n"
                await asyncio.wait([self.reply], timeout=INTERVAL)
            yield self.reply.result()
        finally:
            self.abandoned.set()


async def carry(request: Request) -> Response:
    # Another site's page cannot send this type without leave, which it is never given.
    if request.headers.get("content-type") != "application/json":
        return Response(status_code=415)
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > MOST_BYTES:
                refusal = Refusal(f"A request can be {MOST_BYTES // 10**6} MB at most.")
                return Response(msgspec.json.encode(refusal), headers=HEADERS, media_type=LINES)
    except ClientDisconnect:
        return Response()
    job, leaving = Job(bytes(body)), asyncio.ensure_future(request.receive())
    either: list[asyncio.Future[Any]] = [job.reply, leaving]
    await asyncio.wait(either, timeout=PATIENCE, return_when=asyncio.FIRST_COMPLETED)
    if not leaving.cancel():
        job.abandoned.set()
        return Response()
    if job.reply.done():
        return Response(job.reply.result(), headers=HEADERS, media_type=LINES)
    return StreamingResponse(job.lines(), headers=HEADERS, media_type=LINES)
