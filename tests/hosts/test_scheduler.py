"""Large jobs wait their turn, and small ones do not wait for them."""

import json
import threading
import time

import pytest

from benchmarks.hosting import opening, svms, upload
from chalkstep import cache, engine
from chalkstep.engine import watching
from chalkstep.hosts.streamlit.scheduler import SLOTS, STANDSTILL, Job, Scheduler
from chalkstep.progress import (
    Interruption,
    announce_follow_up,
    announce_large_work,
    report_progress,
)
from tests.browser.programs import until
from tests.support.user import User, restart

LONGEST_WAIT = 60


class Engine:
    """Answers "small" at once. Work that is of any other kind goes on until it is let go."""

    def __init__(self):
        self.let_go, self.large_now, self.most_large = threading.Event(), 0, 0
        self.follow_ups = 0

    def answer(self, request):
        if request == b"brief":
            time.sleep(1.2 * STANDSTILL)
            report_progress()
            return request
        if request.endswith(b"panels"):
            announce_follow_up()
            self.follow_ups += 1
        if request == b"large":
            announce_large_work()
            self.large_now += 1
            self.most_large = max(self.most_large, self.large_now)
        while not request.startswith(b"small") and not self.let_go.wait(0.005):
            report_progress()
        self.large_now -= request == b"large"
        return request


@pytest.fixture
def busy(monkeypatch):
    monkeypatch.setattr(watching, "answer_json", (made := Engine()).answer)
    yield made
    made.let_go.set()


def submitted(scheduler, request, is_wanted=lambda: True):
    scheduler.submit(job := Job(request, is_wanted), is_large=False)
    return job


@pytest.mark.parametrize(
    ("kind", "number"), [(b"large", 40), (b"panels", 40), (b"slow", SLOTS + 2)]
)
def test_a_small_request_is_answered_while_others_are_still_at_work(busy, kind, number):
    scheduler = Scheduler()
    others = [submitted(scheduler, kind) for _ in range(number)]
    assert submitted(scheduler, b"small").reply.result(LONGEST_WAIT) == b"small"
    assert not any(job.reply.done() for job in others)
    busy.let_go.set()
    assert [job.reply.result(LONGEST_WAIT) for job in others] == [kind] * number
    assert busy.most_large == (kind == b"large")


def test_follow_ups_take_one_slot_and_the_oldest_is_not_passed_over(busy):
    scheduler, dropped = Scheduler(), set()
    jobs = []
    for number in range(8):
        jobs.append(submitted(scheduler, b"panels", lambda number=number: number not in dropped))
        until(lambda: busy.follow_ups + len(scheduler._follow_ups.waiting) == len(jobs))
    assert busy.follow_ups == 1
    for turn in (0, 7, 1):
        dropped.add(turn)
        assert jobs[turn].reply.result(LONGEST_WAIT) == b""


def test_a_slow_follow_up_gives_way_even_while_a_large_job_runs(busy, monkeypatch):
    monkeypatch.setattr("chalkstep.hosts.streamlit.scheduler.SLOW_WORK", 0)
    scheduler = Scheduler()
    scheduler.submit(Job(b"large", lambda: True), is_large=True)
    slow = submitted(scheduler, b"panels")
    until(lambda: busy.follow_ups)
    assert submitted(scheduler, b"small panels").reply.result(LONGEST_WAIT) == b"small panels"
    busy.let_go.set()
    assert slow.reply.result(LONGEST_WAIT) == b"panels"


def test_only_the_request_that_follows_a_picture_is_a_follow_up():
    user, heard = User("perceptron?data=and"), []
    for detail in ("frame", "settled", "around", "whole"):
        with announce_follow_up.heard_by(lambda detail=detail: heard.append(detail)):
            user.do(detail=detail)
    assert heard == ["settled"]


def test_a_crowd_of_small_requests_never_joins_the_large_ones(busy):
    scheduler = Scheduler()
    others = [submitted(scheduler, b"large") for _ in range(3)]
    crowd = [submitted(scheduler, b"brief") for _ in range(SLOTS + 1)]
    assert {job.reply.result(LONGEST_WAIT) for job in crowd} == {b"brief"}
    assert not any(job.reply.done() for job in others)


def test_a_waiting_job_is_told_its_place_and_is_dropped_if_nobody_wants_it(busy):
    scheduler, wanted = Scheduler(), threading.Event()
    wanted.set()
    scheduler.submit(Job(b"large", lambda: True), is_large=True)
    job = submitted(scheduler, b"large", wanted.is_set)
    until(lambda: "Waiting" in scheduler.progress_of(job).doing)
    assert scheduler.progress_of(job).doing == "Waiting for 1 large job to finish"
    wanted.clear()
    busy.let_go.set()
    assert job.reply.result(LONGEST_WAIT) == b""


def is_large(request):
    def stop():
        raise Interruption

    restart()
    try:
        with announce_large_work.heard_by(stop):
            engine.answer_json(json.dumps(request))
    except Interruption:
        return True
    return False


def test_the_engine_says_which_work_is_large_before_it_does_it():
    sparse = b"@relation r\n" + b"@attribute a numeric\n" * 200 + b"@data\n" + b"{0 1}\n" * 2000
    assert is_large(svms(1)[0]) and is_large(upload("t.arff", sparse))
    assert not is_large(opening("svm")) and not is_large(upload("t.csv", b"a,b\n1,2\n3,4\n"))


def test_the_caches_share_one_budget(monkeypatch):
    monkeypatch.setattr(cache, "_caches", cache.WeakSet())
    monkeypatch.setattr(cache, "MOST_IN_ALL", 25_000)
    first, second = (cache.Cache(100_000, lambda size: size) for _ in range(2))
    for key in range(5):
        first.get(key, lambda: 9000)
        second.get(key, lambda: 9000)
    assert first.bytes + second.bytes == 30_000
    assert 4 in first and 4 in second
