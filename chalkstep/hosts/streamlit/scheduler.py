"""Decides which requests are worked on, so that no mix of them can fill the memory or the threads.

A few slots take requests as they come. Large jobs have a lane of their own, which runs one at a
time, and so do the follow-ups that fill in a picture's panels. A request that turns out to be of
such a kind moves to its lane, and one that holds up others counts as large. If the lane is taken,
the job's work is dropped, and it waits without a thread. Requests change nothing on the server, so
the work can simply begin again.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from chalkstep.engine.protocol.message import Progress
from chalkstep.engine.watching import STARTED, answer_while
from chalkstep.progress import Interruption, announce_follow_up, announce_large_work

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
# A follow-up gives way to every other job, so its rests are only as long as a drag's frame.
FOLLOW_UP_REST = 0.04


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

    @property
    def has_worked_long(self) -> bool:
        """Whether it has used much processor time. Only the job's own thread may ask."""
        return time.thread_time() - self.worked_before >= SLOW_WORK

    def is_well_after(self, other: "Job") -> bool:
        return self.arrived - other.arrived > WELL_BEFORE


class Queue(deque[Job]):
    """The newest and the oldest take turns, so that a request is neither stuck behind a burst of
    others nor passed over for ever."""

    _takes_newest = False

    def take(self) -> Job:
        self._takes_newest = not self._takes_newest
        return self.pop() if self._takes_newest else self.popleft()


@dataclass(eq=False)
class Lane:
    """A slot for one kind of job, and the jobs that wait for it."""

    job: Job | None = None
    waiting: Queue = field(default_factory=Queue)


class Deferred(Interruption):
    """Raised in a job that needs a lane while another job has it."""

    def __init__(self, lane: Lane) -> None:
        self.lane = lane


class Scheduler:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._trimmer = MemoryTrimmer()
        self._threads = ThreadPoolExecutor(SLOTS + 2, "engine")
        self._waiting = Queue()
        self._running: list[Job] = []
        self._large, self._follow_ups = Lane(), Lane()
        self._last_started = 0.0

    def submit(self, job: Job, is_large: bool) -> None:
        with self._lock:
            (self._large.waiting if is_large else self._waiting).append(job)
            self._start_next()

    def progress_of(self, job: Job) -> Progress:
        with self._lock:
            if job not in self._large.waiting:
                return job.progress
            ahead = self._large.waiting.index(job) + 1
        return Progress(0.0, f"Waiting for {ahead:,} large job{'s' if ahead > 1 else ''} to finish")

    def _start_next(self) -> None:
        while self._waiting and len(self._running) < SLOTS:
            job = self._waiting.take()
            self._running.append(job)
            self._last_started = time.monotonic()
            self._start(job)
        for lane in (self._large, self._follow_ups):
            if lane.waiting and not lane.job:
                # Large jobs are told their place in the queue, so they keep their order.
                lane.job = lane.waiting.popleft() if lane is self._large else lane.waiting.take()
                self._start(lane.job)

    def _start(self, job: Job) -> None:
        job.began, job.progress = time.monotonic(), STARTED
        self._threads.submit(self._work, job)

    def _work(self, job: Job) -> None:
        reply, awaited = b"", None
        try:
            self._trimmer.trim_if_grown()
            job.worked_before = time.thread_time()
            with (
                announce_large_work.heard_by(lambda: self._move(job, self._large)),
                announce_follow_up.heard_by(lambda: self._move(job, self._follow_ups)),
            ):
                reply = answer_while(lambda progress: self._check(job, progress), job.request)
        except Deferred as deferred:
            awaited = deferred.lane
        finally:
            with self._lock:
                self._leave(job)
                if awaited:
                    awaited.waiting.append(job)
                self._start_next()
            if not awaited:
                job.request = b""
                job.reply.set_result(reply)

    def _leave(self, job: Job) -> None:
        if job in self._running:
            self._running.remove(job)
        for lane in (self._large, self._follow_ups):
            if job is lane.job:
                lane.job = None

    def _move(self, job: Job, lane: Lane) -> None:
        """Gives the job this lane. A large job keeps its own, which limits the memory."""
        with self._lock:
            if job in (lane.job, self._large.job):
                return
            if lane.job:
                raise Deferred(lane)
            self._leave(job)
            lane.job = job
            self._start_next()

    def _check(self, job: Job, progress: Progress) -> bool:
        """Returns whether the job should go on. It is called each time the job reports progress."""
        job.progress, now = progress, time.monotonic()
        if self._holds_up_others(job, now):
            self._move(job, self._large)
        if now - job.rested > WORK_BETWEEN_RESTS and self._is_in_the_way(job):
            rest = FOLLOW_UP_REST if job is self._follow_ups.job else LONGEST_REST
            while time.monotonic() < now + rest and self._is_in_the_way(job):
                time.sleep(MOMENT)
            job.rested = time.monotonic()
        return job.is_wanted()

    def _holds_up_others(self, job: Job, now: float) -> bool:
        if job is self._follow_ups.job:
            return bool(self._follow_ups.waiting) and job.has_worked_long
        if not self._waiting or now - self._last_started < STANDSTILL:
            return False
        if not job.has_worked_long and now - job.began < SLOW_WAIT:
            return False
        return job in self._running and not any(job.is_well_after(one) for one in self._running[:])

    def _is_in_the_way(self, job: Job) -> bool:
        others, follow_up = self._running[:], self._follow_ups.job
        if follow_up and job is self._large.job:
            others.append(follow_up)
        fresh = (one for one in others if time.monotonic() - one.began < LONG)
        return any(job is follow_up or one.is_well_after(job) for one in fresh)
