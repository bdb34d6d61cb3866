"""The perceptron (Rosenblatt, 1958). Labels are -1 and +1; a zero margin is a mistake."""

from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np

from .core.settings import Numbers, Range, Seed
from .core.steps import Array, Record, Step, Steps, Stop, Unsuitable
from .rounding import ROUNDING, without_dust

Rate = Annotated[float, Range(0.001, 100, log=True)]
MOST_EPOCHS = 10_000
Epochs = Annotated[int, Range(1, MOST_EPOCHS, log=True)]
Order = Literal["given", "shuffled"]
Variant = Literal["plain", "pocket", "averaged"]


class Line(Record):
    """Weights and a bias. With several classes, one row of `w` and one entry of `b` for each."""

    w: Array
    b: Array

    def scores(self, X: Array) -> Array:
        return without_dust(X @ self.w.T + self.b, abs(X) @ abs(self.w.T))

    def predict(self, X: Array) -> Array:
        scores = self.scores(X)
        if self.w.ndim == 2:
            best = scores.max(axis=1, keepdims=True)
            return np.asarray((scores >= best - ROUNDING * abs(best)).argmax(axis=1))
        return np.where(scores > 0, 1, -1)

    def moved(self, step: Array, x: Array) -> "Line":
        return Line(_add(self.w, np.multiply.outer(step, x)), _add(self.b, step))

    def state(self) -> str:
        return " ".join(f"{weight:.10e}" for weight in np.append(self.w, self.b))


class PerceptronStep(Step[Line]):
    """`line` is the working separator; `model` is what the variant would answer with."""

    line: Line
    epoch: int
    updates: int


class Started(PerceptronStep):
    pass


class Checked(PerceptronStep):
    i: int
    margin: float


class Updated(PerceptronStep):
    i: int
    before: Line


class Passed(PerceptronStep):
    mistakes: int
    repeats: int | None


def train(
    X: Array,
    y: Array,
    *,
    rate: Rate = 1.0,
    epochs: Epochs = 50,
    start: Numbers = (),
    order: Order = "given",
    variant: Variant = "plain",
    seed: Seed = 0,
) -> Steps:
    answer, rows = _keeper(variant, X, y), _orderer(order, len(X), seed)
    noise = rounding_noise(X, rate)
    line = _starting_line(start, X.shape[1])  #: w, b ← the starting weights
    seen, updates, model = {line.state(): 0}, 0, line
    yield Started(model, line, 0, updates)
    for epoch in range(1, epochs + 1):  #: repeat
        mistakes = 0
        for i in rows():  #: for each example (x, y)
            margin = _settle(y[i] * (line.w @ X[i] + line.b[()]), noise)  #: m ← y(w·x + b)
            model = answer(line) if margin > 0 else model
            yield Checked(model, line, epoch, updates, i, margin)
            if margin <= 0:  #: if m ≤ 0
                before, line = line, line.moved(rate * y[i], X[i])  #: w ← w + ηyx,  b ← b + ηy
                mistakes, updates, model = mistakes + 1, updates + 1, answer(line)
                yield Updated(model, line, epoch, updates, i, before)
        repeats = _earlier_pass(seen, line, epoch) if mistakes and order == "given" else None
        if mistakes == 0 or repeats is not None:  #: stop if no mistake was made, or w, b repeat
            yield Passed(model, line, epoch, updates, mistakes, repeats)
            return Stop.CYCLING if mistakes else Stop.CONVERGED
        yield Passed(model, line, epoch, updates, mistakes, None)
    return Stop.OUT_OF_BUDGET


def train_classes(
    X: Array,
    y: Array,
    *,
    rate: Rate = 1.0,
    epochs: Epochs = 50,
    order: Order = "given",
    variant: Variant = "plain",
    seed: Seed = 0,
) -> Steps:
    """One weight vector for each of the classes 0, 1, 2, …; the highest score wins."""
    answer, rows = _keeper(variant, X, y), _orderer(order, len(X), seed)
    noise = rounding_noise(X, rate)
    one_hot = np.eye(y.max() + 1)
    line = Line(np.zeros((len(one_hot), X.shape[1])), np.zeros(len(one_hot)))  #: every w, b ← 0
    seen, updates, model = {line.state(): 0}, 0, line
    yield Started(model, line, 0, updates)
    for epoch in range(1, epochs + 1):  #: repeat
        mistakes = 0
        for i in rows():  #: for each example (x, y)
            r, margin = rival(line, X[i], y[i], noise)  #: m ← y's score − the best rival r's score
            model = answer(line) if margin > 0 else model
            yield Checked(model, line, epoch, updates, i, margin)
            if margin <= 0:  #: if m ≤ 0
                step = rate * (one_hot[y[i]] - one_hot[r])  #: add η(x, 1) to y; take it from r
                before, line = line, line.moved(step, X[i])
                mistakes, updates, model = mistakes + 1, updates + 1, answer(line)
                yield Updated(model, line, epoch, updates, i, before)
        repeats = _earlier_pass(seen, line, epoch) if mistakes and order == "given" else None
        if mistakes == 0 or repeats is not None:  #: stop if no mistake was made, or weights repeat
            yield Passed(model, line, epoch, updates, mistakes, repeats)
            return Stop.CYCLING if mistakes else Stop.CONVERGED
        yield Passed(model, line, epoch, updates, mistakes, None)
    return Stop.OUT_OF_BUDGET


def rival(line: Line, x: Array, label: int, noise: float = 0.0) -> tuple[int, float]:
    """The best-scoring wrong class (the first, in a tie), and the true class's lead over it."""
    scores = (line.w @ x + line.b).tolist()
    own, scores[label] = scores[label], -np.inf
    best = max(scores)
    first = next(c for c, score in enumerate(scores) if score >= best - noise)
    return first, _settle(own - best, noise)


def _keeper(variant: Variant, X: Array, y: Array) -> Callable[[Line], Line]:
    """Told the weights that each example leaves behind, it returns the variant's answer."""
    if variant == "pocket":
        return _Pocket(X, y)
    return _Average() if variant == "averaged" else lambda line: line


class _Pocket:
    """The weights with the fewest training errors so far (Gallant, 1990)."""

    def __init__(self, X: Array, y: Array) -> None:
        self.X, self.y, self.errors = X, y, len(y) + 1
        self.latest: Line | None = None

    def __call__(self, line: Line) -> Line:
        if line is not self.latest:
            self.latest, errors = line, int(np.sum(line.predict(self.X) != self.y))
            if errors < self.errors or errors == 0:
                self.best, self.errors = line, errors
        return self.best


class _Average:
    """The mean of the weights, each counted once for every example that it lasted."""

    def __init__(self) -> None:
        self.w, self.b, self.count = np.zeros(()), np.zeros(()), 0

    def __call__(self, line: Line) -> Line:
        self.w, self.b, self.count = _add(self.w, line.w), _add(self.b, line.b), self.count + 1
        return Line(self.w / self.count, np.asarray(self.b / self.count))


def _starting_line(start: Numbers, features: int) -> Line:
    if start and len(start) != features + 1:
        raise Unsuitable(
            f"The start needs {features + 1} numbers, the weights and then b; it has {len(start)}."
        )
    weights = np.array(start or np.zeros(features + 1), float)
    return Line(weights[:-1], np.array(weights[-1]))


def _orderer(order: Order, rows: int, seed: int) -> Callable[[], list[int]]:
    random = np.random.RandomState(seed)
    return lambda: (random.permutation(rows) if order == "shuffled" else np.arange(rows)).tolist()


def _earlier_pass(seen: dict[str, int], line: Line, epoch: int) -> int | None:
    first = seen.setdefault(line.state(), epoch)
    return first if first < epoch else None


def rounding_noise(X: Array, rate: float) -> float:
    return float(ROUNDING * rate * (np.square(X).sum(axis=1).max() + 1))


def _settle(margin: float, noise: float) -> float:
    return 0.0 if abs(margin) <= noise else float(margin)


def _add(old: Array, change: Array) -> Array:
    return without_dust(old + change, abs(change))
