"""`.check`, against algorithms written here as a student would write them."""

import numpy as np
import pandas as pd
import pytest

import chalkstep

pytestmark = pytest.mark.filterwarnings("ignore::chalkstep.DataWarning")


def problem(seed):
    random = np.random.RandomState(seed)
    y = np.where(np.arange(14) % 2, 1, -1)
    X = random.randn(14, 2) + 0.6 * y[:, None] + 1
    return X, y, pd.DataFrame(X, columns=["p", "q"]).assign(y=y)


def perceptron(seed, every_row=False):
    X, y, frame = problem(seed)
    result = chalkstep.trace("perceptron", frame, epochs=4, rate=0.5)
    w, b = np.zeros(2), 0.0
    states = [(w, b)]
    for x, label in list(zip(X, y, strict=True)) * 4:
        if is_wrong := label * (w @ x + b) <= 0:
            w, b = w + 0.5 * label * x, b + 0.5 * label
        states += [(w, b)] * int(is_wrong or every_row)
    return result, states


def descent(seed):
    X, y, frame = problem(seed)
    X, w, b = (X - X.mean(0)) / X.std(0), np.zeros(2), 0.0
    states = [(w, b)]
    for _ in range(9):
        errors = 1 / (1 + np.exp(-X @ w - b)) - (y > 0)
        w, b = w - 0.3 * X.T @ errors / len(X), b - 0.3 * errors.mean()
        states.append((w, b))
    return chalkstep.trace("gradient_descent", frame, rate=0.3, epochs=9), states


def svm(seed):
    """SMO, on the pairs that the run chose."""
    X, y, frame = problem(seed)
    result = chalkstep.trace("svm", frame, kernel="linear", C=2)
    pairs = result.steps.query("kind == 'Chosen'")[["row_i", "row_j"]].to_numpy(int) - 1
    states = [(alpha := np.zeros(len(X)),)]
    for i, j in pairs:
        r = y - X @ ((alpha * y) @ X)
        rooms = 2 - alpha[i] if y[i] > 0 else alpha[i], alpha[j] if y[j] > 0 else 2 - alpha[j]
        t, alpha = min((r[i] - r[j]) / np.sum((X[i] - X[j]) ** 2), *rooms), alpha.copy()
        alpha[i], alpha[j] = alpha[i] + y[i] * t, alpha[j] - y[j] * t
        states.append((alpha,))
    return result, states


def k_means(seed):
    X, _, frame = problem(seed)
    states = [(centres := X[np.argsort(X[:, 0])[:2]],)]
    while True:
        nearest = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
        moved = np.array([X[nearest == j].mean(axis=0) for j in range(2)])
        if np.array_equal(moved, centres):
            return chalkstep.trace("k_means", frame, "y", k=2, centres=states[0][0]), states
        states.append((centres := moved,))


def network(seed):
    X, y, frame = problem(seed)
    random = np.random.RandomState(seed)
    W1, b1, W2, b2 = random.randn(2, 3), random.randn(3), random.randn(3, 1), random.randn(1)
    start = np.column_stack([b1, W1.T]), b2, W2
    states = [(W1, b1, W2, b2)]
    for _ in range(6):
        hidden = np.tanh(X @ W1 + b1)
        outer = (1 / (1 + np.exp(-hidden @ W2 - b2)) - (y > 0)[:, None]) / len(X)
        inner = outer @ W2.T * (1 - hidden**2)
        slopes = X.T @ inner, inner.sum(0), hidden.T @ outer, outer.sum(0)
        W1, b1, W2, b2 = (old - 0.2 * g for old, g in zip(states[-1], slopes, strict=True))
        states.append((W1, b1, W2, b2))
    settings = {"hidden": 3, "optimiser": "plain", "rate": 0.2, "epochs": 6, "scale": "none"}
    return chalkstep.trace("neural_network", frame, start=start, **settings), states


@pytest.mark.parametrize("student", [perceptron, descent, svm, k_means, network])
@pytest.mark.parametrize("seed", range(6))
def test_right_code_agrees_and_a_slip_is_found_where_it_was_made(student, seed):
    result, states = student(seed)
    steps = result.steps
    updates = steps[steps["kind"].isin(["Updated", "Moved", "Trained"])]
    flat = np.array([np.concatenate([np.ravel(part) for part in state]) for state in states])
    for given in (states, states[1:], flat, flat[1:].tolist(), pd.DataFrame(flat), iter(states)):
        assert result.check(given)

    slip = np.random.RandomState(seed).randint(1, len(states))
    wrong = flat.copy()
    wrong[slip:, -1] += 0.01
    for given in (wrong, wrong[1:]):
        check, step = result.check(given), updates.iloc[slip - 1]
        assert (bool(check), check.result, check.update) == (False, "departs", slip)
        assert (check.step, check.sentence) == (step["step"], step["sentence"])
        assert check.sentence in repr(check) and "←" in repr(check)
    assert result.check(wrong, tolerance=0.05)

    short = result.check(states[:-1])
    assert (short.result, short.step) == ("too_few", updates["step"].iloc[-1])
    assert result.check([*flat, flat[-1] + 1]).result == "too_many"
    assert result.check([]).result == "too_few"


def test_states_may_be_named_or_in_another_order():
    result, states = perceptron(1)
    columns = [{"epoch": 1, "b": b, "w2": w[1], "w1": w[0]} for w, b in states]
    for given in [
        [{"bias": b, "weights": w} for w, b in states],
        [{"w": w} for w, _ in states],
        {"w": [w for w, _ in states], "b": [b for _, b in states]},
        [(b, w) for w, b in states],
        [[b, *w] for w, b in states],
        pd.DataFrame([[b, *w] for w, b in states], columns=["w0", "w1", "w2"]),
        pd.DataFrame(states, columns=["w", "b"]),
        pd.DataFrame(columns),
        result.steps.query("kind == 'Updated'"),
        perceptron(1, every_row=True)[1],
    ]:
        assert result.check(given)
    assert not result.check([{"w": w[::-1], "b": b} for w, b in states])


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        ("perceptron", {"epochs": 2, "variant": "pocket"}),
        ("gradient_descent", {"epochs": 2, "batch": 50, "optimiser": "adam"}),
        ("svm", {"kernel": "linear"}),
        ("k_means", {"start": "plus_plus", "scale": "standardise"}),
        ("neural_network", {"epochs": 3, "batch": 50}),
    ],
)
def test_a_run_with_several_classes_agrees_with_its_own_steps(page, settings):
    result = chalkstep.trace(page, "iris", **settings)
    assert result.check(result.steps.query("kind in ['Updated', 'Moved', 'Trained']"))


def test_a_departure_shows_both_values_and_the_working():
    result = chalkstep.trace("perceptron", "li_hang")
    check = result.check([((3, 3), 1), ((2, 2), 2)])
    assert (check.expected, check.given) == ({"w": [2, 2], "b": 0}, {"w": [2, 2], "b": 2})
    assert "depart at update 2" in check.summary and "states[1]" in check.summary
    assert "\\" not in repr(check) and "(3, 3)" in repr(check)
    assert "<math" in check._repr_html_()
    assert result.check([((3, np.nan), 1)]).update == 1
    assert "The run starts from w = (0, 0), b = 0." in result.check([((4, 4), 2)]).remarks


def test_one_array_changed_in_place_is_pointed_out():
    result, states = perceptron(0)
    assert "w.copy()" in repr(result.check([states[-1]] * len(states)))


def test_code_that_does_not_standardise_is_told_that_the_run_does():
    X, y, frame = problem(0)
    states = [(0.1 * X.T @ (y / 2) / len(X), 0)]
    settings = {"rate": 0.1, "epochs": 1}
    assert 'scale="none"' in repr(
        chalkstep.trace("gradient_descent", frame, **settings).check(states)
    )
    assert chalkstep.trace("gradient_descent", frame, scale="none", **settings).check(states)


def test_labels_stay_text_in_a_cell():
    frame = problem(0)[2].assign(y=["<i>", "<u>", "<s>"] * 4 + ["<i>"] * 2)
    cell = chalkstep.trace("perceptron", frame).check([])._repr_html_()
    assert "&lt;i&gt;" in cell and "<i>" not in cell


@pytest.mark.parametrize(
    ("states", "cause"),
    [
        ([[1, 2]], r"states\[0\] has 1 \+ 1 numbers, but .* w \(2 numbers\) and b \(1 number\)"),
        ([((3, 3), 1), (2, 2)], r"states\[1\] has"),
        (["w"], "made of numbers"),
        ([None], "made of numbers"),
        (7, "must be a list"),
    ],
)
def test_what_is_no_state_is_refused(states, cause):
    with pytest.raises(ValueError, match=cause):
        chalkstep.trace("perceptron", "li_hang").check(states)


@pytest.mark.parametrize("page", ["knn", "decision_tree", "naive_bayes", "pca", "probability"])
def test_a_page_with_no_updates_says_so(page):
    with pytest.raises(ValueError, match=f"{page} makes no updates.*perceptron.*k_means"):
        chalkstep.trace(page).check([])


def test_weights_that_were_changed_in_place_are_noticed_beside_a_bias_that_moves():
    result, states = perceptron(0)
    verdict = result.check([(states[-1][0], b) for _, b in states[1:]])
    assert any("w.copy()" in remark for remark in verdict.remarks)
