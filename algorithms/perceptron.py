"""The perceptron (Rosenblatt, 1958). Labels are -1 and +1; by default a zero score is a mistake.

`learn` and `learn_classes` are the algorithm. `train` and `train_classes` set them going, and wrap
them in the variants, the check for cycles and the allowance for rounding.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import field, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np

from .core.arguments import ClassNumbers, Queries, Signs, Table, checked
from .core.settings import Numbers, Range, Seed
from .core.steps import Array, Record, Step, Steps, Stop, Unsuitable
from .core.wrapping import Relay, Wrapped
from .numerics.rounding import ROUNDING_ERROR, zero_if_tiny

Rate = Annotated[float, Range(0.001, 100, log=True)]
MOST_EPOCHS = 10_000
Epochs = Annotated[int, Range(1, MOST_EPOCHS, log=True)]
Order = Literal["given", "shuffled"]
Variant = Literal["plain", "pocket", "averaged"]
Zero = Literal["mistake", "positive", "negative"]
# The label that a score of zero is right for. No label is 0.
RIGHT_AT_ZERO = {"mistake": 0, "positive": 1, "negative": -1}
# For each pass, the rows in the order in which they are checked.
Passes = Iterable[list[int]]
# Says whether a margin is a mistake for a label. Books differ only at zero.
Judge = Callable[[float, int], bool]
# From the classes' scores and the true class to its closest rival, and its lead over that.
RivalFinder = Callable[[Array, int], tuple[int, float]]


class Line(Record):
    """Weights and a bias. With several classes, one row of `w` and one entry of `b` for each."""

    w: Array
    b: Array
    zero: Zero = "mistake"

    def scores(self, X: Array) -> Array:
        return zero_if_tiny(X @ self.w.T + self.b, abs(X) @ abs(self.w.T))

    def replaced_by(self, w: Array, b: Array) -> "Line":
        """Returns the next line. A weight that has just cancelled out is exactly 0, as by hand."""
        return Line(*_zero_if_cancelled(w, b, self), self.zero)

    @checked
    def predict(self, X: Queries) -> Array:
        scores = self.scores(X)
        if self.w.ndim == 2:
            best = scores.max(axis=1, keepdims=True)
            return np.asarray((scores >= best - ROUNDING_ERROR * abs(best)).argmax(axis=1))
        return np.where(scores >= 0 if self.zero == "positive" else scores > 0, 1, -1)


class PerceptronStep(Step[Line]):
    """`model` is the answer so far. In a variant, that is not the line that is being updated."""

    epoch: int
    updates: int
    working_line: Line | None = field(default=None, kw_only=True)

    @property
    def line(self) -> Line:
        return self.working_line or self.model

    def answering(self, answer: Line) -> "PerceptronStep":
        """Returns this step with another model. It is done to every step, and `replace` is slow."""
        step = object.__new__(type(self))
        vars(step).update(vars(self), model=answer, working_line=self.model)
        return step


class Started(PerceptronStep):
    pass


class Checked(PerceptronStep):
    """`margin` is the functional margin: positive where the score has the label's sign."""

    i: int
    margin: float
    mistake: bool


class Updated(PerceptronStep):
    i: int
    before: Line


class Passed(PerceptronStep):
    """`repeats` is an earlier pass that ended on these same weights."""

    mistakes: int
    repeats: int | None = None


def learn(
    X: Array, y: Array, start: Line, rate: float, bias_rate: float, passes: Passes, is_wrong: Judge
) -> Steps:
    line, updates = start, 0  #: $weights ← the starting weights
    yield Started(line, 0, updates)
    for epoch, order in enumerate(passes, 1):  #: repeat, a pass at a time
        mistakes = 0
        for i in order:  #: for each example (x, y)
            x, w, b = X[i], line.w, line.b
            margin = y[i] * (w @ x + b)  #: $find_the_margin
            mistake = is_wrong(margin, y[i])
            yield Checked(line, epoch, updates, i, float(margin), mistake)
            if mistake:  #: if $margin_is_not_positive, a mistake
                w, b = w + rate * y[i] * x, b + bias_rate * y[i]  #: $w ← $w + ${rate}yx$and_bias
                before, line = line, line.replaced_by(w, b)
                mistakes, updates = mistakes + 1, updates + 1
                yield Updated(line, epoch, updates, i, before)
        converged = mistakes == 0  #: stop if no mistake was made$or_repeat
        yield Passed(line, epoch, updates, mistakes)
        if converged:
            return Stop.CONVERGED
    return Stop.OUT_OF_BUDGET


def learn_classes(
    X: Array, y: Array, rate: float, bias_rate: float, passes: Passes, best_rival: RivalFinder
) -> Steps:
    """There is a row of w and a b for each of the classes 0, 1, 2, … The highest score wins."""
    classes, updates = y.max() + 1, 0
    line = Line(np.zeros((classes, X.shape[1])), np.zeros(classes))  #: every $weights ← 0
    yield Started(line, 0, updates)
    for epoch, order in enumerate(passes, 1):  #: repeat, a pass at a time
        mistakes = 0
        for i in order:  #: for each example (x, y)
            x, c, w, b = X[i], y[i], line.w, line.b
            r, margin = best_rival(w @ x + b, c)  #: m ← y's score − best other class r's
            yield Checked(line, epoch, updates, i, margin, margin <= 0)
            if margin <= 0:  #: if m ≤ 0, a mistake
                w, b = w.copy(), b.copy()
                w[c] += rate * x  #: add $rate$point to y; take it from r
                w[r] -= rate * x
                b[c], b[r] = b[c] + bias_rate, b[r] - bias_rate
                before, line = line, line.replaced_by(w, b)
                mistakes, updates = mistakes + 1, updates + 1
                yield Updated(line, epoch, updates, i, before)
        converged = mistakes == 0  #: stop if no mistake was made$or_repeat
        yield Passed(line, epoch, updates, mistakes)
        if converged:
            return Stop.CONVERGED
    return Stop.OUT_OF_BUDGET


def rival(scores: Array, label: int, noise: float = 0.0) -> tuple[int, float]:
    """The best-scoring wrong class (the first, in a tie), and the true class's lead over it."""
    others = scores.tolist()
    own, others[label] = others[label], -np.inf
    best = max(others)
    first = next(c for c, score in enumerate(others) if score >= best - noise)
    return first, _zero_within(noise, own - best)


@checked
def train(
    X: Table,
    y: Signs,
    *,
    rate: Rate = 1.0,
    epochs: Epochs = 50,
    start: Numbers = (),
    order: Order = "given",
    variant: Variant = "plain",
    intercept: bool = True,
    zero: Zero = "mistake",
    seed: Seed = 0,
) -> Steps:
    line = _starting_line(start, X.shape[1], intercept, zero)
    passes, noise = row_orders(len(X), epochs, order, seed), rounding_noise(X, rate)

    def is_wrong(margin: float, label: int) -> bool:
        return bool(margin < 0 if abs(margin) > noise else label != RIGHT_AT_ZERO[zero])

    steps = learn(X, y, line, rate, rate if intercept else 0.0, passes, is_wrong)
    return _wrapped(Wrapped(steps, partial(with_exact_zeros, noise)), X, y, order, variant)


@checked
def train_classes(
    X: Table,
    y: ClassNumbers,
    *,
    rate: Rate = 1.0,
    epochs: Epochs = 50,
    order: Order = "given",
    variant: Variant = "plain",
    intercept: bool = True,
    seed: Seed = 0,
) -> Steps:
    passes = row_orders(len(X), epochs, order, seed)
    best_rival = partial(rival, noise=rounding_noise(X, rate))
    steps = learn_classes(X, y, rate, rate if intercept else 0.0, passes, best_rival)
    return _wrapped(steps, X, y, order, variant)


def _wrapped(steps: Steps, X: Array, y: Array, order: Order, variant: Variant) -> Steps:
    if order == "given":
        steps = Wrapped(steps, until_weights_repeat)
    if variant == "pocket":
        return Wrapped(steps, partial(pocket, X, y))
    return Wrapped(steps, averaged) if variant == "averaged" else steps


def with_exact_zeros(noise: float, steps: Iterator[PerceptronStep]) -> Relay:
    """A margin that is only rounding error is reported as 0."""
    for step in steps:
        if isinstance(step, Checked) and abs(step.margin) <= noise:
            step = replace(step, margin=0.0)
        yield step
    return None


def until_weights_repeat(steps: Iterator[PerceptronStep]) -> Relay:
    """In a fixed order, the same weights lead to the same passes for ever."""
    yield (start := next(steps))
    epochs = {_as_text(start.line): 0}
    for step in steps:
        if isinstance(step, Passed) and step.mistakes:
            first = epochs.setdefault(_as_text(step.line), step.epoch)
            if first < step.epoch:
                yield replace(step, repeats=first)
                return Stop.CYCLING
        yield step
    return None


def pocket(X: Array, y: Array, steps: Iterator[PerceptronStep]) -> Relay:
    """Answers with the weights that have made the fewest training errors (Gallant, 1990)."""
    yield (start := next(steps))
    best, fewest, judged = start.line, len(y) + 1, None
    for step in steps:
        if _ends_an_example(step) and step.line is not judged:
            judged, errors = step.line, np.sum(step.line.predict(X) != y)
            if errors < fewest or errors == 0:
                best, fewest = step.line, errors
        yield step.answering(best)
    return None


def averaged(steps: Iterator[PerceptronStep]) -> Relay:
    """Answers with the mean of the weights, each counted once for every example that it lasted."""
    yield (start := next(steps))
    mean, w, b, count = start.line, np.zeros(()), np.zeros(()), 0
    for step in steps:
        if _ends_an_example(step):
            w, b = _zero_if_cancelled(w + step.line.w, b + step.line.b, step.line)
            count += 1
            mean = Line(w / count, b / count, start.line.zero)
        yield step.answering(mean)
    return None


def _ends_an_example(step: PerceptronStep) -> bool:
    return not step.mistake if isinstance(step, Checked) else isinstance(step, Updated)


def _starting_line(start: Numbers, features: int, intercept: bool, zero: Zero) -> Line:
    if not intercept and len(start) in (features, features + 1):
        start = (*start[:features], 0.0)
    if start and len(start) != features + 1:
        raise Unsuitable(
            f"The start needs {features + 1} numbers, the weights and then b; it has {len(start)}."
        )
    weights = np.array(start or np.zeros(features + 1), float)
    return Line(weights[:-1], weights[-1], zero)


def row_orders(rows: int, epochs: int, order: Order, seed: int) -> Passes:
    random = np.random.RandomState(seed)
    for _ in range(epochs):
        yield (random.permutation(rows) if order == "shuffled" else np.arange(rows)).tolist()


def _as_text(line: Line) -> str:
    """Writes the weights with few enough digits that rounding error does not show."""
    return " ".join(f"{weight:.10e}" for weight in np.append(line.w, line.b))


def rounding_noise(X: Array, rate: float) -> float:
    """A margin no larger than this would be zero by hand."""
    longest = np.square(X).sum(axis=1).max()
    # The bias adds 1, but tiny inputs cannot cancel it, and their own margins are real.
    return float(ROUNDING_ERROR * rate * (longest + min(1, 1e4 * longest)))


def _zero_within(noise: float, margin: float) -> float:
    return 0.0 if abs(margin) <= noise else float(margin)


def _zero_if_cancelled(w: Array, b: Array, term: Line) -> tuple[Array, Array]:
    """w and b are sums of two terms, of which `term` is one. `[()]` keeps a single b a number."""
    return zero_if_tiny(w, abs(term.w)), zero_if_tiny(b, abs(term.b))[()]
