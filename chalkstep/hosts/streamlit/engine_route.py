"""Carries the player's requests to the engine over HTTP, beside Streamlit's own connection.

They need no session, rerun or cookie, so they work in any iframe and with any process.
"""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator
from typing import Any

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from chalkstep.engine.protocol.message import Message, Refusal

from .scheduler import Job, Scheduler

# In seconds: how long a reply may take before its progress is shown, and how often after that.
PATIENCE, INTERVAL = 0.5, 0.25
# The largest table, packed, as text.
MOST_BYTES = 80_000_000
# A longer request is a large job. Only so many bytes of those are taken in at once.
LONGEST_SMALL, MOST_HELD = 200_000, MOST_BYTES
# In seconds. A sender that falls silent must not keep that room from others.
LONGEST_SILENCE = 20
# Films are compressed already. Neither Streamlit nor a proxy is to hold progress back.
HEADERS = {"Content-Encoding": "identity", "X-Accel-Buffering": "no", "Cache-Control": "no-store"}
LINES = "application/x-ndjson"
TOO_LONG = Refusal(f"A request can be {MOST_BYTES // 10**6} MB at most.")


class Room:
    """Counts the bytes of the long requests in memory. The others wait unread, in the network."""

    def __init__(self) -> None:
        self._held, self._queue, self._freed = 0, asyncio.Lock(), asyncio.Event()

    async def take(self, size: int) -> None:
        async with self._queue:
            while self._held + size > MOST_HELD:
                self._freed.clear()
                await self._freed.wait()
            self._held += size

    def free(self, size: int) -> None:
        self._held -= size
        self._freed.set()


_scheduler, _room, _closing = Scheduler(), Room(), threading.Event()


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


def refuse(refusal: Refusal) -> Response:
    return Response(_line(refusal), headers=HEADERS, media_type=LINES)


async def answer(request: Request) -> Response:
    # Requiring JSON forces a CORS preflight, so other origins cannot call this route.
    if request.headers.get("content-type") != "application/json":
        return Response(status_code=415)
    pieces, body, held = request.stream(), bytearray(), 0
    try:
        if not await _read_into(body, pieces, LONGEST_SMALL):
            size = min(int(request.headers.get("content-length", MOST_BYTES)), MOST_BYTES)
            await _room.take(size)
            held = size
            if not await _read_into(body, pieces, MOST_BYTES):
                return refuse(TOO_LONG)
        # After the body, the only thing left to receive is the end of the exchange.
        hang_up = asyncio.ensure_future(request.receive())
        job = Job(bytes(body), lambda: not (hang_up.done() or _closing.is_set()))
        body.clear()
        reply, taken, held = asyncio.wrap_future(job.reply), held, 0
        reply.add_done_callback(lambda _: _room.free(taken))
        _scheduler.submit(job, is_large=taken > 0)
    except (ClientDisconnect, TimeoutError):
        return Response(status_code=408)
    finally:
        _room.free(held)
    await asyncio.wait([reply], timeout=PATIENCE)
    if reply.done():
        return Response(_ended(reply.result()), headers=HEADERS, media_type=LINES)
    return StreamingResponse(_lines(job, reply), headers=HEADERS, media_type=LINES)


async def _read_into(body: bytearray, pieces: AsyncIterator[bytes], most: int) -> bool:
    """Returns whether the request has ended. It stops early once it has more than `most` bytes."""
    while len(body) <= most:
        async with asyncio.timeout(LONGEST_SILENCE):
            piece = await anext(pieces, None)
        if piece is None:
            return True
        body += piece
    return False


async def _lines(job: Job, reply: asyncio.Future[bytes]) -> AsyncIterator[bytes]:
    while not reply.done():
        yield _line(_scheduler.progress_of(job))
        await asyncio.wait([reply], timeout=INTERVAL)
    yield _ended(reply.result())


def _line(message: Message) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def _ended(reply: bytes) -> bytes:
    return reply + b"\n" if reply else b""
