"""The HTTP route by which the player's requests reach the engine.

Requests do not use Streamlit's websocket. They need no session, rerun or cookie, so they work in
any iframe and with any process.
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
PROGRESS_DELAY, PROGRESS_INTERVAL = 0.5, 0.25
# This is enough for the largest table, once it is packed and written as text.
MOST_BYTES = 80_000_000
# In bytes: a request that is longer than this is a large job.
LONGEST_SMALL = 200_000
# In bytes: how much memory the large jobs' requests may take together.
MOST_HELD = MOST_BYTES
# In seconds: a sender that is silent for this long is dropped, which frees its memory for others.
LONGEST_SILENCE = 20
# Films are compressed already. These stop Streamlit and proxies from buffering the progress.
HEADERS = {"Content-Encoding": "identity", "X-Accel-Buffering": "no", "Cache-Control": "no-store"}
JSON_LINES = "application/x-ndjson"
TOO_LONG = Refusal(f"A request can be {MOST_BYTES // 10**6} MB at most.")


class MemoryBudget:
    """Limits the bytes of long requests in memory. A request that does not fit waits unread."""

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


_scheduler, _budget, _closing = Scheduler(), MemoryBudget(), threading.Event()


def drop_work_at_exit() -> None:
    """Makes Ctrl-C and SIGTERM cancel the work in hand.

    The server would otherwise wait for every reply before it stopped. A player just asks again.
    """

    def cancel_work_on(number: signal.Signals) -> None:
        def handle(*details: Any) -> None:
            _closing.set()
            if callable(stop):
                stop(*details)

        stop = signal.signal(number, handle)

    if threading.current_thread() is threading.main_thread():
        cancel_work_on(signal.SIGINT)
        cancel_work_on(signal.SIGTERM)


def refuse(refusal: Refusal) -> Response:
    return Response(_line(refusal), headers=HEADERS, media_type=JSON_LINES)


async def answer(request: Request) -> Response:
    """Returns the engine's reply as a line of JSON. Lines of progress precede a slow one."""
    # Requiring JSON forces a CORS preflight, so other origins cannot call this route.
    if request.headers.get("content-type") != "application/json":
        return Response(status_code=415)
    pieces, body, held = request.stream(), bytearray(), 0
    try:
        if not await _read_into(body, pieces, LONGEST_SMALL):
            size = min(int(request.headers.get("content-length", MOST_BYTES)), MOST_BYTES)
            await _budget.take(size)
            held = size
            if not await _read_into(body, pieces, MOST_BYTES):
                return refuse(TOO_LONG)
        # Once the body has been read, the next message can only say that the client has gone.
        hang_up = asyncio.ensure_future(request.receive())
        job = Job(bytes(body), lambda: not (hang_up.done() or _closing.is_set()))
        body.clear()
        reply, taken, held = asyncio.wrap_future(job.reply), held, 0
        reply.add_done_callback(lambda _: _budget.free(taken))
        _scheduler.submit(job, is_large=taken > 0)
    except (ClientDisconnect, TimeoutError):
        return Response(status_code=408)
    finally:
        _budget.free(held)
    await asyncio.wait([reply], timeout=PROGRESS_DELAY)
    if reply.done():
        return Response(_with_newline(reply.result()), headers=HEADERS, media_type=JSON_LINES)
    return StreamingResponse(_lines(job, reply), headers=HEADERS, media_type=JSON_LINES)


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
        await asyncio.wait([reply], timeout=PROGRESS_INTERVAL)
    yield _with_newline(reply.result())


def _line(message: Message) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def _with_newline(reply: bytes) -> bytes:
    return reply + b"\n" if reply else b""
