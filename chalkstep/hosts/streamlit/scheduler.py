"""Decides which requests are worked on, so that no mix of them can fill the memory or the threads.

A few slots take requests as they come, and one more slot takes large jobs, one at a time. A request
that turns out to be large, or that holds up others, moves to the large slot if that is free.
Otherwise its work is dropped, and it waits without a thread. Requests change nothing on the server,
so the work can simply begin again.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from chalkstep.engine.protocol.message import Progress
from chalkstep.engine.watching import STARTED, answer_while
from chalkstep.progress import Interruption, when_large

from .tuning import MemoryTrimmer

SLOTS = 3
# All the times below are in seconds.
# If no waiting request has got a slot for this long, one of the oldest jobs must give up its own.
STANDSTILL = 0.4
# That job must be slow: it has used this much processor time, or began this long ago.
SLOW_WORK, SLOW_WAIT = 0.5, 2.0
# A job has priority over those that arrived this much earlier, until it has itself run for LONG.
WELL_BEFORE, LONG = 0.25, 2.0
# The earlier jobs give way by sleeping, a moment at a time. They still work between rests.
MOMENT, LONGEST_REST, WORK_BETWEEN_RESTS = 0.01, 0.3, 0.02


@dataclass(eq=False)
class Job:
    """One request and the state of its work. Its `reply` is empty if it was cancelled."""

    request: bytes
    is_wanted: Callable[[], bool]
    reply: Future[bytes] = field(default_factory=Future)
    progress: Progress = STARTED
    arrived: float = field(default_factory=time.monotonic)
    began: float = 0.0
    # How long its thread had worked, on earlier jobs, when this one began.
    worked_before: float = 0.0
    rested: float = 0.0

    def is_well_after(self, other: "Job") -> bool:
        return self.arrived - other.arrived > WELL_BEFORE


class Deferred(Interruption):
    """Raised in a job that needs the large slot while another job has it."""


class Scheduler:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._trimmer = MemoryTrimmer()
        self._threads = ThreadPoolExecutor(SLOTS + 1, "engine")
        self._waiting, self._deferred = deque[Job](), deque[Job]()
        self._running: list[Job] = []
        self._large: Job | None = None
        self._last_started, self._takes_newest = 0.0, False

    def submit(self, job: Job, is_large: bool) -> None:
        with self._lock:
            (self._deferred if is_large else self._waiting).append(job)
            self._start_next()

    def progress_of(self, job: Job) -> Progress:
        with self._lock:
            if job not in self._deferred:
                return job.progress
            ahead = self._deferred.index(job) + 1
        return Progress(0.0, f"Waiting for {ahead:,} large job{'s' if ahead > 1 else ''} to finish")

    def _start_next(self) -> None:
        while self._waiting and len(self._running) < SLOTS:
            # The newest and the oldest take turns, so that a request is neither stuck behind a
            # burst of others nor passed over for ever.
            self._takes_newest = not self._takes_newest
            job = self._waiting.pop() if self._takes_newest else self._waiting.popleft()
            self._running.append(job)
            self._last_started = time.monotonic()
            self._start(job)
        if self._deferred and not self._large:
            self._large = self._deferred.popleft()
            self._start(self._large)

    def _start(self, job: Job) -> None:
        job.began, job.progress = time.monotonic(), STARTED
        self._threads.submit(self._work, job)

    def _work(self, job: Job) -> None:
        reply: bytes | None = b""
        try:
            self._trimmer.trim_if_grown()
            job.worked_before = time.thread_time()
            with when_large(lambda: self._make_large(job)):
                reply = answer_while(lambda progress: self._check(job, progress), job.request)
        except Deferred:
            reply = None
        finally:
            with self._lock:
                self._leave(job)
                if reply is None:
                    self._deferred.append(job)
                self._start_next()
            if reply is not None:
                job.request = b""
                job.reply.set_result(reply)

    def _leave(self, job: Job) -> None:
        if job is self._large:
            self._large = None
        else:
            self._running.remove(job)

    def _make_large(self, job: Job) -> None:
        with self._lock:
            if job is self._large:
                return
            if self._large:
                raise Deferred
            self._running.remove(job)
            self._large = job
            self._start_next()

    def _check(self, job: Job, progress: Progress) -> bool:
        """Returns whether the job should go on. It is called each time the job reports progress."""
        job.progress, now = progress, time.monotonic()
        if self._holds_up_others(job, now):
            self._make_large(job)
        if now - job.rested > WORK_BETWEEN_RESTS and self._is_in_the_way(job):
            while time.monotonic() < now + LONGEST_REST and self._is_in_the_way(job):
                time.sleep(MOMENT)
            job.rested = time.monotonic()
        return job.is_wanted()

    def _holds_up_others(self, job: Job, now: float) -> bool:
        if not self._waiting or now - self._last_started < STANDSTILL:
            return False
        worked = time.thread_time() - job.worked_before
        if worked < SLOW_WORK and now - job.began < SLOW_WAIT:
            return False
        return job in self._running and not any(job.is_well_after(one) for one in self._running[:])

    def _is_in_the_way(self, job: Job) -> bool:
        now = time.monotonic()
        return any(one.is_well_after(job) and now - one.began < LONG for one in self._running[:])
