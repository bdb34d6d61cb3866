from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest

from chalkstep.cache import ENTRY_BYTES, Cache
from chalkstep.engine.films import run_of
from tests.support.scenes import scene_of, table


def test_the_least_recently_used_goes_when_the_bytes_run_out():
    cache = Cache(10 + 3 * ENTRY_BYTES, len)
    for key in "abacd":
        cache.get(key, lambda: b"...")
    assert cache.bytes == 9 + 3 * ENTRY_BYTES
    assert [cache.get(key, lambda: b"") for key in "acdb"] == [b"..."] * 3 + [b""]


def test_a_crowd_computes_once():
    cache, calls, all_asked = Cache(10, len), [], Event()

    def compute():
        calls.append(all_asked.wait())
        return b"one"

    with ThreadPoolExecutor(8) as pool:
        answers = [pool.submit(cache.get, "key", compute) for _ in range(8)]
        all_asked.set()
    assert ({answer.result() for answer in answers}, len(calls)) == ({b"one"}, 1)


def test_cancelled_work_is_taken_up_by_the_next_to_ask():
    def cancelled():
        raise KeyboardInterrupt

    cache = Cache(10, len)
    with pytest.raises(KeyboardInterrupt):
        cache.get("key", cancelled)
    assert cache.get("key", lambda: b"two") == b"two"


def test_equal_cells_under_another_name_share_no_run():
    data = table([(0, 0, "a"), (1, 1, "b")])
    runs = [run_of(scene_of("knn", "", replace(data, name=name))) for name in ("mine", "yours")]
    assert [run.problem.data.name for run in runs] == ["mine", "yours"]
