import numpy as np
import pytest

from chalkstep.algorithms.core.recorder import record, replay
from chalkstep.algorithms.core.splits import hold_out
from chalkstep.algorithms.core.steps import Step, Stop
from chalkstep.algorithms.core.wrapping import Wrapped
from chalkstep.vocabulary import panels, text


class Swung(Step[int]):
    pass


def swing(steps):
    for number in range(steps):
        yield Swung(number % 2)
    return Stop.CONVERGED


def test_a_run_within_budget_is_kept_whole():
    assert [kept.number for kept in record(swing(1200), keep=1200).kept] == list(range(1200))


def test_a_long_run_keeps_its_ends_and_adjacent_pairs():
    seen = []
    trace = record(swing(100_000), keep=1200, watch=lambda number, step: seen.append(number))
    numbers = [kept.number for kept in trace.kept]
    assert (trace.count, len(seen)) == (100_000, 100_000)
    assert len(numbers) <= 1200
    assert numbers[:300] + numbers[-100:] == [*range(300), *range(99_900, 100_000)]
    assert {kept.step.model for kept in trace.kept[300:-100]} == {0, 1}
    assert [kept.step.model for kept in replay(swing(100_000), 5001, 5003)] == [1, 0]


@pytest.mark.parametrize(("steps", "stop"), [(10, Stop.CONVERGED), (11, Stop.OUT_OF_BUDGET)])
def test_the_limit_is_reported_only_when_it_cuts(steps, stop):
    trace = record(swing(steps), limit=10)
    assert (trace.count, trace.stop) == (10, stop)


@pytest.mark.parametrize(("last", "stop"), [(9, Stop.CONVERGED), (2, Stop.CYCLING)])
def test_a_wrapper_alters_steps_or_ends_the_run_and_the_loops_line_stays_lit(last, stop):
    def doubled(steps):
        for number, step in enumerate(steps):
            yield Swung(2 * step.model)
            if number == last:
                return Stop.CYCLING
        return None

    trace = record(Wrapped(Wrapped(swing(4), doubled), doubled))
    assert [kept.step.model for kept in trace.kept] == [0, 4, 0, 4][: last + 1]
    assert trace.stop is stop
    assert {kept.code for kept in trace.kept} == {swing.__code__}


def test_a_steps_arrays_are_read_only():
    step = Swung(np.zeros(2))
    with pytest.raises(ValueError, match="read-only"):
        step.model[0] += 1


@pytest.mark.parametrize("name", ["model", "typo"])
def test_a_step_cannot_be_changed(name):
    step = Swung(1)
    with pytest.raises(AttributeError):
        setattr(step, name, 2)
    with pytest.raises(AttributeError):
        delattr(step, name)
    assert vars(step) == {"model": 1}


def test_an_axis_of_zeros_runs_upwards():
    assert panels.padded([0, 0], 0.1, floor=0) == (-0.1, 1.1)
    assert panels.padded([-1, 0], 0.1, floor=0) == (-1.1, 0.1)


def test_a_thinned_curve_keeps_every_swing():
    heights = np.arange(50_000) % 2.0
    heights[31_234] = 9
    trace = panels.line(np.arange(50_000), heights)
    assert len(trace["y"]) < 1300
    assert set(trace["y"]) == {0, 1, 9}


def test_hold_out_is_stratified_and_steady():
    groups = np.repeat([0, 1, 2], [60, 30, 10])
    held = hold_out(groups, 0.2, seed=1)
    assert np.bincount(groups[held]).tolist() == [12, 6, 2]
    assert np.sum(hold_out(np.append(groups, 2), 0.2, seed=1)[:100] != held) <= 1


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (12.66667, "12.667"),
        (0.21630, "0.2163"),
        (0.0037671, "0.003767"),
        (-4, "−4"),
        (-0.0, "0"),
        (0.0625, "0.0625"),
        (2.0005, "2.001"),
        (99.99999, "100"),
        (1.5e9, "1.5×10⁹"),
        (-2e-7, "−2×10⁻⁷"),
    ],
)
def test_numbers_are_written_as_by_hand(value, written):
    assert text.num(value) == written
