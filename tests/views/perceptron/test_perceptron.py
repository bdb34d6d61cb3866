import numpy as np
import pytest
from hypothesis import given
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.svm import LinearSVC

from chalkstep.algorithms import perceptron
from chalkstep.algorithms.core.recorder import record
from chalkstep.algorithms.core.steps import Stop
from chalkstep.algorithms.numerics import separability
from chalkstep.algorithms.perceptron import Checked, Passed, Updated
from chalkstep.vocabulary.marks import Arrow
from tests.support.scenes import (
    clouds,
    frames_of,
    pseudocode_of,
    run_of,
    seeds,
    steps_of,
    table,
    text_of,
)

SLOW = table([(20, 0, -1), (21, 0, 1)])


def weights(line):
    return [*line.w.tolist(), float(line.b)]


@pytest.mark.parametrize(
    ("sample", "updates", "end"), [("and", 18, [3, 2, -4]), ("li_hang", 7, [1, 1, -3])]
)
def test_textbook_runs(sample, updates, end):
    result = run_of("perceptron", f"data={sample}")
    assert result.trace.stop is Stop.CONVERGED
    assert len(steps_of(result, Updated)) == updates
    assert weights(result.trace.last.model) == end


@pytest.mark.parametrize("rate", [0.001, 0.1, 0.3, 0.7, 100])
def test_from_zero_the_rate_only_rescales(rate):
    result = run_of("perceptron", f"data=and&rate={rate}")
    assert result.trace.last.updates == 18
    assert weights(result.trace.last.model) == pytest.approx([3 * rate, 2 * rate, -4 * rate])
    assert "only rescales" in text_of(frames_of(result)[0].working)


@pytest.mark.parametrize("rate", [1, 0.1])
def test_xor_cycles_until_it_gets_the_product(rate):
    result = run_of("perceptron", f"data=xor_gate&rate={rate}")
    assert (result.trace.stop, result.trace.last.updates) == (Stop.CYCLING, 4)
    assert weights(result.trace.last.model) == [0, 0, 0]
    assert "No line separates" in result.outcome()
    assert run_of("perceptron", "data=xor_gate&extra=product").trace.stop is Stop.CONVERGED


def test_a_shuffled_order_is_never_called_cycling():
    assert run_of("perceptron", "data=xor_gate&order=shuffled").trace.stop is Stop.OUT_OF_BUDGET


def test_running_out_of_passes_is_not_inseparability():
    short = run_of("perceptron", "epochs=100", SLOW)
    assert short.outcome().startswith("Not converged yet")
    assert "is separable" in short.outcome()
    long = run_of("perceptron", "epochs=1000", SLOW)
    assert (long.trace.last.updates, weights(long.trace.last.model)) == (1685, [2, 0, -41])
    assert len(long.trace.kept) == long.trace.count


def test_a_check_gives_the_score_and_then_the_functional_margin():
    check = frames_of(run_of("perceptron", "data=li_hang"), Checked)[2]
    assert "scores 7, but its label is −1" in check.sentence
    assert r"m = y\,s = (−1) \cdot 7 = −7" in text_of(check.working)


def test_the_working_holds_the_real_numbers():
    update = frames_of(run_of("perceptron", "data=li_hang"), Updated)[1]
    assert r"(3, 3) + 1 \cdot (−1) \cdot (1, 1) = (2, 2)" in text_of(update.working)


def test_start_and_positive_class():
    assert weights(run_of("perceptron", "data=and&start=1,1,-1.5").trace.last.model) == [1, 1, -1.5]
    assert weights(run_of("perceptron", "data=and&positive=first").trace.last.model) == [-3, -2, 4]


@given(seeds)
def test_agrees_with_scikit_learn(seed):
    X, y = clouds(seed, columns=3)
    last = record(perceptron.train(X, 2 * y - 1, epochs=7)).last
    oracle = Perceptron(shuffle=False, tol=None, max_iter=last.epoch).fit(X, y)
    assert weights(last.model) == pytest.approx([*oracle.coef_[0], oracle.intercept_[0]])


@given(seeds)
def test_the_average_agrees_with_scikit_learn(seed):
    X, y = clouds(seed)
    last = record(perceptron.train(X, 2 * y - 1, epochs=4, variant="averaged")).last
    options = {
        "penalty": None,
        "learning_rate": "constant",
        "eta0": 1,
        "shuffle": False,
        "tol": None,
    }
    oracle = SGDClassifier("perceptron", max_iter=last.epoch, average=True, **options).fit(X, y)
    assert weights(last.model) == pytest.approx([*oracle.coef_[0], oracle.intercept_[0]])


@given(seeds)
def test_the_pocket_holds_the_best_weights_seen(seed):
    X, y = clouds(seed, gap=0.7)
    steps = list(perceptron.train(X, 2 * y - 1, epochs=5, variant="pocket"))
    errors = [
        np.sum(step.line.predict(X) != 2 * y - 1) for step in steps if isinstance(step, Updated)
    ]
    assert np.sum(steps[-1].model.predict(X) != 2 * y - 1) == min(errors)


@given(seeds)
@pytest.mark.parametrize("classes", [2, 3])
def test_mistakes_stay_within_the_bound(classes, seed):
    X, y = clouds(seed, rows=12, classes=classes, gap=5)
    steps = perceptron.train(X, 2 * y - 1) if classes == 2 else perceptron.train_classes(X, y)
    trace = record(steps)
    if separability.is_separable(X, y):
        assert trace.last.updates <= separability.mistake_bound(X, y).mistakes
    else:
        assert trace.stop is not Stop.CONVERGED
    if trace.stop is Stop.CONVERGED:
        assert (trace.last.model.predict(X) == (y if classes > 2 else 2 * y - 1)).all()


def test_the_widest_margin_agrees_with_scikit_learn():
    X, y = clouds(3, gap=5)
    padded = np.column_stack([X, np.ones(len(X))])
    oracle = LinearSVC(C=1e5, loss="hinge", fit_intercept=False, tol=1e-8, max_iter=10**6).fit(
        padded, y
    )
    assert separability.mistake_bound(X, y).margin == pytest.approx(
        1 / np.linalg.norm(oracle.coef_), 1e-3
    )


def test_events_are_the_mistakes_and_the_passes():
    result = run_of("perceptron", "data=and")
    kept = result.trace.kept
    assert result.events["mistake"] == [
        k.number for k in kept if isinstance(k.step, Checked) and k.step.margin <= 0
    ]
    assert result.events["pass"] == [k.number for k in kept if isinstance(k.step, Passed)]


def test_each_step_lights_its_own_line():
    result = run_of("perceptron", "data=and")
    lit = {
        type(k.step): pseudocode_of(result)[result.listing.lit_by(k)[0]].strip()
        for k in result.trace.kept
    }
    assert lit[Checked].startswith("m ←")
    assert lit[Updated].startswith("w ← w + ηyx")


def test_the_boundary_is_said_to_turn_only_when_it_does():
    shifting = frames_of(run_of("perceptron", "data=li_hang"), Updated)
    assert all("the boundary shifts" in frame.sentence for frame in shifting[1:3])
    turning = frames_of(run_of("perceptron", "data=blobs&size=30&noise=0.5&seed=5"), Updated)
    assert "the boundary turns" in turning[1].sentence


def test_w_is_drawn_from_an_origin_that_is_in_sight():
    first = frames_of(run_of("perceptron", "data=li_hang"), Updated)[0]
    (arrow,) = [mark for mark in first.marks[0].marks if isinstance(mark, Arrow)]
    assert [*arrow.start, *arrow.end] == [0, 0, 3, 3]


@pytest.mark.parametrize("query", ["data=and", "data=and&intercept=0&notation=theta", "data=three"])
def test_only_a_fixed_order_stops_when_the_weights_repeat(query):
    for order, says_so in (("given", True), ("shuffled", False)):
        result = run_of("perceptron", f"{query}&order={order}&epochs=2")
        (line,) = (one for one in result.listing.pseudocode if "stop if" in one)
        assert ("repeat" in result.view.notation.text(line)) == says_so


def test_tiny_inputs_have_real_margins():
    data = table([(2e-8, 1e-8, "+"), (-1e-8, -3e-8, "-")])
    assert run_of("perceptron", "intercept=0&scale=none", data).trace.last.updates == 1
