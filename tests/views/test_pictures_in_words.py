"""Every chart can be read as sentences, and every handle and button has a name."""

import json
import zlib

import numpy as np
import pytest

from chalkstep.engine.controls import controls_of
from chalkstep.engine.protocol.forms import Counter, Group
from chalkstep.figures.painter import flattened
from chalkstep.running.catalogue import PAGES
from chalkstep.running.film import render
from chalkstep.running.run import Run
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.chart_words import chart_in_words
from chalkstep.vocabulary.marks import Handle, Stepper
from chalkstep.vocabulary.serialiser import serialise
from chalkstep.vocabulary.text import num
from tests.support.scenes import attempt, decoded_film, frames_of, run_of, scene_of


@pytest.mark.parametrize("seed", range(6))
def test_a_curve_is_read_by_its_ends_and_extremes(seed):
    ys = np.random.default_rng(seed).normal(size=(20, 5000)[seed % 2]).round(4)
    ys[0] = ys[-1] = 0
    curve = panels.line(np.arange(len(ys)), ys, "a < b")
    words = chart_in_words(panels.progress("loss", "Loss", "R & D", [curve]))
    assert words == (
        f"Across: step. Up: R & D. A curve (a < b): first 0 at 0, last 0 at {len(ys) - 1}, "
        f"lowest {num(ys.min())} at {ys.argmin()}, highest {num(ys.max())} at {ys.argmax()}."
    )


def test_short_falling_and_broken_traces():
    def words(trace):
        return chart_in_words(panels.progress("n", "N", "y", [trace])).split(". ", 2)[2]

    bars = {"type": "bar", "x": [1, 2, 3], "y": [4, None, 0]}
    assert words(bars) == "2 bars: 4 at 1 and 0 at 3."
    falling = panels.line(np.arange(10), 9.0 - np.arange(10))
    assert words(falling) == "A curve: first and highest 9 at 0, last and lowest 0 at 9."


@pytest.mark.parametrize("page", PAGES)
def test_every_chart_has_words_and_every_handle_a_name_of_its_own(page):
    for query in [PAGES[page].example, *PAGES[page].texts.presets.values()]:
        if not isinstance(result := attempt(page, query), Run):
            continue
        settings, ends = (
            scene_of(page, query).settings,
            result.trace.kept[:: max(1, len(result.trace.kept) - 1)],
        )
        parts = decoded_film(render(result, settings, ends))["parts"]
        assert all(part["describes"] for part in parts if part["kind"] == "Chart"), query
        for kept in ends:
            marks = flattened(result.frame(kept, settings).marks)
            names = [mark.name for mark in marks if isinstance(mark, Handle)]
            assert len(set(filter(None, names))) == len(names), query


@pytest.mark.parametrize("hidden", ["none", "1", "8,3", "2,2,2"])
def test_the_buttons_on_the_network_match_its_counters(hidden):
    query = f"data=xor_gate&epochs=1&hidden={hidden}"
    result = run_of("neural_network", query)

    def counters_in(controls):
        for one in controls:
            if isinstance(one, Group):
                yield from counters_in(one.controls)
            elif isinstance(one, Counter) and one.name.startswith("hidden"):
                yield one.name, one.fewer, one.more, one.count <= one.least, one.count >= one.most

    form = controls_of(scene_of("neural_network", query), result)
    expected = set(counters_in([*form.main, *form.more]))
    assert expected
    for frame in frames_of(result):
        steppers = [one for one in flattened(frame.over["network"]) if isinstance(one, Stepper)]
        assert {(s.control, s.fewer, s.more, s.at_least, s.at_most) for s in steppers} == expected


def test_a_chart_written_in_plain_plotly_is_read_too():
    traces = [
        {"type": "bar", "x": ["cats", "dogs"], "y": [3, 4]},
        {"y": [5, 6]},
        {"type": "scatter", "x": [1], "y": ["high"]},
    ]
    chart = panels.Chart("pets", "Pets", traces, {"xaxis": {"title": "pet"}})
    assert chart_in_words(chart) == (
        "Across: pet. 2 bars: 3 at cats and 4 at dogs. A curve: 5 at 0 and 6 at 1."
    )
    assert chart_in_words(panels.Chart("solid", "3D", [], {"scene": {}})) == (
        "A 3D chart of z over x and y."
    )


def test_a_handle_that_is_given_no_words_still_has_some():
    sent = serialise({"marks": [Handle("start", [1.0, 2.0], (0, 1), "s")]})
    (handle,) = json.loads(zlib.decompress(sent))["parts"]
    assert (handle["name"], handle["prompt"]) == ("Handle", "Drag this")
